//! What the standing obstacles take out of the ground.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::cut::Cutter;
use crate::base::math::unit_at;
use crate::base::plan::{Rect, encloses, sides};
use crate::nav::Hole;
use crate::nav::ground::BoxIndex;

/// Metres by which the polygon of a round one may stray from the circle.
const ROUNDNESS: f32 = 0.03;
const CORNERS: [f32; 2] = [6.0, 32.0];

/// A polygon that has no ground.
struct Block {
    corners: Vec<Vec2>,
    heights: [f32; 2],
    /// If not, others cover its edge.
    has_edge: bool,
}

pub(super) struct Holes {
    blocks: Vec<Block>,
    index: BoxIndex,
}

impl Holes {
    pub fn new(holes: &[Hole]) -> Self {
        let mut blocks = Vec::new();
        for hole in holes {
            let block = |corners, has_edge| Block { corners, heights: hole.heights(), has_edge };
            match (&hole.corners[..], convex_turn(&hole.corners).filter(|_| !hole.is_fence)) {
                (&[middle], _) => blocks.push(block(circle(middle, hole.radius + Hole::INSET), true)),
                (corners, Some(turn)) => blocks.push(block(grown(corners, turn), true)),
                (corners, None) => {
                    blocks.extend(sides(corners).map(|side| block(strip(side), true)));
                    blocks.extend((!hole.is_fence).then(|| block(corners.to_vec(), false)));
                }
            }
        }
        Self {
            index: BoxIndex::new(blocks.iter().map(|it| Rect::around(it.corners.iter().copied()))),
            blocks,
        }
    }

    pub fn cutters(&self) -> impl Iterator<Item = Cutter> {
        let edged = self.blocks.iter().filter(|it| it.has_edge);
        edged.flat_map(|it| sides(&it.corners).map(|ends| Cutter { ends, heights: it.heights, mesh: None }))
    }

    pub fn cover(&self, point: Vec3) -> bool {
        let mut near = self.index.within(Rect::around([point.xz()])).map(|it| &self.blocks[it as usize]);
        near.any(|it| (it.heights[0]..=it.heights[1]).contains(&point.y) && encloses(&it.corners, point.xz()))
    }
}

fn circle(middle: Vec2, radius: f32) -> Vec<Vec2> {
    let count = (PI / 2.0 * (radius / ROUNDNESS).sqrt()).ceil().clamp(CORNERS[0], CORNERS[1]);
    // The corners lie as far outside the circle as the sides do inside.
    let radius = 2.0 * radius / (1.0 + unit_at(PI / count).x);
    (0..count as u8).map(|corner| middle + radius * unit_at(TAU * f32::from(corner) / count)).collect()
}

/// 1 or -1, by its winding, if it turns one way at every corner.
fn convex_turn(corners: &[Vec2]) -> Option<f32> {
    let turns =
        || sides(corners).zip(sides(corners).cycle().skip(1)).map(|([a, b], [_, c])| (b - a).perp_dot(c - b));
    [1.0, -1.0].into_iter().find(|sign| turns().all(|turn| turn * sign > 0.0))
}

fn grown(corners: &[Vec2], turn: f32) -> Vec<Vec2> {
    let mut grown = Vec::new();
    for ([a, b], [_, c]) in sides(corners).zip(sides(corners).cycle().skip(1)) {
        let along = [b - a, c - b].map(Vec2::normalize_or_zero);
        let out = along.map(|it| -turn * it.perp());
        match out[0].dot(out[1]) {
            cosine if cosine > -0.1 => grown.push(b + (out[0] + out[1]) / (1.0 + cosine) * Hole::INSET),
            _ => grown.extend([out[0] + along[0], out[1] - along[1]].map(|it| b + it * Hole::INSET)),
        }
    }
    grown
}

fn strip([a, b]: [Vec2; 2]) -> Vec<Vec2> {
    let along = (b - a).normalize_or(Vec2::X) * Hole::INSET;
    vec![
        a - along - along.perp(),
        b + along - along.perp(),
        b + along + along.perp(),
        a - along + along.perp(),
    ]
}
