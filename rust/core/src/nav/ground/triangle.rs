//! One triangle of the ground.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Rules;
use crate::base::plan::{Rect, lift, nearest_on_segment};
use crate::nav::size::{Clearance, Headroom};
use serde::Serialize;

/// Triangles thinner than this, in metres, are dropped, and their neighbours joined instead.
const THINNEST: f32 = 0.001;

/// Stairs take this many times as long as level ground.
const STAIRS: f32 = 2.2;

/// What lies across a triangle's side.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Side {
    Wall,
    /// This triangle, along the whole side and for every body.
    Open(u32),
    /// The spans of this list of the tile's, with wall between them.
    Partial(u32),
}

impl Side {
    /// One that has these `spans`, which are in this `list` if it needs one.
    pub fn of(spans: &[Span], list: u32) -> Self {
        match spans {
            [] => Self::Wall,
            [span] if *span == Span::whole(span.beyond) => Self::Open(span.beyond),
            _ => Self::Partial(list),
        }
    }
}

/// A stretch of a side, in shares of its length, that leads into the triangle `beyond`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Span {
    pub from: f32,
    pub to: f32,
    pub beyond: u32,
    pub clearance: Clearance,
}

impl Span {
    pub fn whole(beyond: u32) -> Self {
        Self { from: 0.0, to: 1.0, beyond, clearance: Clearance::OPEN }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Triangle {
    /// Ordered so that the inside is to the `perp` side of each side.
    pub corners: [Vec2; 3],
    pub heights: [f32; 3],
    /// Rise per metre along x and z.
    pub slope: Vec2,
    /// Side `n` runs from corner `n` to the next.
    pub(in crate::nav) sides: [Side; 3],
    /// The slot of its tile, and its room there.
    pub(in crate::nav) tile: u32,
    pub(in crate::nav) room: u32,
    /// While it is tiled, the mesh that it is from.
    pub(in crate::nav) patch: u32,
    /// Tells the meshes that cost to enter from each other.
    pub(in crate::nav) owner: u32,
    /// Metres by which its walls stand back from the real ones.
    pub inset: f32,
    /// What a metre here counts for in a route, and what coming onto its mesh does.
    pub cost: f32,
    pub enter_cost: f32,
    pub headroom: Headroom,
    pub is_stairs: bool,
    pub rules: Rules,
}

impl Triangle {
    /// It holds no point but the origin, and leads nowhere.
    pub const NOWHERE: Self = Self {
        corners: [Vec2::ZERO, Vec2::new(THINNEST, 0.0), Vec2::new(0.0, THINNEST)],
        heights: [0.0; 3],
        slope: Vec2::ZERO,
        sides: [Side::Wall; 3],
        tile: 0,
        room: 0,
        patch: 0,
        owner: 0,
        inset: 0.0,
        cost: 1.0,
        enter_cost: 0.0,
        headroom: Headroom::SKY,
        is_stairs: false,
        rules: Rules::NONE,
    };

    /// None for a triangle with no breadth in plan view.
    pub fn new([a, b, c]: [Vec3; 3]) -> Option<Self> {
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
            ..Self::NOWHERE
        })
    }

    /// What a metre here costs, with the time that stairs take.
    #[inline]
    pub fn rate(&self) -> f32 {
        if self.is_stairs { STAIRS * self.cost } else { self.cost }
    }

    /// Orders ground by how much it is shunned.
    pub(in crate::nav) fn dearness(&self) -> f32 {
        self.cost + self.enter_cost + f32::from(self.rules.is_one_way())
    }

    /// The same for all that have this very corner.
    pub(in crate::nav) fn corner_key(&self, corner: usize) -> [u32; 3] {
        // Adding zero makes -0 and 0 one key.
        (self.point(corner) + 0.0).to_array().map(f32::to_bits)
    }

    /// The lowest and the highest.
    #[inline]
    pub fn height_range(&self) -> [f32; 2] {
        let [a, b, c] = self.heights;
        [a.min(b).min(c), a.max(b).max(c)]
    }

    /// The point above its centre.
    pub fn middle(&self) -> Vec3 {
        lift(self.centre(), self.heights.iter().sum::<f32>() / 3.0)
    }

    /// Those who pass the edge between its ceiling and that of `other`.
    pub(in crate::nav) fn clearance_into(&self, other: &Self) -> Clearance {
        let is_even = self.headroom == other.headroom;
        if is_even { Clearance::OPEN } else { Clearance::under(self.headroom.min(other.headroom)) }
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
        let [low, high] = self.height_range();
        self.plane_at(at).max(low).min(high)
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
