//! A height map, of which only a part may be wanted.

use std::hash::{Hash, Hasher};

use gentio_core::{Rect, limits};
use glam::{UVec2, Vec2, Vec3};
use godot::prelude::*;

use crate::convert::Face;

/// Its samples are a unit apart, round the origin.
pub struct HeightMap {
    /// The squares between them, along x and z.
    squares: UVec2,
    heights: PackedFloat32Array,
}

impl HeightMap {
    /// None unless `heights` fill `width` by `depth` samples.
    pub fn new(width: i32, depth: i32, heights: PackedFloat32Array) -> Option<Self> {
        let is_sound =
            width >= 2 && depth >= 2 && heights.len() as i64 == i64::from(width) * i64::from(depth);
        is_sound.then(|| Self { squares: UVec2::new(width as u32 - 1, depth as u32 - 1), heights })
    }

    /// The least and the greatest corner of the box round it.
    pub fn corners(&self) -> [Vec3; 2] {
        let sound = self.heights.as_slice().iter().filter(|height| height.abs() < limits::DISTANCE);
        let (low, high) = sound.fold((f32::MAX, f32::MIN), |(low, high), &it| (low.min(it), high.max(it)));
        let half = self.squares.as_vec2() / 2.0;
        [Vec3::new(-half.x, low, -half.y), Vec3::new(half.x, high, half.y)]
    }

    pub fn count_within(&self, area: Rect) -> usize {
        let [first, end] = self.squares_within(area);
        2 * end.saturating_sub(first).as_u64vec2().element_product() as usize
    }

    /// Those at a hole have a corner that is not finite.
    pub fn faces_within(&self, area: Rect) -> impl Iterator<Item = Face> {
        let ([first, end], heights) = (self.squares_within(area), self.heights.as_slice());
        let corner = move |(x, z): (u32, u32)| {
            let at = UVec2::new(x, z).as_vec2() - self.squares.as_vec2() / 2.0;
            Vec3::new(at.x, heights[z as usize * (self.squares.x as usize + 1) + x as usize], at.y)
        };
        (first.y..end.y).flat_map(move |z| (first.x..end.x).map(move |x| (x, z))).flat_map(move |(x, z)| {
            let [a, b, c, d] = [(x, z), (x + 1, z), (x + 1, z + 1), (x, z + 1)].map(corner);
            [[a, b, d], [b, c, d]]
        })
    }

    fn squares_within(&self, area: Rect) -> [UVec2; 2] {
        let area = area.moved(self.squares.as_vec2() / 2.0);
        [area.min.floor(), area.max.ceil()].map(|at| at.max(Vec2::ZERO).as_uvec2().min(self.squares))
    }
}

impl Hash for HeightMap {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.squares, self.heights.to_variant().hash_u32()).hash(hasher);
    }
}
