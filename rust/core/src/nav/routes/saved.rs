//! The routes of one ground in a save, with the search that was under way.

use serde::{Deserialize, Serialize};

use super::fields::SavedFields;
use super::jams::SavedJams;
use super::planner::Planner;
use super::search::SavedSearch;
use super::{Destination, DestinationId, Routes, key};
use crate::nav::ground::Ground;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedRoutes {
    destinations: Vec<Destination>,
    free: Vec<DestinationId>,
    planner: Planner,
    search: Option<SavedSearch>,
    fields: SavedFields,
    jams: SavedJams,
    /// Work that the last search left to the next.
    owed_work: u32,
    now: f64,
}

impl SavedRoutes {
    /// Whether someone on `ground` can hold this handle.
    pub fn has(&self, id: DestinationId, ground: &Ground) -> bool {
        self.destinations.get(id.0 as usize).is_some_and(|it| {
            let askers = it.plans.iter().filter_map(|plan| plan.asker);
            askers.chain([it.spot]).all(|spot| ground.has(spot))
                && it.plans.iter().all(|plan| self.fields.holds(plan.field, ground))
        })
    }

    pub fn fits(&self, ground: &Ground) -> bool {
        let Planner { queue, at_leisure, searching, .. } = &self.planner;
        self.free.iter().chain(queue).all(|id| (id.0 as usize) < self.destinations.len())
            && (*at_leisure..=self.destinations.len()).contains(&queue.len())
            && searching.is_none_or(|id| self.has(id, ground) && self.search.is_some())
            && self.search.as_ref().is_none_or(|it| it.fits(ground))
            && self.fields.fits(ground)
            && self.jams.is_sound()
    }
}

impl Routes {
    pub fn saved(&self) -> SavedRoutes {
        let in_use = self.destinations.iter().filter(|it| it.users > 0);
        SavedRoutes {
            destinations: self.destinations.clone(),
            free: self.free.clone(),
            planner: self.planner.clone(),
            search: self.planner.searching.map(|_| self.search.saved()),
            fields: self.fields.saved(in_use.flat_map(|it| &it.plans).map(|plan| plan.field)),
            jams: self.jams.saved(),
            owed_work: self.search.work as u32,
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
        (self.destinations, self.planner) = (saved.destinations, saved.planner);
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
        saved.search.into_iter().for_each(|search| self.search.restore(search));
        self.fields.restore(saved.fields);
        self.jams.restore(saved.jams);
        (self.search.work, self.now) = (saved.owed_work as usize, saved.now);
    }
}
