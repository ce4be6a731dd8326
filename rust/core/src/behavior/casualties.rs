//! Stepping round those who lie. In a crowd, or with no way round, people step over them.

use glam::{Vec2, Vec3Swizzles};

use super::Turn;
use crate::agents::Gait;

/// Metres ahead within which they are minded, and that are left beside them.
const SIGHT: f32 = 2.8;
const BERTH: f32 = 0.3;
/// People a square metre ahead among whom nobody has the room.
const CROWD: f32 = 1.2;
/// The turns that are tried, to either side, as unit vectors from the straight way.
const TURNS: [Vec2; 4] =
    [Vec2::new(0.966, 0.259), Vec2::new(0.866, 0.5), Vec2::new(0.707, 0.707), Vec2::new(0.423, 0.906)];
/// So many near by leave no way between them.
const MOST: usize = 5;

pub(super) fn step_round(turn: &mut Turn) {
    let (me, intent, perception) = (turn.walker, turn.decision.intent, turn.perception);
    if !me.is_by_fallen || me.density > CROWD || !matches!(intent.gait, Gait::Walk | Gait::Halt) {
        return;
    }
    let (way, distance) = (intent.aim - turn.at()).normalize_and_length();
    let (mut bodies, mut count) = ([(me, 0.0); MOST], 0);
    perception.grid.visit_round(me.position, SIGHT + 1.0, turn.decision.slot as usize, |slot, _, _| {
        let other = &perception.walkers[slot];
        if !other.is_up() && (other.position.xz() - turn.at()).dot(way) > -1.0 {
            bodies[count.min(MOST - 1)] = (other, perception.records[other.row as usize].who.body.height);
            count += 1;
        }
    });
    let is_clear = |way: Vec2, metres: f32| {
        let points = (1..=8_u8).map(|step| turn.at() + way * (metres * f32::from(step) / 8.0));
        bodies[..count].iter().all(|(body, height)| {
            points.clone().all(|at| body.way_to_lying(at, *height).length() > body.radius + BERTH)
        })
    };
    let metres = if intent.gait == Gait::Halt { SIGHT.min(distance - 2.0 * BERTH - 1.0) } else { SIGHT };
    if count == 0 || count > MOST || metres <= 0.0 || is_clear(way, metres) {
        return;
    }
    let side = (way.perp_dot(me.course) + 0.05 * perception.side).signum();
    let mut ways =
        TURNS.into_iter().flat_map(|it| [side, -side].map(|side| way.rotate(it.with_y(it.y * side))));
    let is_open = |way: Vec2| turn.ground.trace(me.spot, turn.at() + way * metres / 2.0).wall.is_none();
    if let Some(round) = ways.find(|&it| is_clear(it, metres) && is_open(it)) {
        turn.divert(turn.at() + round * metres.max(1.0));
    }
}
