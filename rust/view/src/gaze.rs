//! Turns one person's head to what they look at.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::animator::Playback;
use crate::clip_table::ClipTable;
use crate::person::VisiblePerson;

/// Radians to the side and up by which a head turns at most, and to the side past which it does not try.
const REACH: Vec2 = Vec2::new(1.25, 0.55);
const BEHIND: f32 = 2.6;
/// Seconds in which it does most of a turn.
const LAG: f32 = 0.2;
/// Heights from the neck to the eyes.
const EYES: f32 = 0.08;

/// Radians to their left and up, on top of what their clip does.
#[derive(Clone, Copy, Default)]
pub struct Gaze(pub Vec2);

impl Gaze {
    pub fn advance(&mut self, wanted: Vec2, seconds: f32) {
        self.0 = self.0.lerp(wanted, (seconds / LAG).min(1.0));
    }

    /// The turn that has someone whose figure stands at `origin` look at `sight`.
    pub fn towards(
        sight: Vec3,
        origin: Vec3,
        person: &VisiblePerson,
        table: &ClipTable,
        playback: &Playback,
    ) -> Vec2 {
        let Some((neck, ahead)) = table.skeleton.neck else { return Vec2::ZERO };
        let head = playback.bone(table, neck.bone);
        let eyes = origin + person.turned(head.transform_point3(neck.point) + Vec3::Y * EYES) * person.height;
        let angles = |way: Vec3| Vec2::new(way.xz().angle_to(person.heading), way.y.atan2(way.xz().length()));
        let (wanted, own) = (angles(sight - eyes), angles(person.turned(head.transform_vector3(ahead))));
        let turn = (wanted.clamp(-REACH, REACH) - own).clamp(-1.2 * REACH, 1.2 * REACH);
        if wanted.x.abs() < BEHIND && turn.is_finite() { turn } else { Vec2::ZERO }
    }
}
