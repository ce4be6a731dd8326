//! When people are sorted into the grid again, and their clusters reviewed.

use serde::{Deserialize, Serialize};

use crate::detail::{Clusters, Review, ticks_within};
use crate::motion::{ALONE, Company, LANES, Lead, Tempo};
use crate::workers::Team;
use crate::world::World;

/// Metres that people at full detail may walk from where the grid has them. Whom that hides is at
/// the edge of sight.
const STALE: f32 = 0.5;
/// Metres a second that are always allowed for.
const BRISK: f32 = 1.6;
/// A newcomer is in no cell until the next sort. So many of the crowd wait for that for each one,
/// before it is brought forward.
const PER_NEWCOMER: usize = 5000;

#[derive(Default)]
pub(crate) struct Sorting {
    /// Ticks from one sort to the next: a power of two.
    interval: u8,
    /// By slot, while there may be clusters.
    company: Vec<Company>,
    spare: Vec<Company>,
    leads: Vec<Lead>,
    has_clusters: bool,
    clusters: Clusters,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SavedSorting {
    interval: u8,
    company: Option<Vec<Company>>,
    rests: Vec<u8>,
}

impl SavedSorting {
    pub fn is_sound(&self, slots: usize) -> bool {
        self.company
            .iter()
            .flatten()
            .all(|it| (it.lead == ALONE || (it.lead as usize) < slots) && (0.0..1e3).contains(&it.speed))
    }
}

impl Sorting {
    pub fn saved(&self) -> SavedSorting {
        let company = self.has_clusters.then(|| self.company.clone());
        SavedSorting { interval: self.interval, company, rests: self.clusters.rests.clone() }
    }

    pub fn restore(&mut self, SavedSorting { interval, company, rests }: SavedSorting, slots: usize) {
        *self = Self {
            interval,
            has_clusters: company.is_some(),
            company: company.unwrap_or_default(),
            ..Self::default()
        };
        self.clusters.rests = rests;
        self.resize(slots);
    }

    /// Ticks from one sort to the next.
    pub fn interval(&self) -> u8 {
        self.interval
    }

    /// Both are empty if there are no clusters.
    pub fn clusters(&mut self) -> (&[Company], &mut [Lead]) {
        if self.has_clusters { (&self.company, &mut self.leads) } else { (&[], &mut []) }
    }

    /// The slot of the stand-in of the person in `slot`.
    pub fn lead_of(&self, slot: usize) -> Option<usize> {
        self.has_clusters.then(|| Company::lead_of(&self.company, slot)).flatten()
    }

    pub fn leave_cluster(&mut self, slot: usize) {
        if let Some(company) = self.company.get_mut(slot) {
            *company = Company::NONE;
        }
    }

    /// Follows the number of slots.
    pub fn resize(&mut self, slots: usize) {
        if self.has_clusters {
            self.fit(slots);
        }
    }

    fn fit(&mut self, slots: usize) {
        self.company.resize(slots + LANES, Company::NONE);
        self.spare.resize(slots + LANES, Company::NONE);
        self.leads.resize(slots, Lead::default());
    }
}

impl World {
    /// Says whether it sorted.
    pub(crate) fn sort_if_stale(&mut self, team: Team, tempo: Tempo) -> bool {
        let (roster, sorting) = (&mut self.roster, &mut self.sorting);
        let is_due = sorting.interval <= 1
            || !self.grid.has_cells()
            || tempo.part == 0 && tempo.now.is_multiple_of(sorting.interval);
        if !is_due && roster.strays.len() * PER_NEWCOMER <= roster.rows.len() {
            return false;
        }
        let [fastest, top_speed] =
            self.grid.sort(team, &mut roster.walkers, &mut roster.slots, self.networks.bounds);
        roster.strays.clear();
        (roster.top_speed, sorting.interval) =
            (top_speed, ticks_within(STALE / fastest.max(BRISK), tempo.tick));
        if sorting.has_clusters {
            sorting.spare.clear();
            sorting.spare.extend(self.grid.former_slots().iter().map(|&slot| sorting.company[slot as usize]));
            std::mem::swap(&mut sorting.company, &mut sorting.spare);
        }
        true
    }

    pub(crate) fn review_clusters(&mut self, team: Team, tempo: Tempo) {
        let (sorting, walkers) = (&mut self.sorting, &self.roster.walkers);
        if !Clusters::are_wanted(tempo.policy, sorting.interval) {
            sorting.has_clusters = false;
            return sorting.company.clear();
        }
        sorting.fit(walkers.len());
        sorting.clusters.fit(&self.grid, walkers.len());
        let scene = self.networks.scene(&self.grid, &self.obstacles);
        let review = Review { scene, policy: tempo.policy, walkers, ticks: sorting.interval };
        sorting.has_clusters = sorting.clusters.review(team, review, &mut sorting.company[..walkers.len()]);
    }
}
