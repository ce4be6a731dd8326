//! The walls near each triangle. They are found by walking out from each wall, so a wall on
//! another floor is never among them.

use glam::Vec2;

use super::holes::Holes;
use crate::base::lists::Lists;
use crate::base::plan::{lift, nearest_on_segment};
use crate::nav::Hole;
use crate::nav::ground::{CRACK, Ground, WALL_REACH, Wall};
use crate::nav::size::Headroom;

/// Every wall and every edge of a lower ceiling, with the triangle that it bounds.
pub(super) fn of_each_triangle(ground: &Ground, holes: &Holes) -> Vec<(u32, Wall)> {
    let mut walls = Vec::new();
    for (id, triangle) in (0..ground.ids() as u32).map(|id| (id, ground.triangle(id))) {
        for side in 0..3 {
            let [a, b] = triangle.side(side);
            let mut add = |from: f32, to: f32, headroom: Headroom| {
                let ends = [a.lerp(b, from), a.lerp(b, to)];
                let wall = Wall {
                    ends,
                    heights: ends.map(|end| triangle.height_at(end)),
                    inset: triangle.inset,
                    headroom,
                };
                let behind = a.lerp(b, from.midpoint(to)) - wall.normal() * CRACK;
                let is_of_hole = holes.cover(lift(behind, triangle.height_at(behind)));
                walls.push((id, if is_of_hole { Wall { inset: Hole::INSET, ..wall } } else { wall }));
            };
            let mut closed_from = 0.0;
            for span in ground.spans_of(triangle, side) {
                if span.from > closed_from {
                    add(closed_from, span.from, Headroom::NONE);
                }
                if ground.triangle(span.beyond).headroom < triangle.headroom {
                    add(span.from, span.to, ground.triangle(span.beyond).headroom);
                }
                closed_from = span.to;
            }
            if closed_from < 1.0 {
                add(closed_from, 1.0, Headroom::NONE);
            }
        }
    }
    walls
}

pub(super) fn near_each_triangle(ground: &Ground, walls: &[(u32, Wall)]) -> Lists<Wall> {
    let mut pairs = Vec::new();
    let mut last_reached_by = vec![usize::MAX; ground.ids()];
    let mut frontier = Vec::new();
    for (number, &(start, wall)) in walls.iter().enumerate() {
        frontier.push(start);
        last_reached_by[start as usize] = number;
        while let Some(triangle) = frontier.pop() {
            pairs.push((triangle, wall));
            for (span, opening) in ground.openings(triangle) {
                if last_reached_by[span.beyond as usize] != number
                    && ground.triangle(span.beyond).headroom > wall.headroom
                    && is_near(&wall, opening)
                {
                    last_reached_by[span.beyond as usize] = number;
                    frontier.push(span.beyond);
                }
            }
        }
    }
    Lists::new(ground.ids(), pairs)
}

fn is_near(wall: &Wall, [a, b]: [Vec2; 2]) -> bool {
    let gaps = [a, b].map(|end| wall.away(end));
    let others = wall.ends.map(|end| end - nearest_on_segment(end, a, b));
    gaps.iter().chain(&others).any(|gap| gap.length_squared() < WALL_REACH * WALL_REACH)
}
