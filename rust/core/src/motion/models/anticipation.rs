//! The default steering model: a time gap and the crowd ahead set the speed, and anticipation and
//! personal space set the direction. `docs/model.md` explains each term.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;

use crate::motion::meeting::{Meeting, PER_BULK, Tally, Vectors};
use crate::motion::neighbours::{Sight, TINY};
use crate::motion::steering::{Advice, Model, Question};
use crate::motion::{SteeringParams, Walker};

/// Metres that one sees behind, and all round when standing.
const SIGHT: f32 = 1.2;
/// Sight grows ahead by twice this many seconds of walking, up to twice `MOST_LEAD` metres.
const LEAD: f32 = 0.7;
const MOST_LEAD: f32 = 1.1;
/// Seconds before a meeting by which a sidestep is to be complete.
const SOONEST: f32 = 0.3;
/// Metres by which everyone prefers to pass on the right.
const KEEP_RIGHT: f32 = 0.06;
/// Metres a second that someone who is held up still seems to come on with.
const PRESSING: f32 = 0.4;
/// People a square metre among whom one merges with those from the side, and sidesteps only the oncoming.
const QUEUE: f32 = 3.5;
/// The share of their speed that someone in a queue forgoes when the way leads sideways.
const RELUCTANCE: f32 = 0.8;
/// The share of the wanted velocity that swerving can cancel. The time gap does the slowing.
const MOST_BACKWARD: f32 = 0.3;
/// Metres a second that the impatient creep at.
const CREEP: f32 = 0.08;
/// Metres a second at which someone with the right of way shoulders past the oncoming.
const SHOVE: f32 = 0.5;

impl SteeringParams {
    /// With so many people a square metre ahead.
    #[inline(always)]
    pub(in crate::motion) fn share_of_speed_among(&self, density: f32) -> f32 {
        let crowding = density * self.crowding.recip();
        self.shuffle + (1.0 - self.shuffle) / (1.0 + crowding * crowding * crowding)
    }
}

impl Model for SteeringParams {
    #[inline(always)]
    fn sight(&self, me: &Walker) -> Sight {
        let lead = (me.speed * LEAD).min(MOST_LEAD);
        Sight { ahead: me.course * lead, radius: SIGHT.max(4.0 * me.radius) + lead }
    }

    #[inline(always)]
    fn advise<S: Simd>(&self, Question { simd, me, goal, seen, cluster, .. }: Question<S>) -> Advice {
        let view = View {
            params: self,
            me,
            one: f32x8::splat(simd, 1.0),
            goal: Vectors::splat(simd, goal),
            course: Vectors::splat(simd, me.course),
            heading: Vectors::splat(simd, me.heading),
            walks: f32::from(!me.is_standing()),
            queueing: (me.density * QUEUE.recip()).min(1.0),
        };
        let (mut swerve, mut speed) = (Vectors::splat(simd, Vec2::ZERO), f32x8::splat(simd, me.intent.speed));
        let mut tally = Tally::new(simd, me);
        for pack in seen {
            let them = Meeting::new(me, pack);
            let space = view.space(&them);
            tally.add(&them);
            swerve = view.anticipate(&them, view.lean(&them, space, swerve));
            speed = speed.min(view.follow(&them, space));
        }
        let (swerve, advice) = (swerve.sum(), tally.advice(cluster));
        let in_crowd = self.share_of_speed_among(advice.density);
        let astray = (1.0 - me.course.dot(goal) * 1.3).clamp(0.0, RELUCTANCE) * view.queueing * view.walks;
        Advice {
            swerve: swerve + goal * (-swerve.dot(goal) - MOST_BACKWARD * me.intent.speed).max(0.0),
            speed: speed.reduce_min().min(me.intent.speed * in_crowd) * (1.0 - astray),
            ..advice
        }
    }
}

/// One person's side of their meetings.
struct View<'a, S: Simd> {
    params: &'a SteeringParams,
    me: &'a Walker,
    one: f32x8<S>,
    goal: Vectors<S>,
    course: Vectors<S>,
    heading: Vectors<S>,
    /// 1 if they walk, else 0.
    walks: f32,
    /// From 0 in the open to 1 in a queue.
    queueing: f32,
}

