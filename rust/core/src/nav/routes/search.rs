//! The search that makes a field: outward from the destination, at any angle (Theta*, after Nash,
//! Daniel, Koenig and Felner). A node keeps its neighbour's next corner wherever going straight
//! there is cheaper, so routes do not depend on how the ground happens to be cut into triangles.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use super::TARGET;
use super::fields::{Field, Fields, Step};
use super::legs::LegCosts;
use super::query::{Kind, Query};
use super::stages::Stages;
use crate::base::plan::Rect;
use crate::nav::ground::{Ground, Spot};

/// A bend has to save this many metres.
const BEND: f32 = 0.01;
const MOST_NEAR_ASKER: usize = 64;

/// How much a search in a hurry favours what is nearer to the asker. Its path is at most so many
/// times as long as the shortest along the nodes.
const GREED: f32 = 1.35;
/// The work of beginning and storing a search.
const OVERHEAD: usize = 150;
/// The next stage is wanted when this share of one is left.
const WARNING: f32 = 0.3;
const TILES_OF_STAGE: usize = 64;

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
    query: Query,
    stages: Stages,
    /// What is yet to be taken off a budget.
    pub work: usize,
}

/// A search that is under way.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedSearch {
    seen: Vec<(u32, Mark)>,
    open: Vec<(u32, u32)>,
    query: Query,
}

impl SavedSearch {
    /// Each node has to lead on to one that is nearer, or a path might never end.
    pub fn fits(&self, ground: &Ground) -> bool {
        let marks: std::collections::HashMap<_, _> = self.seen.iter().copied().collect();
        let leads_on = |node: u32, mark: &Mark| match marks.get(&mark.next) {
            Some(next) => mark.next == node || next.settled && next.distance < mark.distance,
            None => mark.next == TARGET && !mark.is_link,
        };
        let is_node = |node: u32| ground.has_node_of(node, ground.generation());
        marks.len() == self.seen.len()
            && [self.query.target, self.query.asker].into_iter().all(|end| ground.has(end))
            && marks.iter().all(|(&node, it)| {
                is_node(node) && (0.0..f32::MAX).contains(&it.distance) && leads_on(node, it)
            })
            && self
                .open
                .iter()
                .map(|it| it.1)
                .chain(self.query.entry.map(|it| it.0))
                .all(|it| marks.contains_key(&it))
    }
}

impl Search {
    pub fn saved(&self) -> SavedSearch {
        SavedSearch {
            seen: self.seen.iter().map(|&node| (node, self.marks[node as usize])).collect(),
            open: self.open.clone().into_sorted_vec().into_iter().map(|entry| entry.0).collect(),
            query: self.query.clone(),
        }
    }

    pub fn restore(&mut self, saved: SavedSearch) {
        self.clear();
        saved.seen.iter().for_each(|&(node, mark)| self.marks[node as usize] = mark);
        self.seen.extend(saved.seen.iter().map(|it| it.0));
        self.open.extend(saved.open.into_iter().map(Reverse));
        self.query = saved.query;
    }

    /// Makes room, so that no search on `ground` allocates.
    pub fn fit(&mut self, ground: &Ground) {
        let summary = ground.summary();
        self.marks.resize(ground.ids(), UNSEEN);
        self.seen.reserve(summary.nodes.saturating_sub(self.seen.len()));
        self.open.reserve((summary.nodes + summary.edges).saturating_sub(self.open.len()));
        self.query.near_asker.reserve(MOST_NEAR_ASKER);
        self.query.corridor.reserve(TILES_OF_STAGE);
        self.stages.fit(ground);
    }

    pub fn query(&self) -> &Query {
        &self.query
    }

    /// Whether it has been on a tile that has gone.
    pub fn has_lost_ground(&self, ground: &Ground) -> bool {
        !self.query.corridor.is_empty()
            || ![self.query.target, self.query.asker].into_iter().all(|end| ground.is_live(end))
            || !self.seen.iter().all(|&node| ground.has_node_of(node, ground.generation()))
    }

