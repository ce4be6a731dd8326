//! Geometry in plan view, where a `Vec2` is x and z.

use glam::{Vec2, Vec3};

/// An axis-aligned rectangle.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Default for Rect {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Rect {
    /// Holds nothing, and leaves any rectangle as it is in a union.
    pub const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    /// The smallest rectangle that holds `points`.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |rect, at| rect.union(Self { min: at, max: at }))
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    #[inline]
    pub fn holds(self, at: Vec2) -> bool {
        self.min.cmple(at).all() && at.cmple(self.max).all()
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// Whether any of the segment from `a` to `b` lies in it.
    pub fn meets_segment(self, [a, b]: [Vec2; 2]) -> bool {
        let normal = (b - a).perp();
        self.meets(Self { min: a.min(b), max: a.max(b) })
            && normal.dot(self.centre() - a).abs() <= normal.abs().dot(self.size()) / 2.0
    }

    #[inline]
    pub fn encloses(self, other: Self) -> bool {
        self.union(other) == self
    }

    #[inline]
    pub fn size(self) -> Vec2 {
        (self.max - self.min).max(Vec2::ZERO)
    }

    pub fn centre(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    pub fn corners(self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.max.x, self.min.y), self.max, Vec2::new(self.min.x, self.max.y)]
    }
}

/// The point in space above `at`.
#[inline]
pub(crate) fn lift(at: Vec2, height: f32) -> Vec3 {
    Vec3::new(at.x, height, at.y)
}

/// The point of the segment from `a` to `b` that is nearest to `point`.
#[inline]
pub(crate) fn nearest_on_segment(point: Vec2, a: Vec2, b: Vec2) -> Vec2 {
    let along = b - a;
    a + along * ((point - a).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)
}

/// Of a polygon.
pub(crate) fn sides(corners: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> + Clone {
    (0..corners.len()).map(|index| [corners[index], corners[(index + 1) % corners.len()]])
}

/// Whether `at` lies within a polygon, which may be concave and of either winding.
pub(crate) fn encloses(corners: &[Vec2], at: Vec2) -> bool {
    let is_passed = |&[a, b]: &[Vec2; 2]| {
        (a.y > at.y) != (b.y > at.y) && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    sides(corners).filter(is_passed).count() % 2 == 1
}

/// Whether two segments cross. Of two that meet on a third, exactly one crosses it if they lead to its other side.
#[inline]
pub(crate) fn crosses(one: [Vec2; 2], other: [Vec2; 2]) -> bool {
    let parts = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| {
        ((b - a).perp_dot(c - a) > 0.0) != ((b - a).perp_dot(d - a) > 0.0)
    };
    parts(one, other) && parts(other, one)
}

/// The part of `range` over which a quantity is not negative, given its values at 0 and at 1.
pub(crate) fn clip_range((from, to): (f32, f32), at_0: f32, at_1: f32) -> (f32, f32) {
    let zero = at_0 / (at_0 - at_1);
    match (at_0 >= 0.0, at_1 >= 0.0) {
        (true, true) => (from, to),
        (true, false) => (from, to.min(zero)),
        (false, true) => (from.max(zero), to),
        (false, false) => (from, from),
    }
}

/// The part of a convex polygon where `depth`, a linear function, is not negative.
pub(crate) fn clip_polygon<P>(polygon: &[P], depth: impl Fn(P) -> f64) -> Vec<P>
where
    P: Copy + std::ops::Add<Output = P> + std::ops::Mul<f64, Output = P>,
{
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (index, &a) in polygon.iter().enumerate() {
        let b = polygon[(index + 1) % polygon.len()];
        let (depth_a, depth_b) = (depth(a), depth(b));
        if depth_a >= 0.0 {
            kept.push(a);
        }
        if depth_a * depth_b < 0.0 {
            let share = depth_a / (depth_a - depth_b);
            kept.push(a * (1.0 - share) + b * share);
        }
    }
    kept
}

/// `f32::min` for numbers that are not NaN, in one instruction.
#[inline(always)]
pub(crate) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// `f32::max` in the same way.
#[inline(always)]
pub(crate) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
