//! Who waits for, and who is on, each conveyor and carrier.

use glam::Vec3;

use crate::base::Id;
use crate::save::city::{Passage, Passenger, Voyage};
use crate::save::records::Zone;
use glam::Vec3Swizzles;

/// The state of a node. One from a save has no key until its node is found.
pub(crate) struct Tracked<T> {
    pub key: Option<u64>,
    pub node: Zone,
    pub state: T,
}

/// Each list has one for each of the level's, in their order. After those come any whose node has gone.
#[derive(Default)]
pub(crate) struct Transit {
    pub passages: Vec<Tracked<Passage>>,
    pub voyages: Vec<Tracked<Voyage>>,
    /// The points of all stops, each once.
    pub stops: Vec<Vec3>,
    /// The number of the change of the ground that lays the latest decks.
    pub awaited: u64,
    /// Each passenger, with the number of their carrier.
    passengers: rustc_hash::FxHashMap<Id, u32>,
}

impl Transit {
    pub fn is_idle(&self) -> bool {
        self.passages.is_empty() && self.stops.is_empty()
    }

    /// With the number of their carrier.
    #[inline]
    pub fn passenger(&self, id: Id) -> Option<(usize, &Passenger)> {
        let carrier = *self.passengers.get(&id)? as usize;
        Some((carrier, self.voyages[carrier].state.passengers.iter().find(|it| it.id == id)?))
    }

    pub fn add_passenger(&mut self, carrier: usize, passenger: Passenger) {
        self.passengers.insert(passenger.id, carrier as u32);
        self.voyages[carrier].state.passengers.push(passenger);
    }

    pub fn drop_passenger(&mut self, id: Id) {
        if let Some(carrier) = self.passengers.remove(&id) {
            self.voyages[carrier as usize].state.passengers.retain(|it| it.id != id);
        }
    }

    /// The number of the stop that is nearest to the global `point`.
    pub fn stop_at(&self, point: Vec3) -> Option<u16> {
        const FURTHEST: f32 = 3.0;
        let gaps = (0..=u16::MAX).zip(&self.stops).map(|(number, it)| (it.distance(point), number));
        gaps.filter(|it| it.0 < FURTHEST).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    /// Whether `point` is so far from the stop with this number towards its track that a carrier would meet it.
    pub fn is_on_track(&self, stop: u16, point: Vec3) -> bool {
        const CLEAR: f32 = 0.8;
        let mut all = self.voyages.iter().flat_map(|it| &it.state.stops);
        all.any(|it| {
            it.point == self.stops[usize::from(stop)] && (point - it.point).xz().dot(it.to_track) > CLEAR
        })
    }

    /// After the voyages, their stops or their passengers have changed.
    pub fn index(&mut self) {
        self.stops.clear();
        self.passengers.clear();
        for (number, Tracked { state, .. }) in (0..).zip(&self.voyages) {
            self.passengers.extend(state.passengers.iter().map(|it| (it.id, number)));
            for stop in &state.stops {
                self.stops.extend((!self.stops.contains(&stop.point)).then_some(stop.point));
            }
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        self.passages.iter_mut().for_each(|it| it.state.shift_by(by));
        self.voyages.iter_mut().for_each(|it| it.state.shift_by(by));
        self.index();
    }
}
