//! Joins the two ends of each link, which may lie on any two tiles.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{LinkEnd, Node, PlacedTile, Triangle};
use crate::nav::level::Usage;

#[derive(Default)]
pub(super) struct Links {
    /// By the link's key. Near the edge of a cell, more than one tile offers an end.
    ends: FxHashMap<u64, SmallVec<[LinkEnd; 2]>>,
    /// For each node that a link leads to, the node that it leads from, what it costs and how it is taken.
    crossings: FxHashMap<u32, (u32, f32, Usage)>,
}

impl Links {
    pub fn add(&mut self, end: LinkEnd) {
        self.ends.entry(end.key).or_default().push(end);
    }

    pub fn remove(&mut self, end: &LinkEnd) {
        self.ends.entry(end.key).or_default().retain(|it| it.node != end.node);
        self.crossings.remove(&end.node);
    }

    pub fn leading_to(&self, node: u32) -> Option<(u32, f32)> {
        self.crossings.get(&node).map(|it| (it.0, it.1))
    }

    pub fn usage_into(&self, node: u32) -> Usage {
        self.crossings.get(&node).map_or(Usage::Free, |it| it.2)
    }

    /// Joins the links with these keys anew, and returns the slots of the tiles that they touch.
    pub fn join(
        &mut self,
        keys: Vec<u64>,
        nodes: &[Node],
        triangles: &[Triangle],
        tiles: &[PlacedTile],
    ) -> Vec<u32> {
        let slot = |end: &LinkEnd| triangles[nodes[end.node as usize].spot.triangle as usize].tile;
        let mut touched = Vec::new();
        for key in keys {
            let Some(ends) = self.ends.get(&key).filter(|ends| !ends.is_empty()) else {
                self.ends.remove(&key);
                continue;
            };
            touched.extend(ends.iter().map(slot));
            ends.iter().for_each(|end| _ = self.crossings.remove(&end.node));
            let order = |end: &&LinkEnd| (end.distance.to_bits(), tiles[slot(end) as usize].cell);
            let nearest = |which: usize| ends.iter().filter(|it| it.end == which).min_by_key(order);
            if let Some((from, to)) = nearest(0).zip(nearest(1)) {
                let length = nodes[from.node as usize].point.distance(nodes[to.node as usize].point);
                let cost = length * from.cost + from.enter_cost;
                self.crossings.insert(to.node, (from.node, cost, from.usage));
                self.crossings.extend(from.is_two_way.then_some((from.node, (to.node, cost, from.usage))));
            }
        }
        touched
    }
}
