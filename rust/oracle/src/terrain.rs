//! What the oracle needs to know of a level's geometry.

use glam::{Vec2, Vec3};

/// The highest step in metres, and the steepest slope in degrees, with which levels are to be baked.
pub const STEP_HEIGHT: f32 = 0.4;
pub const SLOPE: f32 = 45.0;
/// Metres of a step that is surely climbed, and above which one surely is not.
pub(crate) const SURE_STEP: f32 = STEP_HEIGHT - 0.08;
pub(crate) const HIGHEST_STEP: f32 = STEP_HEIGHT + 0.1;
/// Rise per metre of a slope that is surely climbed, 40°, and above which one surely is not, 50°.
pub(crate) const SURE_GRADE: f32 = 0.84;
pub(crate) const STEEPEST_GRADE: f32 = 1.19;
/// Metres of headroom under which nobody fits.
pub(crate) const LEAST_HEADROOM: f32 = 0.45;

/// A place on which someone may be able to stand.
#[derive(Clone, Copy, Debug)]
pub struct Floor {
    pub y: f32,
    /// Infinite under the sky.
    pub ceiling: f32,
    /// What a metre in plan counts for here.
    pub cost: f32,
    /// It is so steep that a bake may leave it out.
    pub is_doubtful: bool,
}

pub trait Terrain {
    /// The least and the greatest x and z.
    fn bounds(&self) -> [Vec2; 2];

    /// Visits the floors over a point, from the bottom up.
    fn floors(&self, at: Vec2, visit: &mut dyn FnMut(Floor));

    /// The share of the straight way from `a` to `b` at which it first meets something.
    fn hit(&self, a: Vec3, b: Vec3) -> Option<f32>;

    /// Whether something that neither [`Terrain::floors`] nor a ray at the knees would show may stand between two
    /// nearby points of the floor.
    fn may_hinder(&self, _a: Vec3, _b: Vec3) -> bool {
        false
    }
}
