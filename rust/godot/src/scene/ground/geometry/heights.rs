//! A height map, of which only a part may be wanted.

use std::hash::{Hash, Hasher};

use gentio_core::{HeightField, Rect, limits};
use glam::{Affine3A, UVec2, Vec3};
use godot::prelude::*;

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

    /// The part that covers `area` of its own plan.
    pub fn part(&self, area: Rect, to_level: Affine3A) -> Option<HeightField> {
        let (half, width) = (self.squares.as_vec2() / 2.0, self.squares.x as usize + 1);
        let area = Some(area.moved(half)).filter(|it| !it.is_empty())?;
        let [first, last] = [area.min.floor(), area.max.ceil()].map(|at| at.as_uvec2().min(self.squares));
        let rows = self.heights.as_slice().chunks(width).take(last.y as usize + 1).skip(first.y as usize);
        let heights = rows.flat_map(|row| &row[first.x as usize..=last.x as usize]);
        let heights = heights.map(|&it| if it.abs() < limits::DISTANCE { it } else { f32::NAN }).collect();
        let corner = first.as_vec2() - half;
        let to_level = to_level * Affine3A::from_translation(Vec3::new(corner.x, 0.0, corner.y));
        HeightField::new(last - first, heights, to_level)
    }
}

impl Hash for HeightMap {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.squares, self.heights.to_variant().hash_u32()).hash(hasher);
    }
}