impl<S: Simd> View<'_, S> {
    /// From 0 for those who go the same way to 1 for those who stand, cross or come on.
    #[inline(always)]
    fn unlike(&self, them: &Meeting<S>) -> f32x8<S> {
        (self.one - them.heading.dot(self.heading)).max(0.0).min(1.0)
    }

    /// The shoulder width that counts. The impatient squeeze past others, but wait behind their like.
    #[inline(always)]
    fn space(&self, them: &Meeting<S>) -> f32x8<S> {
        let unlike = self.unlike(them);
        them.shoulders * (self.one - unlike * unlike * (self.params.squeeze * self.me.impatience()))
    }

    /// Adds personal space, and a drift to the emptier side. Two who stand leave each other in peace.
    #[inline(always)]
    fn lean(&self, them: &Meeting<S>, space: f32x8<S>, swerve: Vectors<S>) -> Vectors<S> {
        let SteeringParams { spacing, repulsion, repulsion_range, spread, .. } = *self.params;
        let nearness = (self.one - (them.distance - space * spacing) * repulsion_range.recip()).max(0.0);
        let in_front = them.normal.dot(self.goal) * 0.5 + 0.5;
        let lean = nearness * nearness * them.walks.max(self.walks) * (them.share + 0.5) * -repulsion;
        let drift = them.bulk * self.goal.cross(them.normal) * (-spread * PER_BULK);
        swerve.plus(them.normal, lean * in_front).plus(self.goal.right(), drift * in_front)
    }

    /// Adds the sideways speed that turns a meeting into a pass.
    #[inline(always)]
    fn anticipate(&self, them: &Meeting<S>, swerve: Vectors<S>) -> Vectors<S> {
        let wish = Vectors { x: self.goal.x * self.me.intent.speed, z: self.goal.z * self.me.intent.speed };
        let relative = wish.plus(them.heading, -them.speed.max(PRESSING));
        let closing = relative.dot(relative).sqrt();
        let inverse = self.one / closing.max(TINY);
        let (until, miss) = (relative.dot(them.offset) * inverse, relative.cross(them.offset) * inverse);
        let short = (them.shoulders * self.params.berth - miss.abs()).max(0.0);
        let opposition = self.one - them.heading.dot(self.goal) - them.walks * self.queueing;
        // This is the sidestep over `closing`, which is the length of `relative`.
        let sidestep = short * opposition.max(0.0).min(1.0) * them.share * 2.0
            / (until.abs() + closing * SOONEST + TINY);
        let sidestep = until.simd_gt(0.0).select(sidestep, self.one * 0.0);
        swerve.plus(relative.right(), sidestep.copysign(-miss + KEEP_RIGHT))
    }

    /// The speed that each allows. Of two who close in, the one who is further along goes first.
    #[inline(always)]
    fn follow(&self, them: &Meeting<S>, space: f32x8<S>) -> f32x8<S> {
        let (SteeringParams { time_gap, oncoming_gap, spacing, lane, .. }, me) = (*self.params, self.me);
        let oncoming = (-them.heading.dot(self.heading)).max(0.0);
        let per_gap =
            oncoming * ((oncoming_gap.recip() - 1.0) / time_gap) + (1.0 + me.intent.eagerness) / time_gap;
        let least = self.unlike(them) * (CREEP * me.impatience() * self.walks)
            + oncoming * (self.one - them.share * 2.0).max(0.0) * SHOVE;
        let aside = self.course.cross(them.offset) / (space * lane);
        let clear = aside * aside;
        let allowed =
            ((them.distance - space * spacing) * per_gap).max(least) + clear * clear * me.intent.speed;
        let is_behind = (them.normal.dot(them.heading) + them.normal.dot(self.heading)).simd_gt(0.0);
        let is_blocked = them.normal.dot(self.course).simd_gt(0.0) & (is_behind | oncoming.simd_gt(0.5));
        is_blocked.select(allowed, self.one * me.intent.speed)
    }
}
