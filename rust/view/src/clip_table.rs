//! Which of a look's clips someone plays, and how far through it they are. It keeps nothing of anyone, so the answer
//! is the same whether or not they are drawn.

use std::ops::Range;
use std::sync::OnceLock;

use gentio_core::{Cue, Fall, Id, Odometer, Portrait, Stance};
use gentio_figures::built_in::Figure;
use gentio_figures::{Clip, ClipKind, DIE, GET_UP, HIT, Look, Skeleton};
use glam::Vec3;

use crate::variation::{Purpose, first_phase, random_bits, variant_of};

/// Metres from the middle of a seat to its front edge.
const SEAT_DEPTH: f32 = 0.2;

/// A look's clips and bones.
pub struct ClipTable {
    pub clips: Vec<Clip>,
    pub skeleton: Skeleton,
    kinds: [Range<usize>; ClipKind::ALL.len()],
    /// By clip, the loops in a unit of the odometer, for someone one metre tall.
    loops_per_unit: Vec<f64>,
    /// If so, people are out of step in every clip. Else one of the user's own starts at its beginning.
    is_built_in: bool,
}

/// A clip, by its number in a look, and how far through it someone is, from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Playing {
    pub clip: usize,
    pub phase: f32,
    /// Loops a second.
    pub rate: f32,
}

/// What the phase of someone's steps follows.
#[derive(Clone, Copy)]
pub(crate) struct Legs {
    pub id: Id,
    /// The clips that they walk and run with.
    pub clips: [usize; 2],
    pub is_running: bool,
    pub odometer: Odometer,
    /// Metres, and those that the odometer gains in a second.
    pub height: f32,
    pub pace: f32,
}

impl ClipTable {
    pub fn of(look: &Look) -> Self {
        Self { is_built_in: look.head.is_some(), ..Self::new(look.clips.clone(), look.skeleton.clone()) }
    }

