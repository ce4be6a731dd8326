//! What every tick reads and writes of one person.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::odometer::{Movement, MovementState, Odometer};
use super::{Condition, Steering};
use crate::agents::Body;
use crate::base::Time;
use crate::base::limits;
use crate::base::plan::{lift, nearest_on_segment};
use crate::nav::Size;
use crate::nav::ground::{Ground, Spot};
use crate::nav::level::Terrain;
use crate::nav::routes::DestinationId;

/// From 0, which is full detail, to [`COARSEST`]. Each grade has half the importance of the last.
pub type Grade = u8;
pub const COARSEST: Grade = 3;
/// The most remoteness.
pub(crate) const FARTHEST: u8 = 2;

/// Metres. Wider bodies move as if they were this wide.
const LARGEST_RADIUS: f32 = 1.0;
const SMALLEST_RADIUS: f32 = 0.03;
/// Seconds of being held up after which someone accepts the least space.
const PATIENCE: f32 = 3.5;
/// The factor on the inertia of someone pushy.
const PUSHY: f32 = 10.0;
/// The least inertia on a link. The light have no more room to step aside there than the heavy.
const ON_LINK: f32 = 2000.0;
/// The inertia of someone whom nobody can move.
const FIXED: f32 = 1e6;
/// Less than anyone's. Two people's joint inertia is divided by.
const SLIGHTEST: f32 = 1e-6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Gait {
    /// Stays at the aim, and makes way for those who walk.
    #[default]
    Stand,
    /// Walks at the aim, which is only on the way.
    Walk,
    /// Walks to the aim, and comes to rest there.
    Halt,
    /// Is on a link, bound for the aim, which lies in this triangle.
    Cross(u32),
    /// Moves straight to the aim, at this height and whatever the ground and the others, and rests there.
    Placed(f32),
    /// The same, as one who is on their way.
    Carried(f32),
}

/// What moves someone in place of their legs. Their spot is then only the nearest ground, or that which they left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ride {
    #[default]
    None,
    Carrier,
    /// A conveyor, on which they stand or walk, or play this clip.
    Link,
    Climbing,
    Descending,
    Jumping,
}

/// What a mind asks of its body.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Intent {
    pub gait: Gait,
    pub aim: Vec2,
    /// Metres a second, where nobody is in the way.
    pub speed: f32,
    /// The unit vector to face along while standing, or zero.
    pub facing: Vec2,
    /// Among those who walk, their inertia is divided by one more than this.
    pub deference: f32,
    /// The time gap that they keep is divided by one more than this.
    pub eagerness: f32,
    /// Whether they only pass the time, so that no flow hangs on how finely they are stepped.
    pub is_idle: bool,
    /// Whether they must swerve no further to their own side, where a wall has ended that held them in their lane.
    pub keeps_lane: bool,
    /// Whether they stand as near as they get to something that others close in on too.
    pub is_in_rank: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Walker {
    /// Where the rest of this person is kept.
    pub row: u32,
    /// Which ground they walk on.
    pub ground: u32,
    /// On a link, the spot at which they took it.
    pub spot: Spot,
    /// The feet, at the end of their step and at its start.
    pub position: Vec3,
    pub previous: Vec3,
    /// The unit vector that the body faces along, at the same two times.
    pub heading: Vec2,
    pub previous_heading: Vec2,
    /// The unit vector that the legs walk along, and their metres a second.
    pub course: Vec2,
    pub speed: f32,
    pub intent: Intent,
    /// Seconds until the mind's next turn.
    pub until_decision: f32,
    /// Seconds for which they have wanted to get on and could not. It falls once they do.
    pub stalled: f32,
    /// The swerve and the most speed of their last advice.
    pub swerve: Vec2,
    pub allowed: f32,
    /// Whether that advice may serve for more than one tick.
    pub is_at_ease: bool,
    /// People a square metre ahead.
    pub density: f32,
    /// Half the shoulders' width, in metres.
    pub radius: f32,
    /// What they pass. Someone who was put under too low a ceiling stoops.
    pub size: Size,
    /// Of two people, each gives way by the other's share of their joint inertia.
    pub inertia: f32,
    /// Metres that they can move before a wall matters.
    pub wall_free: f32,
    /// Metres walked on the present link.
    pub covered: f32,
    /// In their step, and by its end.
    pub legs: MovementState,
    pub odometer: Odometer,
    /// The destination that they stand round.
    pub settled_at: Option<DestinationId>,
    /// Until their first tick, they need no time to turn.
    pub is_new: bool,
    /// Whether they were changed since the last tick.
    pub is_touched: bool,
    /// Whether they have left the crowd. The next sort drops them.
    pub is_gone: bool,
    /// Ticks that their step takes, and the tick in which the next is due.
    pub span: u8,
    pub due: u8,
    pub grade: Grade,
    /// By how many doublings their steps are longer than that grade's.
    pub remoteness: u8,
    /// The same for all of one role.
    pub kin: u16,
    pub steering: Steering,
    pub is_pushy: bool,
    /// Whether they know of an alarm, and so need not be told.
    pub is_alarmed: bool,
    /// Whether they were put down since the last sort, so that the grid has them elsewhere or nowhere.
    pub is_stray: bool,
    /// Someone who is not up has the gait [`Gait::Stand`], slides to their aim, and has no turn of mind.
    pub condition: Condition,
    /// Whether they saw anyone lying at their last look round.
    pub is_by_fallen: bool,
    pub ride: Ride,
}

