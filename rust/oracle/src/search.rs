//! The shortest way: A* over sixteen neighbours, which is at most 2.8% too long, and then pulled straight.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;

use crate::clearance::Clearance;
use crate::lattice::PITCH;

/// One node in so many of a path is tried as a corner.
const CORNER_EVERY: usize = 2;

#[derive(Clone, Debug)]
pub struct Route {
    pub points: Vec<Vec3>,
    /// Its metres, with those on stairs counted 2.2 times.
    pub cost: f32,
}

/// `jumps` lead from one node straight to another.
pub(crate) fn shortest(clearance: &Clearance, jumps: &[[usize; 2]], from: usize, to: usize) -> Option<Route> {
    let nodes = &clearance.lattice.nodes;
    let mut best = vec![(f32::INFINITY, 0_u32); nodes.len()];
    // Positive floats sort as their bits do.
    let key = |node: usize, cost: f32| {
        Reverse(u64::from((cost + nodes[node].at.distance(nodes[to].at)).to_bits()) << 32 | node as u64)
    };
    let mut open = BinaryHeap::from([key(from, 0.0)]);
    best[from].0 = 0.0;
    while let Some(entry) = open.pop() {
        let node = entry.0 as u32 as usize;
        let so_far = best[node].0;
        if node == to {
            let before = |&node: &usize| (node != from).then_some(best[node].1 as usize);
            let mut path: Vec<_> =
                std::iter::successors(Some(to), before).map(|it| (it, best[it].0)).collect();
            path.reverse();
            return Some(straighten(clearance, jumps, &path));
        }
        if entry != key(node, so_far) {
            continue;
        }
        moves(clearance, jumps, node, |next, cost| {
            /// Metres of gain that are only rounding.
            const ROUNDING: f32 = 1e-4;
            if so_far + cost < best[next].0 - ROUNDING {
                best[next] = (so_far + cost, node as u32);
                open.push(key(next, so_far + cost));
            }
        });
    }
    None
}

/// Visits each node that is one move from `node`, with the cost of that move.
fn moves(clearance: &Clearance, jumps: &[[usize; 2]], node: usize, mut visit: impl FnMut(usize, f32)) {
    let nodes = &clearance.lattice.nodes;
    for &[_, end] in jumps.iter().filter(|it| it[0] == node) {
        visit(end, nodes[node].point().distance(nodes[end].point()));
    }
    let mut step = |next: usize, squared: f32| {
        visit(next, PITCH * squared.sqrt() * nodes[node].floor.cost.midpoint(nodes[next].floor.cost));
    };
    for direction in 0..4 {
        let Some(side) = clearance.next(node, direction) else { continue };
        step(side, 1.0);
        let Some(diagonal) = clearance.next(side, direction + 1) else { continue };
        step(diagonal, 2.0);
        (0..2).filter_map(|turn| clearance.next(diagonal, direction + turn)).for_each(|it| step(it, 5.0));
    }
}

/// The cheapest chain of straight lines between nodes of a `path`, each of which has its cost from the start.
fn straighten(clearance: &Clearance, jumps: &[[usize; 2]], path: &[(usize, f32)]) -> Route {
    let is_end = |index: usize| index + 1 == path.len() || jumps.as_flattened().contains(&path[index].0);
    let corners: Vec<_> =
        (0..path.len()).filter(|&it| it % CORNER_EVERY == 0 || is_end(it)).map(|it| path[it]).collect();
    let nodes = &clearance.lattice.nodes;
    let mut best = vec![(0.0, 0)];
    for (index, &(node, cost)) in corners.iter().enumerate().skip(1) {
        let mut least = (best[index - 1].0 + cost - corners[index - 1].1, index - 1);
        for (earlier, &(start, _)) in corners[..index].iter().enumerate() {
            if best[earlier].0 + nodes[start].at.distance(nodes[node].at) < least.0
                && let Some(cost) = line(clearance, node, start).filter(|it| best[earlier].0 + it < least.0)
            {
                least = (best[earlier].0 + cost, earlier);
            }
        }
        best.push(least);
    }
    let chain = std::iter::successors(Some(best.len() - 1), |&index| (index > 0).then_some(best[index].1));
    let mut points: Vec<_> = chain.map(|index| nodes[corners[index].0].point()).collect();
    points.reverse();
    Route { points, cost: best[best.len() - 1].0 }
}

/// The cost of the straight way between two nodes, if all along it are open.
fn line(clearance: &Clearance, from: usize, to: usize) -> Option<f32> {
    let (lattice, nodes) = (clearance.lattice, &clearance.lattice.nodes);
    let way = lattice.column_of(nodes[to].at) - lattice.column_of(nodes[from].at);
    let (directions, counts) = ([if way.x > 0 { 0 } else { 2 }, if way.y > 0 { 1 } else { 3 }], way.abs());
    let (mut node, mut done, mut sum) = (from, [0, 0], nodes[from].floor.cost);
    for _ in 0..counts.element_sum() {
        let axis = usize::from((2 * done[0] + 1) * counts.y > (2 * done[1] + 1) * counts.x);
        done[axis] += 1;
        node = clearance.next(node, directions[axis])?;
        sum += nodes[node].floor.cost;
    }
    (node == to).then(|| PITCH * way.as_vec2().length() * sum / (counts.element_sum() + 1) as f32)
}