    /// The same as that of its look, which is not made for this.
    pub fn of_figure(figure: Figure) -> &'static Self {
        static TABLES: [OnceLock<ClipTable>; Figure::ALL.len()] = [const { OnceLock::new() }; _];
        TABLES[figure as usize]
            .get_or_init(|| Self { is_built_in: true, ..Self::new(figure.clips(), figure.skeleton()) })
    }

    /// For a user's character.
    pub fn new(clips: Vec<Clip>, skeleton: Skeleton) -> Self {
        let per_unit = |clip: &Clip| {
            let units = f64::from(clip.stride * Odometer::UNITS_PER_METRE);
            if units > 1.0 { units.recip() } else { 0.0 }
        };
        let (kinds, loops_per_unit) =
            (ClipKind::ALL.map(|it| it.among(&clips)), clips.iter().map(per_unit).collect());
        Self { clips, skeleton, kinds, loops_per_unit, is_built_in: false }
    }

    /// The one of this kind that someone keeps to.
    #[inline]
    pub fn clip_of(&self, id: Id, kind: ClipKind) -> usize {
        variant_of(id, &self.kinds[kind as usize])
    }

    fn named(&self, id: Id, name: &str) -> Option<usize> {
        let of_kind = ClipKind::named(name).map(|kind| self.clip_of(id, kind));
        of_kind.or_else(|| Some(variant_of(id, &Clip::named(&self.clips, name)?)))
    }

    /// The script's gait if this look has it, and else their own walk.
    #[inline]
    pub fn walk_of(&self, id: Id, cue: Option<&Cue>) -> usize {
        cue.and_then(|it| self.named(id, it.gait.as_deref()?))
            .unwrap_or_else(|| self.clip_of(id, ClipKind::Walk))
    }

    /// The idle towards which steps are shortened.
    pub(crate) fn plain_idle(&self) -> usize {
        self.kinds[ClipKind::Idle as usize].start
    }

    /// What they play at `time` if they stand: the script's or the place's clip if this look has it, and else their stance's. On a
    /// seat they go on sitting, and the script's comes second, for above the hips.
    pub fn at_rest(&self, id: Id, portrait: &Portrait, time: f64) -> (Playing, Option<Playing>) {
        let own = self.by_the_clock(id, self.clip_of(id, portrait.stance.into()), time);
        let cued = portrait.cued_clip.and_then(|cued| {
            let clip = self.named(id, &cued.name)?;
            if self.starts_anywhere(clip) {
                return Some(self.by_the_clock(id, clip, time));
            }
            let phase = phase_of(self.loops(clip, (time - cued.from).max(0.0)));
            Some(Playing { clip, phase, rate: self.loops(clip, 1.0) as f32 })
        });
        let cued = cued.or_else(|| Some(self.by_the_clock(id, self.named(id, portrait.pastime?)?, time)));
        if portrait.stance != Stance::Sit {
            return (cued.unwrap_or(own), None);
        }
        (own, cued.filter(|it| !matches!(self.kind_of(it.clip), Some(ClipKind::Idle | ClipKind::Sit))))
    }

    /// What a fall has them play at `time`.
    pub fn fallen(&self, id: Id, fall: &Fall, time: f64) -> Option<Playing> {
        match fall.getting_up(time) {
            Some(share) => Some(Self::once(self.named(id, GET_UP)?, share, Fall::GETTING_UP.recip() as f32)),
            None => Some(self.since(self.named(id, DIE)?, time - fall.at)),
        }
    }

    /// What they play once over all else at `time`: the script's clip, or a flinch.
    pub fn acting(&self, id: Id, portrait: &Portrait, time: f64) -> Option<Playing> {
        let cued = portrait.once.and_then(|it| Some(self.since(self.named(id, &it.name)?, time - it.from)));
        cued.or_else(|| {
            let (seconds, clip) = (time - portrait.jostled_at?, self.named(id, HIT)?);
            (self.loops(clip, seconds) < 1.0).then(|| self.since(clip, seconds))
        })
    }

    /// The seconds that it takes someone to play the clip of this name, if this look has one.
    pub fn seconds_of(&self, id: Id, name: &str) -> Option<f32> {
        Some(self.clips[self.named(id, name)?].seconds)
    }

    /// A clip that is played once, and began so many `seconds` ago.
    fn since(&self, clip: usize, seconds: f64) -> Playing {
        Self::once(clip, self.loops(clip, seconds) as f32, self.loops(clip, 1.0) as f32)
    }

    /// It stays at its end.
    pub(crate) fn once(clip: usize, phase: f32, rate: f32) -> Playing {
        /// The last phase that an instance holds, and the most seconds for which one is shown.
        const END: f32 = 2047.0 / 2048.0;
        const SHOWN: f32 = 0.1;
        let phase = phase.clamp(0.0, END);
        Playing { clip, phase, rate: rate.min((END - phase) / SHOWN) }
    }

    /// Metres by which someone of this `height` is moved, to their left, up and ahead, so that `clip` rests on a seat
    /// whose `top` is so far above their feet.
    pub(crate) fn onto_seat(&self, clip: usize, top: f32, height: f32) -> Vec3 {
        let ahead = |depth: f32| (SEAT_DEPTH - depth * height).max(0.0);
        self.clips[clip]
            .seat
            .map_or(Vec3::ZERO, |it| Vec3::new(0.0, top, ahead(it.depth)) - it.point * height)
    }

    /// A clip on the spot. Each person has their own start and tempo.
    pub fn by_the_clock(&self, id: Id, clip: usize, time: f64) -> Playing {
        let bits = random_bits(id, Purpose::Timing);
        let [start, tempo] = [16, 32].map(|shift| f64::from((bits >> shift) as u16) / 65536.0);
        let [loops, rate] = [time, 1.0].map(|seconds| self.loops(clip, seconds * (0.9 + 0.2 * tempo)));
        Playing { clip, phase: phase_of(start + loops), rate: rate as f32 }
    }

    /// The walk and the run share their phase, so the same foot leads as one fades into the other. A clip that takes no
    /// steps goes by the clock.
    #[inline]
    pub(crate) fn gait(&self, legs: Legs, clip: usize, time: f64) -> Playing {
        if !self.takes_steps(clip) {
            return self.by_the_clock(legs.id, clip, time);
        }
        let [walk, run] = legs.clips;
        let per_unit = [if clip == run { walk } else { clip }, run].map(|it| self.loops_per_unit[it]);
        let loops =
            f64::from(legs.odometer.walked) * per_unit[0] + f64::from(legs.odometer.run) * per_unit[1];
        let phase = phase_of(first_phase(legs.id) + loops / f64::from(legs.height));
        let rate = per_unit[usize::from(legs.is_running)] as f32 * Odometer::UNITS_PER_METRE * legs.pace
            / legs.height;
        let timing = &self.clips[clip].timing;
        let Some(steps) = timing.len().checked_sub(1) else { return Playing { clip, phase, rate } };
        let at = phase * steps as f32;
        let step = (at as usize).min(steps - 1);
        let gain = timing[step + 1] - timing[step];
        Playing { clip, phase: timing[step] + gain * (at - step as f32), rate: rate * gain * steps as f32 }
    }

    #[inline]
    pub(crate) fn takes_steps(&self, clip: usize) -> bool {
        self.loops_per_unit[clip] > 0.0
    }

    pub(crate) fn starts_anywhere(&self, clip: usize) -> bool {
        self.is_built_in || self.kind_of(clip).is_some()
    }

    pub(crate) fn loops(&self, clip: usize, seconds: f64) -> f64 {
        seconds / f64::from(self.clips[clip].seconds)
    }

    /// The first kind that has this clip, if any has.
    pub fn kind_of(&self, clip: usize) -> Option<ClipKind> {
        ClipKind::ALL.into_iter().find(|&kind| self.kinds[kind as usize].contains(&clip))
    }
}

/// The part of a loop that is begun. `floor` would be a call on processors without SSE4.
fn phase_of(loops: f64) -> f32 {
    let part = (loops - loops as i64 as f64).clamp(-1.0, 1.0) as f32;
    if part < 0.0 { part + 1.0 } else { part }
}
