//! Smooths one person's clips: cross-fades, shortened steps and steps on the spot. It mixes two clips at a time,
//! at the phases that the clip table gives.

use gentio_core::{Movement, STILL_SPEED, full_stride_speed};
use gentio_figures::{Bone, ClipKind, Mark};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use crate::clip_table::{ClipTable, Playing};
use crate::person::VisiblePerson;

/// Seconds that a whole cross-fade takes, and over which speeds are smoothed.
const FADE: f32 = 0.3;
const SMOOTHING: f32 = 0.12;
/// Those of a cross-fade to a blow or a fall, and from one.
const SUDDEN: f32 = 0.12;
/// Those that sitting down and getting up take.
pub const SITTING_DOWN: f32 = 0.6;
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
    is_once: bool,
}

#[derive(Default)]
pub struct Animator {
    position: Vec3,
    heading: Vec2,
    /// Smoothed: metres a second ahead and aside, and radians a second.
    ahead: f32,
    aside: f32,
    turning: f32,
    tracks: [Track; 2],
    playing: [Playing; 2],
    /// The second track's share, and what that has gained in a second. Past 0 and 1, steps are lengthened.
    fade: f32,
    fading: f32,
    /// What is played above the hips, and its share.
    over: (Playing, f32),
    is_over_once: bool,
}

/// What the shader plays.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Playback {
    pub clips: [Playing; 2],
    /// That of the second, and what it gains in a second.
    pub share: f32,
    pub fading: f32,
    pub blend: Blend,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Blend {
    /// Limbs keep their length.
    #[default]
    Arc,
    /// Only this keeps a step on the ground that is shortened or, with a share below 0, lengthened.
    Straight,
    /// The second moves only what is above the hips.
    Layered,
}

impl Playback {
    /// With no fade.
    #[inline]
    pub fn of(playing: Playing) -> Self {
        Self { clips: [playing, Playing::default()], ..Self::default() }
    }

    /// What it makes of one bone, as the shader has it.
    pub fn bone(&self, table: &ClipTable, bone: u16) -> Affine3A {
        let of = |playing: Playing, bone: u16| table.clips[playing.clip].bone(bone.into(), playing.phase);
        let [first, second] = self.clips.map(|it| of(it, bone));
        match (self.blend, table.skeleton.hips) {
            (Blend::Arc, _) => first.blend(&second, self.share).transform(),
            (Blend::Straight, _) => {
                let [from, to] = [first, second].map(|it| it.transform());
                let matrix3 = from.matrix3 * (1.0 - self.share) + to.matrix3 * self.share;
                Affine3A { matrix3, translation: from.translation.lerp(to.translation, self.share) }
            }
            (Blend::Layered, Some(hips)) if !table.skeleton.is_low(bone) => {
                let [own, other] =
                    self.clips.map(|it| of(it, hips.bone).transform().transform_point3(hips.point));
                let moved = Bone::new(Affine3A::from_translation(own - other) * second.transform());
                first.blend(&moved, self.share).transform()
            }
            (Blend::Layered, _) => first.transform(),
        }
    }

    pub fn point(&self, table: &ClipTable, mark: Mark) -> Vec3 {
        self.bone(table, mark.bone).transform_point3(mark.point)
    }
}

