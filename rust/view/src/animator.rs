//! One person's animation: a state machine that mixes two clips at a time.

use gentio_figures::ClipKind;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::clip_table::ClipTable;
use crate::person::VisiblePerson;
use crate::variation::{Purpose, first_phase, random_bits};

/// Seconds that a whole cross-fade takes, and over which speeds are smoothed.
const FADE: f32 = 0.3;
const SMOOTHING: f32 = 0.12;
/// Speeds are in m/s for someone one metre tall, and grow as the root of height. Under the first they stand,
/// under the second they keep up what they were doing, and under the third their steps shorten.
const STILL: f32 = 0.05;
const NUDGED: f32 = 0.25;
const FULL_STRIDE: f32 = 0.8;
/// The power of speed by which steps shorten.
const SHORTENING: f32 = 0.65;
/// A run goes on down to this part of the speed at which it began.
const RUN_ON: f32 = 0.9;
/// Radians a second above which someone who stands lifts their feet.
const TURNING: f32 = 0.5;
/// The part of the walk that stands in for a missing clip of steps on the spot.
const SHUFFLE: f32 = 0.3;
/// Loops a second that no legs exceed, when one metre tall.
const FASTEST_LEGS: f32 = 5.0;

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
    is_running: bool,
    tracks: [Track; 2],
    phases: [f32; 2],
    gait_phase: f32,
    /// The second track's share.
    fade: f32,
}

impl Animator {
    /// Lets `seconds` pass. `rest` is the clip that they play while they stand.
    pub fn advance(
        &mut self,
        person: &VisiblePerson,
        table: &ClipTable,
        rest: usize,
        seconds: f32,
        frame: u32,
    ) {
        let is_new = self.look != Some(person.look) || self.frame.wrapping_add(1) != frame;
        let own = |shift: u32| f32::from((random_bits(person.id, Purpose::Timing) >> shift) as u16) / 65536.0;
        if is_new {
            let gait_phase = first_phase(person.id) as f32;
            let (look, ahead) = (Some(person.look), person.speed);
            *self = Self { look, ahead, gait_phase, phases: [own(16); 2], ..Self::default() };
            self.tracks = [Track { clip: table.clip_of(ClipKind::Idle), is_gait: false }; 2];
            (self.position, self.heading) = (person.position, person.heading);
        }
        let moved = (person.position - self.position).xz();
        let covered = moved.length().copysign(moved.dot(person.heading));
        if !is_new && seconds > 0.0 {
            // The speed is the simulation's, since a jump to another place is no sprint.
            let velocity = moved.normalize_or(person.heading) * person.speed;
            let weight = (seconds / SMOOTHING).min(1.0);
            self.ahead += (velocity.dot(person.heading) - self.ahead) * weight;
            self.aside += (velocity.perp_dot(person.heading) - self.aside) * weight;
            self.turning += (self.heading.perp_dot(person.heading) / seconds - self.turning) * weight;
        }
        (self.position, self.heading, self.frame) = (person.position, person.heading, frame);

        let scale = person.height.sqrt();
        let (track, share) = self.wanted(table, rest, scale);
        // A clip of the user's own starts at its beginning; the standard loops start anywhere.
        let start = if table.kinds.contains(&track.clip) { own(16) } else { 0.0 };
        let idle = Track { clip: table.clip_of(ClipKind::Idle), is_gait: false };
        self.fade_to(track, share, idle, start, if is_new { f32::INFINITY } else { seconds / FADE });

        let mut stride = 0.0;
        for ((track, phase), share) in
            self.tracks.iter().zip(&mut self.phases).zip([1.0 - self.fade, self.fade])
        {
            let (_, length, clips_stride) = table.clips[track.clip];
            let tempo = 0.9 + 0.2 * own(32);
            *phase = (*phase + seconds * tempo / length).fract();
            stride += if track.is_gait { share * clips_stride * person.height } else { 0.0 };
        }
        if stride > 0.0 {
            let most = FASTEST_LEGS * seconds / scale;
            self.gait_phase = (self.gait_phase + (covered / stride).clamp(-most, most)).rem_euclid(1.0);
        }
    }

    /// The track that suits how they move, and its share beside standing idle.
    fn wanted(&mut self, table: &ClipTable, rest: usize, scale: f32) -> (Track, f32) {
        let track = |kind: ClipKind, is_gait: bool| Track { clip: table.clip_of(kind), is_gait };
        let speed = Vec2::new(self.ahead, self.aside).length() / scale;
        let is_idle = rest == table.clip_of(ClipKind::Idle);
        self.is_running = speed > table.run_speed * if self.is_running { RUN_ON } else { 1.0 };
        if self.is_running {
            (track(ClipKind::Run, true), 1.0)
        } else if speed > NUDGED || (is_idle && speed > STILL && self.ahead.abs() > self.aside.abs()) {
            let share = if speed < FULL_STRIDE { (speed / FULL_STRIDE).powf(SHORTENING) } else { 1.0 };
            (track(ClipKind::Walk, true), share)
        } else if is_idle && (speed > STILL || self.turning.abs() > TURNING) {
            let is_borrowed = table.clip_of(ClipKind::Turn) == table.clip_of(ClipKind::Walk);
            (track(ClipKind::Turn, false), if is_borrowed { SHUFFLE } else { 1.0 })
        } else {
            (Track { clip: rest, is_gait: false }, 1.0)
        }
    }

    /// Moves the fade by at most `allowance`. A track is replaced only while it has no share, so nothing jumps.
    fn fade_to(&mut self, wanted: Track, share: f32, idle: Track, start: f32, mut allowance: f32) {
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
            (self.tracks[1 - kept], self.phases[1 - kept]) = (next, start);
        }
    }

    /// The one that has the larger share.
    pub fn clip(&self) -> usize {
        self.tracks[usize::from(self.fade > 0.5)].clip
    }

    /// The kind whose clip has the larger share.
    pub fn kind(&self, table: &ClipTable) -> ClipKind {
        ClipKind::ALL.into_iter().find(|&kind| table.clip_of(kind) == self.clip()).unwrap_or_default()
    }

    /// Both phases, both clips in one number, and the second's share. The heavier comes first.
    ///
    /// A negative share asks for a straight blend and not an arc. Only that keeps a shortened step on the ground.
    pub fn playback(&self, table: &ClipTable) -> [f32; 4] {
        let order = if self.fade > 0.5 { [1, 0] } else { [0, 1] };
        let [first, second] =
            order.map(|slot| if self.tracks[slot].is_gait { self.gait_phase } else { self.phases[slot] });
        let clips = self.tracks[order[0]].clip + 32 * self.tracks[order[1]].clip;
        let is_on_foot =
            self.tracks.iter().all(|track| track.is_gait || track.clip == table.clip_of(ClipKind::Idle));
        [first, second, clips as f32, self.fade.min(1.0 - self.fade) * if is_on_foot { -1.0 } else { 1.0 }]
    }
}