impl Walker {
    pub fn new(row: u32, body: &Body, firmness: f32, position: Vec3, heading: Vec2) -> Self {
        // The cube makes someone of half the weight do eight ninths of the giving way.
        let relative_weight = (body.weight / 70.0).clamp(0.02, 20.0);
        Self {
            row,
            position,
            previous: position,
            heading,
            previous_heading: heading,
            course: heading,
            radius: (body.width() / 2.0).clamp(SMALLEST_RADIUS, LARGEST_RADIUS),
            size: body.passing_size(),
            inertia: relative_weight * relative_weight * relative_weight * firmness,
            is_new: true,
            span: 1,
            ..Self::default()
        }
    }

    /// Whether they could be someone's, after so many `ticks`.
    pub fn is_sound(&self, ticks: u8) -> bool {
        let height =
            if let Gait::Placed(height) | Gait::Carried(height) = self.intent.gait { height } else { 0.0 };
        let points = [
            self.position,
            self.previous,
            lift(self.spot.at, height),
            lift(self.intent.aim, self.wall_free.max(0.0)),
        ];
        let directions = [self.heading, self.previous_heading, self.course, self.intent.facing];
        let Intent { speed, deference, eagerness, .. } = self.intent;
        let amounts = [
            self.speed,
            speed,
            deference,
            self.stalled,
            self.allowed.min(speed),
            self.density,
            self.inertia,
            self.covered,
            self.swerve.length(),
        ];
        points.into_iter().all(|point| limits::is_in_range(point / 4.0))
            && directions.into_iter().all(|it| it.length() < 1.01)
            && amounts.into_iter().all(|it| (-1.0..1e7).contains(&it))
            && self.inertia >= SLIGHTEST
            && deference >= 0.0
            && (-0.5..10.0).contains(&eagerness)
            && (SMALLEST_RADIUS..=LARGEST_RADIUS).contains(&self.radius)
            && self.grade <= COARSEST
            && self.remoteness <= FARTHEST
            && self.span > 0
            && (self.is_up() || self.intent.gait == Gait::Stand)
            && (self.is_gone || self.is_new || self.due.wrapping_sub(ticks) <= self.span)
    }

    /// Puts them down at rest.
    pub fn place(&mut self, ground: u32, spot: Spot, position: Vec3) {
        (self.ground, self.spot, self.position, self.previous) = (ground, spot, position, position);
        (self.is_at_ease, self.legs.movement, self.ride) = (false, Movement::Stand, Ride::None);
        self.intent = Intent { aim: spot.at, ..Intent::default() };
        (self.speed, self.stalled, self.wall_free, self.covered, self.until_decision) =
            (0.0, 0.0, 0.0, 0.0, 0.0);
    }

