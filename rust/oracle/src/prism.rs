//! The convex solid of which levels are made.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::outline;
use crate::terrain::{Floor, HIGHEST_STEP, STEEPEST_GRADE, SURE_GRADE, SURE_STEP};

/// What a metre of stairs counts for in a route.
const STAIRS_COST: f32 = 2.2;
/// A slope counts as stairs from this rise per metre, if it rises by so many metres.
const STAIRS_GRADE: f32 = 0.4;
const STAIRS_RISE: f32 = 0.7;
/// Metres by which a top reaches over its outline, so that rounding leaves no crack between two.
const SEAM: f32 = 0.001;
/// Metres of a side that a ray may graze.
const SKIN: f32 = 0.01;

/// Upright sides on a convex outline, a level bottom, and a plane top.
#[derive(Clone, Debug)]
pub struct Prism {
    outline: Vec<Vec2>,
    /// Each side's outward normal.
    normals: Vec<Vec2>,
    bottom: f32,
    /// The height of the top at the first corner, and its rise per metre.
    top: f32,
    grade: Vec2,
    /// Metres from the lowest point of the top to the highest.
    rise: f32,
    cost: f32,
    has_floor: bool,
}

impl Prism {
    /// The corners turn from +x towards +z.
    pub fn new(outline: Vec<Vec2>, bottom: f32, top: f32) -> Self {
        let normals = outline::sides(&outline).map(|(a, b)| (a - b).perp().normalize()).collect();
        Self { outline, normals, bottom, top, grade: Vec2::ZERO, rise: 0.0, cost: 1.0, has_floor: true }
    }

    /// Tilts the top about the first corner, to rise by `grade` per metre.
    pub fn sloped(self, grade: Vec2) -> Self {
        let [low, high] = outline::extent(&self.outline, grade);
        let is_stairs = grade.length() > STAIRS_GRADE && high - low >= STAIRS_RISE;
        let cost = grade.length().hypot(1.0) * if is_stairs { STAIRS_COST } else { 1.0 };
        Self { grade, rise: high - low, cost, ..self }
    }

    /// Makes it a tread of stairs that rise by `grade` per metre.
    pub fn tread(self, grade: f32) -> Self {
        Self { cost: STAIRS_COST * grade.hypot(1.0), ..self }
    }

    /// Nobody stands on it.
    pub(crate) fn without_floor(self) -> Self {
        Self { has_floor: false, ..self }
    }

    /// Turned and scaled by the complex number `turn`, then moved.
    pub(crate) fn placed(&self, turn: Vec2, offset: Vec3) -> Self {
        let outline = self.outline.iter().map(|&it| turn.rotate(it) + offset.xz()).collect();
        let [bottom, top] = [self.bottom, self.top].map(|y| y * turn.length() + offset.y);
        let (grade, rise) = (turn.normalize().rotate(self.grade), self.rise * turn.length());
        Self { grade, rise, cost: self.cost, has_floor: self.has_floor, ..Self::new(outline, bottom, top) }
    }

    pub fn outline(&self) -> &[Vec2] {
        &self.outline
    }

    pub fn bottom(&self) -> f32 {
        self.bottom
    }

    pub fn top_at(&self, at: Vec2) -> f32 {
        self.top + self.grade.dot(at - self.outline[0])
    }

    pub(crate) fn covers(&self, at: Vec2) -> bool {
        self.outline.iter().zip(&self.normals).all(|(&corner, normal)| normal.dot(at - corner) <= SEAM)
    }

    /// Its top as a floor under the sky. Of a slope that is too steep, the toe may pass for a step.
    pub(crate) fn floor_at(&self, at: Vec2) -> Option<Floor> {
        let y = self.top_at(at);
        let grade = if self.rise > SURE_STEP { self.grade.length() } else { 0.0 };
        let floor = Floor { y, ceiling: f32::INFINITY, cost: self.cost, is_doubtful: grade > SURE_GRADE };
        (self.has_floor && (grade <= STEEPEST_GRADE || y - self.bottom <= HIGHEST_STEP)).then_some(floor)
    }

    /// The share of the way from `a` to `b` at which it enters.
    pub(crate) fn hit(&self, a: Vec3, b: Vec3) -> Option<f32> {
        let ends = [[a, b].map(|it| it.y - self.top_at(it.xz())), [a, b].map(|it| self.bottom - it.y)];
        let sides = self.outline.iter().zip(&self.normals);
        let sides = sides.map(|(&corner, normal)| [a, b].map(|it| normal.dot(it.xz() - corner) + SKIN));
        let (mut enters, mut leaves) = (0.0_f32, 1.0_f32);
        for [before, after] in ends.into_iter().chain(sides) {
            match (before > 0.0, after > 0.0) {
                (true, true) => return None,
                (true, false) => enters = enters.max(before / (before - after)),
                (false, true) => leaves = leaves.min(before / (before - after)),
                (false, false) => {}
            }
        }
        (enters <= leaves).then_some(enters)
    }

    /// Its triangles, clockwise from outside.
    pub fn faces(&self) -> Vec<[Vec3; 3]> {
        let low = |at: Vec2| Vec3::new(at.x, self.bottom, at.y);
        let high = |at: Vec2| Vec3::new(at.x, self.top_at(at).max(self.bottom), at.y);
        let mut faces = Vec::new();
        for pair in self.outline[1..].windows(2) {
            faces.push([self.outline[0], pair[0], pair[1]].map(high));
            faces.push([self.outline[0], pair[1], pair[0]].map(low));
        }
        for (a, b) in outline::sides(&self.outline) {
            faces.extend([[low(a), low(b), high(b)], [low(a), high(b), high(a)]]);
        }
        faces.retain(|[a, b, c]| a != b && b != c && c != a);
        faces
    }
}
