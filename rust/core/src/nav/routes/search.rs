//! The search that makes a field: outward from the destination, at any angle (Theta*, after Nash,
//! Daniel, Koenig and Felner). A node keeps its neighbour's next corner wherever going straight
//! there is cheaper, so routes do not depend on how the ground happens to be cut into triangles.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use super::TARGET;
use super::fields::{Field, Fields, Step};
use super::legs::LegCosts;
use crate::base::lists::Lists;
use crate::nav::ground::{Ground, Spot};

/// A shared field goes on past the asker, to this many times their distance plus `EXTRA_REACH`
/// metres, so that few others have to ask.
const OVERSHOOT: f32 = 1.5;
const EXTRA_REACH: f32 = 30.0;
/// A bend has to save this many metres.
const BEND: f32 = 0.01;
const MOST_NEAR_ASKER: usize = 64;

/// How much a search in a hurry favours what is nearer to the asker. Its path is at most so many
/// times as long as the shortest along the nodes.
const GREED: f32 = 1.35;
/// The work of beginning and storing a search.
const OVERHEAD: usize = 150;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Kind {
    /// Others go there too, so the field reaches out on every side, by at least so many metres.
    Shared(f32),
    /// Only the asker's own path is sought.
    #[default]
    Single,
    /// The same from node to node, with no line traced and no jam heeded. Walking it cuts the corners.
    Hurried,
    /// Both shared and hurried.
    Sketch(f32),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Mark {
    distance: f32,
    next: u32,
    /// The last corner that was tried as `next`, which neighbours tend to offer again.
    tried: Option<u32>,
    is_link: bool,
    settled: bool,
}

const UNSEEN: Mark =
    Mark { distance: f32::INFINITY, next: TARGET, tried: None, is_link: false, settled: false };

/// One search, which may take several ticks.
#[derive(Default)]
pub(super) struct Search {
    marks: Vec<Mark>,
    seen: Vec<u32>,
    /// Nodes by the bits of their priority, which order as the non-negative floats do.
    open: BinaryHeap<Reverse<(u32, u32)>>,
    target: Spot,
    asker: Spot,
    /// The corners that the asker may see.
    near_asker: Vec<u32>,
    kind: Kind,
    /// For each node, what it costs each of its neighbours to walk to it.
    costs: Lists<f32>,
    /// The best node so far in the asker's sight, and the asker's distance by way of it.
    entry: Option<(u32, f32)>,
    pub work: usize,
    /// Whether a jam has had a say in it.
    pub met_jam: bool,
}

/// A search that is under way.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedSearch {
    seen: Vec<(u32, Mark)>,
    open: Vec<(u32, u32)>,
    ends: [Spot; 2],
    near_asker: Vec<u32>,
    kind: Kind,
    entry: Option<(u32, f32)>,
    met_jam: bool,
}

impl SavedSearch {
    /// Each node has to lead on to one that is nearer, or a path might never end.
    pub fn fits(&self, ground: &Ground) -> bool {
        let marks: std::collections::HashMap<_, _> = self.seen.iter().copied().collect();
        let leads_on = |mark: &Mark| match marks.get(&mark.next) {
            Some(next) => next.settled && next.distance < mark.distance,
            None => mark.next == TARGET && !mark.is_link,
        };
        marks.len() == self.seen.len()
            && self.ends.iter().all(|&end| ground.has(end))
            && marks.iter().all(|(&node, mark)| {
                (node as usize) < ground.nodes.count()
                    && (0.0..f32::MAX).contains(&mark.distance)
                    && leads_on(mark)
            })
            && self
                .open
                .iter()
                .map(|it| it.1)
                .chain(self.entry.map(|it| it.0))
                .all(|node| marks.contains_key(&node))
    }
}

impl Search {
    pub fn saved(&self) -> SavedSearch {
        SavedSearch {
            seen: self.seen.iter().map(|&node| (node, self.marks[node as usize])).collect(),
            open: self.open.clone().into_sorted_vec().into_iter().map(|entry| entry.0).collect(),
            ends: [self.target, self.asker],
            near_asker: self.near_asker.clone(),
            kind: self.kind,
            entry: self.entry,
            met_jam: self.met_jam,
        }
    }

