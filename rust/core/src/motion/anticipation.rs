//! The default steering model: a time gap sets the speed, and anticipation and personal space
//! set the direction. `docs/model.md` explains each term.
//!
//! Only exactly rounded operations are used, so every instruction set gives the same bits.

use fearless_simd::{f32x8, prelude::*};
use glam::{Vec2, Vec3Swizzles};

use super::grid::LANES;
use super::steering::{Advice, Steering};
use super::{Grid, Manners, Walker};

/// Metres that one sees behind, and all round when standing.
const SIGHT: f32 = 1.2;
/// Sight grows ahead by twice this many seconds of walking, up to twice `MOST_LEAD` metres.
const LEAD: f32 = 0.7;
const MOST_LEAD: f32 = 1.1;
/// People whose feet differ by more metres than this are on different floors.
const FLOOR: f32 = 1.5;
/// Seconds before a meeting by which a sidestep is to be complete.
const SOONEST: f32 = 0.3;
/// Metres by which everyone prefers to pass on the right.
const KEEP_RIGHT: f32 = 0.06;
/// Metres a second that someone who is held up still seems to come on with.
const PRESSING: f32 = 0.4;
/// Metres ahead over which density is judged, and the half width in metres of who counts as one.
const CROWD_RANGE: f32 = 1.7;
const USUAL_RADIUS: f32 = 0.23;
/// People a square metre among whom one merges with those from the side, and sidesteps only the oncoming.
const QUEUE: f32 = 3.5;
/// The share of their speed that someone in a queue forgoes when the way leads sideways.
const RELUCTANCE: f32 = 0.8;
/// The share of the wanted velocity that swerving can cancel.
const MOST_BACKWARD: f32 = 0.3;
/// Metres a second that the impatient creep at.
const CREEP: f32 = 0.08;
/// Metres a second at which someone with the right of way shoulders past the oncoming.
const SHOVE: f32 = 0.5;
/// Metres beyond the shoulders within which a passer-by keeps someone from stepping back.
const PASSING: f32 = 0.45;
/// The part of a body that does not yield has this radius in metres, plus a share of its own.
const CORE: f32 = 0.06;
const CORE_SHARE: f32 = 0.38;
/// Metres within which two people are on one spot.
const TINY: f32 = 1e-3;

impl Manners {
    /// From 0 to 1.
    #[inline(always)]
    fn impatience(&self, walker: &Walker) -> f32 {
        (walker.stalled / self.patience).min(1.0)
    }

    /// Who has waited longer goes first, and who stands makes way.
    #[inline(always)]
    pub(crate) fn heft(&self, walker: &Walker) -> f32 {
        let waited = 1.0 + walker.stalled / self.patience;
        walker.heft * if walker.is_standing() { 0.5 } else { waited }
    }
}

