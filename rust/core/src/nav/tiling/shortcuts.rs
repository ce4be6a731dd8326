//! Joins each jutting corner or end of a link to those in sight where it has no nearer neighbour. Else a search would
//! cross long thin triangles by their far ends, and miss the gaps between obstacles.

use super::nodes::Graph;
use super::parts::Parts;
use crate::nav::Size;
use crate::nav::ground::{Edge, Ground, Node};

/// The cosine of the angle within which a neighbour stands for what lies behind it.
const COVERED: f32 = 0.92;

/// The edges of `graph` are in order, and are so again after.
pub(super) fn add(ground: &Ground, parts: &Parts, graph: &mut Graph) {
    let (mut known, mut seen, mut added) = (Vec::new(), Vec::new(), Vec::new());
    let is_bend = |node: &Node| node.juts || node.is_link_end;
    for edges in graph.edges.chunk_by(|a, b| a.0 == b.0).filter(|edges| is_bend(ground.node(edges[0].0))) {
        let (node, here) = (edges[0].0, ground.node(edges[0].0).spot);
        let towards = |other: u32| (ground.node(other).spot.at - here.at).normalize_and_length();
        // Another node of this very corner stands for nothing.
        known.clear();
        known.extend(edges.iter().map(|it| towards(it.1.node)).filter(|it| it.1 > 0.1));
        ground.corners_in_sight(here, |other| seen.push((other, towards(other))));
        seen.sort_by(|a, b| a.1.1.total_cmp(&b.1.1).then(a.0.cmp(&b.0)));
        seen.dedup_by_key(|it| it.0);
        for (other, (direction, distance)) in seen.drain(..).filter(|it| it.1.1 > 0.1) {
            let there = ground.node(other).spot;
            if parts.tile_of(there.triangle) != parts.tile_of(here.triangle)
                || known.iter().any(|it| it.0.dot(direction) > COVERED && it.1 <= distance)
            {
                continue;
            }
            let (sight, mut is_one_way) = (ground.walkable(Size::POINT), false);
            let walk =
                sight.walk(here, there, |[_, into]| is_one_way |= ground.triangle(into).rules.is_one_way());
            if walk.cost.is_finite() {
                known.push((direction, distance));
                let back = if is_one_way { sight.walk(there, here, |_| {}).cost } else { walk.cost };
                let edge = |node, cost| Edge { node, cost, clearance: walk.clearance };
                added.extend(back.is_finite().then(|| (node, edge(other, back))));
                added.push((other, edge(node, walk.cost)));
            }
        }
    }
    graph.edges.extend(added);
    graph.edges.sort_by_key(|(to, edge)| (*to, edge.node));
    graph.edges.dedup_by_key(|(to, edge)| (*to, edge.node));
}
