//! What the humanoids need to know of one person in one frame.

use gentio_core::{Clip, Mood, Portrait, Stance};
use gentio_figures::built_in::Physique;
use glam::{Vec2, Vec3};

/// Pixels of height under which someone has no animator, and no build or face that shows.
pub const TINY: f32 = 14.0;
/// Metres a second above which such a person is drawn walking.
pub const TINY_WALKS: f32 = 0.25;

/// One person in one frame.
#[derive(Clone, Copy, Debug)]
pub struct VisiblePerson {
    pub id: i64,
    /// The number that their look has in the instancer.
    pub look: usize,
    pub position: Vec3,
    /// The x and z of the unit vector that they face along.
    pub heading: Vec2,
    /// Metres, and metres a second.
    pub height: f32,
    pub speed: f32,
    pub physique: Physique,
    pub tint: u8,
    /// A cue overrules it.
    pub demeanour: Demeanour,
    /// The size of a metre on screen.
    pub pixels: f32,
    pub is_in_view: bool,
    pub casts_shadow: bool,
}

/// What they do while they stand, and their face.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demeanour {
    pub stance: Stance,
    pub mood: Mood,
}

impl From<Portrait<'_>> for Demeanour {
    fn from(Portrait { rest, mood, .. }: Portrait) -> Self {
        Self { stance: if let Clip::Stance(stance) = rest { stance } else { Stance::Idle }, mood }
    }
}
