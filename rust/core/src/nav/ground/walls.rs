//! The walls near each triangle. They are found by walking out from each wall, so a wall on
//! another floor is never among them.

use glam::Vec2;

use super::Ground;
use crate::base::lists::Lists;
use crate::base::plan::nearest_on_segment;

/// Metres within which a wall is noticed.
pub(crate) const WALL_REACH: f32 = 1.0;

/// A stretch of the ground's edge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wall {
    pub ends: [Vec2; 2],
    /// Metres from this edge to the real wall behind it.
    pub inset: f32,
}

impl Wall {
    /// From the wall's nearest point to `at`.
    #[inline]
    pub fn away(&self, at: Vec2) -> Vec2 {
        at - nearest_on_segment(at, self.ends[0], self.ends[1])
    }

    /// The unit vector that points from the wall onto the ground.
    #[inline]
    pub fn normal(&self) -> Vec2 {
        (self.ends[1] - self.ends[0]).perp().normalize_or_zero()
    }

    fn is_near(&self, [a, b]: [Vec2; 2]) -> bool {
        let gaps = [a, b].map(|end| self.away(end));
        let others = self.ends.map(|end| end - nearest_on_segment(end, a, b));
        gaps.iter().chain(&others).any(|gap| gap.length() < WALL_REACH)
    }
}

pub(super) fn near_each_triangle(ground: &Ground) -> Lists<Wall> {
    let mut pairs = Vec::new();
    let mut last_reached_by = vec![usize::MAX; ground.triangles.len()];
    let mut frontier = Vec::new();
    for (number, (start, wall)) in all_walls(ground).into_iter().enumerate() {
        frontier.push(start);
        last_reached_by[start as usize] = number;
        while let Some(triangle) = frontier.pop() {
            pairs.push((triangle, wall));
            for (beyond, opening) in ground.openings(triangle) {
                if last_reached_by[beyond as usize] != number && wall.is_near(opening) {
                    last_reached_by[beyond as usize] = number;
                    frontier.push(beyond);
                }
            }
        }
    }
    Lists::new(ground.triangles.len(), pairs)
}

/// Every wall, with the triangle that it bounds.
fn all_walls(ground: &Ground) -> Vec<(u32, Wall)> {
    let mut walls = Vec::new();
    for (index, triangle) in (0..).zip(&ground.triangles) {
        let inset = triangle.inset;
        for side in 0..3 {
            let [a, b] = triangle.side(side);
            let open = ground.spans_of(triangle.sides[side]).map(|span| (span.from, span.to));
            let mut closed_from = 0.0;
            for (from, to) in open.chain([(1.0, 1.0)]) {
                if from > closed_from {
                    walls.push((index, Wall { ends: [a.lerp(b, closed_from), a.lerp(b, from)], inset }));
                }
                closed_from = to;
            }
        }
    }
    walls
}
