//! What the humanoids need to know of one person in one frame.

use gentio_core::{Mood, Movement, Odometer, Pose};
use gentio_figures::built_in::Physique;
use glam::{Vec2, Vec3};

use crate::clip_table::Playing;

/// Pixels of height under which someone has no animator, and no build or face that shows.
pub const TINY: f32 = 14.0;

/// One person in one frame.
#[derive(Clone, Copy, Debug, Default)]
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
    /// See [`Pose`].
    pub velocity: Vec3,
    pub turning: f32,
    pub pace: f32,
    pub movement: Movement,
    pub odometer: Odometer,
    /// What they play if they stand.
    pub rest: Playing,
    pub physique: Physique,
    pub tint: u8,
    /// What their state shows, and what a script has asked for in its place.
    pub mood: Mood,
    pub cued_mood: Option<Mood>,
    /// The size of a metre on screen.
    pub pixels: f32,
    pub is_in_view: bool,
    /// Out of view, but drawn as an impostor in case that a camera turns.
    pub is_in_reserve: bool,
    pub casts_shadow: bool,
}

impl VisiblePerson {
    /// With all that a pose tells.
    #[inline]
    pub fn of(pose: &Pose, look: usize) -> Self {
        let &Pose { id, position, heading, size, speed, movement, odometer, pixels, is_in_view, .. } = pose;
        let height = size.y;
        Self {
            id,
            look,
            position,
            heading,
            height,
            speed,
            velocity: pose.velocity,
            turning: pose.turning,
            pace: pose.pace,
            movement,
            odometer,
            pixels,
            is_in_view,
            ..Self::default()
        }
    }
}
