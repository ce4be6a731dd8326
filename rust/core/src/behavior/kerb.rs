//! Waiting at a closed crossing.

use glam::Vec2;

use super::Turn;
use crate::agents::{Gait, Walker};
use crate::nav::ground::Spot;

/// Metres ahead at which a closed crossing is heeded: more than anyone walks between two turns.
const LOOK: f32 = 10.0;
/// Metres past a waypoint that someone may be carried, and short of a link at which the first stop.
const OVERSHOOT: f32 = 1.0;
const LINK_KERB: f32 = 0.45;
/// Metres that it takes to stop, and from the kerb within which the others stop behind the first.
const STOPPING: f32 = 0.35;
const GATHERING: f32 = 6.0;

/// Cuts a walk short of a closed crossing. Whoever is on it walks on, and so does whoever is alarmed or attacks.
pub(super) fn heed_crossings(turn: &mut Turn) {
    let was_waiting = std::mem::take(&mut turn.decision.mind.is_at_kerb);
    if !turn.perception.crossings.any_closed() || turn.decision.mind.task.is_urgent() {
        return;
    }
    let direction = (turn.decision.intent.aim - turn.at()).normalize_or(turn.walker.heading);
    let Some(gap) = gap_to_crossing(turn, direction, was_waiting) else { return };
    let is_blocked = gap < GATHERING
        && turn.walker.speed < turn.decision.intent.speed / 2.0
        && (turn.walker.stalled > 0.2 || turn.is_beside(0.9, Walker::is_standing));
    if was_waiting && gap < GATHERING + OVERSHOOT && turn.walker.is_standing() {
        turn.stand(turn.walker.intent.aim);
    } else if is_blocked || gap < STOPPING {
        turn.stand(turn.ground.trace(turn.walker.spot, turn.at() + direction * gap.min(STOPPING)).end.at);
    } else {
        (turn.decision.intent.gait, turn.decision.intent.aim) = (Gait::Halt, turn.at() + direction * gap);
        return turn.think_within(gap - GATHERING);
    }
    turn.face(direction);
    turn.decision.mind.is_at_kerb = true;
    turn.decision.rest = turn.between(0.3, 0.7);
}

/// Metres along `direction` to the kerb of a closed crossing that their intent takes them onto.
fn gap_to_crossing(turn: &Turn, direction: Vec2, was_waiting: bool) -> Option<f32> {
    let (crossings, intent, mind) = (turn.perception.crossings, turn.decision.intent, &turn.decision.mind);
    let (here, point) = (turn.walker.position, |spot: Spot| turn.ground.point(spot));
    match intent.gait {
        Gait::Cross(triangle) => {
            crossings.bars_link(here, point(Spot { at: intent.aim, triangle })).then_some(0.0)
        }
        Gait::Walk | Gait::Halt => {
            let distance = intent.aim.distance(turn.at());
            let link =
                mind.route.and_then(|route| turn.routes.link_ahead(&turn.ground, route, mind.progress));
            let is_barred =
                link.is_some_and(|([entry, exit], _)| crossings.bars_link(point(entry), point(exit)));
            let reach = if intent.gait == Gait::Walk { distance + OVERSHOOT } else { distance };
            let onto = crossings.gap_ahead(here, direction, reach.min(LOOK), was_waiting);
            onto.or((is_barred && distance < LOOK).then_some(distance - LINK_KERB))
        }
        _ => None,
    }
}
