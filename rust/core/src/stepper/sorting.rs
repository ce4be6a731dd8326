//! Everyone by where they are: the grid, and the clusters that are found in it.

use std::collections::TryReserveError;
use std::sync::Arc;

use fearless_simd::Level as Simd;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::agents::Walker;
use crate::base::plan::Rect;
use crate::base::workers::Team;
use crate::clusters::{Clusters, Review};
use crate::crowd::Roster;
use crate::lod::{Clustering, ticks_within};
use crate::motion::{
    ALONE, Cells, ClusterLink, Grid, LANES, Lead, Motion, Passers, Scene, SteeringParams, TickTiming,
};
use crate::nav::Networks;
use crate::scenery::Scenery;

/// Metres that people at full detail may walk from where the grid has them. Whom that hides is at
/// the edge of sight.
const STALE: f32 = 0.5;
/// Metres a second that are always allowed for.
const BRISK: f32 = 1.6;
/// A newcomer is in no cell until the next sort. So many of the crowd wait for that for each one,
/// before it is brought forward; and so many in a crowd that is sorted by strips.
const PER_NEWCOMER: [usize; 2] = [5000, 25];

/// From so many people on, a crowd of which much is far from every viewpoint is sorted a few strips in each tick.
const FEWEST_FOR_STRIPS: usize = 20_000;
/// Metres that people may then walk from where the grid has them, where nobody watches.
const UNWATCHED: f32 = 4.0;
/// Metres that most of them have, and by which they search further.
const SLOP: f32 = 1.0;
/// Ticks after a sort of everyone at which its memory is given back, if strips have served since.
const TRIM_AFTER: u8 = 64;

#[derive(Default)]
pub(crate) struct Sorting {
    grid: Grid,
    /// Ticks from one sort to the next: a power of two.
    interval: u8,
    is_by_strips: bool,
    /// Whether a strip has someone whom only a sort of everyone puts in their cell.
    is_overdue: bool,
    /// Ticks from one sort to the next of a strip that nobody watches.
    sweep: u8,
    /// The highest in the strips of late: at full detail, and of all.
    speeds: [f32; 2],
    /// Ticks, of late.
    longest_step: u8,
    untrimmed: u8,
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
    is_by_strips: bool,
    is_overdue: bool,
    sweep: u8,
    speeds: [f32; 2],
    longest_step: u8,
    links: Option<Vec<ClusterLink>>,
    rests: Vec<u8>,
}

impl SavedSorting {
    pub fn is_sound(&self, slots: usize) -> bool {
        let is_sound = |it: &ClusterLink| {
            (it.lead == ALONE || (it.lead as usize) < slots) && (0.0..1e3).contains(&it.speed)
        };
        self.cells.is_sound(slots)
            && !(self.is_by_strips && (self.interval == 0 || self.cells.is_empty()))
            && self.links.iter().flatten().all(is_sound)
    }
}

fn scene<'a>(scenery: &'a Scenery, grid: &'a Grid) -> Scene<'a> {
    let networks = scenery.networks();
    Scene { terrain: networks.terrain(), grounds: networks.grounds(), grid, obstacles: scenery.obstacles() }
}

fn has_strips(roster: &Roster, timing: TickTiming) -> bool {
    let policy = timing.policy;
    roster.count() >= FEWEST_FOR_STRIPS
        && policy.has_far_people()
        && policy.detail.clustering != Clustering::Always
}

fn interval_for(speed: f32, timing: TickTiming) -> u8 {
    ticks_within(STALE / speed.max(BRISK), timing.tick)
}

fn sweep_for(speed: f32, timing: TickTiming) -> u8 {
    ticks_within(UNWATCHED / speed, timing.tick).min(timing.policy.far_period())
}

impl Sorting {
    pub fn saved(&self) -> SavedSorting {
        let (cells, links) = (self.grid.cells(), self.has_clusters.then(|| self.links.clone()));
        let Self { interval, is_by_strips, is_overdue, sweep, speeds, longest_step, .. } = *self;
        SavedSorting {
            cells,
            interval,
            is_by_strips,
            is_overdue,
            sweep,
            speeds,
            longest_step,
            links,
            rests: self.clusters.rests.clone(),
        }
    }

