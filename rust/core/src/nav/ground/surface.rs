//! The real surface under a baked ground, for feet to stand on.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::Triangle;
use crate::base::lists::Lists;
use crate::base::plan::Rect;

/// Metres above and below the navigation mesh within which the real surface lies.
const ABOVE: f32 = 0.35;
const BELOW: f32 = 0.6;
/// Rise per metre above which a face is no floor.
const STEEPEST: f32 = 3.0;
/// Cells are this many metres wide, or wider where that would make more than `MOST_CELLS`.
const FINEST_CELL: f32 = 1.0;
const MOST_CELLS: f32 = 2e6;

/// Solid faces in a grid, since every walker asks in every tick.
pub(super) struct Surface {
    faces: Vec<Triangle>,
    cells: Lists<u32>,
    corner: Vec2,
    cell_size: f32,
    counts: UVec2,
}

impl Surface {
    /// Indexes the global triangles `solid` over `bounds`, which is relative to `origin`.
    pub fn new(solid: &[[Vec3; 3]], origin: Vec3, bounds: Rect) -> Self {
        let faces: Vec<_> = (solid.iter())
            .filter_map(|corners| Triangle::new(corners.map(|at| at - origin), 0))
            .filter(|face| face.slope.length() < STEEPEST && !face.bounds().intersection(bounds).is_empty())
            .collect();
        let cell_size = (bounds.size().element_product() / MOST_CELLS).sqrt().max(FINEST_CELL);
        let counts = (bounds.size() / cell_size).as_uvec2() + 1;
        let mut surface = Self { faces, cells: Lists::default(), corner: bounds.min, cell_size, counts };
        let mut pairs = Vec::new();
        for (index, face) in (0..).zip(&surface.faces) {
            let (low, high) = (surface.cell(face.bounds().min), surface.cell(face.bounds().max));
            for cell in (low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| UVec2::new(x, z))) {
                let centre = bounds.min + (cell.as_vec2() + 0.5) * cell_size;
                if face.nearest(centre).distance(centre) < 0.71 * cell_size {
                    pairs.push((cell.y * counts.x + cell.x, index));
                }
            }
        }
        surface.cells = Lists::new(counts.element_product() as usize, pairs);
        surface
    }

    /// The top of what one stands on at `point` of the navigation mesh.
    #[inline]
    pub fn height_near(&self, point: Vec3) -> Option<f32> {
        let cell = self.cell(point.xz());
        (self.cells[cell.y * self.counts.x + cell.x].iter())
            .map(|&index| &self.faces[index as usize])
            .filter(|face| face.contains(point.xz()))
            .map(|face| face.plane_at(point.xz()))
            .filter(|height| (point.y - BELOW..point.y + ABOVE).contains(height))
            .reduce(f32::max)
    }

    #[inline]
    fn cell(&self, at: Vec2) -> UVec2 {
        ((at - self.corner) / self.cell_size).as_uvec2().min(self.counts - 1)
    }
}
