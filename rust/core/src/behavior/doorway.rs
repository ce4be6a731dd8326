//! Going in at a door.

use glam::Vec2;

use super::{News, Task, Turn, Visit, VisitStage, travel, visit};
use crate::agents::{Gait, Intent};
use crate::nav::ground::Spot;
use crate::zones::Site;

/// Metres from the doorstep from which someone goes in; and someone who is held up, or whom nobody sees well.
const NEAR: [f32; 2] = [0.6, 1.5];
/// Seconds of being held up that count for that.
const HELD_UP: f32 = 0.6;
/// People a square metre ahead among whom they let those go first who come out, or are nearer.
const BUSY: f32 = 1.0;
/// Metres a second, for someone whose pace is 0.
const SLOWEST: f32 = 0.3;

/// For someone for whom room is kept.
pub(super) fn approach(turn: &mut Turn, visit: Visit, anchor: Spot) {
    let distance = turn.ground.point(anchor).distance(turn.ground.point(turn.walker.spot));
    let near = NEAR[usize::from(turn.walker.stalled > HELD_UP || turn.walker.grade > 1)];
    if distance < near && travel::is_in_line_with(turn, anchor) {
        let (stage, until) = (VisitStage::Staying(anchor.at), visit::end_of_stay(turn, visit));
        turn.switch_to(Task::Visit(Visit { stage, until, ..visit }));
    } else if let Some(route) = travel::own_route(turn) {
        travel::travel(turn, route);
        turn.think_within(distance - near);
        if turn.walker.density > BUSY {
            turn.decision.intent.deference = travel::deference_before(distance);
        }
    }
}

/// Whether they are about to go in. They keep to no lane then, which might lead them away from the door.
pub(super) fn is_at_door(turn: &Turn) -> bool {
    let visit = turn.decision.mind.task.visit();
    visit.is_some_and(|it| it.is_booked() && turn.perception.sites[it.site].is_door())
}

/// They walk on through any wall, and are indoors there.
pub(super) fn go_in(turn: &mut Turn, site: &Site, anchor: Spot) {
    let (aim, speed) = (site.threshold(anchor.at), (turn.speed * turn.decision.mind.pace).max(SLOWEST));
    let (way, metres): (Vec2, f32) = (aim - turn.at()).normalize_and_length();
    let height = turn.perception.terrain.footing(turn.ground.point(anchor)).y;
    let facing = if metres > 0.1 { way } else { Vec2::ZERO };
    turn.decision.intent = Intent { gait: Gait::Carried(height), aim, speed, facing, ..Intent::default() };
    turn.decision.rest = (metres / speed).max(0.1);
    turn.decision.news = (metres <= 0.1 || turn.walker.is_far()).then_some(News::Indoors);
}
