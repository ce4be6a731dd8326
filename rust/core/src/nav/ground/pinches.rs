//! Gaps that a point would pass and a body would not, such as that between a lamp and a wall.

use glam::Vec2;

use super::{Ground, Spot};
use crate::base::lists::Lists;

/// Metres between real walls below which a gap is used only when there is no other way.
const NARROWEST: f32 = 0.45;

/// For each triangle, the lines across such gaps that run through it.
pub(super) fn find(ground: &Ground) -> Lists<[Vec2; 2]> {
    let mut pairs = Vec::new();
    for node in (0..ground.nodes.count() as u32).map(|node| ground.nodes.get(node)).filter(|node| node.juts) {
        for wall in ground.walls_near(node.spot) {
            let across = -wall.away(node.corner);
            let direction = across.normalize_or_zero();
            let is_opposite = direction.dot(wall.normal()) < -0.5 && direction.dot(node.outward) > 0.5;
            if is_opposite && across.length() + 2.0 * wall.inset < NARROWEST {
                let line = [node.corner, node.corner + across];
                let start = ground.trace(node.spot, node.corner + across * 0.05).end;
                ground.trace_through(start, line[1], |triangle, _| pairs.push((triangle, line)));
            }
        }
    }
    Lists::new(ground.triangles.len(), pairs)
}

impl Ground {
    /// Whether the line from `from` to `to` squeezes through a gap in `triangle`.
    #[inline]
    pub(crate) fn is_pinched(&self, triangle: u32, from: Spot, to: Vec2) -> bool {
        let parts = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| {
            ((b - a).perp_dot(c - a) > 0.0) != ((b - a).perp_dot(d - a) > 0.0)
        };
        self.pinches[triangle].iter().any(|&gap| parts(gap, [from.at, to]) && parts([from.at, to], gap))
    }
}
