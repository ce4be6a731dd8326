//! Smooths one person's clips: cross-fades, shortened steps and steps on the spot. It mixes two clips at a time,
//! at the phases that the clip table gives.

use gentio_core::{Movement, STILL_SPEED, full_stride_speed};
use gentio_figures::ClipKind;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::clip_table::{ClipTable, Playing};
use crate::person::VisiblePerson;

/// Seconds that a whole cross-fade takes, and over which speeds are smoothed.
const FADE: f32 = 0.3;
const SMOOTHING: f32 = 0.12;
/// Radians a second above which someone who stands lifts their feet.
const TURNING: f32 = 0.5;
/// The part of the walk that stands in for a missing clip of steps on the spot.
const SHUFFLE: f32 = 0.3;

#[derive(Clone, Copy)]
pub struct Frame {
    pub number: u32,
    /// Seconds since the crowd's start, and since the last frame.
    pub time: f64,
    pub seconds: f32,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Track {
    clip: usize,
    /// Whether its phase follows the ground and not the clock.
    is_gait: bool,
}

#[derive(Default)]
pub struct Animator {
    /// When they were last drawn, and in which look.
    pub frame: u32,
    pub look: Option<usize>,
    position: Vec3,
    heading: Vec2,
    /// Smoothed: metres a second ahead and aside, and radians a second.
    ahead: f32,
    aside: f32,
    turning: f32,
    tracks: [Track; 2],
    phases: [f32; 2],
    rates: [f32; 2],
    /// The second track's share, and what that has gained in a second.
    fade: f32,
    fading: f32,
}

/// What the shader plays.
#[derive(Clone, Copy)]
pub struct Playback {
    /// Both phases, both clips in one number, and the second's share. The heavier comes first.
    ///
    /// A negative share asks for a straight blend and not an arc. Only that keeps a shortened step on the ground.
    pub numbers: [f32; 4],
    /// What the phases and the size of the share gain in a second.
    pub rates: [f32; 3],
}

fn gait(person: &VisiblePerson, table: &ClipTable, clip: usize) -> Playing {
    let phase = table.gait_phase(person.id, person.odometer, person.height);
    Playing { clip, phase, rate: table.gait_rate(person.movement, person.pace, person.height) }
}

/// That of someone too small for fades to show.
pub fn without_fades(person: &VisiblePerson, table: &ClipTable) -> Playback {
    let Playing { clip, phase, rate } =
        table.gait(person.movement).map_or(person.rest, |clip| gait(person, table, clip));
    Playback { numbers: [phase, 0.0, clip as f32, 0.0], rates: [rate, 0.0, 0.0] }
}

impl Animator {
    pub fn advance(&mut self, person: &VisiblePerson, table: &ClipTable, frame: Frame) {
        let idle = Track { clip: table.clip_of(ClipKind::Idle), is_gait: false };
        let is_new = self.look != Some(person.look) || self.frame.wrapping_add(1) != frame.number;
        if is_new {
            *self =
                Self { look: Some(person.look), ahead: person.speed, tracks: [idle; 2], ..Self::default() };
        } else if frame.seconds > 0.0 {
            // The speed is the simulation's, since a jump to another place is no sprint.
            let velocity = (person.position - self.position).xz().normalize_or(person.heading) * person.speed;
            let weight = (frame.seconds / SMOOTHING).min(1.0);
            self.ahead += (velocity.dot(person.heading) - self.ahead) * weight;
            self.aside += (velocity.perp_dot(person.heading) - self.aside) * weight;
            self.turning += (self.heading.perp_dot(person.heading) / frame.seconds - self.turning) * weight;
        }
        (self.position, self.heading, self.frame) = (person.position, person.heading, frame.number);

        let (track, share) = self.wanted(person, table);
        let (tracks, fade) = (self.tracks, self.fade);
        self.fade_to(track, share, idle, if is_new { f32::INFINITY } else { frame.seconds / FADE });
        if frame.seconds > 0.0 {
            let began = if tracks == self.tracks { fade } else { self.fade.round() };
            self.fading = if is_new { 0.0 } else { (self.fade - began) / frame.seconds };
        }
        for ((track, phase), rate) in self.tracks.iter().zip(&mut self.phases).zip(&mut self.rates) {
            Playing { phase: *phase, rate: *rate, .. } = match track.clip {
                clip if track.is_gait => gait(person, table, clip),
                clip if table.kind_of(clip).is_some() => table.by_the_clock(person.id, clip, frame.time),
                clip if clip == person.rest.clip && person.movement == Movement::Stand => person.rest,
                // A clip of the user's own plays on while it fades out.
                clip => {
                    let rate = table.loops(clip, 1.0) as f32;
                    Playing { clip, phase: (*phase + rate * frame.seconds).fract(), rate }
                }
            };
        }
    }

