//! What the humanoids need to know of one person in one frame.

use gentio_core::{Cue, Mood, Movement, Odometer, Portrait, Pose, Stance};
use gentio_figures::ClipKind;
use gentio_figures::built_in::{Figure, Physique};
use glam::{Vec2, Vec3};

use crate::clip_table::{ClipTable, Legs, Playing};
use crate::variation::look_seed_of;

/// Pixels of height under which someone has no animator, and no build or face that shows.
pub const TINY: f32 = 14.0;

/// Four bits each of red, green and blue, and three of strength.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tint(pub u16);

impl Tint {
    /// The script's, or else their role's if `by_role`.
    #[inline]
    pub fn of(pose: &Pose, cue: Option<&Cue>, by_role: bool) -> Self {
        let [red, green, blue, _] = pose.color;
        let of_role = || by_role.then(|| [red, green, blue, 1.0].map(|it| (255.0 * it) as u8));
        let Some([red, green, blue, alpha]) = cue.and_then(|it| it.tint).or_else(of_role) else {
            return Self(0);
        };
        let [red, green, blue] = [red, green, blue].map(|it| (u16::from(it) + 8) / 17);
        Self(red | green << 4 | blue << 8 | (7 * u16::from(alpha)).div_ceil(255) << 12)
    }

    /// What it makes of the colour of built-in clothes, in sRGB. The shader does the same.
    pub fn over(self, color: Vec3) -> Vec3 {
        let own = Vec3::from_array([0, 4, 8].map(|shift| f32::from(self.0 >> shift & 15) / 15.0));
        color.lerp(own * (0.8 + 0.25 * color.y), f32::from(self.0 >> 12) / 7.0)
    }
}

/// One person in one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct VisiblePerson {
    pub id: i64,
    /// Picks their outfit.
    pub look_seed: i64,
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
    /// The clip that they walk with.
    pub walk: u8,
    /// What they play if they stand, and what over that.
    pub rest: Playing,
    pub over: Option<Playing>,
    /// Whether the last of those is played once. It then shows on the move too.
    pub is_acting: bool,
    pub is_down: bool,
    pub is_dead: bool,
    /// Metres that put them on their seat: to their left, up and ahead.
    pub seat: Option<Vec3>,
    /// Those of what they carry.
    pub prop_triangles: u32,
    pub physique: Physique,
    pub tint: Tint,
    /// What their state shows, and what a script has asked for in its place.
    pub mood: Mood,
    pub cued_mood: Option<Mood>,
    /// The size of a metre on screen.
    pub pixels: f32,
    pub is_in_view: bool,
    /// Out of view, but drawn as an impostor in case that a camera turns.
    pub is_in_reserve: bool,
    pub casts_shadow: bool,
    /// See [`Pose`].
    pub absence: f32,
}

impl VisiblePerson {
    /// With all that a pose and a cue tell, but the tint.
    #[inline]
    pub fn of(pose: &Pose, cue: Option<&Cue>, look: usize, table: &ClipTable) -> Self {
        let &Pose { id, position, heading, size, speed, movement, odometer, pixels, is_in_view, .. } = pose;
        let height = size.y;
        Self {
            id,
            look_seed: look_seed_of(id, cue),
            look,
            position,
            heading,
            height,
            speed,
            velocity: pose.velocity,
            absence: pose.absence,
            turning: pose.turning,
            pace: pose.pace,
            movement,
            odometer,
            pixels,
            is_in_view,
            walk: table.walk_of(id, cue) as u8,
            ..Self::default()
        }
    }

    /// Adds all that a portrait tells. `figure` is theirs, if they are built in.
    #[inline]
    pub fn portray(&mut self, portrait: &Portrait, table: &ClipTable, figure: Option<Figure>, time: f64) {
        let &Portrait { body, mood, cued_mood, seat, .. } = portrait;
        self.physique = figure.map(|it| it.physique(body.height, body.weight)).unwrap_or_default();
        (self.rest, self.over) = table.at_rest(self.id, portrait, time);
        self.seat = seat.map(|top| table.onto_seat(self.rest.clip, top, self.height));
        (self.mood, self.cued_mood) = (mood, cued_mood);
        let fallen = portrait.fall.and_then(|it| table.fallen(self.id, &it, time));
        (self.is_down, self.is_dead) = (fallen.is_some(), portrait.fall.is_some_and(|it| it.is_deadly()));
        if let Some(act) = fallen.or_else(|| table.acting(self.id, portrait, time)) {
            let is_whole = self.is_down || self.movement == Movement::Stand && portrait.stance != Stance::Sit;
            (self.rest, self.over) = if is_whole { (act, None) } else { (self.rest, Some(act)) };
            self.is_acting = true;
        }
    }

    /// The clip that their movement calls for, with no fade.
    #[inline]
    pub fn playing(&self, table: &ClipTable, time: f64) -> Playing {
        let legs = self.legs(table);
        match self.movement {
            Movement::Stand => self.rest,
            _ => table.gait(legs, legs.clips[usize::from(legs.is_running)], time),
        }
    }

    #[inline]
    pub(crate) fn legs(&self, table: &ClipTable) -> Legs {
        let &Self { id, odometer, height, pace, .. } = self;
        let clips = [self.walk.into(), table.clip_of(id, ClipKind::Run)];
        Legs { id, clips, is_running: self.movement == Movement::Run, odometer, height, pace }
    }

    /// Their height on screen, in pixels.
    #[inline]
    pub(crate) fn size(&self) -> f32 {
        self.pixels * self.height
    }

    /// A vector to their left, up and ahead, as a global one.
    #[inline]
    pub(crate) fn turned(&self, own: Vec3) -> Vec3 {
        let Vec2 { x, y: z } = self.heading;
        Vec3::new(z * own.x + x * own.z, own.y, z * own.z - x * own.x)
    }
}