impl Animator {
    /// With `is_new` there is nothing to fade from.
    pub fn advance(&mut self, person: &VisiblePerson, table: &ClipTable, frame: Frame, is_new: bool) {
        let idle = Track { clip: table.plain_idle(), ..Track::default() };
        if is_new {
            *self = Self { ahead: person.speed, tracks: [idle; 2], ..Self::default() };
        } else if frame.seconds > 0.0 {
            // The speed is the simulation's, since a jump to another place is no sprint.
            let velocity = (person.position - self.position).xz().normalize_or(person.heading) * person.speed;
            let weight = (frame.seconds / SMOOTHING).min(1.0);
            self.ahead += (velocity.dot(person.heading) - self.ahead) * weight;
            self.aside += (velocity.perp_dot(person.heading) - self.aside) * weight;
            self.turning += (self.heading.perp_dot(person.heading) / frame.seconds - self.turning) * weight;
        }
        (self.position, self.heading) = (person.position, person.heading);

        let (track, share) = self.wanted(person, table);
        let (tracks, fade) = (self.tracks, self.fade);
        let sits = [track, tracks[0], tracks[1]].into_iter().zip([1.0, 1.0 - fade, fade]);
        let sits = sits.filter(|it| it.1 > 0.0).any(|it| table.kind_of(it.0.clip) == Some(ClipKind::Sit));
        let seconds = if is_new { f32::INFINITY } else { frame.seconds };
        let over = person.over.filter(|_| person.is_acting || track.clip == person.rest.clip);
        let seconds = self.fade_over_out(over, table, frame, seconds);
        let mut allowance = seconds
            / match (track.is_once, sits) {
                (true, _) => SUDDEN,
                (_, true) => SITTING_DOWN,
                _ => FADE,
            };
        if !track.is_once && self.needs_plain_idle(track, table) {
            allowance = self.fade_to(idle, 1.0, idle, allowance);
        }
        if allowance > 0.0 {
            self.fade_to(track, share, idle, allowance);
        }
        if let Some(over) = over.filter(|it| {
            (person.is_acting || self.fade.fract() == 0.0)
                && (self.over.1 == 0.0 || self.over.0.clip == it.clip)
        }) {
            self.is_over_once = person.is_acting;
            self.over = (over, (self.over.1 + seconds / self.over_fade()).min(1.0));
        }
        if frame.seconds > 0.0 {
            let began = if tracks == self.tracks { fade } else { self.fade.round() };
            self.fading = if is_new { 0.0 } else { (self.fade - began) / frame.seconds };
        }
        for (track, playing) in self.tracks.iter().zip(&mut self.playing) {
            *playing = match track.clip {
                clip if track.is_once && person.is_acting && clip == person.rest.clip => person.rest,
                clip if track.is_once => played_on(Playing { clip, ..*playing }, table, frame, true),
                clip if track.is_gait => table.gait(person.legs(table), clip, frame.time),
                clip if table.starts_anywhere(clip) => table.by_the_clock(person.id, clip, frame.time),
                clip if clip == person.rest.clip && person.movement == Movement::Stand => person.rest,
                clip => played_on(Playing { clip, ..*playing }, table, frame, false),
            };
        }
    }

    /// Fades what is played above the hips, unless that is `wanted`. Returns what is left of the `seconds`.
    fn fade_over_out(
        &mut self,
        wanted: Option<Playing>,
        table: &ClipTable,
        frame: Frame,
        seconds: f32,
    ) -> f32 {
        let (playing, share) = self.over;
        if share == 0.0 || wanted.is_some_and(|it| it.clip == playing.clip) {
            return seconds;
        }
        self.over = (
            played_on(playing, table, frame, self.is_over_once),
            (share - seconds / self.over_fade()).max(0.0),
        );
        if self.is_over_once { seconds } else { (seconds - share * FADE).max(0.0) }
    }

    fn over_fade(&self) -> f32 {
        if self.is_over_once { SUDDEN } else { FADE }
    }