    /// At once, along a unit vector.
    pub fn turn_to(&mut self, heading: Vec2) {
        (self.heading, self.previous_heading, self.course) = (heading, heading, heading);
    }

    /// Takes back the rest of their step, so that they are due in the next tick.
    pub fn cut_step_short(&mut self, terrain: &Terrain, grounds: &[Ground], time: Time) {
        let now = time.ticks;
        if self.due == now || self.is_on_link() {
            return;
        }
        let (ground, (position, heading)) = (&grounds[self.ground as usize], self.at(now, 1.0));
        (self.odometer, self.position) = (self.odometer_at(time, 1.0), position);
        if !self.is_aloft() {
            self.spot = ground.walkable(self.size).trace(self.spot, position.xz()).end;
            self.position = terrain.footing(ground.point(self.spot));
        }
        (self.heading, self.due, self.wall_free) = (heading, now, 0.0);
    }

    /// Asks for the mind's turn at once. The seconds that it would have had to wait are kept, below 0.
    pub fn hasten(&mut self) {
        self.until_decision = -self.until_decision.abs();
    }

    /// Where they come to rest if they stop now, walls aside. A link is walked to its end.
    pub fn resting_point(&self) -> Vec2 {
        const STOPPING: f32 = 0.25;
        if self.is_on_link() { self.intent.aim } else { self.spot.at + self.course * self.speed * STOPPING }
    }

    /// Their feet and heading, `blend` of the way through the last of `ticks` finished ticks.
    #[inline]
    pub fn at(&self, ticks: u8, blend: f32) -> (Vec3, Vec2) {
        let left = f32::from(self.due.wrapping_sub(ticks).min(self.span - 1)) + (1.0 - blend);
        if left == 0.0 {
            return (self.position, self.heading);
        }
        let back = left / f32::from(self.span);
        let heading = self.heading.lerp(self.previous_heading, back).normalize_or(self.heading);
        (self.position + (self.previous - self.position) * back, heading)
    }

    /// Their odometer at the same moment.
    #[inline]
    pub fn odometer_at(&self, time: Time, blend: f32) -> Odometer {
        let left = f32::from(self.due.wrapping_sub(time.ticks).min(self.span - 1)) + (1.0 - blend);
        let (mut odometer, speed) = (self.odometer, self.velocity(time.last_tick).xz().length());
        let counted = self.legs.counted_speed(speed).copysign(self.step().dot(self.heading));
        odometer.add(self.legs.movement, -counted * left * time.last_tick);
        odometer
    }

    /// From the start of their step to its end, seen from above.
    #[inline(always)]
    pub fn step(&self) -> Vec2 {
        self.position.xz() - self.previous.xz()
    }

    /// Metres a second over their step, with ticks of `tick` seconds.
    #[inline]
    pub fn velocity(&self, tick: f32) -> Vec3 {
        (self.position - self.previous) / (f32::from(self.span) * tick).max(f32::MIN_POSITIVE)
    }

    /// Whether they are so far from every viewpoint that they steer only in a crowd.
    #[inline]
    pub fn is_far(&self) -> bool {
        self.remoteness == FARTHEST
    }

    /// Whether they walk over the ground, and not on a link.
    #[inline]
    pub fn is_walking(&self) -> bool {
        matches!(self.intent.gait, Gait::Walk | Gait::Halt)
    }

    #[inline]
    pub fn is_standing(&self) -> bool {
        matches!(self.intent.gait, Gait::Stand | Gait::Placed(_))
    }

    /// Whether they sit or are carried, so that their position may lie off their spot.
    #[inline]
    pub fn is_aloft(&self) -> bool {
        matches!(self.intent.gait, Gait::Placed(_) | Gait::Carried(_))
    }

    /// The unit vector towards their aim, and the metres to it.
    #[inline]
    pub fn way(&self) -> (Vec2, f32) {
        let to_aim = self.intent.aim - self.position.xz();
        let distance = to_aim.length();
        (if distance > 1e-3 { to_aim / distance } else { self.course }, distance)
    }

    /// From 0 to 1.
    #[inline]
    pub fn impatience(&self) -> f32 {
        (self.stalled * PATIENCE.recip()).min(1.0)
    }

