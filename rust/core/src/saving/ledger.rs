//! Who is there and at which place, as a game that listens to every event knows it. A load tells the difference.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::agents::Identity;
use crate::base::{Event, Id};
use crate::crowd::{Crowd, admit};
use crate::zones::Sites;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// Tells them from another who has the same id in another run. None for someone who has been removed since.
    stamp: Option<u64>,
    place: Option<u64>,
}

#[derive(Clone, Default)]
pub(super) struct Ledger(BTreeMap<Id, Entry>);

impl Ledger {
    pub fn of(crowd: &Crowd, sites: &Sites) -> Self {
        let present = crowd
            .roster
            .records()
            .iter()
            .map(|it| (it.who, it.mind.task.stays_at().map(|site| sites[site].place.key)));
        let people = present.chain(crowd.away.people().map(|it| (admit::identity(it), crowd.door_of(it))));
        let entry = |(Identity { id, number, body, personality, .. }, place): (Identity, _)| {
            let numbers =
                [[body.age, body.height, body.weight, body.preferred_speed], personality.to_array()];
            let stamp = FxBuildHasher.hash_one((number, numbers.map(|some| some.map(f32::to_bits))));
            (id, Entry { stamp: Some(stamp), place })
        };
        Self(people.map(entry).collect())
    }

    pub fn set_place(&mut self, id: Id, place: Option<u64>) {
        self.0.entry(id).and_modify(|entry| entry.place = place);
    }

    /// As it was before `events`.
    pub fn before(mut self, events: impl DoubleEndedIterator<Item = Event>) -> Self {
        for event in events.rev() {
            match event {
                Event::Spawned(id) => _ = self.0.remove(&id),
                Event::Removed(id) => _ = self.0.insert(id, Entry::default()),
                Event::Entered(id, _) => self.set_place(id, None),
                Event::Left(id, place) => self.set_place(id, Some(place)),
                _ => {}
            }
        }
        self
    }

    /// The events that lead from this to `later`.
    pub fn changes_to(&self, later: &Self) -> Vec<Event> {
        let is_same = |was: &Entry, is: &Entry| is.stamp.is_none() || was.stamp == is.stamp;
        let mut events = Vec::new();
        for (&id, was) in &self.0 {
            let is = later.0.get(&id).filter(|is| is_same(was, is));
            let left = was.place.filter(|_| is.is_none_or(|is| is.place != was.place));
            events.extend(left.map(|place| Event::Left(id, place)));
            events.extend(is.is_none().then_some(Event::Removed(id)));
        }
        for (&id, is) in &later.0 {
            let was = self.0.get(&id).filter(|was| is_same(was, is));
            let entered = is.place.filter(|_| was.is_none_or(|was| is.place != was.place));
            events.extend(was.is_none().then_some(Event::Spawned(id)));
            events.extend(entered.map(|place| Event::Entered(id, place)));
        }
        events
    }
}
