//! Walking in a formation, at its head or in a place of it.

use super::Turn;
use super::company::Companion;
use super::{escort, travel};
use crate::agents::Gait;
use crate::groups::{FormationFrame, Group};
use crate::nav::ground::Spot;

/// Metres that the members may lag, on average, before the leader slows; the lag at which the leader would
/// stop; and the least share of the pace that is kept all the same.
const SLACK: f32 = 0.4;
const STRUNG_OUT: f32 = 3.0;
const SLOWEST: f32 = 0.45;
/// Metres a second below which the formation stands.
const HALTED: f32 = 0.12;
/// Metres from their place at which someone stops, and from which they walk up to it again.
const THERE: f32 = 0.25;
const ASTRAY: f32 = 0.6;
/// Metres from their place within which someone who is held up has arrived, and the seconds that it takes.
const NEAR: f32 = 2.0;
const RESIGNED: f32 = 1.5;
/// Metres that a place which lies in a wall is moved out of it.
const FROM_WALL: f32 = 0.4;
/// The factor on their own speed, or the formation's, that someone hurries with.
const HURRY: f32 = 1.3;
/// Those who march together keep a time gap that is shorter by one more than this.
const IN_STEP: f32 = 1.6;
/// The most seconds between a member's turns, seen or not.
const ATTENTION: f32 = 0.7;
/// People a square metre ahead from which a march is a queue like any other.
const PACKED: f32 = 2.2;

/// Keeps the formation's pace, and says whether the turn went on gathering it.
pub(super) fn lead_march(turn: &mut Turn, group: &Group, frame: &FormationFrame) -> bool {
    if turn.rank() > 0 {
        return false;
    }
    if let Some(place) = frame.point(0).filter(|_| frame.is_gathering()) {
        let base = turn.own_spot(frame.ground, frame.base);
        turn.eagerness += IN_STEP;
        take_place(turn, in_sight_of(turn, base, place), base, frame);
        return true;
    }
    turn.speed = group.pace * (1.0 - (frame.lag - SLACK) / STRUNG_OUT).clamp(SLOWEST, 1.0);
    turn.eagerness += IN_STEP;
    false
}

/// Says whether they stand in their place.
pub(super) fn march(turn: &mut Turn, group: &Group, frame: &FormationFrame, leader: Companion) -> bool {
    let Some(place) = frame.point(turn.rank()) else {
        escort::escort(turn, leader);
        return false;
    };
    turn.decision.rest = turn.decision.rest.min(ATTENTION);
    let [base, rally] = [frame.base, frame.rally].map(|spot| turn.own_spot(frame.ground, spot));
    let (goal, hurry) = (in_sight_of(turn, base, place), HURRY * turn.speed.max(group.pace).max(frame.speed));
    turn.eagerness += if turn.walker.density < PACKED { IN_STEP } else { 0.0 };
    if frame.speed < HALTED || frame.is_gathering() {
        return take_place(turn, goal, rally, frame);
    }
    // A pillar between them and the leader is no reason to leave their place.
    let is_in_place =
        place.distance(turn.at()) < NEAR && turn.ground.trace(turn.walker.spot, place).wall.is_none();
    let is_kept = (is_in_place || travel::sees(turn, goal))
        && escort::keep_station(
            turn,
            if is_in_place { place } else { goal.at },
            frame.forward,
            frame.speed,
            hurry,
            false,
        );
    if !is_kept {
        turn.speed = hurry;
        travel::make_for(turn, rally);
    }
    false
}

/// `place`, or the nearest to it that the ground leads straight to from `base`.
fn in_sight_of(turn: &Turn, base: Spot, place: glam::Vec2) -> Spot {
    let trace = turn.ground.trace(base, place);
    match trace.wall {
        None => trace.end,
        Some(normal) => {
            let clear = turn.ground.trace(trace.end, trace.end.at + normal * FROM_WALL).end;
            turn.ground.slide(clear, (place - clear.at).reject_from_normalized(normal))
        }
    }
}

/// Walks to `goal`, by way of `rally` if it is out of sight, and says whether they stand there.
fn take_place(turn: &mut Turn, goal: Spot, rally: Spot, frame: &FormationFrame) -> bool {
    let gap = goal.at.distance(turn.at());
    let is_resigned = turn.walker.stalled > RESIGNED * if gap < NEAR { 1.0 } else { 3.0 };
    let is_there = gap < if turn.walker.is_standing() { ASTRAY } else { THERE };
    if is_there || is_resigned && !frame.is_gathering() && turn.is_beside(1.0, |other| other.is_standing()) {
        turn.stand(if is_there { goal.at } else { turn.at() });
        turn.face(frame.forward);
        turn.decision.rest += if is_there { 0.0 } else { 2.0 * RESIGNED };
        return true;
    }
    if turn.ground.sees(turn.walker.spot, goal) {
        turn.walk(Gait::Halt, goal.at);
    } else {
        travel::make_for(turn, if rally.at.distance(turn.at()) > NEAR { rally } else { goal });
    }
    false
}
