//! A standing obstacle, as the ground knows it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::base::limits;
use crate::base::plan::{self, Rect, lift};

/// Metres below an obstacle's bottom, and above its top, within which someone's feet are in its way. A navigation
/// mesh floats a little over its floor.
const HEAD: f32 = 1.9;
const FLOATING: f32 = 0.3;

/// What is cut out of the ground. It is relative to the ground's origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hole {
    /// An outline, which may be concave and of either winding, or the middle of a circle.
    pub corners: Vec<Vec2>,
    pub radius: f32,
    pub bottom: f32,
    pub height: f32,
    /// Whether only its edge is cut out.
    pub is_fence: bool,
}

impl Hole {
    /// Metres by which the ground stands back from it.
    pub const INSET: f32 = 0.125;

    /// One that takes out the ground from the `low` height to the `high`.
    pub fn between(corners: Vec<Vec2>, [low, high]: [f32; 2]) -> Self {
        Self {
            corners,
            radius: 0.0,
            bottom: low + HEAD,
            height: high - low - HEAD - FLOATING,
            is_fence: false,
        }
    }

    pub fn is_sound(&self) -> bool {
        matches!(self.corners.len(), 1 | 3..=limits::OUTLINE)
            && self.corners.iter().all(|&at| limits::is_in_range(lift(at, self.bottom) / 4.0))
            && [self.radius, self.height].iter().all(|it| (0.0..=limits::DISTANCE).contains(it))
    }

    /// Whether no part of it is more than `metres` from where it is in `other`.
    pub fn is_within(&self, other: &Self, metres: f32) -> bool {
        let sizes = [self.radius - other.radius, self.bottom - other.bottom, self.height - other.height];
        (self.corners.len(), self.is_fence) == (other.corners.len(), other.is_fence)
            && sizes.iter().all(|it| it.abs() < metres)
            && self.corners.iter().zip(&other.corners).all(|(a, b)| a.distance(*b) < metres)
    }

    pub fn moved(mut self, by: Vec3) -> Self {
        self.corners.iter_mut().for_each(|corner| *corner += by.xz());
        Self { bottom: self.bottom + by.y, ..self }
    }

    /// The lowest and the highest ground on which it is in the way.
    pub fn heights(&self) -> [f32; 2] {
        [self.bottom - HEAD, self.bottom + self.height + FLOATING]
    }

    /// Whether it is in the way of a line on its floor, however low it is. It does not hide what is inside it.
    pub fn hides(&self, from: Vec3, to: Vec3) -> bool {
        let ([low, high], line) = (self.heights(), [from.xz(), to.xz()]);
        let is_crossed = match self.corners[..] {
            [middle] => {
                plan::nearest_on_segment(middle, line[0], line[1]).distance(middle) < self.radius
                    && line[1].distance(middle) > self.radius
            }
            _ => {
                plan::sides(&self.corners).any(|side| plan::crosses(side, line))
                    && (self.is_fence || !plan::encloses(&self.corners, line[1]))
            }
        };
        is_crossed && from.y.min(to.y) <= high && from.y.max(to.y) >= low
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.corners.iter().copied()).grown(1.1 * self.radius + 3.0 * Self::INSET)
    }
}