    /// The track that suits how they move, and its share beside standing idle.
    fn wanted(&self, person: &VisiblePerson, table: &ClipTable) -> (Track, f32) {
        let track = |kind: ClipKind, is_gait: bool| Track {
            clip: table.clip_of(person.id, kind),
            is_gait,
            is_once: false,
        };
        let speed = Vec2::new(self.ahead, self.aside).length() / person.height.sqrt();
        let walk = Track { clip: person.walk.into(), is_gait: true, is_once: false };
        let walk =
            (walk, if table.takes_steps(walk.clip) { speed / full_stride_speed(speed, 1.0) } else { 1.0 });
        let is_idle = table.kind_of(person.rest.clip) == Some(ClipKind::Idle) && person.seat.is_none();
        match person.movement {
            Movement::Stand if person.is_acting && person.over.is_none() => {
                (Track { clip: person.rest.clip, is_gait: false, is_once: true }, 1.0)
            }
            Movement::Run => (track(ClipKind::Run, true), 1.0),
            Movement::Walk => walk,
            Movement::Stand if is_idle && speed > STILL_SPEED && self.ahead.abs() > self.aside.abs() => walk,
            Movement::Stand if is_idle && (speed > STILL_SPEED || self.turning.abs() > TURNING) => {
                let turn = track(ClipKind::Turn, false);
                (turn, if table.kind_of(turn.clip) == Some(ClipKind::Turn) { 1.0 } else { SHUFFLE })
            }
            Movement::Stand => (Track { clip: person.rest.clip, ..Track::default() }, 1.0),
        }
    }

    /// Between another idle and a gesture an arm may have half a turn to make, and could go round either way.
    fn needs_plain_idle(&self, wanted: Track, table: &ClipTable) -> bool {
        let both = [self.tracks[usize::from(self.fade > 0.5)], wanted];
        let is_other_idle =
            |it: &Track| it.clip != table.plain_idle() && table.kind_of(it.clip) == Some(ClipKind::Idle);
        let is_gesture = |it: &Track| {
            !it.is_gait
                && !matches!(table.kind_of(it.clip), Some(ClipKind::Idle | ClipKind::Turn | ClipKind::Sit))
        };
        both.iter().any(is_other_idle) && both.iter().any(is_gesture)
    }

    /// Moves the fade by at most `allowance`, and returns what is left. A track is replaced only while it has no share, so nothing jumps.
    fn fade_to(&mut self, wanted: Track, share: f32, idle: Track, mut allowance: f32) -> f32 {
        loop {
            let heavier = usize::from(self.fade > 0.5);
            let found = [heavier, 1 - heavier].into_iter().find(|&slot| self.tracks[slot] == wanted);
            let (kept, share, next) = match found {
                None => (heavier, 1.0, Some(wanted)),
                Some(slot) if share != 1.0 && self.tracks[1 - slot] != idle => (slot, 1.0, Some(idle)),
                Some(slot) => (slot, share, None),
            };
            let goal = if kept == 1 { share } else { 1.0 - share };
            let gap = goal - self.fade;
            if gap.abs() > allowance {
                self.fade += allowance.copysign(gap);
                return 0.0;
            }
            (self.fade, allowance) = (goal, allowance - gap.abs());
            let Some(next) = next else { return allowance };
            self.tracks[1 - kept] = next;
        }
    }

    pub fn playback(&self, table: &ClipTable) -> Playback {
        let order = if self.fade > 0.5 { [1, 0] } else { [0, 1] };
        let clips = order.map(|slot| self.playing[slot]);
        if self.over.1 > 0.0 {
            return Playback {
                clips: [clips[0], self.over.0],
                share: self.over.1,
                fading: 0.0,
                blend: Blend::Layered,
            };
        }
        let is_on_foot = self.tracks.iter().all(|track| track.is_gait || track.clip == table.plain_idle());
        Playback {
            clips,
            share: self.fade.min(1.0 - self.fade),
            fading: if self.fade > 0.5 { -self.fading } else { self.fading },
            blend: if is_on_foot { Blend::Straight } else { Blend::Arc },
        }
    }
}

/// A clip that nothing calls for any longer plays on while it fades out.
fn played_on(
    Playing { clip, phase, .. }: Playing,
    table: &ClipTable,
    frame: Frame,
    is_once: bool,
) -> Playing {
    let rate = table.loops(clip, 1.0) as f32;
    let phase = phase + rate * frame.seconds;
    if is_once { ClipTable::once(clip, phase, rate) } else { Playing { clip, phase: phase.fract(), rate } }
}
