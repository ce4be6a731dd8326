//! One step of one body: takes the steering model's advice within the body's limits, and moves.

use glam::{Vec2, Vec3Swizzles};

use super::contacts::Contacts;
use super::steering::Advice;
use super::{Gait, Scene, SteeringParams, Walker, walls};
use crate::base::plan::{greater, lesser, lift};
use crate::nav::ground::{Spot, Walkable};
use crate::nav::level::Terrain;

/// Metres a second squared, for someone who wants `USUAL_SPEED`; the faster do more.
const ACCELERATION: f32 = 2.5;
const BRAKING: f32 = 6.0;
const USUAL_SPEED: f32 = 1.35;
/// Radians a second for the legs and for the body, on the same terms.
const COURSE_TURN: f32 = 6.0;
const HEADING_TURN: f32 = 4.0;
/// Seconds in which the course and the heading follow what is asked of them.
const COURSE_LAG: f32 = 0.12;
const HEADING_LAG: f32 = 0.15;
/// Seconds more for someone who is held up, whose body does not follow every shove.
const JOSTLED_LAG: f32 = 0.8;
/// Seconds before the aim from which someone who halts there slows down.
const HALTING: f32 = 0.35;
/// Metres from a corner that has to be walked to exactly, within which its walls are not minded.
const AT_CORNER: f32 = 0.15;
/// The cosine of the angle from their way beyond which a wall does not turn someone who swerves and has room: fewer than
/// so many people a square metre ahead, who allow them that share of their speed. In a crowd they would press into it.
const ONWARD: f32 = 0.3;
const SPARSE: f32 = 1.5;
const UNHINDERED: f32 = 0.75;
/// Seconds in which an overlap of bodies is undone, and the most metres a second that it moves them.
pub(super) const PARTING: f32 = 0.05;
pub(super) const FASTEST_PUSH: f32 = 1.5;
/// Metres a second at which someone who stands steps aside and back.
const SHUFFLE: f32 = 0.7;
/// Metres from a wall to the middle of someone who is pressed against it.
const CORE: f32 = 0.14;
/// Metres from their spot within which someone who stands is content.
const NEAR_HOME: f32 = 0.08;
/// Metres from it to which they make way.
const LEEWAY: f32 = 0.9;
/// Below this share of the wanted speed someone is held up. It counts for `MOST_STALLED` seconds at most.
const HELD_UP: f32 = 0.15;
const MOST_STALLED: f32 = 30.0;
/// Metres beside their line over a link to which people may be pressed, and the seconds in which they return to it.
const LINK_SIDE: f32 = 0.35;
const LINK_RETURN: f32 = 1.0;
/// The share of their speed at which those press on who have been held up on one for so many seconds. They get no more
/// impatient than that, and so keep their distance.
const LINK_PACE: f32 = 0.3;
const LINK_PATIENCE: f32 = 0.5;
/// They do not press on someone who pushes them back by more metres a second than this.
const YIELDING: f32 = 0.1;

/// The overlap, in metres, that parts two people who are on exactly one spot.
pub(super) const UNSTICKING: f32 = SHUFFLE * PARTING;
/// Radians a second at which someone spins as they fall.
const SPIN: f32 = 11.0;
/// The cosine of the angle within which someone faces as they were asked to.
const FACING: f32 = 0.9999;

#[derive(Clone, Copy)]
pub(crate) struct Locomotion<'a> {
    terrain: &'a Terrain,
    ground: Walkable<'a>,
    seconds: f32,
    contacts: &'a Contacts,
}

impl<'a> Locomotion<'a> {
    /// Metres a second squared by which someone slows who is thrown: a friction of two thirds.
    pub const FRICTION: f32 = 6.5;

    #[inline(always)]
    pub(super) fn new(scene: &Scene<'a>, walker: &Walker, seconds: f32) -> Self {
        Self {
            terrain: scene.terrain,
            ground: scene.grounds[walker.ground as usize].walkable(walker.size),
            seconds,
            contacts: &Contacts::NONE,
        }
    }

    #[inline(always)]
    pub(super) fn among(self, contacts: &'a Contacts) -> Self {
        Self { contacts, ..self }
    }

    /// The first part of a step: the direction that someone who walks would take, walls aside.
    #[inline(always)]
    pub(super) fn direction(walker: &Walker, advice: &Advice, goal: Vec2) -> Vec2 {
        (goal * walker.intent.speed + advice.swerve).normalize_or(goal)
    }

