//! Walking a route.

use glam::Vec3Swizzles;
use rand::Rng;

use super::Turn;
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

impl Turn<'_> {
    pub(super) fn has_way_to(&self, route: DestinationId) -> bool {
        self.ground
            .leads(self.ground.piece_at(self.walker.spot), self.ground.piece_at(self.routes.spot(route)))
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
            Way::Walk(aim) if self.thought.mind.progress.is_last_leg() => self.walk(Gait::Halt, aim, 1.0),
            Way::Walk(aim) => self.walk(Gait::Walk, aim, 1.0),
            Way::Cross(exit) => self.walk(Gait::Cross(exit), self.ground.nodes.get(exit).point.xz(), 1.0),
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
