//! The seam for steering models. A model is a type parameter of the step, so choosing one costs
//! nothing per person. Walls, the limits of the body and the ground are dealt with after it.
//!
//! A model uses only exactly rounded operations, so every instruction set gives the same bits.

use fearless_simd::Simd;
use glam::Vec2;

use super::Walker;
use super::neighbours::{Packs, Sight};

/// What someone is to do about the people round them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Advice {
    /// Metres a second to add to the velocity that they would like.
    pub swerve: Vec2,
    /// The most metres a second along their present course.
    pub speed: f32,
    /// People a square metre ahead.
    pub density: f32,
    /// Metres that would part them from the bodies that they touch.
    pub overlap: Vec2,
    /// Whether someone is walking close by.
    pub is_in_the_way: bool,
}

pub(crate) trait Steering: Sync {
    fn sight(&self, walker: &Walker) -> Sight;

    /// `goal` is the unit vector along which `walker` would go alone; zero if they stand.
    fn advise<S: Simd>(&self, simd: S, walker: &Walker, goal: Vec2, seen: Packs<S>) -> Advice;

    /// Metres that `walker` keeps between their middle and a wall.
    fn wall_margin(&self, walker: &Walker) -> f32;
}
