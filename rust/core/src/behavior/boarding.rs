//! Waiting for a conveyor or a carrier, and taking a place on board.

use glam::{Vec2, Vec3Swizzles};

use super::turn::SITTING_DOWN;
use super::{DECISION_INTERVAL, News, Stance, Turn, pastime, travel};
use crate::agents::{Gait, Intent};
use crate::base::plan::lift;
use crate::base::random::Purpose;
use crate::nav::ground::Spot;
use crate::nav::level::Usage;
use crate::nav::routes::{DestinationId, Way};
use crate::zones::LinkKind;

/// Metres from a conveyor that are left for those who get off, and that the root of someone's place in its line adds.
const LANDING: f32 = 1.3;
const PER_RANK: f32 = 0.4;
/// Metres beyond that from which they join the line, and by which it has moved up before they do.
const IN_SIGHT: f32 = 3.0;
const SLACK: f32 = 0.7;
/// Metres from a stop between which people wait.
const PLATFORM: [f32; 2] = [1.5, 6.0];
/// Metres from their place on board at which they are there; and at which someone is who is held up for so many seconds.
const THERE: [f32; 2] = [0.3, 1.2];
const RESIGNED: f32 = 1.0;
/// Metres from a seat to the ground from which it is taken.
const SEAT_REACH: f32 = 1.5;
/// The most seconds between the turns of someone who waits.
const ALERT: f32 = 0.6;

/// For someone who has just been told their `way` along `route`.
pub(super) fn heed_link(turn: &mut Turn, route: DestinationId, way: Way) {
    let ahead = match way {
        Way::Cross(exit, usage) => Some(([turn.walker.spot, exit], usage)),
        Way::Walk(_) if !turn.perception.transit.is_idle() => {
            turn.routes.link_ahead(&turn.ground, route, turn.decision.mind.progress)
        }
        _ => None,
    };
    let Some((spots, usage)) = ahead.filter(|it| it.1 != Usage::Free) else { return };
    let ends = spots.map(|it| turn.ground.point(it) + turn.perception.terrain.origin);
    let (distance, is_reached) = (spots[0].at.distance(turn.at()), matches!(way, Way::Cross(..)));
    let (conveyors, transit) = (turn.perception.conveyors, turn.perception.transit);
    if usage == Usage::Ride {
        let metres = PLATFORM[0] + (PLATFORM[1] - PLATFORM[0]) * turn.own_number(Purpose::Habits, 7).sqrt();
        let stops = transit
            .stop_at(ends[0])
            .zip(transit.stop_at(ends[1]))
            .filter(|_| distance < PLATFORM[1] + IN_SIGHT);
        turn.decision.news = stops.map(|(from, to)| News::AtStop(from, to));
        let at = turn.walker.position + turn.perception.terrain.origin;
        if stops.is_some_and(|it| transit.is_on_track(it.0, at)) {
            return turn.decision.rest = turn.decision.rest.min(DECISION_INTERVAL);
        }
        return wait(turn, distance, metres, (ends[1] - ends[0]).xz());
    }
    let Some((number, side)) = conveyors.between(ends) else {
        return wait(turn, distance, LANDING, Vec2::ZERO);
    };
    let (conveyor, line) = (&conveyors.all()[number as usize], &transit.passages[number as usize].state.line);
    let rank = line.iter().take_while(|it| it.id != turn.who.id).filter(|it| it.side == side).count();
    let metres = LANDING + PER_RANK * (rank as f32).sqrt();
    if distance > metres + IN_SIGHT {
        return turn.think_within(distance - metres - IN_SIGHT);
    }
    let is_called = line.iter().any(|it| it.id == turn.who.id && it.side == side && it.called_at.is_some());
    turn.decision.news = Some(News::AtConveyor(number, side, is_called && is_reached));
    if !is_called {
        let entry = (conveyor.ends[usize::from(side)] - turn.perception.terrain.origin).xz();
        if conveyor.kind == LinkKind::Walk && conveyor.capacity == 0 && !is_reached {
            return turn.decision.rest = turn.decision.rest.min(DECISION_INTERVAL);
        }
        wait(turn, distance, metres, entry - turn.at());
        // The landing is kept clear.
        if let (away, gap @ ..LANDING) = (turn.at() - entry).normalize_and_length()
            && gap > 0.0
            && gap < LANDING - SLACK / 2.0
        {
            turn.stand(turn.ground.slide(turn.walker.spot, away * (LANDING - gap)).at);
        }
        return;
    }
    if is_reached && conveyor.kind != LinkKind::Walk {
        turn.stand(turn.at());
    }
    turn.eagerness += 1.0;
    turn.decision.rest = turn.decision.rest.min(DECISION_INTERVAL / 2.0);
}

/// They are `distance` metres from it, and stop at so many `metres`, or behind the others.
fn wait(turn: &mut Turn, distance: f32, metres: f32, facing: Vec2) {
    let is_blocked = turn.walker.stalled > 0.3 && distance < metres + IN_SIGHT;
    if is_blocked || distance < metres + if turn.walker.is_standing() { SLACK } else { 0.0 } {
        turn.pause();
        turn.face(facing);
        turn.decision.mind.awaits_ride = true;
    }
    turn.decision.rest =
        turn.decision.rest.min(ALERT.max((distance - metres - IN_SIGHT) / turn.speed.max(0.1) / 2.0));
}

/// A passenger makes for their place, and keeps it until their stop.
pub(super) fn take_place(turn: &mut Turn) -> bool {
    let Some((number, passenger)) = turn.perception.transit.passenger(turn.who.id) else { return false };
    let berth = turn.perception.transit.voyages[number].state.berth.as_ref();
    let Some((deck, berth)) = turn.perception.carriers.get(number).map(|it| &it.deck).zip(berth) else {
        return false;
    };
    let Some(place) = deck.places.get(passenger.place as usize) else { return false };
    let point = berth.pose.transform_point3(place.position) - turn.perception.terrain.origin;
    let spot: Option<Spot> = turn.ground.nearest_reached(turn.walker.spot, point, SEAT_REACH);
    let Some(spot) = spot else { return false };
    let (distance, is_seat) =
        (spot.at.distance(turn.walker.spot.at), (passenger.place as usize) < deck.seats);
    turn.decision.rest = turn.decision.rest.min(ALERT);
    if distance > THERE[usize::from(turn.walker.stalled > RESIGNED || turn.walker.is_standing())] {
        travel::reach(turn, spot);
        turn.think_within(distance);
    } else if is_seat {
        let facing = berth.pose.transform_vector3(lift(place.facing, 0.0)).xz().normalize_or_zero();
        let floor = turn.ground.point(spot).y;
        let gait = Gait::Placed(floor.max(point.y - pastime::SEAT_HEIGHT * turn.who.body.height));
        turn.decision.intent =
            Intent { gait, aim: point.xz(), speed: SITTING_DOWN, facing, ..Intent::default() };
        turn.decision.mind.stance = Stance::Sit;
    } else {
        turn.pause();
    }
    true
}
