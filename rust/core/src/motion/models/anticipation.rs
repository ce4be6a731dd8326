//! The default steering model: a time gap and the crowd ahead set the speed, and anticipation and
//! personal space set the direction. `docs/model.md` explains each term.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;

use crate::base::plan::{greater, lesser};
use crate::motion::locomotion::PARTING;
use crate::motion::meeting::{Meeting, PER_BULK, Tally, USUAL_RADIUS, Vectors};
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
/// Metres by which everyone prefers to pass on their own side.
const KEEP_SIDE: f32 = 0.06;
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
/// Metres a second at which someone with the right of way shoulders past those who stand, cross or come on.
const SHOVE: f32 = 0.85;
/// People a square metre ahead, and seconds of being held up, over which someone comes to wait. They then stop so many
/// shoulder widths behind another, which packs them to about 6 a square metre.
const PACKED: [f32; 2] = [3.7, 5.6];
const WAITED: [f32; 2] = [3.0, 7.0];
const WAITING: f32 = 1.07;
/// Someone who has been held up for so many seconds edges to their own side at so many metres a second.
const EDGING_AFTER: f32 = 4.0;
const EDGING: f32 = 1.2;
/// Metres a second at which they back away, for each metre that they are too near.
const BACKING: f32 = 3.0;

impl SteeringParams {
    /// With so many people a square metre ahead.
    #[inline(always)]
    pub(in crate::motion) fn share_of_speed_among(&self, density: f32) -> f32 {
        let crowding = density * self.crowding.recip();
        self.shuffle + (1.0 - self.shuffle) / (1.0 + crowding * crowding * crowding)
    }

    /// Shoulder widths that someone leaves beyond `spacing`, because there is no getting on.
    #[inline(always)]
    fn waiting_room(&self, me: &Walker) -> f32 {
        let share = |value: f32, [from, to]: [f32; 2]| (value - from) * (to - from).recip();
        let waits = greater(share(me.density, PACKED), share(me.stalled, WAITED));
        if waits <= 0.0 {
            return 0.0;
        }
        // The small leave nearly as much as anyone.
        let spacing = WAITING * (0.35 + 0.65 * USUAL_RADIUS / me.radius).clamp(1.0, 1.35);
        (spacing - self.spacing) * lesser(waits, if me.is_pushy { 0.6 } else { 1.0 })
    }
}

impl Model for SteeringParams {
    #[inline(always)]
    fn sight(&self, me: &Walker) -> Sight {
        let lead = (me.speed * LEAD).min(MOST_LEAD);
        Sight { ahead: me.course * lead, radius: SIGHT.max(4.0 * me.radius) + lead }
    }

