//! What can be seen from a point: the triangles that rays reach through the openings between them.

use glam::Vec2;

use super::{Ground, Spot};

/// The search ends after so many, nearest first.
const MOST_TRIANGLES: usize = 48;

impl Ground {
    /// Calls `visit` with the jutting corners of the triangles in sight of `from`. Some come
    /// twice, and some are themselves hidden.
    pub(crate) fn corners_in_sight(&self, from: Spot, mut visit: impl FnMut(u32)) {
        // Each has the first and the last ray that enter it.
        let mut reached = [(from.triangle, None::<[Vec2; 2]>); MOST_TRIANGLES];
        let (mut next, mut count) = (0, 1);
        while next < count {
            let (triangle, rays) = reached[next];
            next += 1;
            let corners = self.nodes.of_triangle(triangle).iter().copied();
            corners.filter(|&node| self.nodes.get(node).juts).for_each(&mut visit);
            for (beyond, ends) in self.openings(triangle) {
                let [mut first, mut last] = ends.map(|end| end - from.at);
                let leads_away = first.perp_dot(last) > 0.0;
                if let Some([earliest, latest]) = rays {
                    first = if first.perp_dot(earliest) > 0.0 { earliest } else { first };
                    last = if latest.perp_dot(last) > 0.0 { latest } else { last };
                }
                if leads_away && first.perp_dot(last) > 0.0 && count < MOST_TRIANGLES {
                    reached[count] = (beyond, Some([first, last]));
                    count += 1;
                }
            }
        }
    }
}

/// For each node, the corners in sight that lie where it has no nearer neighbour. Without them,
/// a search would cross long thin triangles by their far ends, and miss the gaps between obstacles.
pub(super) fn shortcuts(ground: &Ground) -> Vec<(u32, u32)> {
    /// The cosine of the angle within which a neighbour stands for what lies behind it.
    const COVERED: f32 = 0.92;
    let (nodes, mut pairs) = (&ground.nodes, Vec::new());
    let (mut known, mut seen) = (Vec::new(), Vec::new());
    for node in (0..nodes.count() as u32).filter(|&node| nodes.get(node).juts) {
        let here = nodes.get(node).spot;
        let towards = |other: u32| (nodes.get(other).spot.at - here.at).normalize_and_length();
        known.clear();
        known.extend(nodes.neighbours(node).iter().map(|&other| towards(other)));
        ground
            .corners_in_sight(here, |other| seen.extend((other != node).then_some((other, towards(other)))));
        seen.sort_by(|a, b| a.1.1.total_cmp(&b.1.1));
        seen.dedup_by_key(|it| it.0);
        for (other, (direction, distance)) in seen.drain(..) {
            let there = nodes.get(other).spot;
            if !known.iter().any(|it| it.0.dot(direction) > COVERED && it.1 <= distance)
                && ground.has_reached(ground.trace(here, there.at), there)
            {
                known.push((direction, distance));
                pairs.extend([(node, other), (other, node)]);
            }
        }
    }
    pairs
}
