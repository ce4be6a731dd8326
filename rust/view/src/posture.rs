//! All that shapes one person in one frame: their clips, their head, their feet and their seat.

use gentio_figures::{ClipKind, Limb};
use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::animator::{Animator, Blend, Frame, Playback, SITTING_DOWN};
use crate::clip_table::ClipTable;
use crate::footing::Footing;
use crate::gaze::Gaze;
use crate::incline::Incline;
use crate::person::VisiblePerson;
use crate::surroundings::Surroundings;

/// Pixels of height from which the head and the feet are minded.
const NEAR: f32 = 50.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Posture {
    pub playback: Playback,
    /// Where their figure stands, and the metres a second at which that rises.
    pub origin: Vec3,
    pub climb: f32,
    /// Radians to their left and up.
    pub gaze: Vec2,
    /// Heights by which each foot is raised. It then stays at that level while the body climbs.
    pub feet: Option<[f32; 2]>,
    /// The rise of the ground that they lie on, for a metre to their left and ahead.
    pub slope: Vec2,
}

/// What is kept of one person from frame to frame.
#[derive(Default)]
pub struct Poser {
    /// When they were last drawn, and in which look.
    pub frame: u32,
    look: Option<usize>,
    animator: Animator,
    gaze: Gaze,
    footing: Option<Footing>,
    incline: Incline,
    /// What puts them on their seat, and the share of that which counts.
    seat: (Vec3, f32),
}

impl Poser {
    pub fn advance(
        &mut self,
        person: &VisiblePerson,
        table: &ClipTable,
        frame: Frame,
        round: &impl Surroundings,
    ) -> Posture {
        let is_new = self.look != Some(person.look) || self.frame.wrapping_add(1) != frame.number;
        let seconds = if is_new { f32::INFINITY } else { frame.seconds };
        (self.look, self.frame) = (Some(person.look), frame.number);
        self.animator.advance(person, table, frame, is_new);
        let playback = self.animator.playback(table);

        let gain = seconds / if person.seat.is_some() { SITTING_DOWN } else { -SITTING_DOWN };
        self.seat = (person.seat.unwrap_or(self.seat.0), (self.seat.1 + gain).clamp(0.0, 1.0));
        let seat = self.seat.0 * self.seat.1;
        let is_near = person.size() >= NEAR && !person.is_down;
        let footing = || {
            Footing::next(self.footing, seconds, (person, table, &playback), |at| round.floor(person.id, at))
        };
        self.footing = is_near.then(footing).flatten();
        let base = person.position.with_y(self.footing.map_or(person.position.y, |it| it.body));
        let (slope, lift) = self.incline.advance(person, seconds, |at| round.bare_floor(person.id, at));
        let origin = base + person.turned(seat) + Vec3::Y * lift;
        // On a low seat the knees come up.
        let seated = (seat.y < -0.01 && table.skeleton.feet.is_some()).then(|| [-seat.y / person.height; 2]);

        let sight = is_near.then(|| round.sight(person, frame.time)).flatten();
        self.gaze.advance(
            sight.map_or(Vec2::ZERO, |it| Gaze::towards(it, origin, person, table, &playback)),
            seconds,
        );
        Posture {
            playback,
            origin,
            climb: self.footing.map_or(person.velocity.y, |it| it.climb),
            gaze: self.gaze.0,
            feet: seated.or(self.footing.map(|it| it.lifts(person.height))),
            slope,
        }
    }
}

impl Posture {
    /// That of someone too small for fades, a head or feet to show.
    #[inline]
    pub fn plain(person: &VisiblePerson, table: &ClipTable, time: f64) -> Self {
        let origin = person.position + person.seat.map_or(Vec3::ZERO, |it| person.turned(it));
        Self {
            playback: Playback::of(person.playing(table, time)),
            origin,
            climb: person.velocity.y,
            ..Self::default()
        }
    }

    /// The one that someone near the camera settles in, if nothing changes.
    pub fn settled(person: &VisiblePerson, table: &ClipTable, time: f64, round: &impl Surroundings) -> Self {
        let person = VisiblePerson { pixels: f32::INFINITY, ..*person };
        Poser::default().advance(&person, table, Frame { number: 0, time, seconds: 0.0 }, round)
    }

    /// The kind of the clip that their face goes with.
    pub fn kind(&self, table: &ClipTable) -> ClipKind {
        let clip = self.playback.clips[usize::from(self.playback.blend == Blend::Layered)].clip;
        table.kind_of(clip).unwrap_or_default()
    }

    /// The global place and turn of one of the skeleton's joints, as the shader has them.
    pub fn joint(&self, person: &VisiblePerson, table: &ClipTable, joint: usize) -> (Vec3, Quat) {
        let (skeleton, joint) = (&table.skeleton, &table.skeleton.joints[joint]);
        let mut bone = self.playback.bone(table, joint.mark.bone);
        if let Some((neck, _)) = skeleton.neck {
            let (pivot, gaze) =
                (self.playback.point(table, neck), self.gaze * skeleton.limb(joint.mark.bone).gaze());
            let turn = Quat::from_rotation_y(gaze.x) * Quat::from_rotation_x(-gaze.y);
            bone = Affine3A::from_rotation_translation(turn, pivot - turn * pivot) * bone;
        }
        let mut point = bone.transform_point3(joint.mark.point);
        if let (Limb::Leg(foot), Some(lifts)) = (skeleton.limb(joint.mark.bone), self.feet) {
            let share = skeleton.lift_share(joint.mark, &table.clips[table.plain_idle()]);
            point.y += lifts[usize::from(foot > 0)] * share;
        }
        point.y += self.slope.x * point.x + self.slope.y * point.z;
        let heading = Quat::from_rotation_y(person.heading.x.atan2(person.heading.y));
        let turn = heading * bone.to_scale_rotation_translation().1.normalize() * joint.turn;
        (self.origin + person.turned(point) * person.height, if turn.is_finite() { turn } else { heading })
    }
}
