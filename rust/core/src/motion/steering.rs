//! The seam for steering models. Moving obstacles, walls, the limits of the body and the ground
//! are dealt with after a model has had its say.
//!
//! A model uses only exactly rounded operations, so every instruction set gives the same bits.

use fearless_simd::Simd;
use glam::Vec2;

use super::contacts::Contacts;
use super::neighbours::{Packs, Sight};
use super::{Scene, Walker};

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
    /// Metres between their shoulders and the nearest others.
    pub room: f32,
    /// Whether someone is walking close by.
    pub is_in_the_way: bool,
    /// Metres a second beyond a shuffle at which someone who stands has to get out of the way.
    pub urgency: f32,
}

/// What a model is asked about.
pub(crate) struct Question<'a, S> {
    pub simd: S,
    pub me: &'a Walker,
    pub slot: usize,
    /// The unit vector along which they would go alone; zero if they stand.
    pub goal: Vec2,
    pub seen: Packs<'a, S>,
    /// What the members of their cluster, whom they do not see, add to the density ahead.
    pub cluster: f32,
    pub scene: &'a Scene<'a>,
    /// The length of the step, and where to put those whom it could enter.
    pub seconds: f32,
    pub contacts: &'a mut Contacts,
    /// See [`super::SteeringParams::side`].
    pub side: f32,
}

pub(crate) trait Model {
    fn sight(&self, walker: &Walker) -> Sight;

    fn advise<S: Simd>(&self, question: Question<S>) -> Advice;
}