    pub fn restore(&mut self, saved: SavedSearch) {
        self.marks.fill(UNSEEN);
        saved.seen.iter().for_each(|&(node, mark)| self.marks[node as usize] = mark);
        self.seen.clear();
        self.seen.extend(saved.seen.iter().map(|it| it.0));
        self.open.clear();
        self.open.extend(saved.open.into_iter().map(Reverse));
        ([self.target, self.asker], self.near_asker) = (saved.ends, saved.near_asker);
        (self.kind, self.entry, self.met_jam) = (saved.kind, saved.entry, saved.met_jam);
    }

    pub fn new(legs: LegCosts) -> Self {
        let (all, mut costs, mut scratch) = (&legs.ground.nodes, Vec::new(), Self::default());
        for node in 0..all.count() as u32 {
            let cost =
                |&other: &u32| (node, scratch.cost(legs, all.get(other).spot, all.get(node).spot, true));
            costs.extend(all.neighbours(node).iter().map(cost));
        }
        let (nodes, links) = (all.count(), costs.len());
        Self {
            costs: Lists::new(nodes, costs),
            marks: vec![UNSEEN; nodes],
            seen: Vec::with_capacity(nodes),
            open: BinaryHeap::with_capacity(nodes + links),
            near_asker: Vec::with_capacity(MOST_NEAR_ASKER),
            ..Self::default()
        }
    }

    pub fn start(&mut self, legs: LegCosts, target: Spot, asker: Spot, kind: Kind) {
        for node in self.seen.drain(..) {
            self.marks[node as usize] = UNSEEN;
        }
        self.open.clear();
        (self.target, self.asker, self.kind, self.entry, self.met_jam) = (target, asker, kind, None, false);
        self.work += OVERHEAD;
        for &node in legs.ground.nodes.of_triangle(target.triangle) {
            self.try_leg(legs, node, TARGET, true);
        }
        self.near_asker.clear();
        if self.is_hurried() {
            return;
        }
        legs.ground.corners_in_sight(target, |node| self.try_leg(legs, node, TARGET, false));
        legs.ground.corners_in_sight(asker, |node| {
            if self.near_asker.len() < MOST_NEAR_ASKER && !self.near_asker.contains(&node) {
                self.near_asker.push(node);
            }
        });
    }

    /// Takes the work done off `budget`, and says whether the search is over.
    pub fn run(&mut self, legs: LegCosts, budget: &mut usize) -> bool {
        while *budget > 0 {
            let Some(Reverse((priority, node))) = self.open.pop() else { return true };
            if self.marks[node as usize].settled {
                continue;
            }
            if self.entry.is_some() && f32::from_bits(priority) > self.reach() {
                return true;
            }
            self.settle(legs, node);
            *budget = budget.saturating_sub(std::mem::take(&mut self.work));
        }
        false
    }

    /// Metres from the target to which the search goes, once it has found the asker.
    pub fn reach(&self) -> f32 {
        let distance = self.entry.map_or(0.0, |entry| entry.1);
        match self.kind {
            Kind::Shared(least) => least.max(distance * OVERSHOOT + EXTRA_REACH),
            Kind::Sketch(least) => least.max(distance * OVERSHOOT),
            Kind::Single | Kind::Hurried => distance,
        }
    }

    pub fn is_hurried(&self) -> bool {
        matches!(self.kind, Kind::Hurried | Kind::Sketch(_))
    }

    /// Keeps the result of a finished search.
    pub fn store(&mut self, fields: &mut Fields) -> Field {
        if matches!(self.kind, Kind::Single | Kind::Hurried) {
            self.keep_only_the_path();
        }
        let marks = &self.marks;
        self.seen.sort_unstable_by_key(|&node| (!marks[node as usize].settled, node));
        let settled = self.seen.partition_point(|&node| marks[node as usize].settled);
        let steps = self.seen[..settled].iter().map(|&node| {
            let Mark { distance, next, is_link, .. } = marks[node as usize];
            Step { node, next, distance, is_link }
        });
        fields.store(steps, self.entry.map(|entry| entry.0))
    }