    pub fn restored(
        SavedSorting { cells, interval, is_by_strips, is_overdue, sweep, speeds, longest_step, links, rests }: SavedSorting,
        walkers: &[Walker],
    ) -> Self {
        let mut sorting = Self {
            interval,
            is_by_strips,
            is_overdue,
            sweep,
            speeds,
            longest_step,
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

    /// The ticks that someone may have walked for, between where they are and where the grid has them.
    pub fn slack(&self) -> f32 {
        let longest = f32::from(self.interval.max(self.sweep).max(self.longest_step));
        longest + if self.is_overdue { longest } else { 0.0 } + f32::from(self.interval)
    }

    pub fn has_clusters(&self) -> bool {
        self.has_clusters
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

    /// Says whether it sorted everyone.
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
        let was_by_strips = std::mem::replace(&mut self.is_by_strips, has_strips(roster, timing));
        self.grid.slop = if self.is_by_strips { SLOP } else { 0.0 };
        self.longest_step =
            timing.policy.far_period().max(if timing.now == 0 { 0 } else { self.longest_step });
        let is_in_order = roster.strays().lowest().is_none_or(|slot| slot >= self.grid.sorted_slots());
        let has_few_strays =
            roster.strays().count() * PER_NEWCOMER[usize::from(self.is_by_strips)] <= roster.count();
        let may_wait = has_few_strays
            && match was_by_strips && self.is_by_strips && !self.has_clusters && is_in_order {
                true if timing.part > 0 => true,
                // Hardly anyone is stepped in such a tick, so it has time for a sort of everyone.
                true if (self.is_overdue || roster.has_newcomers())
                    && timing.now.is_multiple_of(interval_for(BRISK, timing)) =>
                {
                    false
                }
                true => {
                    self.sort_strips(roster, team, timing);
                    true
                }
                false => !is_due,
            };
        if may_wait {
            return false;
        }
        let bounds = if networks.is_empty() { Rect::around([Vec2::ZERO]) } else { networks.bounds() };
        let fastest = roster.sort(&mut self.grid, team, bounds);
        (self.interval, self.sweep) = (interval_for(fastest, timing), sweep_for(roster.top_speed(), timing));
        (self.speeds, self.untrimmed, self.is_overdue) = ([fastest, roster.top_speed()], TRIM_AFTER, false);
        if self.has_clusters {
            self.spare.clear();
            self.spare.extend(self.grid.former_slots().iter().map(|&slot| self.links[slot as usize]));
            std::mem::swap(&mut self.links, &mut self.spare);
        }
        true
    }

    /// Sorts the strips whose turn it is: those that are watched at the usual interval, and the others once in a sweep.
    fn sort_strips(&mut self, roster: &mut Roster, team: Team, timing: TickTiming) {
        let (interval, sweep) = (self.interval, self.sweep.max(self.interval));
        for strip in 0..self.grid.strip_count() {
            let beat = timing.now.wrapping_add(strip as u8);
            let is_watched = || timing.policy.watched_areas().any(|area| self.grid.strip_meets(strip, area));
            if beat.is_multiple_of(sweep) || beat.is_multiple_of(interval) && is_watched() {
                let (speeds, has_left) = roster.sort_strip(&mut self.grid, team, strip);
                self.is_overdue |= has_left;
                self.speeds = [0, 1].map(|it| self.speeds[it].max(speeds[it]));
            }
        }
        let needed = (interval_for(self.speeds[0], timing), sweep_for(self.speeds[1], timing));
        (self.interval, self.sweep) = (self.interval.min(needed.0), self.sweep.min(needed.1));
        // Every strip has been sorted since the last time.
        if timing.now == 0 {
            ((self.interval, self.sweep), self.speeds) = (needed, [0.0; 2]);
        }
        if self.untrimmed == 1 {
            self.grid.trim();
        }
        self.untrimmed = self.untrimmed.saturating_sub(1);
    }

    /// Sorts everyone by where their walker is, whatever the grid has.
    pub(super) fn sort_anew(&mut self, roster: &mut Roster, networks: &Networks, team: Team) {
        self.grid.resize(roster.walkers().len());
        roster.walkers().iter().enumerate().for_each(|(slot, walker)| self.grid.write(slot, walker));
        roster.sort(
            &mut self.grid,
            team,
            if networks.is_empty() { Rect::around([Vec2::ZERO]) } else { networks.bounds() },
        );
    }

    pub(super) fn review_clusters(
        &mut self,
        walkers: &[Walker],
        scenery: &Scenery,
        team: Team,
        timing: TickTiming,
    ) {
        if self.is_by_strips || !Clusters::are_wanted(timing.policy, self.interval) {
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
        (params, level, passers): (SteeringParams, Simd, &[Arc<Passers>]),
        team: Team,
        timing: TickTiming,
    ) {
        let (cluster, leads): (&[_], &mut [_]) =
            if self.has_clusters { (&self.links, &mut self.leads) } else { (&[], &mut []) };
        Motion { scene: scene(scenery, &self.grid), timing, params, level, cluster, passers }
            .step(team, walkers, leads);
        self.grid.publish(team, walkers, timing.now);
    }
}
