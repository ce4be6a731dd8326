//! The seam for steering models. A model is a type parameter of the step, so choosing one costs
//! nothing per person. Walls, the limits of the body and the ground are dealt with after it.

use fearless_simd::Simd;
use glam::Vec2;

use super::{Grid, Walker};

/// What someone is to do about the people round them.
#[derive(Clone, Copy, Debug)]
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
    /// Whether someone else is on exactly their spot, so that no side is the one to part to.
    pub shares_spot: bool,
}

pub(crate) trait Steering: Sync {
    /// `wish` is the velocity that `walker`, who is in `slot`, would have alone.
    fn advise<S: Simd>(&self, simd: S, grid: &Grid, slot: usize, walker: &Walker, wish: Vec2) -> Advice;

    /// Metres that `walker` keeps between their middle and a wall.
    fn wall_margin(&self, walker: &Walker) -> f32;
}
