//! All that shapes one cell's ground.

use glam::Vec3;
use xxhash_rust::xxh3::Xxh3;

use super::{Rect, Role};
use crate::Cell;

/// Metres of the neighbours' geometry that a cell needs for its edges to match theirs.
pub const BORDER: f32 = 1.0;
/// Raise it whenever the same site comes to give other ground, so that saved cells are baked again.
const METHOD_VERSION: u32 = 1;
/// Square metres of faces that one cell bakes, seen from above: about 250 layers over all of it.
const MOST_COVER: f32 = 300_000.0;
/// Metres by which a face's outline is widened, in counting its cover.
const OUTLINE_WIDTH: f32 = 0.125;

pub struct Site {
    pub cell: Cell,
    pub faces: Vec<([Vec3; 3], Role)>,
    pub step_height: f32,
    pub slope: f32,
    /// Where there may be ground, in plan and in height.
    pub bounds: Rect,
    pub heights: [f32; 2],
}

impl Site {
    pub fn stamp(&self) -> u64 {
        let mut hasher = Xxh3::new();
        let mut add = |word: u32| hasher.update(&word.to_le_bytes());
        [METHOD_VERSION, self.cell[0] as u32, self.cell[1] as u32].into_iter().for_each(&mut add);
        let (Rect { min, max }, [low, high]) = (self.bounds, self.heights);
        for number in [self.step_height, self.slope, min.x, min.y, max.x, max.y, low, high] {
            add(number.to_bits());
        }
        for (corners, role) in &self.faces {
            corners.iter().flat_map(Vec3::to_array).map(f32::to_bits).for_each(&mut add);
            role.words().into_iter().for_each(&mut add);
        }
        hasher.digest()
    }

    /// Of more faces than a cell can bake, keeps those nearest to `height`, and of those the smallest.
    pub(super) fn limit_work(&mut self, height: f32) {
        let window = Rect::of_cell(self.cell).grown(BORDER);
        let cover = |face @ [a, b, c]: &[Vec3; 3]| {
            let rect = Rect::of_face(face).within(window);
            let area = (b - a).cross(c - a).y.abs() / 2.0;
            area.min(rect.area()) + ((rect.max - rect.min).element_sum() + OUTLINE_WIDTH) * OUTLINE_WIDTH
        };
        if self.faces.iter().map(|face| f64::from(cover(&face.0))).sum::<f64>() <= MOST_COVER.into() {
            return;
        }
        let distance = |[a, b, c]: &[Vec3; 3]| {
            (a.y.min(b.y).min(c.y) - height).max(height - a.y.max(b.y).max(c.y)).max(0.0)
        };
        // The bits of numbers that are not negative sort as the numbers do.
        self.faces.sort_by_cached_key(|(face, _)| [distance(face), cover(face)].map(|it| it.abs().to_bits()));
        let mut left = f64::from(MOST_COVER);
        self.faces.retain_mut(|(face, role)| {
            // A solid that lacks faces has no inside.
            *role = Role::Sheet;
            left -= f64::from(cover(face));
            left >= 0.0
        });
    }
}
