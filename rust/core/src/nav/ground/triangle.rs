//! One triangle of the ground.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::base::plan::{Rect, lift, nearest_on_segment};

/// Triangles thinner than this, in metres, are dropped, and their neighbours joined instead.
const THINNEST: f32 = 0.001;

/// What lies across a triangle's side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    Wall,
    /// This triangle, along the whole side.
    Open(u32),
    /// The spans of this list, with wall between them.
    Partial(u32),
}

/// A stretch of a side, in shares of its length, that leads into the triangle `beyond`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub from: f32,
    pub to: f32,
    pub beyond: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Triangle {
    /// Ordered so that the inside is to the `perp` side of each side.
    pub corners: [Vec2; 3],
    pub heights: [f32; 3],
    /// Rise per metre along x and z.
    pub slope: Vec2,
    /// Side `n` runs from corner `n` to the next.
    pub(super) sides: [Side; 3],
    pub patch: u32,
    pub piece: u32,
    /// Metres by which its walls stand back from the real ones.
    pub inset: f32,
    /// What a metre here counts for in a route. The cheapest ground has 1.
    pub cost: f32,
    pub layers: u32,
    pub is_stairs: bool,
}

impl Triangle {
    /// None for a triangle with no breadth in plan view.
    pub fn new([a, b, c]: [Vec3; 3], patch: u32) -> Option<Self> {
        let twice_area = (b - a).xz().perp_dot((c - a).xz());
        let longest = [b - a, c - b, a - c].map(|side| side.xz().length()).into_iter();
        if twice_area.abs() <= THINNEST * longest.fold(0.0, f32::max) {
            return None;
        }
        let points = if twice_area > 0.0 { [a, b, c] } else { [a, c, b] };
        let normal = (b - a).cross(c - a);
        Some(Self {
            corners: points.map(|point| point.xz()),
            heights: points.map(|point| point.y),
            slope: -normal.xz() / normal.y,
            sides: [Side::Wall; 3],
            patch,
            piece: 0,
            inset: 0.0,
            cost: 1.0,
            layers: 1,
            is_stairs: false,
        })
    }

    #[inline]
    pub fn side(&self, side: usize) -> [Vec2; 2] {
        [self.corners[side], self.corners[(side + 1) % 3]]
    }

    pub fn point(&self, corner: usize) -> Vec3 {
        lift(self.corners[corner % 3], self.heights[corner % 3])
    }

    /// The height of the triangle's plane, carried on past its sides.
    #[inline]
    pub fn plane_at(&self, at: Vec2) -> f32 {
        self.heights[0] + self.slope.dot(at - self.corners[0])
    }

    /// The height at a point in or just outside the triangle.
    #[inline]
    pub fn height_at(&self, at: Vec2) -> f32 {
        let [a, b, c] = self.heights;
        self.plane_at(at).max(a.min(b).min(c)).min(a.max(b).max(c))
    }

    /// Square metres in plan view.
    pub fn area(&self) -> f32 {
        let [a, b, c] = self.corners;
        (b - a).perp_dot(c - a) / 2.0
    }

    pub fn centre(&self) -> Vec2 {
        self.corners.iter().sum::<Vec2>() / 3.0
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.corners)
    }

    #[inline]
    pub fn contains(&self, at: Vec2) -> bool {
        (0..3).map(|side| self.side(side)).all(|[a, b]| (b - a).perp_dot(at - a) >= 0.0)
    }

    /// The point of the triangle that is nearest to `at` in plan view.
    pub fn nearest(&self, at: Vec2) -> Vec2 {
        if self.contains(at) {
            return at;
        }
        let on_sides = (0..3).map(|side| self.side(side)).map(|[a, b]| nearest_on_segment(at, a, b));
        on_sides.min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at))).unwrap_or(at)
    }

    /// `at`, moved just clear of the sides, where rounding cannot put it outside.
    pub fn inward(&self, at: Vec2) -> Vec2 {
        const CLEAR: f32 = 0.005;
        let depth = |[a, b]: [Vec2; 2]| (b - a).normalize().perp_dot(at - a);
        let is_clear = (0..3).all(|side| depth(self.side(side)) > 0.0);
        if is_clear { at } else { at.move_towards(self.centre(), CLEAR) }
    }
}