    /// The track that suits how they move, and its share beside standing idle.
    fn wanted(&self, person: &VisiblePerson, table: &ClipTable) -> (Track, f32) {
        let track = |kind: ClipKind, is_gait: bool| Track { clip: table.clip_of(kind), is_gait };
        let speed = Vec2::new(self.ahead, self.aside).length() / person.height.sqrt();
        let walk = (track(ClipKind::Walk, true), speed / full_stride_speed(speed, 1.0));
        let is_idle = person.rest.clip == table.clip_of(ClipKind::Idle);
        match person.movement {
            Movement::Run => (track(ClipKind::Run, true), 1.0),
            Movement::Walk => walk,
            Movement::Stand if is_idle && speed > STILL_SPEED && self.ahead.abs() > self.aside.abs() => walk,
            Movement::Stand if is_idle && (speed > STILL_SPEED || self.turning.abs() > TURNING) => {
                let is_borrowed = table.clip_of(ClipKind::Turn) == table.clip_of(ClipKind::Walk);
                (track(ClipKind::Turn, false), if is_borrowed { SHUFFLE } else { 1.0 })
            }
            Movement::Stand => (Track { clip: person.rest.clip, is_gait: false }, 1.0),
        }
    }

    /// Moves the fade by at most `allowance`. A track is replaced only while it has no share, so nothing jumps.
    fn fade_to(&mut self, wanted: Track, share: f32, idle: Track, mut allowance: f32) {
        loop {
            let heavier = usize::from(self.fade > 0.5);
            let found = [heavier, 1 - heavier].into_iter().find(|&slot| self.tracks[slot] == wanted);
            let (kept, share, next) = match found {
                None => (heavier, 1.0, Some(wanted)),
                Some(slot) if share < 1.0 && self.tracks[1 - slot] != idle => (slot, 1.0, Some(idle)),
                Some(slot) => (slot, share, None),
            };
            let goal = if kept == 1 { share } else { 1.0 - share };
            let gap = goal - self.fade;
            if gap.abs() > allowance {
                self.fade += allowance.copysign(gap);
                return;
            }
            (self.fade, allowance) = (goal, allowance - gap.abs());
            let Some(next) = next else { return };
            self.tracks[1 - kept] = next;
        }
    }

    /// The kind of the clip that has the larger share.
    pub fn kind(&self, table: &ClipTable) -> ClipKind {
        table.kind_of(self.tracks[usize::from(self.fade > 0.5)].clip).unwrap_or_default()
    }

    pub fn playback(&self, table: &ClipTable) -> Playback {
        let order = if self.fade > 0.5 { [1, 0] } else { [0, 1] };
        let [first, second] = order.map(|slot| self.phases[slot]);
        let clips = self.tracks[order[0]].clip + 32 * self.tracks[order[1]].clip;
        let is_on_foot =
            self.tracks.iter().all(|track| track.is_gait || track.clip == table.clip_of(ClipKind::Idle));
        let share = self.fade.min(1.0 - self.fade) * if is_on_foot { -1.0 } else { 1.0 };
        let fading = if self.fade > 0.5 { -self.fading } else { self.fading };
        Playback {
            numbers: [first, second, clips as f32, share],
            rates: [self.rates[order[0]], self.rates[order[1]], fading],
        }
    }
}