    /// The second, for someone who walks: their course and speed. `way` is [`Walker::way`].
    #[inline(always)]
    pub(super) fn steer(
        self,
        walker: &mut Walker,
        allowed: f32,
        direction: Vec2,
        way: (Vec2, f32),
        params: &SteeringParams,
    ) {
        let direction = if !minds_walls(walker, || way.1) {
            direction
        } else {
            let margin = walker.radius * params.wall_margin * (1.0 - params.squeeze * walker.impatience());
            // An aim beside a wall has to be reachable.
            let margin = margin.min(way.1 / 2.0);
            let turned = walls::deflect(self.ground, walker, direction, margin);
            // Between someone and a corner they would walk in circles, so they keep to their way and squeeze past.
            let onward = lesser(ONWARD, direction.dot(way.0) - 0.01);
            let has_room = walker.density < SPARSE && allowed > UNHINDERED * walker.intent.speed;
            if has_room && turned.is_none_or(|it| it.dot(way.0) < onward) {
                walls::deflect(self.ground, walker, way.0, margin).unwrap_or(way.0)
            } else {
                turned.unwrap_or(way.0)
            }
        };
        let vigour = self.vigour(walker);
        walker.course =
            turn(walker.course, direction, COURSE_TURN * vigour, self.seconds * COURSE_LAG.recip());
        let for_turn = (0.6 + walker.course.dot(direction)).clamp(0.0, 1.0);
        let change = lesser(allowed, self.wanted(walker, way.1) * for_turn) - walker.speed;
        walker.speed += lesser(greater(change, -BRAKING * vigour), ACCELERATION * vigour);
    }

    /// The third, for someone who walks. Shuffling in a queue, they still face where they are going.
    #[inline(always)]
    pub(super) fn face(self, walker: &mut Walker, goal: Vec2) {
        let facing = (walker.course * walker.speed + goal * (0.25 * USUAL_SPEED)).normalize_or(goal);
        let lag = HEADING_LAG + JOSTLED_LAG * lesser(walker.stalled, 1.0);
        walker.heading = turn(walker.heading, facing, HEADING_TURN * self.vigour(walker), self.seconds / lag);
    }

    /// The last, which moves them. Says whether they stand with nothing to do.
    #[inline(always)]
    pub(super) fn take(self, walker: &mut Walker, advice: Advice, (goal, distance): (Vec2, f32)) -> bool {
        walker.until_decision -= self.seconds;
        walker.density = advice.density;
        match walker.intent.gait {
            Gait::Stand if !walker.is_up() => return self.tumble(walker, goal, distance),
            Gait::Stand => return self.stand(walker, advice, goal, distance),
            Gait::Cross(exit) => self.cross(walker, advice, exit),
            Gait::Placed(height) | Gait::Carried(height) => return self.glide(walker, height),
            Gait::Walk | Gait::Halt => {
                let moved = self.shift(walker, advice);
                self.count_stall(
                    walker,
                    moved.dot(goal) < HELD_UP * self.wanted(walker, distance) * self.seconds,
                );
            }
        }
        false
    }

    /// Moves at the course and speed that they have.
    #[inline]
    pub(super) fn follow(self, walker: &mut Walker) {
        walker.until_decision -= self.seconds;
        self.shift(walker, Advice::default());
    }

    /// The seconds of this step, and more for someone fast.
    #[inline(always)]
    fn vigour(self, walker: &Walker) -> f32 {
        greater(walker.intent.speed * USUAL_SPEED.recip(), 0.7) * self.seconds
    }

    /// Metres a second, at `distance` from the aim.
    #[inline(always)]
    fn wanted(self, walker: &Walker, distance: f32) -> f32 {
        let room = if walker.intent.gait == Gait::Halt { distance } else { f32::MAX };
        lesser(walker.intent.speed, room / greater(HALTING, self.seconds))
    }

    fn stand(self, walker: &mut Walker, advice: Advice, home: Vec2, distance: f32) -> bool {
        let is_returning = distance
            > if advice.is_in_the_way && advice.urgency == 0.0 { LEEWAY } else { NEAR_HOME }
            && advice.urgency == 0.0;
        let back = if is_returning {
            (distance / HALTING.max(self.seconds)).min(advice.speed).min(SHUFFLE)
        } else {
            0.0
        };
        // The further they are from their spot, the less further they go for those who pass.
        let firmness = if advice.urgency == 0.0 { (distance / LEEWAY).min(1.0) } else { 0.0 };
        let swerve = advice.swerve - home * advice.swerve.dot(home).min(0.0) * firmness;
        let wanted = (swerve + home * back).clamp_length_max(SHUFFLE + advice.urgency);
        let most = ACCELERATION * self.seconds * (walker.speed / USUAL_SPEED).max(1.0 + advice.urgency);
        let velocity = (walker.course * walker.speed).move_towards(wanted, most);
        walker.speed = velocity.length();
        walker.course = if walker.speed > 0.0 { velocity / walker.speed } else { home };
        let moved = self.shift(walker, advice);
        if moved != Vec2::ZERO {
            self.keep_off_walls(walker);
        }
        self.count_stall(walker, is_returning && moved.dot(home) < HELD_UP * SHUFFLE * self.seconds);
        let is_turning = self.turn_as_asked(walker);
        walker.speed == 0.0 && walker.stalled == 0.0 && !(is_returning || is_turning || advice.is_in_the_way)
    }