    /// With a `stage`, it may go only about so many metres from the asker.
    pub fn start(&mut self, legs: LegCosts, [asker, target]: [Spot; 2], kind: Kind, stage: Option<f32>) {
        self.clear();
        let Query { mut near_asker, mut corridor, .. } = std::mem::take(&mut self.query);
        near_asker.clear();
        corridor.clear();
        self.query =
            Query { target, asker, size: legs.ground.size, kind, near_asker, corridor, ..Query::default() };
        self.work += OVERHEAD;
        if stage.is_none_or(|metres| !self.start_stage(legs, metres)) {
            legs.ground
                .nodes_of(target.triangle)
                .iter()
                .for_each(|&node| self.try_leg(legs, node, TARGET, Some(0.0)));
            if !kind.is_hurried() {
                legs.ground.corners_in_sight(target, |node| self.try_leg(legs, node, TARGET, None));
            }
        }
        let near = &mut self.query.near_asker;
        if !kind.is_hurried() {
            legs.ground.corners_in_sight(asker, |node| {
                near.extend((near.len() < MOST_NEAR_ASKER && !near.contains(&node)).then_some(node));
            });
        }
    }

    /// Says whether the way is long enough for one.
    fn start_stage(&mut self, legs: LegCosts, metres: f32) -> bool {
        let Query { asker, target, kind, sizes, corridor, .. } = &mut self.query;
        self.work += self.stages.search(legs.ground, [*asker, *target], sizes);
        let stage = self.stages.first(&legs.ground, *asker, metres, |spot| {
            let tile = legs.ground.tile_at(spot);
            corridor.extend((kind.is_hurried() && !corridor.contains(&tile)).then_some(tile));
        });
        let Some(stage) = stage else {
            corridor.clear();
            return false;
        };
        self.query.ends_at = stage.left + WARNING * metres;
        self.offer(&legs.ground, stage.node, Mark { distance: stage.left, next: stage.node, ..UNSEEN });
        true
    }

    fn clear(&mut self) {
        self.seen.drain(..).for_each(|node| self.marks[node as usize] = UNSEEN);
        self.open.clear();
    }

    /// Takes the work done off `budget`, and says whether the search is over.
    pub fn run(&mut self, legs: LegCosts, budget: &mut usize) -> bool {
        while *budget > 0 {
            let Some(Reverse((priority, node))) = self.open.pop() else { return true };
            if self.marks[node as usize].settled {
                continue;
            }
            if self.query.entry.is_some() && f32::from_bits(priority) > self.query.reach() {
                return true;
            }
            self.settle(legs, node);
            self.query.spent = self.query.spent.saturating_add(self.work);
            *budget = budget.saturating_sub(std::mem::take(&mut self.work));
        }
        false
    }

    /// Keeps the result of a finished search.
    pub fn store(&mut self, ground: &Ground, fields: &mut Fields) -> Field {
        if matches!(self.query.kind, Kind::Single | Kind::Hurried) {
            self.keep_only_the_path();
        }
        let marks = &self.marks;
        self.seen.sort_unstable_by_key(|&node| (!marks[node as usize].settled, node));
        let settled = self.seen.partition_point(|&node| marks[node as usize].settled);
        let steps = self.seen[..settled].iter().map(|&node| {
            let Mark { distance, next, is_link, .. } = marks[node as usize];
            Step { node, next, distance, is_link }
        });
        let spots =
            self.seen[..settled].iter().map(|&node| ground.node(node).spot).chain([self.query.target]);
        let area = Rect::around(spots.map(|spot| spot.at));
        fields.store(steps, self.query.entry.map(|entry| entry.0), (ground.generation(), area))
    }

