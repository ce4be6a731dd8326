//! Who is stepped in which tick.
//!
//! A step may take several ticks. It is made at its start, and the ticks in between are read off
//! the line from where it began to where it ends. People near each other step in the same tick,
//! so they see each other at one moment, and a tick reads little of the crowd's memory.

use glam::Vec2;

use super::Walker;
use crate::agents::{COARSEST, FARTHEST, Grade};
use crate::lod::{Policy, ticks_within};

/// Metres along x and z of the tiles whose people step together.
const TILE: Vec2 = Vec2::new(160.0, 20.0);
/// The most seconds of a step among `CROWDED` people a square metre ahead, and of one in a queue.
const CROWDED_STEP: f32 = 0.14;
const QUEUE_STEP: f32 = 0.07;
const CROWDED: f32 = 0.9;
/// People a square metre among whom someone far need not steer.
pub(super) const SPARSE: f32 = 0.35;
/// The most metres of one step, except of someone far who has that way to go.
const LONGEST_STRIDE: f32 = 0.9;
/// Seconds between the looks round of someone at ease. People take twice as long to react.
const GLANCE: f32 = 0.07;
/// Seconds for which someone who stands undisturbed is not looked at, and between looks at how
/// important someone is.
const NAP: f32 = 0.14;
const REGRADE: f32 = 0.27;

/// When someone is next stepped, and whether their mind has a turn first. It is kept apart from
/// the walker, so that finding those who are due reads two bytes for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slot(u16);

impl Slot {
    const THINKS: u16 = 1 << 8;
    /// Nobody is here.
    pub const VACANT: Self = Self(1 << 9);

    #[inline]
    pub fn of(walker: &Walker) -> Self {
        let due = Self(u16::from(walker.due) | if walker.is_due_to_think() { Self::THINKS } else { 0 });
        if walker.is_gone { Self::VACANT } else { due }
    }

    #[inline]
    pub fn is_due(self, now: u8) -> bool {
        self.0 & !Self::THINKS == u16::from(now)
    }

    #[inline]
    pub fn thinks(self, now: u8) -> bool {
        self.0 == u16::from(now) | Self::THINKS
    }
}

/// Calls `visit` with the index of each of `slots` that `holds`.
#[inline(always)]
pub(crate) fn for_each_where(slots: &[Slot], holds: impl Fn(Slot) -> bool, mut visit: impl FnMut(usize)) {
    const CHUNK: usize = 32;
    let (chunks, rest) = slots.as_chunks::<CHUNK>();
    let mut visit_all = |first: usize, slots: &[Slot]| {
        let mut mask =
            slots.iter().enumerate().fold(0, |mask, (bit, &it)| mask | u32::from(holds(it)) << bit);
        while mask != 0 {
            visit(first + mask.trailing_zeros() as usize);
            mask &= mask - 1;
        }
    };
    for (index, chunk) in chunks.iter().enumerate() {
        if chunk.iter().fold(false, |any, &slot| any | holds(slot)) {
            visit_all(index * CHUNK, chunk);
        }
    }
    visit_all(slots.len() - rest.len(), rest);
}

/// The clock of one tick.
#[derive(Clone, Copy)]
pub(crate) struct TickTiming<'a> {
    pub policy: &'a Policy<'a>,
    /// Counts the ticks, and wraps round.
    pub now: u8,
    /// Seconds in the tick.
    pub tick: f32,
    /// A long tick is cut into parts for those who are stepped at every tick.
    pub parts: u32,
    pub part: u32,
    crowded: u8,
    queueing: u8,
    glance: u8,
    nap: u8,
    regrade: u8,
}

impl<'a> TickTiming<'a> {
    /// Seconds in one part, at the most.
    const LONGEST_PART: f32 = 0.051;

    pub fn new(policy: &'a Policy<'a>, now: u8, tick: f32) -> Self {
        let [crowded, queueing, glance, nap, regrade] =
            [CROWDED_STEP, QUEUE_STEP, GLANCE, NAP, REGRADE].map(|seconds| ticks_within(seconds, tick));
        let parts = (tick / Self::LONGEST_PART).ceil() as u32;
        Self { policy, now, tick, parts, part: 0, crowded, queueing, glance, nap, regrade }
    }

    pub fn part_seconds(&self) -> f32 {
        self.tick / self.parts as f32
    }

    /// Starts a step that is due, and says whether they look round in it.
    #[inline(always)]
    pub(super) fn begin(&self, walker: &mut Walker) -> bool {
        if self.part == 0 {
            (walker.previous, walker.previous_heading) = (walker.position, walker.heading);
            (walker.span, walker.grade, walker.remoteness) =
                if self.policy.detail.is_enabled { self.span(walker) } else { (1, 0, 0) };
        }
        let is_their_turn = (self.now ^ walker.row as u8) & (self.glance - 1) == 0;
        is_their_turn | !walker.is_at_ease | (walker.span > 1)
    }

    /// The seconds that a step of `span` ticks covers now.
    #[inline(always)]
    pub(super) fn seconds(&self, span: u8) -> f32 {
        if span == 1 { self.part_seconds() } else { f32::from(span) * self.tick }
    }

    /// Says when the next step is due.
    #[inline(always)]
    pub(super) fn end(&self, walker: &mut Walker, is_undisturbed: bool) {
        if !self.is_over(walker) {
            return;
        }
        if is_undisturbed && walker.span == 1 && walker.previous == walker.position {
            walker.span = self.nap - self.now % self.nap;
            walker.until_decision -= f32::from(walker.span - 1) * self.tick;
        }
        walker.due = self.now.wrapping_add(walker.span);
    }

    /// Whether no part of their step is still to come.
    #[inline(always)]
    pub(super) fn is_over(&self, walker: &Walker) -> bool {
        self.part + 1 >= self.parts || walker.span != 1
    }

    /// Whether their step is long enough for them to go straight on, if few are near.
    #[inline(always)]
    pub(super) fn may_coast(&self, walker: &Walker) -> bool {
        walker.is_far() && walker.is_walking() && walker.span > self.policy.longest_period
    }

    /// Ticks until the next one in which this person's tile steps at their rate, their grade, and their remoteness.
    #[inline]
    fn span(&self, walker: &Walker) -> (u8, Grade, u8) {
        let tile = (walker.spot.at * TILE.recip()).as_ivec2();
        // No tile takes its longest step in the tick that sorts.
        let phases = u32::from(self.policy.longest_period - 1).max(1);
        let number = (tile.y + 3 * tile.x + (1 << 20)).cast_unsigned();
        let phase = 1 + number % phases + number / phases % (1 << FARTHEST) * (phases + 1);
        let beat = self.now.wrapping_sub(phase as u8);
        let is_regraded = walker.is_new || beat & (self.regrade - 1) < walker.span;
        let (grade, doublings) =
            if is_regraded { self.policy.grade(walker.position) } else { (walker.grade, walker.remoteness) };
        let mut period = self.policy.stretched(self.policy.period(grade), doublings);
        if walker.density > CROWDED && !walker.is_standing() && !(walker.intent.is_idle && grade == COARSEST)
        {
            period = period.min(if walker.is_queueing() { self.queueing } else { self.crowded });
        }
        let may_coast =
            doublings == FARTHEST && walker.is_walking() && walker.stalled == 0.0 && walker.density < SPARSE;
        let stride = if may_coast { walker.way().1.max(LONGEST_STRIDE) } else { LONGEST_STRIDE };
        while period > 1 && f32::from(period) * self.tick * walker.intent.speed > stride {
            period /= 2;
        }
        (period - (beat & (period - 1)), grade, doublings)
    }
}
