//! The routes of one ground in a save, with the search that was under way.

use serde::{Deserialize, Serialize};

use super::fields::{SavedFields, Step};
use super::jams::SavedJams;
use super::search::SavedSearch;
use super::{Destination, DestinationId, Routes, TARGET, key};
use crate::nav::ground::Ground;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedRoutes {
    destinations: Vec<Destination>,
    free: Vec<DestinationId>,
    queue: Vec<DestinationId>,
    search: Option<(DestinationId, SavedSearch)>,
    fields: SavedFields,
    jams: SavedJams,
    /// Work that the last search left to the next.
    owed_work: u32,
    spare_work: i32,
    fresh: u32,
    flooded_until: f64,
    now: f64,
}

impl SavedRoutes {
    pub fn has(&self, id: DestinationId) -> bool {
        (id.0 as usize) < self.destinations.len()
    }

    pub fn fits(&self, ground: &Ground) -> bool {
        let is_node = |node: u32| (node as usize) < ground.nodes.count();
        let is_step = |step: &Step| {
            is_node(step.node)
                && (is_node(step.next) || step.next == TARGET && !step.is_link)
                && step.distance >= 0.0
        };
        let fits = |it: &Destination| {
            it.asker.into_iter().chain([it.spot]).all(|spot| ground.has(spot))
                && it.field.entry.is_none_or(is_node)
                && self.fields.holds(it.field)
        };
        self.destinations.iter().all(fits)
            && self.free.iter().chain(&self.queue).all(|&id| self.has(id))
            && self.queue.len() <= self.destinations.len()
            && self.search.as_ref().is_none_or(|(id, search)| self.has(*id) && search.fits(ground))
            && self.fields.fits(ground, is_step)
            && self.jams.fits(ground)
    }
}

impl Routes {
    pub fn saved(&self) -> SavedRoutes {
        let in_use = self.destinations.iter().filter(|it| it.users > 0);
        SavedRoutes {
            destinations: self.destinations.clone(),
            free: self.free.clone(),
            queue: self.queue.iter().copied().collect(),
            search: self.searching.map(|id| (id, self.search.saved())),
            fields: self.fields.saved(in_use.map(|it| it.field)),
            jams: self.jams.saved(),
            owed_work: self.search.work as u32,
            spare_work: self.spare_work as i32,
            fresh: self.fresh as u32,
            flooded_until: self.flooded_until,
            now: self.now,
        }
    }

    /// `held` has each handle that anyone holds, and `settled` that of each person who stands round theirs.
    pub fn restore(
        &mut self,
        saved: SavedRoutes,
        held: impl Iterator<Item = DestinationId>,
        settled: impl Iterator<Item = DestinationId>,
    ) {
        (self.destinations, self.queue) = (saved.destinations, saved.queue.into());
        held.for_each(|id| self.destinations[id.0 as usize].users += 1);
        settled.for_each(|id| self.count_settled(id, 1));
        let mut listed = std::collections::HashSet::new();
        self.free = saved
            .free
            .into_iter()
            .filter(|id| self.destinations[id.0 as usize].users == 0 && listed.insert(id.0))
            .collect();
        let in_use = self.destinations.iter().zip(0..).filter(|it| it.0.users > 0);
        self.by_spot = in_use.map(|(it, index)| (key(it.spot), DestinationId(index))).collect();
        self.searching = saved.search.map(|(id, search)| {
            self.search.restore(search);
            id
        });
        self.fields.restore(saved.fields);
        self.jams.restore(saved.jams);
        (self.search.work, self.spare_work, self.fresh) =
            (saved.owed_work as usize, saved.spare_work as isize, saved.fresh as usize);
        (self.flooded_until, self.now) = (saved.flooded_until, saved.now);
    }
}