    /// Forgets the nodes that are not on the asker's path. A careful search keeps a small field whole,
    /// which serves someone who is pushed aside.
    fn keep_only_the_path(&mut self) {
        const SMALL: usize = 256;
        if self.query.kind == Kind::Single && self.seen.len() <= SMALL {
            return;
        }
        self.seen.iter().for_each(|&node| self.marks[node as usize].settled = false);
        let mut node = self.query.entry.map_or(TARGET, |entry| entry.0);
        while node != TARGET && !self.marks[node as usize].settled {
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
        let (ground, mark) = (legs.ground, self.marks[node as usize]);
        self.marks[node as usize].settled = true;
        let is_beside = ground.nodes_of(self.query.asker.triangle).contains(&node);
        if is_beside || self.query.near_asker.contains(&node) {
            let total = mark.distance
                + self.cost(legs, self.query.asker, ground.node(node).spot, is_beside.then_some(0.0));
            if total < self.query.entry.map_or(f32::INFINITY, |(_, best)| best) {
                self.query.entry = Some((node, total));
            }
        }
        let after = |cost: f32| Mark {
            distance: mark.distance + cost / ground.summary().cheapest + BEND,
            next: node,
            ..UNSEEN
        };
        for edge in ground.edges(node) {
            self.work += 1;
            if self.marks[edge.node as usize].settled
                || !self.query.sizes.try_passage(edge.clearance, ground.size)
            {
                continue;
            }
            if self.query.kind.is_hurried() {
                self.offer(&ground, edge.node, after(edge.cost));
            } else {
                self.try_leg(legs, edge.node, mark.next, None);
                self.try_leg(legs, edge.node, node, Some(edge.cost));
            }
        }
        if let Some((from, cost)) = ground.link_into(node) {
            self.offer(&ground, from, Mark { is_link: true, ..after(cost) });
        }
    }

    /// Lets `node` walk straight to `next` if that is its cheapest way so far.
    fn try_leg(&mut self, legs: LegCosts, node: u32, next: u32, beside: Option<f32>) {
        let (here, mark) = (legs.ground.node(node), self.marks[node as usize]);
        if mark.settled || beside.is_none() && mark.tried == Some(next) {
            return;
        }
        let (spot, rest) = match next {
            TARGET => (self.query.target, 0.0),
            _ => (legs.ground.node(next).spot, self.marks[next as usize].distance + BEND),
        };
        if here.spot.at.distance(spot.at) + rest < mark.distance {
            let distance = self.cost(legs, here.spot, spot, beside) + rest;
            self.offer(&legs.ground, node, Mark { distance, next, ..UNSEEN });
        }
        let mark = &mut self.marks[node as usize];
        if beside.is_none() && mark.distance.is_finite() {
            mark.tried = Some(next);
        }
    }

    /// Two points that are `beside` each other, with the least that the way costs, are joined even where rounding lets a
    /// wall stop the line.
    fn cost(&mut self, legs: LegCosts, from: Spot, to: Spot, beside: Option<f32>) -> f32 {
        /// Metres of detour that are preferred to a line that grazes a wall, and a gap that is too narrow.
        const GRAZING: [f32; 2] = [1.0, 30.0];
        let leg = legs.between(from, to);
        self.work += leg.work;
        self.query.met_jam |= leg.delay > 0.0;
        let passes = self.query.sizes.try_passage(leg.clearance, legs.ground.size);
        let Some(least) = beside.filter(|_| !leg.cost.is_finite()) else { return leg.cost };
        let [a, b] = [from, to].map(|end| legs.ground.triangle(end.triangle).cost);
        let cost = least.max(legs.ground.point(from).distance(legs.ground.point(to)) * a.max(b));
        cost / legs.ground.summary().cheapest + leg.delay + GRAZING[usize::from(!passes)]
    }

    fn offer(&mut self, ground: &Ground, node: u32, offered: Mark) {
        let mark = &mut self.marks[node as usize];
        let corridor = &self.query.corridor;
        let is_allowed = || corridor.is_empty() || corridor.contains(&ground.tile_at(ground.node(node).spot));
        if !mark.settled && offered.distance < mark.distance && is_allowed() {
            if mark.distance == f32::INFINITY {
                self.seen.push(node);
            }
            *mark = Mark { tried: mark.tried, ..offered };
            let crow =
                || ground.node(node).spot.at.distance(self.query.asker.at) * ground.summary().least_rate;
            let onward = match self.query.kind {
                Kind::Shared(_) | Kind::Sketch(_) => 0.0,
                Kind::Single => crow(),
                Kind::Hurried => GREED * crow(),
            };
            self.open.push(Reverse(((offered.distance + onward).to_bits(), node)));
        }
    }
}