    /// Forgets the nodes that are not on the asker's path. A careful search keeps a small field whole,
    /// which serves someone who is pushed aside.
    fn keep_only_the_path(&mut self) {
        const SMALL: usize = 256;
        if self.kind == Kind::Single && self.seen.len() <= SMALL {
            return;
        }
        self.seen.iter().for_each(|&node| self.marks[node as usize].settled = false);
        let mut node = self.entry.map_or(TARGET, |entry| entry.0);
        while node != TARGET {
            self.marks[node as usize].settled = true;
            node = self.marks[node as usize].next;
        }
        self.seen.retain(|&node| {
            let mark = &mut self.marks[node as usize];
            *mark = if mark.settled { *mark } else { UNSEEN };
            mark.settled
        });
    }

    fn settle(&mut self, legs: LegCosts, node: u32) {
        let (nodes, mark) = (&legs.ground.nodes, self.marks[node as usize]);
        self.marks[node as usize].settled = true;
        let is_beside = nodes.of_triangle(self.asker.triangle).contains(&node);
        if is_beside || self.near_asker.contains(&node) {
            let total = mark.distance + self.cost(legs, self.asker, nodes.get(node).spot, is_beside);
            if total < self.entry.map_or(f32::INFINITY, |(_, best)| best) {
                self.entry = Some((node, total));
            }
        }
        for (index, &neighbour) in nodes.neighbours(node).iter().enumerate() {
            if self.is_hurried() {
                let distance = mark.distance + self.costs[node][index] + BEND;
                self.offer(legs.ground, neighbour, Mark { distance, next: node, ..UNSEEN });
            } else {
                self.try_leg(legs, neighbour, mark.next, false);
                self.try_leg(legs, neighbour, node, true);
            }
        }
        for &(from, cost) in nodes.links_into(node) {
            self.offer(
                legs.ground,
                from,
                Mark { distance: mark.distance + cost + BEND, next: node, is_link: true, ..UNSEEN },
            );
        }
        self.work += nodes.neighbours(node).len();
    }

    /// Lets `node` walk straight to `next` if that is its cheapest way so far.
    fn try_leg(&mut self, legs: LegCosts, node: u32, next: u32, is_beside: bool) {
        let (here, mark) = (legs.ground.nodes.get(node), self.marks[node as usize]);
        if mark.settled || !is_beside && mark.tried == Some(next) {
            return;
        }
        let (spot, rest) = match next {
            TARGET => (self.target, 0.0),
            _ => (legs.ground.nodes.get(next).spot, self.marks[next as usize].distance + BEND),
        };
        if here.spot.at.distance(spot.at) + rest < mark.distance {
            let distance = self.cost(legs, here.spot, spot, is_beside) + rest;
            self.offer(legs.ground, node, Mark { distance, next, ..UNSEEN });
        }
        let mark = &mut self.marks[node as usize];
        if !is_beside && mark.distance.is_finite() {
            mark.tried = Some(next);
        }
    }

    /// Two points of one triangle are joined even where rounding lets a wall stop the line.
    fn cost(&mut self, legs: LegCosts, from: Spot, to: Spot, is_beside: bool) -> f32 {
        const GRAZING: f32 = 1.0;
        let leg = legs.between(from, to);
        self.work += leg.work;
        self.met_jam |= leg.delay > 0.0;
        if leg.cost.is_finite() || !is_beside {
            return leg.cost;
        }
        let [a, b] = [from, to].map(|end| legs.ground.triangle(end.triangle).cost);
        legs.ground.point(from).distance(legs.ground.point(to)) * a.max(b) + leg.delay + GRAZING
    }

    fn offer(&mut self, ground: &Ground, node: u32, offered: Mark) {
        let mark = &mut self.marks[node as usize];
        if !mark.settled && offered.distance < mark.distance {
            if mark.distance == f32::INFINITY {
                self.seen.push(node);
            }
            *mark = Mark { tried: mark.tried, ..offered };
            let crow = || ground.nodes.get(node).spot.at.distance(self.asker.at);
            let onward = match self.kind {
                Kind::Shared(_) | Kind::Sketch(_) => 0.0,
                Kind::Single => crow(),
                Kind::Hurried => GREED * crow(),
            };
            self.open.push(Reverse(((offered.distance + onward).to_bits(), node)));
        }
    }
}