    /// Their inertia as it counts now: who has waited longer goes first, and who stands makes way, though
    /// the less the further they are from their spot.
    #[inline]
    pub fn effective_inertia(&self) -> f32 {
        let inertia = if self.is_pushy { PUSHY * self.inertia } else { self.inertia };
        let inertia = match self.intent.gait {
            Gait::Placed(_) | Gait::Carried(_) => FIXED,
            Gait::Cross(_) => ON_LINK.max(inertia),
            _ => inertia,
        };
        if self.is_standing() {
            let displaced = self.intent.aim.distance_squared(self.position.xz()).min(4.0);
            return inertia * (0.5 + 30.0 * displaced * displaced);
        }
        inertia * (1.0 + self.stalled * PATIENCE.recip())
    }

    /// Whether they go at less than half the speed that they mean to.
    pub fn is_slowed(&self) -> bool {
        self.speed < self.intent.speed / 2.0
    }

    /// Whether a crowd keeps them to that.
    pub fn is_queueing(&self) -> bool {
        const DENSE: f32 = 1.5;
        !self.is_standing() && self.density > DENSE && self.is_slowed()
    }

    /// A link is always finished, and they are up, before the mind has its next turn.
    #[inline]
    pub fn is_due_to_think(&self) -> bool {
        self.until_decision <= 0.0 && self.can_think()
    }

    #[inline]
    pub fn can_think(&self) -> bool {
        !self.is_on_link() && self.is_up() && !self.rides()
    }

    #[inline(always)]
    pub fn rides(&self) -> bool {
        self.ride != Ride::None
    }

    /// Whether the grid may have them far from where they are.
    #[inline(always)]
    pub fn is_off_grid(&self) -> bool {
        self.is_stray || self.ride == Ride::Carrier
    }

    /// After a tick in which a ride has taken them from one pair of feet and heading to another. They are due in the
    /// tick `next`, in which they stay put.
    pub fn convey(&mut self, from: (Vec3, Vec2), to: (Vec3, Vec2), next: u8) {
        ((self.previous, self.previous_heading), (self.position, self.heading)) = (from, to);
        let gait = if self.is_up() { Gait::Placed(self.position.y) } else { Gait::Stand };
        self.intent = Intent { gait, aim: self.position.xz(), ..Intent::default() };
        (self.span, self.due, self.until_decision, self.speed, self.stalled) = (1, next, 1.0, 0.0, 0.0);
        (self.course, self.legs.movement) = (self.heading, Movement::Stand);
    }

    #[inline(always)]
    pub fn is_up(&self) -> bool {
        self.condition == Condition::Up
    }

    #[inline]
    pub fn is_alive(&self) -> bool {
        !self.is_gone && self.condition != Condition::Dead
    }

    /// For someone `height` metres tall who lies: the way from `at` to the line along their body.
    pub fn way_to_lying(&self, at: Vec2, height: f32) -> Vec2 {
        let (middle, half) = (self.position.xz(), self.heading * (0.42 * height));
        nearest_on_segment(at, middle - half, middle + half) - at
    }

    /// Where they get off the link that they are on.
    pub fn link_exit(&self) -> Option<Spot> {
        if let Gait::Cross(triangle) = self.intent.gait {
            Some(Spot { at: self.intent.aim, triangle })
        } else {
            None
        }
    }

    #[inline]
    pub fn is_on_link(&self) -> bool {
        matches!(self.intent.gait, Gait::Cross(_))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::Sex;

    #[test]
    fn every_body_has_a_sound_inertia_and_none_at_all_is_unsound() {
        for weight in [*limits::WEIGHT.start(), *limits::WEIGHT.end()] {
            let body = Body { sex: Sex::Male, age: 30.0, height: 1.7, weight, preferred_speed: 1.0 };
            let walker = Walker::new(0, &body, 0.5, Vec3::ZERO, Vec2::X);
            assert!(walker.is_sound(0));
            assert!(!Walker { inertia: 0.0, ..walker }.is_sound(0));
            assert!(!Walker { intent: Intent { deference: -1.0, ..walker.intent }, ..walker }.is_sound(0));
        }
    }
}
