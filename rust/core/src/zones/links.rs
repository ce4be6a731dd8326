//! How places lead on to each other.

use glam::Vec2;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use super::{Activity, Site};
use crate::nav::ground::Ground;
use crate::nav::size::Size;

/// Metres beyond a gate's edge within which walls on both sides make it the only way through.
const JAMB: f32 = 1.0;

/// The part that a site has in sequences.
#[derive(Clone, Default)]
pub(crate) struct Links {
    pub next: Vec<u32>,
    /// The queues that lead to it.
    pub gates: Vec<u32>,
    /// For a queue, those that lead to the same places, with itself.
    pub peers: Vec<u32>,
    /// The same for all the sites of one loop.
    pub ring: Option<u32>,
    pub is_in_sequence: bool,
}

/// Fills in the links of `sites` from their `next`.
pub(super) fn complete(sites: &mut [Site]) {
    let pairs: Vec<_> =
        sites.iter().flat_map(|site| site.links.next.iter().map(|&next| (site.number, next))).collect();
    for (number, ring) in (0..).zip(kosaraju_scc(&DiGraph::<(), ()>::from_edges(&pairs))) {
        for site in ring.iter().map(|it| it.index()) {
            let is_loop = ring.len() > 1 || sites[site].links.next.contains(&(site as u32));
            sites[site].links.ring = is_loop.then_some(number);
        }
    }
    let mut alike = FxHashMap::<_, Vec<_>>::default();
    for site in sites.iter().filter(|site| site.is_gate()) {
        alike.entry(site.links.next.clone()).or_default().push(site.number);
    }
    for peers in alike.into_values().filter(|peers| peers.len() > 1) {
        peers.iter().for_each(|&site| sites[site as usize].links.peers.clone_from(&peers));
    }
    for (from, to) in pairs {
        let gate = sites[from as usize].is_gate().then_some(from);
        sites[to as usize].links.gates.extend(gate);
        [from, to].into_iter().for_each(|site| sites[site as usize].links.is_in_sequence = true);
    }
}

/// A gate that fills an opening.
#[derive(Clone, Copy)]
pub(crate) struct Barrier {
    /// The line across the opening.
    pub ends: [Vec2; 2],
    /// The way in.
    pub inward: Vec2,
}

impl Site {
    pub fn is_gate(&self) -> bool {
        self.place.activity == Activity::Queue && !self.links.next.is_empty() && self.links.ring.is_none()
    }

    /// None if one can walk round it.
    pub(super) fn find_barrier(&self, grounds: &[Ground]) -> Option<Barrier> {
        let (head, onward) = self.posts.first().zip(self.place.onward)?;
        let ground = grounds[head.ground as usize].walkable(Size::POINT);
        let reach = self.bounds().size().max_element() / 2.0 + JAMB;
        let across = |axis: Vec2| {
            // A line may come along the fence.
            let inward = axis
                * axis.dot(if axis.dot(head.facing).abs() > 0.5 { head.facing } else { onward }).signum();
            // The wall may be thin, and the head of the line a little before or beyond it.
            let steps = (0..=(reach.min(3.0) / 0.1) as u8)
                .flat_map(|it| [0.1, -0.1].map(|step| step * f32::from(it)));
            steps.map(|metres| ground.trace(head.spot, head.spot.at + inward * metres).end).find_map(
                |middle| {
                    let [left, right] = [-reach, reach]
                        .map(|metres| ground.trace(middle, middle.at + inward.perp() * metres));
                    let ends = [left.end.at - inward.perp() * 0.1, right.end.at + inward.perp() * 0.1];
                    left.wall.and(right.wall).map(|_| Barrier { ends, inward })
                },
            )
        };
        let mut axes = [self.place.basis.y_axis, self.place.basis.x_axis].map(Vec2::normalize_or_zero);
        axes.sort_by(|a, b| b.dot(head.facing).abs().total_cmp(&a.dot(head.facing).abs()));
        axes.into_iter().find_map(across)
    }
}
