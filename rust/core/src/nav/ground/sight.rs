//! What can be seen from a point: the triangles that rays reach through the openings between them.

use glam::Vec2;

use super::{Ground, Span, Spot};

/// The search ends after so many, nearest first.
const MOST_TRIANGLES: usize = 48;

impl Ground {
    /// Calls `visit` with the jutting corners and the ends of links of the triangles in sight of `from`. Some come
    /// twice, and some are themselves hidden.
    pub(crate) fn corners_in_sight(&self, from: Spot, mut visit: impl FnMut(u32)) {
        // Each has the first and the last ray that enter it.
        let mut reached = [(from.triangle, None::<[Vec2; 2]>); MOST_TRIANGLES];
        let (mut next, mut count) = (0, 1);
        while next < count {
            let (triangle, rays) = reached[next];
            next += 1;
            let corners = self.nodes_of(triangle).iter().copied();
            corners.filter(|&node| self.node(node).juts || self.node(node).is_link_end).for_each(&mut visit);
            for (Span { beyond, .. }, ends) in self.openings(triangle) {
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
