//! Walking a route.

use glam::Vec3Swizzles;
use rand::Rng;

use super::Turn;
use crate::ground::Spot;
use crate::motion::Gait;
use crate::random::{self, Purpose};
use crate::routes::{DestinationId, Traveller, Way};

/// Metres that a route keeps between the shoulders and a corner.
const ELBOW_ROOM: f32 = 0.1;
/// People a square metre ahead among whom someone keeps their lane round a corner.
const STREAM: f32 = 0.3;
/// Metres: the widest opening at which people take turns, and the longest queue for it.
const DOOR: f32 = 3.0;
const QUEUE: f32 = 6.0;
/// The deference of someone in a door, which is four times as much at `NEAR_DOOR` metres from it.
const DEFERENCE: f32 = 20.0;
const NEAR_DOOR: f32 = 0.3;
/// The way ahead is checked at every so many turns, and at each turn of someone who is held up.
const TURNS_PER_LOOK: u32 = 4;
/// Metres within which someone walks straight to what they see, whatever the ground costs.
const NEAR: f32 = 8.0;
/// Seconds of being held up on a straight line after which they take a route.
const BAULKED: f32 = 2.0;
/// A detour serves while its end is within this share of the way, and these metres, of where they want to be.
const DRIFT: f32 = 0.3;
const LEAST_DRIFT: f32 = 0.2;

impl Turn<'_> {
    /// The route to their task's goal. After a detour they have it from their next turn, which then comes at once.
    pub(super) fn own_route(&mut self) -> Option<DestinationId> {
        if self.thought.mind.is_on_detour {
            self.thought.rest = 0.0;
            return None;
        }
        self.thought.mind.route
    }

    /// Walks to `goal` and halts there: straight if they can, else by a route.
    pub(super) fn reach(&mut self, goal: Spot) {
        if self.sees(goal) { self.walk(Gait::Halt, goal.at) } else { self.make_for(goal) }
    }

    /// Whether they can walk straight to `goal`, and should.
    pub(super) fn sees(&self, goal: Spot) -> bool {
        self.walker.stalled < BAULKED
            && !(self.ground.has_costs && goal.at.distance(self.at()) > NEAR)
            && self.ground.has_reached(self.ground.trace(self.walker.spot, goal.at), goal)
    }

    /// Takes a route to `goal`, which may move. With no way there, they stand.
    pub(super) fn make_for(&mut self, goal: Spot) {
        if !self.can_get_to(goal) {
            return self.pause();
        }
        let (mind, point) = (self.thought.mind, self.ground.point(goal));
        let drift = LEAST_DRIFT + DRIFT * point.distance(self.walker.position);
        let serves = |route: &DestinationId| {
            let end = self.routes.spot(*route);
            mind.is_on_detour && self.ground.point(end).distance(point) < drift && self.can_get_to(end)
        };
        match mind.route.filter(serves) {
            Some(route) => {
                self.thought.detour = Some(self.routes.spot(route));
                self.travel(route);
            }
            None => (self.thought.detour, self.thought.rest) = (Some(goal), 0.0),
        }
    }

    pub(super) fn travel(&mut self, route: DestinationId) {
        let inset = self.ground.triangle(self.walker.spot.triangle).inset;
        let who = Traveller {
            spot: self.walker.spot,
            clearance: (self.walker.radius + ELBOW_ROOM - inset).max(ELBOW_ROOM / 2.0),
            taste: random::keyed(self.outlook.seed, self.who.number, Purpose::Habits, 0).next_u64(),
            is_in_stream: self.walker.density > STREAM,
            is_queueing: self.walker.is_queueing(),
            looks_again: self.thought.mind.turns.is_multiple_of(TURNS_PER_LOOK) || self.walker.stalled > 0.3,
        };
        let way;
        (way, self.thought.asks_the_way) =
            self.routes.follow(self.ground, route, &mut self.thought.mind.progress, who);
        match way {
            Way::Walk(aim) if self.thought.mind.progress.is_last_leg() => self.walk(Gait::Halt, aim),
            Way::Walk(aim) => self.walk(Gait::Walk, aim),
            Way::Cross(exit) => self.walk(Gait::Cross(exit), self.ground.nodes.get(exit).point.xz()),
            // They finish what they were walking until the route is known.
            Way::Unknown if self.thought.intent.gait == Gait::Walk => self.thought.intent.gait = Gait::Halt,
            Way::Unknown => {}
        }
        if who.is_queueing {
            self.wait_turn(route);
        }
    }

    /// Those who come out of a door go first, and then those who are nearest to it.
    fn wait_turn(&mut self, route: DestinationId) {
        self.thought.awaits =
            self.routes.awaited(self.ground, route, self.thought.mind.progress, self.walker.spot);
        if let Some(door) = self.thought.awaits.filter(|it| it.width < DOOR && it.distance < QUEUE) {
            self.thought.intent.deference = DEFERENCE * (1.0 + door.distance / NEAR_DOOR).powi(2);
        }
    }
}