    /// Slides someone who is down to their aim, through the others. Says whether they lie still.
    #[inline(never)]
    fn tumble(self, walker: &mut Walker, way: Vec2, distance: f32) -> bool {
        let seconds = self.seconds.min(walker.speed / Self::FRICTION);
        let metres = (walker.speed - Self::FRICTION * seconds / 2.0) * seconds;
        if metres > 0.0 {
            walker.spot = self.ground.slide(walker.spot, way * metres.min(distance));
            walker.position = self.terrain.footing(self.ground.point(walker.spot));
        }
        walker.speed =
            if metres < distance { (walker.speed - Self::FRICTION * self.seconds).max(0.0) } else { 0.0 };
        (walker.intent.speed, walker.until_decision, walker.density) = (walker.speed, 1.0, 0.0);
        let facing = walker.intent.facing;
        let is_turning = facing != Vec2::ZERO && walker.heading.dot(facing) < FACING;
        if is_turning {
            let most = SPIN * self.seconds;
            walker.heading = if most > 1.0 { facing } else { turn(walker.heading, facing, most, 1.0) };
        }
        metres <= 0.0 && !is_turning
    }

    /// For someone who stands, whom nothing else turns from them.
    fn keep_off_walls(self, walker: &mut Walker) {
        let clear = self.ground.off_walls(walker.spot, walker.radius.min(CORE));
        if clear.at != walker.spot.at {
            let at = walker.spot.at.move_towards(clear.at, FASTEST_PUSH * self.seconds);
            walker.spot = self.ground.trace(walker.spot, at).end;
            walker.position = self.terrain.footing(self.ground.point(walker.spot));
        }
    }

    /// Says whether they have further to turn.
    fn turn_as_asked(self, walker: &mut Walker) -> bool {
        if walker.intent.facing == Vec2::ZERO {
            return false;
        }
        let (most, share) = (HEADING_TURN * self.seconds, self.seconds * HEADING_LAG.recip());
        walker.heading = turn(walker.heading, walker.intent.facing, most, share);
        walker.heading.dot(walker.intent.facing) < FACING
    }

    /// Says whether they are at rest.
    fn glide(self, walker: &mut Walker, height: f32) -> bool {
        let (from, to) = (walker.position, lift(walker.intent.aim, height));
        walker.position = from.move_towards(to, walker.intent.speed * self.seconds);
        let (course, covered) = (walker.position - from).xz().normalize_and_length();
        (walker.course, walker.speed, walker.stalled) = (course, covered / self.seconds, 0.0);
        !self.turn_as_asked(walker) && from == to
    }

    /// Metres and seconds in which someone who stands is brought to rest from `speed`.
    pub fn stopping(speed: f32) -> (f32, f32) {
        let (fast, slow) = (speed.max(USUAL_SPEED), speed.min(USUAL_SPEED));
        let metres = (fast - USUAL_SPEED) * USUAL_SPEED + slow * slow / 2.0;
        (metres / ACCELERATION, (USUAL_SPEED * (fast / USUAL_SPEED - 1.0).sqrt() + slow) / ACCELERATION)
    }