impl Steering for Manners {
    #[inline(always)]
    fn advise<S: Simd>(&self, simd: S, grid: &Grid, slot: usize, me: &Walker, wish: Vec2) -> Advice {
        let (columns, at) = (&grid.columns, me.position.xz());
        let splat = |value: f32| f32x8::splat(simd, value);
        let (zero, one) = (splat(0.0), splat(1.0));
        let lanes = f32x8::from_slice(simd, &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);

        let lead = (me.speed * LEAD).min(MOST_LEAD);
        let (ahead, sight) = (me.course * lead, SIGHT.max(4.0 * me.radius) + lead);
        let (impatience, my_heft) = (self.impatience(me), columns.heft[slot]);
        let my_core = (CORE + CORE_SHARE * me.radius).min(me.radius);
        let (course, goal) = (me.course, wish.normalize_or_zero());
        let merging = (me.density / QUEUE).min(1.0);
        let walks = if me.is_standing() { 0.0 } else { 1.0 };

        let (mut swerve_x, mut swerve_z, mut overlap_x, mut overlap_z) = (zero, zero, zero, zero);
        let (mut speed, mut in_the_way, mut on_my_spot) = (splat(me.intent.speed), zero, zero);
        let (mut throng, mut lopsided, creep) = (zero, zero, CREEP * impatience * walks);
        for run in grid.runs(at + ahead, sight, slot) {
            for first in run.clone().step_by(LANES) {
                let load = |column: &[f32]| f32x8::from_slice(simd, &column[first..first + LANES]);
                let (dx, dz) = (load(&columns.x) - at.x, load(&columns.z) - at.y);
                let (sight_x, sight_z) = (dx - ahead.x, dz - ahead.y);
                let is_seen = (sight_x * sight_x + sight_z * sight_z).simd_lt(sight * sight)
                    & (load(&columns.y) - me.position.y).abs().simd_lt(FLOOR)
                    & lanes.simd_lt((run.end - first) as i32 as f32);
                let distance = (dx * dx + dz * dz).sqrt();
                let is_apart = distance.simd_gt(TINY);
                on_my_spot += (is_seen & !is_apart).select(one, zero);
                let is_seen = is_seen & is_apart;

                let (radius, heft, their_speed) =
                    (load(&columns.radius), load(&columns.heft), load(&columns.speed));
                let (their_x, their_z) = (load(&columns.heading_x), load(&columns.heading_z));
                let inverse = one / distance.max(TINY);
                let (nx, nz) = (dx * inverse, dz * inverse);
                let they_walk = their_x * their_x + their_z * their_z;
                let heft = heft * (they_walk * me.intent.deference + 1.0);
                let my_heft = (load(&columns.deference) * walks + 1.0) * my_heft;
                let my_share = is_seen.select(heft / (heft + my_heft), zero);
                let shoulders = radius + me.radius;
                let alike = their_x * me.heading.x + their_z * me.heading.y;
                // The impatient squeeze past others, but wait behind those who go their way.
                let unlike = (one - alike).max(0.0).min(1.0);
                let space = shoulders * (one - unlike * unlike * (self.squeeze * impatience));
                let gap = distance - space * self.spacing;

                // Contact.
                let cores = (radius * CORE_SHARE + CORE).min(radius) + my_core;
                let pressed = (cores - distance).max(0.0) * my_share;
                overlap_x -= nx * pressed;
                overlap_z -= nz * pressed;

                // Personal space. Two who both stand leave each other in peace.
                let nearness = (one - gap * self.repulsion_range.recip()).max(0.0);
                let in_front = (nx * goal.x + nz * goal.y) * 0.5 + 0.5;
                let lean = nearness * nearness * in_front * they_walk.max(walks) * self.repulsion;
                let lean = is_seen.select(lean * (my_share + 0.5), zero);

                // Anticipation: the sideways speed that turns a meeting into a pass.
                let coming = their_speed.max(PRESSING);
                let (ux, uz) = (-(their_x * coming - wish.x), -(their_z * coming - wish.y));
                let closing = (ux * ux + uz * uz).sqrt();
                let inverse = one / closing.max(TINY);
                let (ux, uz) = (ux * inverse, uz * inverse);
                let (until, miss) = (dx * ux + dz * uz, dz * ux - dx * uz);
                let short = (shoulders * self.berth - miss.abs()).max(0.0);
                let opposition = one - (their_x * goal.x + their_z * goal.y) - they_walk * merging;
                let opposition = opposition.max(0.0).min(1.0);
                let urgency = closing / (until.abs() + closing * SOONEST + TINY);
                let sidestep = until.simd_gt(0.0).select(short * urgency * opposition * my_share * 2.0, zero);
                let sidestep = sidestep.copysign(splat(KEEP_RIGHT) - miss);
                swerve_x -= nx * lean + uz * sidestep;
                swerve_z -= nz * lean - ux * sidestep;

                // Following. Of two who close in, the one who is further along goes first.
                let towards = nx * course.x + nz * course.y;
                let aside = (dz * course.x - dx * course.y) / (space * self.lane);
                let is_behind = (nx * (their_x + me.heading.x) + nz * (their_z + me.heading.y)).simd_gt(0.0) | alike.simd_lt(-0.5);
                let per_gap = alike.min(0.0) * ((1.0 - self.oncoming_gap.recip()) / self.time_gap)
                    + self.time_gap.recip();
                let clear = aside * aside;
                let allowed = (gap * per_gap).max(unlike * creep + (-alike).max(0.0) * (one - my_share * 2.0).max(0.0) * SHOVE)
                    + clear * clear * me.intent.speed
                    + (alike * their_speed).max(0.0) * self.trust;
                speed = (is_seen & towards.simd_gt(0.0) & is_behind).select(speed.min(allowed), speed);

                let closeness = (one - distance * distance * (CROWD_RANGE * CROWD_RANGE).recip()).max(0.0);
                let bulk = is_seen.select(closeness * radius * radius, zero);
                throng += bulk * towards.max(0.0);
                lopsided += bulk * in_front * (nz * goal.x - nx * goal.y);

                in_the_way += (is_seen & distance.simd_lt(shoulders + PASSING)).select(they_walk, zero);
            }
        }
        // The weights of `throng` add up to half the range squared over the plane.
        let per_bulk = 2.0 / (CROWD_RANGE * CROWD_RANGE * USUAL_RADIUS * USUAL_RADIUS);
        let density = throng.reduce_sum() * per_bulk;
        let to_open_side = goal.perp() * (-lopsided.reduce_sum() * per_bulk * self.spread);
        let crowding = density / self.crowding;
        let in_crowd = self.shuffle + (1.0 - self.shuffle) / (1.0 + crowding * crowding * crowding);
        // In a queue, a gap that leads no nearer is hardly worth a step.
        let astray = (1.0 - course.dot(goal) * 1.3).clamp(0.0, RELUCTANCE) * merging * walks;
        let swerve = Vec2::new(swerve_x.reduce_sum(), swerve_z.reduce_sum()) + to_open_side;
        // The time gap does the slowing, so people ahead never turn someone back.
        let backward = (-swerve.dot(goal) - MOST_BACKWARD * me.intent.speed).max(0.0);
        Advice {
            density,
            swerve: swerve + goal * backward,
            speed: speed.reduce_min().min(me.intent.speed * in_crowd) * (1.0 - astray),
            overlap: Vec2::new(overlap_x.reduce_sum(), overlap_z.reduce_sum()),
            is_in_the_way: walks == 0.0 && in_the_way.reduce_sum() > 0.5,
            shares_spot: on_my_spot.reduce_sum() > 1.5,
        }
    }

    #[inline(always)]
    fn wall_margin(&self, walker: &Walker) -> f32 {
        walker.radius * self.wall_margin * (1.0 - self.squeeze * self.impatience(walker))
    }
}
