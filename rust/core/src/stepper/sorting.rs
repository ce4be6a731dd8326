//! Everyone by where they are: the grid, and the clusters that are found in it.

use std::collections::TryReserveError;

use fearless_simd::Level as Simd;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::agents::Walker;
use crate::base::plan::Rect;
use crate::base::workers::Team;
use crate::clusters::{Clusters, Review};
use crate::crowd::Roster;
use crate::lod::ticks_within;
use crate::motion::{
    ALONE, Cells, ClusterLink, Grid, LANES, Lead, Motion, Scene, SteeringParams, TickTiming,
};
use crate::nav::Networks;
use crate::scenery::Scenery;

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
    grid: Grid,
    /// Ticks from one sort to the next: a power of two.
    interval: u8,
    /// By slot, while there may be clusters.
    links: Vec<ClusterLink>,
    spare: Vec<ClusterLink>,
    leads: Vec<Lead>,
    has_clusters: bool,
    clusters: Clusters,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SavedSorting {
    cells: Cells,
    interval: u8,
    links: Option<Vec<ClusterLink>>,
    rests: Vec<u8>,
}

impl SavedSorting {
    pub fn is_sound(&self, slots: usize) -> bool {
        let is_sound = |it: &ClusterLink| {
            (it.lead == ALONE || (it.lead as usize) < slots) && (0.0..1e3).contains(&it.speed)
        };
        self.cells.is_sound(slots) && self.links.iter().flatten().all(is_sound)
    }
}

fn scene<'a>(scenery: &'a Scenery, grid: &'a Grid) -> Scene<'a> {
    let networks = scenery.networks();
    Scene { terrain: networks.terrain(), grounds: networks.grounds(), grid, obstacles: scenery.obstacles() }
}

impl Sorting {
    pub fn saved(&self) -> SavedSorting {
        let (cells, links) = (self.grid.cells(), self.has_clusters.then(|| self.links.clone()));
        SavedSorting { cells, interval: self.interval, links, rests: self.clusters.rests.clone() }
    }

    pub fn restored(
        SavedSorting { cells, interval, links, rests }: SavedSorting,
        walkers: &[Walker],
    ) -> Self {
        let mut sorting = Self {
            interval,
            has_clusters: links.is_some(),
            links: links.unwrap_or_default(),
            ..Self::default()
        };
        sorting.grid.restore(cells, walkers);
        sorting.clusters.rests = rests;
        sorting.resize(walkers.len());
        sorting
    }

    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Ticks from one sort to the next.
    pub fn interval(&self) -> u8 {
        self.interval
    }

    /// The slot of the stand-in of the person in `slot`.
    #[inline]
    pub fn lead_of(&self, slot: usize) -> Option<usize> {
        self.has_clusters.then(|| ClusterLink::lead_of(&self.links, slot)).flatten()
    }

    pub(super) fn reserve(&mut self, slots: usize) -> Result<(), TryReserveError> {
        self.grid.reserve(slots)
    }

    pub(super) fn leave_cluster(&mut self, slot: usize) {
        if let Some(link) = self.links.get_mut(slot) {
            *link = ClusterLink::NONE;
        }
    }

    /// Shows the others a walker who has changed between ticks.
    pub(super) fn rewrite(&mut self, slot: usize, walker: &Walker) {
        self.leave_cluster(slot);
        self.grid.write(slot, walker);
    }

    /// Follows the number of slots.
    pub(super) fn resize(&mut self, slots: usize) {
        self.grid.resize(slots);
        if self.has_clusters {
            self.fit(slots);
        }
    }

    fn fit(&mut self, slots: usize) {
        self.links.resize(slots + LANES, ClusterLink::NONE);
        self.spare.resize(slots + LANES, ClusterLink::NONE);
        self.leads.resize(slots, Lead::default());
    }

    /// Says whether it sorted.
    pub(super) fn sort_if_stale(
        &mut self,
        roster: &mut Roster,
        networks: &Networks,
        team: Team,
        timing: TickTiming,
    ) -> bool {
        let is_due = self.interval <= 1
            || !self.grid.has_cells()
            || timing.part == 0 && timing.now.is_multiple_of(self.interval);
        if !is_due && roster.strays().len() * PER_NEWCOMER <= roster.count() {
            return false;
        }
        let bounds = if networks.is_empty() { Rect::around([Vec2::ZERO]) } else { networks.bounds() };
        let fastest = roster.sort(&mut self.grid, team, bounds);
        self.interval = ticks_within(STALE / fastest.max(BRISK), timing.tick);
        if self.has_clusters {
            self.spare.clear();
            self.spare.extend(self.grid.former_slots().iter().map(|&slot| self.links[slot as usize]));
            std::mem::swap(&mut self.links, &mut self.spare);
        }
        true
    }

    pub(super) fn review_clusters(
        &mut self,
        walkers: &[Walker],
        scenery: &Scenery,
        team: Team,
        timing: TickTiming,
    ) {
        if !Clusters::are_wanted(timing.policy, self.interval) {
            self.has_clusters = false;
            return self.links.clear();
        }
        self.fit(walkers.len());
        self.clusters.fit(&self.grid, walkers.len());
        let review = Review {
            scene: scene(scenery, &self.grid),
            policy: timing.policy,
            walkers,
            ticks: self.interval,
        };
        self.has_clusters = self.clusters.review(team, review, &mut self.links[..walkers.len()]);
    }

    /// Steps those who are due, and shows them to the others where they are then.
    pub(super) fn move_walkers(
        &mut self,
        walkers: &mut [Walker],
        scenery: &Scenery,
        (params, level): (SteeringParams, Simd),
        team: Team,
        timing: TickTiming,
    ) {
        let (cluster, leads): (&[_], &mut [_]) =
            if self.has_clusters { (&self.links, &mut self.leads) } else { (&[], &mut []) };
        Motion { scene: scene(scenery, &self.grid), timing, params, level, cluster }
            .step(team, walkers, leads);
        self.grid.publish(team, walkers, timing.now);
    }
}
