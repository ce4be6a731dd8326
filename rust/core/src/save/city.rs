//! The records of days, doors, conveyors and carriers, under the rules of [`super::records`]. The simulation keeps them
//! as they are.

use glam::{Affine3A, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::records::Zone;
use crate::base::limits;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Lives {
    /// The tags and needs, and the places, that are named by number.
    pub words: Vec<String>,
    pub addresses: Vec<Zone>,
    pub all: Vec<(i64, Life)>,
}

/// What someone has who follows a schedule, or has needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Life {
    /// Each tag of their schedule, with the address of their own place.
    pub places: SmallVec<[(u32, Option<u32>); 2]>,
    pub needs: Vec<Need>,
    /// The address of their own queue, once they have had their turn there.
    pub served_at: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Need {
    pub word: u32,
    /// As of the time `at`. It gains 1 in so many `seconds`.
    pub value: f32,
    pub at: f64,
    pub seconds: f32,
}

/// Of someone who is indoors.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stay {
    pub address: u32,
    /// The time, and the hour of the day, at which they next think of leaving.
    pub until: f64,
    pub hour: Option<f64>,
    /// If not, they are only with someone who is.
    pub is_visitor: bool,
    /// Whether a script sent them.
    pub is_ordered: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Riding {
    #[default]
    No,
    Waits,
    Link,
    Carrier,
    /// Behind those who wait for a place.
    WaitsForRoom,
}

/// The people of a conveyor. A side is 0 for its start, and else 1.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Passage {
    /// Both have the earliest first.
    pub line: Vec<Waiter>,
    pub riders: Vec<LinkRider>,
    /// That of a ladder's turn; or where a lift's cabin is, or is bound.
    pub side: u8,
    /// Those who have got on in this turn.
    pub passed: u32,
    /// The share of its way that the cabin has left, and when it last arrived or someone got in.
    pub left: f32,
    pub opened_at: f64,
    pub is_occupied: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Waiter {
    pub id: i64,
    pub side: u8,
    /// When they last meant to take it, and when their turn came.
    pub seen_at: f64,
    pub called_at: Option<f64>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct LinkRider {
    pub id: i64,
    pub side: u8,
    /// Where they left the ground, and will be on it again.
    pub from: Vec3,
    pub to: Vec3,
    /// Since they got on; in a lift that has arrived, since their turn to get out.
    pub seconds: f32,
    /// In a cabin.
    pub place: u16,
}

/// How a carrier stands, and its people.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Voyage {
    /// Where it was in the last tick. None until it has been seen.
    pub pose: Option<Affine3A>,
    /// The pose that it has kept near, and since when.
    pub rest: (Affine3A, f64),
    /// While its deck is ground.
    pub berth: Option<Berth>,
    pub stops: Vec<Stop>,
    /// Those whom it moves.
    pub riders: Vec<Rider>,
    /// Those whose route takes it, by their ids.
    pub passengers: Vec<Passenger>,
    /// Those who have come to their stop, and are still aboard.
    pub alighting: Vec<i64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Berth {
    pub pose: Affine3A,
    /// The ground between its deck and that beside it, and the points of its stops there.
    pub gangways: Vec<[Vec3; 3]>,
    pub stops: Vec<Vec3>,
    /// When its riders were put down.
    pub landed_at: Option<f64>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Stop {
    /// Where people wait, and the unit vector from there to the track.
    pub point: Vec3,
    pub to_track: Vec2,
    /// When the carrier last came, and the seconds since the time before.
    pub called_at: f64,
    pub interval: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Rider {
    pub id: i64,
    /// In the carrier's frame.
    pub position: Vec3,
    pub heading: Vec2,
    /// The target of the order that waits for a stop, and whether that is on the deck.
    pub target: Option<(Vec3, bool)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Passenger {
    pub id: i64,
    /// Of the deck's places.
    pub place: u32,
    /// The point of their stop.
    pub goal: Vec3,
}

/// The words of a conveyor's signal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum LinkSignal {
    Occupied,
    Vacated,
    Entered(i64),
    Left(i64),
    LiftDeparted(u8, f32),
    LiftArrived(u8),
}

fn is_near(point: Vec3) -> bool {
    limits::is_in_range(point / 2.0)
}

/// Whether it only turns and moves.
pub(crate) fn is_rigid(pose: Affine3A) -> bool {
    is_near(pose.translation.into())
        && (pose.matrix3 * pose.matrix3.transpose()).abs_diff_eq(glam::Mat3A::IDENTITY, 0.01)
}

impl Lives {
    pub(super) fn is_sound(&self) -> bool {
        let is_word = |word: u32| (word as usize) < self.words.len();
        let is_address = |address: Option<u32>| address.is_none_or(|it| (it as usize) < self.addresses.len());
        let is_need = |it: &Need| {
            is_word(it.word)
                && (0.0..=1.0).contains(&it.value)
                && it.at.is_finite()
                && (1.0..=1e9).contains(&it.seconds)
        };
        self.all.is_sorted_by(|a, b| a.0 < b.0)
            && self.all.iter().all(|(_, life)| {
                life.places.iter().all(|it| is_word(it.0) && is_address(it.1))
                    && life.needs.iter().all(is_need)
            })
    }
}

impl Passage {
    pub(super) fn is_sound(&self) -> bool {
        self.side < 2
            && (0.0..=1.0).contains(&self.left)
            && self.line.iter().all(|it| it.side < 2)
            && self
                .riders
                .iter()
                .all(|it| it.side < 2 && is_near(it.from) && is_near(it.to) && it.seconds.abs() < 1e9)
    }

    pub fn shift_by(&mut self, by: Vec3) {
        self.riders.iter_mut().for_each(|it| (it.from, it.to) = (it.from + by, it.to + by));
    }
}

impl Voyage {
    /// The most that are remembered.
    pub const STOPS: usize = 32;

    pub(super) fn is_sound(&self) -> bool {
        let is_berth = |it: &Berth| {
            is_rigid(it.pose)
                && it
                    .gangways
                    .as_flattened()
                    .iter()
                    .all(|at| at.distance(it.pose.translation.into()) < 4.0 * limits::DECK_SIZE)
        };
        let is_rider = |it: &Rider| it.position.length() < 4.0 * limits::DECK_SIZE && it.heading.is_finite();
        self.pose.is_none_or(is_rigid)
            && self.berth.iter().all(is_berth)
            && self.stops.len() <= Self::STOPS
            && self.stops.iter().all(|it| is_near(it.point) && it.to_track.is_finite())
            && self.riders.iter().all(is_rider)
    }

    pub fn shift_by(&mut self, by: Vec3) {
        let mut points = Vec::new();
        if let Some(berth) = &mut self.berth {
            berth.pose.translation += glam::Vec3A::from(by);
            points.extend(berth.gangways.as_flattened_mut().iter_mut().chain(&mut berth.stops));
        }
        points.extend(self.stops.iter_mut().map(|it| &mut it.point));
        points.extend(self.passengers.iter_mut().map(|it| &mut it.goal));
        points.extend(self.riders.iter_mut().filter_map(|it| Some(&mut it.target.as_mut()?.0)));
        points.into_iter().for_each(|point| *point += by);
        self.pose.iter_mut().chain([&mut self.rest.0]).for_each(|it| it.translation += glam::Vec3A::from(by));
    }
}

/// What a role's people go on doing if its node has gone.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Habits {
    pub alarm_response: u8,
    pub schedule: Vec<(f32, String)>,
    pub needs: Vec<(String, f32)>,
}
