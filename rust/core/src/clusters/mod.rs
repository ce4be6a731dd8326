//! Guy's clusters: the leaves of a kd-tree, each of which one member walks for.
//!
//! They are reviewed after each sort, in bands of the grid that threads take apart. A review keeps
//! the clusters that are still valid, breaks up the others, and runs the tree over what that
//! leaves, which merges neighbours wherever the union is valid.

mod summary;
mod tree;

use std::sync::atomic::{AtomicBool, Ordering};

use glam::Vec3Swizzles;

use self::summary::Summary;
use self::tree::Point;
use crate::agents::{Gait, Walker};
use crate::base::plan::Rect;
use crate::base::workers::Team;
use crate::lod::{Clustering, Policy};
use crate::motion::{ALONE, ClusterLink, Grid, Scene};

/// Metres round a cluster that must be free of walls: a body, and the way to the next review.
const CLEARANCE: f32 = 0.5;
/// Metres from where they will halt within which people walk for themselves.
const NEARLY_THERE: f32 = 4.0;
/// Nanoseconds that a review costs for each candidate, and that a member saves at each step, as
/// `cargo xtask bench` measures them. Only their ratio counts.
const REVIEW_COST: u32 = 60;
const STEP_SAVING: u32 = 90;
/// Reviews that a band sits out after one that did not pay.
const REST: u8 = 16;
const EMPTY: u32 = u32::MAX;

/// One person, or a cluster that is kept whole.
#[derive(Clone, Copy, Default)]
struct Unit {
    summary: Summary,
    /// The unit that stands for its leaf.
    leaf: u32,
    /// In that unit: the square of the metres from the leaf's middle to the nearest member so far.
    nearest: f32,
}

/// Scratch, by slot.
#[derive(Clone, Copy, Default)]
struct Note {
    /// The unit of the person in this slot.
    unit: u32,
    /// An entry of a hash table from the former clusters to their units.
    former: (u32, u32),
}

#[derive(Default)]
pub(crate) struct Clusters {
    /// For each band, the reviews that it still sits out.
    pub rests: Vec<u8>,
    units: Vec<Unit>,
    points: Vec<Point>,
    notes: Vec<Note>,
}

impl Clusters {
    /// Whether any review could form a cluster, with `ticks` between one and the next.
    pub fn are_wanted(policy: &Policy, ticks: u8) -> bool {
        let detail = &policy.detail;
        detail.is_enabled
            && detail.cluster_size > 1
            && match detail.clustering {
                Clustering::Auto => may_pay(policy.period(1), ticks),
                Clustering::Always => true,
                Clustering::Never => false,
            }
    }

    /// Makes room, which a review needs first.
    pub fn fit(&mut self, grid: &Grid, people: usize) {
        self.rests.resize(grid.band_count(), 0);
        self.units.resize(people, Unit::default());
        self.points.resize(people, Point::default());
        self.notes.resize(people, Note::default());
    }

    /// `cluster` holds the former clusters under any names, and gets the new ones. Says whether there are any.
    pub fn review(&mut self, team: Team, review: Review, cluster: &mut [ClusterLink]) -> bool {
        let has_any = AtomicBool::new(false);
        let people = cluster.len();
        let slots =
            ((cluster, &mut self.notes[..people]), (&mut self.units[..people], &mut self.points[..people]));
        let first_slot = |band| review.scene.grid.band_start(band);
        team.each_part(
            &mut self.rests,
            slots,
            first_slot,
            |band, rest, ((cluster, notes), (units, points))| {
                let first = first_slot(band);
                let walkers = &review.walkers[first..][..cluster.len()];
                if *rest > 0 && review.policy.detail.clustering == Clustering::Auto {
                    *rest -= 1;
                    return cluster.fill(ClusterLink::NONE);
                }
                let (cost, saving) =
                    Band { review, first: first as u32, walkers, cluster, notes, units, points }.run();
                // Bands rest for different times, so that they do not all wake together.
                *rest = if saving <= cost { REST + band as u8 % REST } else { 0 };
                has_any.fetch_or(saving > 0, Ordering::Relaxed);
            },
        );
        has_any.into_inner()
    }
}

fn may_pay(period: u8, ticks: u8) -> bool {
    u32::from(ticks) * STEP_SAVING > u32::from(period) * REVIEW_COST * 2
}

/// What a review reads.
#[derive(Clone, Copy)]
pub(crate) struct Review<'a> {
    pub scene: Scene<'a>,
    pub policy: &'a Policy<'a>,
    pub walkers: &'a [Walker],
    /// Until the next one.
    pub ticks: u8,
}

impl Review<'_> {
    /// Those who stand, queue, are held up or are nearly there walk for themselves.
    fn is_candidate(&self, walker: &Walker) -> bool {
        let is_on_the_way = match walker.intent.gait {
            Gait::Walk => true,
            Gait::Halt => walker.intent.aim.distance_squared(walker.spot.at) > NEARLY_THERE * NEARLY_THERE,
            _ => false,
        };
        walker.grade > 0
            && (self.policy.detail.clustering == Clustering::Always
                || may_pay(self.policy.period(walker.grade), self.ticks))
            && is_on_the_way
            && walker.stalled == 0.0
            && !walker.is_queueing()
    }

    fn is_valid(&self, summary: &Summary) -> bool {
        summary.is_alike(self.policy) && {
            let (sample, area) = (&self.walkers[summary.sample as usize], summary.bounds().grown(CLEARANCE));
            self.scene.grounds[sample.ground as usize].is_open(sample.spot, area)
                && !self.scene.obstacles.may_disturb(sample.position, area.size().length())
        }
    }
}

