//! Walking a route.

use rand::Rng;

use super::{Task, Turn, boarding};
use crate::agents::Gait;
use crate::base::random::{self, Purpose};
use crate::nav::ground::{Spot, Walkable};
use crate::nav::routes::{DestinationId, Traveller, Way};

/// Metres that a route keeps between the shoulders and a corner.
const ELBOW_ROOM: f32 = 0.1;
/// Metres: the widest opening at which people take turns, and the longest queue for it.
const DOOR: f32 = 3.0;
const QUEUE: f32 = 6.0;
/// The deference of someone in a door, which is four times as much at `NEAR_DOOR` metres from it.
const DEFERENCE: f32 = 20.0;
const NEAR_DOOR: f32 = 0.3;
/// The way ahead is checked at every so many turns, and at each turn of someone who is held up, unless that is in a
/// queue and they are of little importance.
const TURNS_PER_LOOK: u32 = 4;
/// Metres within which someone walks straight to what they see, whatever the ground costs.
const NEAR: f32 = 8.0;
/// Seconds of being held up on a straight line after which they take a route.
const BAULKED: f32 = 2.0;
/// A detour serves while its end is within this share of the way, and these metres, of where they want to be.
const DRIFT: f32 = 0.3;
const LEAST_DRIFT: f32 = 0.2;

/// The route to their task's goal. After a detour they have it from their next turn, which then comes at once.
pub(super) fn own_route(turn: &mut Turn) -> Option<DestinationId> {
    if turn.decision.mind.is_on_detour {
        turn.decision.rest = 0.0;
        return None;
    }
    turn.decision.mind.route
}

/// Walks to `goal` and halts there: straight if they can, else by a route.
pub(super) fn reach(turn: &mut Turn, goal: Spot) {
    if sees(turn, goal) { turn.walk(Gait::Halt, goal.at) } else { make_for(turn, goal) }
}

/// Whether they can walk straight to `goal`, and should.
pub(super) fn sees(turn: &Turn, goal: Spot) -> bool {
    turn.walker.stalled < BAULKED
        && !(turn.ground.summary().has_costs && goal.at.distance(turn.at()) > NEAR)
        && turn.ground.sees(turn.walker.spot, goal)
        && !turn.ground.is_against(turn.walker.spot, goal.at)
}

/// Whether no wall is between.
pub(super) fn is_in_line_with(turn: &Turn, goal: Spot) -> bool {
    turn.ground.sees(turn.walker.spot, goal)
}

/// Takes a route to `goal`, which may move. With no way there, they stand.
pub(super) fn make_for(turn: &mut Turn, goal: Spot) {
    if !turn.can_get_to(goal) {
        return turn.pause();
    }
    let (mind, point) = (turn.decision.mind, turn.ground.point(goal));
    let drift = LEAST_DRIFT + DRIFT * point.distance(turn.walker.position);
    let serves = |route: &DestinationId| {
        let end = turn.routes.spot(*route);
        mind.is_on_detour && turn.ground.point(end).distance(point) < drift && turn.can_get_to(end)
    };
    match mind.route.filter(serves) {
        Some(route) => {
            turn.decision.detour = Some(turn.routes.spot(route));
            travel(turn, route);
        }
        None => (turn.decision.detour, turn.decision.rest) = (Some(goal), 0.0),
    }
}

pub(super) fn travel(turn: &mut Turn, route: DestinationId) {
    let inset = turn.ground.triangle(turn.walker.spot.triangle).inset;
    let who = Traveller {
        spot: turn.walker.spot,
        clearance: (turn.walker.radius + ELBOW_ROOM - inset).max(ELBOW_ROOM / 2.0),
        taste: random::keyed(turn.perception.seed, turn.who.number, Purpose::Habits, 0).next_u64(),
        side: turn.perception.side,
        shared_width: turn.decision.mind.two_way.width(turn.perception.now),
        density: turn.walker.density,
        is_queueing: turn.walker.is_queueing(),
        looks_again: turn.decision.mind.turns.is_multiple_of(TURNS_PER_LOOK)
            || turn.walker.stalled > 0.3 && !(turn.walker.grade > 0 && turn.walker.is_queueing()),
    };
    let ground = ground_for(turn, turn.routes.spot(route));
    let way;
    (way, turn.decision.asks_the_way) =
        turn.routes.follow(ground, route, &mut turn.decision.mind.progress, who);
    turn.route = matches!(way, Way::Walk(_)).then_some(route);
    match way {
        Way::Walk(aim) if turn.decision.mind.progress.is_last_leg() => turn.walk(Gait::Halt, aim),
        Way::Walk(aim) => turn.walk(Gait::Walk, aim),
        Way::Cross(exit, _) => turn.walk(Gait::Cross(exit.triangle), exit.at),
        // They finish what they were walking until the route is known.
        Way::Unknown if turn.decision.intent.gait == Gait::Walk => turn.decision.intent.gait = Gait::Halt,
        Way::Unknown => {}
    }
    if who.is_queueing && !matches!(way, Way::Cross(..)) {
        wait_turn(turn, route);
    }
    boarding::heed_link(turn, route, way);
}

/// Those who were sent take every gap that they fit. The others share the routes of a few common sizes, where those
/// lead to `goal`.
pub(super) fn ground_for<'a>(turn: &Turn<'a>, goal: Spot) -> Walkable<'a> {
    let common = turn.ground.ground.walkable(turn.walker.size.common());
    let is_sent = matches!(turn.decision.mind.task, Task::Go(_));
    if !is_sent && common.leads(turn.walker.spot, goal) { common } else { turn.ground }
}

/// Those who come out of a door go first, and then those who are nearest to it.
fn wait_turn(turn: &mut Turn, route: DestinationId) {
    turn.decision.awaits =
        turn.routes.awaited(&turn.ground, route, turn.decision.mind.progress, turn.walker.spot);
    if let Some(door) = turn.decision.awaits.filter(|it| it.width < DOOR && it.distance < QUEUE) {
        turn.decision.intent.deference = deference_before(door.distance);
    }
}

/// That of someone who is so many `metres` before a door.
pub(super) fn deference_before(metres: f32) -> f32 {
    DEFERENCE * (1.0 + metres / NEAR_DOOR).powi(2)
}