    #[inline(always)]
    fn advise<S: Simd>(
        &self,
        Question { simd, me, goal, seen, cluster, seconds, contacts, .. }: Question<S>,
    ) -> Advice {
        let view = View {
            params: self,
            me,
            one: f32x8::splat(simd, 1.0),
            goal: Vectors::splat(simd, goal),
            course: Vectors::splat(simd, me.course),
            heading: Vectors::splat(simd, me.heading),
            walks: f32::from(!me.is_standing()),
            merging: lesser(me.density * QUEUE.recip() + me.stalled + f32::from(me.intent.keeps_lane), 1.0),
            waiting_room: self.waiting_room(me),
            edging: (me.stalled - EDGING_AFTER).clamp(0.0, 1.0) * EDGING * self.side,
        };
        let (mut swerve, mut speed) = (Vectors::splat(simd, Vec2::ZERO), f32x8::splat(simd, me.intent.speed));
        let (mut back, mut tally) =
            (Vectors::splat(simd, Vec2::ZERO), Tally::new(simd, me, seconds, contacts));
        for pack in seen {
            let them = Meeting::new(me, pack);
            let space = view.space(&them);
            tally.add(&them);
            swerve = view.anticipate(&them, view.lean(&them, space, swerve));
            speed = speed.min(view.follow(&them, space));
            back = view.give_way(&them, space, back);
        }
        let (swerve, advice) = (swerve.sum(), tally.advice(cluster));
        let in_crowd = self.share_of_speed_among(advice.density);
        let queueing = lesser(me.density * QUEUE.recip(), 1.0);
        let astray = (1.0 - me.course.dot(goal) * 1.3).clamp(0.0, RELUCTANCE) * queueing * view.walks;
        Advice {
            swerve: swerve + goal * (-swerve.dot(goal) - MOST_BACKWARD * me.intent.speed).max(0.0),
            speed: speed.reduce_min().min(me.intent.speed * in_crowd) * (1.0 - astray),
            overlap: advice.overlap + back.sum() * PARTING,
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
    /// From 0 for someone who dodges those who cross to 1 for someone who merges with them.
    merging: f32,
    waiting_room: f32,
    /// Metres a second to the right, for each who is in their way and comes on.
    edging: f32,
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
        let edging = nearness * (-them.heading.dot(self.heading)).max(0.0) * them.walks * self.edging;
        swerve.plus(them.normal, lean * in_front).plus(self.goal.right(), (drift + edging) * in_front)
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
        let opposition = self.one - them.heading.dot(self.goal) - them.walks * self.merging;
        // This is the sidestep over `closing`, which is the length of `relative`.
        let sidestep = short * opposition.max(0.0).min(1.0) * them.share * 2.0
            / (until.abs() + closing * SOONEST + TINY);
        let sidestep = until.simd_gt(0.0).select(sidestep, self.one * 0.0);
        swerve.plus(relative.right(), sidestep.copysign(-miss + KEEP_SIDE * self.params.side))
    }

    /// Adds the metres a second at which they back away from whoever is too near and goes first. Nobody yields to those
    /// behind them, so pressure does not add up.
    #[inline(always)]
    fn give_way(&self, them: &Meeting<S>, space: f32x8<S>, back: Vectors<S>) -> Vectors<S> {
        let lack = space * (self.params.spacing + self.waiting_room) - them.distance;
        if lack.simd_gt(0.0).to_bitmask() == 0 {
            return back;
        }
        let like = (self.one - self.unlike(them)) * self.walks;
        let behind = (them.normal.dot(them.heading) + them.normal.dot(self.heading) + 0.5).max(0.0).min(1.0);
        let share = them.share + (behind - them.share) * like;
        back.plus(them.normal, lack.max(0.0) * share * them.walks.max(self.walks) * -BACKING)
    }

    /// The speed that each allows. Of two who close in, the one who is further along goes first.
    #[inline(always)]
    fn follow(&self, them: &Meeting<S>, space: f32x8<S>) -> f32x8<S> {
        let (SteeringParams { time_gap, oncoming_gap, spacing, lane, .. }, me) = (*self.params, self.me);
        let (oncoming, unlike) = ((-them.heading.dot(self.heading)).max(0.0), self.unlike(them));
        let spacing = unlike * (-0.5 * self.waiting_room) + (spacing + self.waiting_room);
        let eagerness = me.intent.eagerness + f32::from(me.is_pushy);
        let per_gap = oncoming * ((oncoming_gap.recip() - 1.0) / time_gap) + (1.0 + eagerness) / time_gap;
        let least = unlike * (CREEP * me.impatience() * self.walks)
            + unlike * unlike * (self.one - them.share * 2.0).max(0.0) * SHOVE;
        let aside = self.course.cross(them.offset) / (space * lane);
        let clear = aside * aside;
        let allowed =
            ((them.distance - space * spacing) * per_gap).max(least) + clear * clear * me.intent.speed;
        let is_behind = (them.normal.dot(them.heading) + them.normal.dot(self.heading)).simd_gt(0.0);
        let is_blocked = them.normal.dot(self.course).simd_gt(0.0) & (is_behind | oncoming.simd_gt(0.5));
        is_blocked.select(allowed, self.one * me.intent.speed)
    }
}