/// The slots of one band, counted from `first`.
struct Band<'a> {
    review: Review<'a>,
    first: u32,
    walkers: &'a [Walker],
    cluster: &'a mut [ClusterLink],
    notes: &'a mut [Note],
    units: &'a mut [Unit],
    points: &'a mut [Point],
}

impl Band<'_> {
    /// Returns what the review cost, and what its clusters will save.
    fn run(mut self) -> (u64, u64) {
        let (count, candidates) = self.gather();
        let count = self.break_up(count);
        self.merge(count);
        (u64::from(candidates * REVIEW_COST), self.appoint())
    }

    /// Sums the candidates up by their former clusters. Returns how many units and candidates there are.
    fn gather(&mut self) -> (u32, u32) {
        self.notes.fill(Note { unit: EMPTY, former: (ALONE, EMPTY) });
        let (mut count, mut candidates) = (0, 0);
        for (index, walker) in self.walkers.iter().enumerate() {
            let former = std::mem::replace(&mut self.cluster[index], ClusterLink::NONE).lead;
            if !self.review.is_candidate(walker) {
                continue;
            }
            let summary = Summary::of(self.first + index as u32, walker);
            let is_kept = former != ALONE && !self.review.policy.detail.rebuilds_clusters;
            let unit = if is_kept { self.unit_of_former(former, count) } else { count };
            let sum = &mut self.units[unit as usize].summary;
            *sum = if unit == count { summary } else { sum.plus(&summary) };
            count += u32::from(unit == count);
            candidates += 1;
            self.notes[index].unit = unit;
        }
        (count, candidates)
    }

    /// The unit of a former cluster, which is `fresh` if it has none yet.
    fn unit_of_former(&mut self, former: u32, fresh: u32) -> u32 {
        let mut place = former as usize % self.notes.len();
        loop {
            match &mut self.notes[place].former {
                entry @ (ALONE, _) => *entry = (former, fresh),
                (name, unit) if *name == former => return *unit,
                _ => place = (place + 1) % self.notes.len(),
            }
        }
    }

    /// Gives each member of a unit that is no longer valid one of their own. Returns how many there are.
    fn break_up(&mut self, mut count: u32) -> u32 {
        for unit in &mut self.units[..count as usize] {
            let is_broken = unit.summary.count > 1 && !self.review.is_valid(&unit.summary);
            unit.leaf = if is_broken { EMPTY } else { 0 };
        }
        for (index, note) in self.notes.iter_mut().enumerate().rev().filter(|it| it.1.unit != EMPTY) {
            let (slot, unit) = (self.first + index as u32, &self.units[note.unit as usize]);
            if unit.leaf == EMPTY {
                // The sample is the first member, so it is the last to be met, and keeps the unit.
                if unit.summary.sample != slot {
                    note.unit = count;
                    count += 1;
                }
                self.units[note.unit as usize].summary = Summary::of(slot, &self.walkers[index]);
            }
        }
        count
    }

    /// Groups the units by the leaves of the tree.
    fn merge(&mut self, count: u32) {
        let (review, units, points) = (self.review, &mut *self.units, &mut self.points[..count as usize]);
        for (item, point) in (0..).zip(points.iter_mut()) {
            *point = Point { at: units[item as usize].summary.bounds().centre(), item };
        }
        let detail = &review.policy.detail;
        tree::leaves(points, Rect::around(points.iter().map(|point| point.at)), &mut |part, bounds| {
            let leaf = part[0].item;
            if part.len() > 1 {
                if part.len() > detail.cluster_size as usize
                    || bounds.size().max_element() > detail.cluster_length
                {
                    return false;
                }
                let others = part[1..].iter().map(|point| &units[point.item as usize].summary);
                let sum = others.fold(units[leaf as usize].summary, Summary::plus);
                if !review.is_valid(&sum) {
                    return false;
                }
                units[leaf as usize].summary = sum;
            }
            units[leaf as usize].nearest = f32::INFINITY;
            part.iter().for_each(|point| units[point.item as usize].leaf = leaf);
            true
        });
    }

    /// Makes the member nearest to the middle of each leaf its stand-in. Returns what that saves.
    fn appoint(&mut self) -> u64 {
        for (index, note) in self.notes.iter_mut().enumerate().filter(|it| it.1.unit != EMPTY) {
            note.unit = self.units[note.unit as usize].leaf;
            let leaf = &mut self.units[note.unit as usize];
            if leaf.summary.count == 1 {
                note.unit = EMPTY;
                continue;
            }
            let distance = self.walkers[index].position.xz().distance_squared(leaf.summary.bounds().centre());
            if distance < leaf.nearest {
                (leaf.nearest, leaf.summary.sample) = (distance, self.first + index as u32);
            }
        }
        let mut saving = 0;
        for (index, note) in self.notes.iter().enumerate().filter(|it| it.1.unit != EMPTY) {
            let summary = &self.units[note.unit as usize].summary;
            self.cluster[index] = ClusterLink { lead: summary.sample, speed: summary.mean_speed() };
            if summary.sample != self.first + index as u32 {
                let period = self.review.policy.period(self.walkers[index].grade);
                saving += u64::from((STEP_SAVING * u32::from(self.review.ticks)).div_ceil(period.into()));
            }
        }
        saving
    }
}