    /// They keep their distance and are pressed as on the ground, within a narrow lane.
    fn cross(self, walker: &mut Walker, advice: Advice, triangle: u32) {
        let exit = Spot { at: walker.intent.aim, triangle };
        let [from, to] = [walker.spot, exit].map(|spot| self.terrain.footing(self.ground.point(spot)));
        let (length, wanted) = (from.distance(to), walker.intent.speed.max(LINK_PACE * USUAL_SPEED));
        let push = self.push(advice);
        let pressing = if push.dot(walker.course) < -YIELDING * self.seconds {
            0.0
        } else {
            (walker.stalled / LINK_PATIENCE).min(1.0)
        };
        let change = advice.speed.min(wanted).max(LINK_PACE * wanted * pressing) - walker.speed;
        walker.speed += change.clamp(-BRAKING * self.seconds, ACCELERATION * self.seconds);
        walker.course = (to - from).xz().normalize_or(walker.course);
        walker.heading = turn(
            walker.heading,
            walker.course,
            HEADING_TURN * self.seconds,
            self.seconds * HEADING_LAG.recip(),
        );
        let step = walker.speed * self.seconds + push.dot(walker.course);
        walker.covered = (walker.covered + step).max(0.0);
        self.count_stall(walker, step < HELD_UP * wanted * self.seconds);
        walker.stalled = walker.stalled.min(LINK_PATIENCE);
        if walker.covered < length {
            let (across, most) = (walker.course.perp(), LINK_SIDE.min(length - walker.covered));
            let side = (walker.position - from).xz().dot(across);
            let drift = (advice.swerve.dot(across) - side / LINK_RETURN.max(self.seconds)) * self.seconds;
            // Nobody steps aside into someone whom they touch, who may be at the edge.
            let drift = if drift * push.dot(across) < 0.0 { 0.0 } else { drift };
            let side = (side + drift + push.dot(across)).clamp(-most, most);
            walker.position = from.lerp(to, walker.covered / length) + lift(across * side, 0.0);
        } else {
            (walker.spot, walker.position, walker.intent.gait) = (exit, to, Gait::Halt);
            (walker.covered, walker.wall_free, walker.until_decision) = (0.0, 0.0, 0.0);
        }
    }

    /// How far the bodies that they touch move them in this step.
    #[inline(always)]
    fn push(self, advice: Advice) -> Vec2 {
        (advice.overlap * (self.seconds * PARTING.recip()).min(1.0))
            .clamp_length_max(FASTEST_PUSH * self.seconds)
    }

    /// Moves over the ground by legs and pushes together, and returns how far that went.
    #[inline(always)]
    fn shift(self, walker: &mut Walker, advice: Advice) -> Vec2 {
        let mut length = walker.speed * self.seconds;
        let mut step = walker.course * length;
        if advice.overlap != Vec2::ZERO {
            step = (step + self.push(advice)).clamp_length_max(length.max(FASTEST_PUSH * self.seconds));
            length = step.length();
        }
        if step == Vec2::ZERO {
            return step;
        }
        let from = walker.spot.at;
        walker.spot = if self.contacts.is_empty() && advice.overlap == Vec2::ZERO {
            self.ground.slide(walker.spot, step)
        } else {
            self.squeeze(walker, step)
        };
        walker.position = self.terrain.footing(self.ground.point(walker.spot));
        walker.wall_free -= length;
        walker.spot.at - from
    }

    /// The way, of `most` metres at most, that takes a body out of the walls.
    fn off_wall(self, spot: Spot, radius: f32, most: f32) -> Vec2 {
        (self.ground.off_walls(spot, radius.min(CORE)).at - spot.at).clamp_length_max(most)
    }

    /// Where `step` leads between bodies and walls.
    #[inline(never)]
    fn squeeze(self, walker: &Walker, step: Vec2) -> Spot {
        let (from, radius, is_by_wall) = (walker.spot, walker.radius, minds_walls(walker, || walker.way().1));
        let to = self.ground.slide(from, self.contacts.slide(step));
        let to = if is_by_wall {
            self.ground.slide(to, self.off_wall(to, radius, step.length() + SHUFFLE / 2.0 * self.seconds))
        } else {
            to
        };
        // A wall may have turned it towards someone.
        let share = self.contacts.share_of(to.at - from.at);
        if share < 0.99 { self.ground.trace(from, from.at.lerp(to.at, share)).end } else { to }
    }

    #[inline(always)]
    fn count_stall(self, walker: &mut Walker, is_held_up: bool) {
        let stalled = if is_held_up {
            walker.stalled + self.seconds
        } else {
            walker.stalled * (1.0 - self.seconds) - self.seconds
        };
        walker.stalled = stalled.clamp(0.0, MOST_STALLED);
    }
}

/// For someone so many `metres` from their aim. Kept off a corner that hides their way, they would never see on.
#[inline(always)]
fn minds_walls(walker: &Walker, metres: impl Fn() -> f32) -> bool {
    walker.wall_free <= 0.0 && !(walker.intent.gait == Gait::Walk && metres() < AT_CORNER)
}

/// Turns the unit vector `from` by `share` of the way to `to`, and by about `most` radians at most.
#[inline(always)]
fn turn(from: Vec2, to: Vec2, most: f32, share: f32) -> Vec2 {
    let (along, across) = (from.dot(to), from.perp_dot(to));
    let angle = if along > 0.0 { across * (1.5 - 0.5 * along) } else { (1.5 - 1.5 * along).copysign(across) };
    (from + from.perp() * lesser(greater(angle * lesser(share, 1.0), -most), most)).normalize()
}
