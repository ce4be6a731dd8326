//! Polygons in plan view, which may be concave and of either winding.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::base::limits;
use crate::base::plan::{lift, nearest_on_segment};
use crate::nav::ground::Patch;

/// Metres by which a hole is larger than its outline, so that no join of the ground steps over a thin gate.
const MARGIN: f32 = 0.14;

/// An outline that is cut out of the ground. It is global.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hole {
    pub corners: Vec<Vec2>,
    pub height: f32,
}

impl Hole {
    pub fn is_sound(&self) -> bool {
        self.corners.len() <= limits::OUTLINE
            && self.corners.iter().all(|&at| limits::is_in_range(lift(at, self.height)))
    }

    /// Whether no corner is more than `metres` from where it is in `other`.
    pub fn is_within(&self, other: &Self, metres: f32) -> bool {
        self.corners.len() == other.corners.len()
            && (self.height - other.height).abs() < metres
            && self.corners.iter().zip(&other.corners).all(|(a, b)| a.distance(*b) < metres)
    }

    /// Triangles that cover them all.
    pub fn patch(holes: &[Self]) -> Patch {
        let (mut patch, mut indices) = (Patch::default(), Vec::<u32>::new());
        for Self { corners, height } in holes {
            earcut::Earcut::new().earcut(
                corners.iter().map(|corner| (corner - corners[0]).to_array()),
                &[],
                &mut indices,
            );
            let corner = |index: u32| lift(corners[index as usize], *height);
            patch.triangles.extend(indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(corner)));
            for [a, b] in sides(corners) {
                let along = (b - a).normalize_or_zero() * MARGIN;
                let strip = [
                    a - along - along.perp(),
                    b + along - along.perp(),
                    b + along + along.perp(),
                    a - along + along.perp(),
                ];
                patch.add_polygon(&strip.map(|at| lift(at, *height)));
            }
        }
        patch
    }
}

fn sides(corners: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    (0..corners.len()).map(|index| [corners[index], corners[(index + 1) % corners.len()]])
}

/// The unit vector that leads from `at` into the polygon, and the metres to its edge, negative within.
pub(crate) fn edge_from(corners: &[Vec2], at: Vec2) -> (Vec2, f32) {
    let (mut nearest, mut is_inside) = (Vec2::MAX, false);
    for [a, b] in sides(corners) {
        let gap = nearest_on_segment(at, a, b) - at;
        nearest = if gap.length_squared() < nearest.length_squared() { gap } else { nearest };
        is_inside ^= (a.y > at.y) != (b.y > at.y) && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x);
    }
    let (towards, distance) = nearest.normalize_and_length();
    if is_inside { (-towards, -distance) } else { (towards, distance) }
}
