//! Taking turns where two streams cross between walls, so that neither blocks the other's way out.

use glam::Vec2;

use super::Turn;
use super::single_file::BEARING;
use super::two_way::{self, Stretch};
use crate::nav::ground::Section;

/// Metres before it at which people stop, and along the other way over which they look.
const KERB: f32 = 0.9;
const ASIDE: f32 = 8.0;
/// A way goes on beyond it that is at most so many times as wide.
const WIDER: f32 = 2.0;
/// So many people for each metre of its width are a stream.
const STREAM: f32 = 1.5;
/// Seconds of a way's turn, and those at its end in which nobody more goes.
const TURN: f64 = 14.0;
const CLEARING: f64 = 2.0;
/// That of someone who waits.
const DEFERENCE: f32 = 1e4;

/// For someone who walks along `way`.
pub(super) fn heed(turn: &mut Turn, way: Section) {
    let is_walled = |metres: f32| {
        let further = turn.ground.trace(turn.walker.spot, way.point(Vec2::X * metres));
        further.wall.is_none() && turn.ground.section(further.end, way.axis, WIDER * way.width).is_some()
    };
    if is_walled(KERB) || !is_walled(KERB + 2.0 * way.width) || Stretch::of(turn, way).end < way.width {
        return;
    }
    turn.decision.mind.two_way.junction = Some(way.point(Vec2::X * (KERB + way.width) / 2.0));
    turn.decision.intent.keeps_lane = true;
    if !is_their_turn(turn, way.axis) && [1.0, -1.0].into_iter().any(|side| has_stream(turn, way, side)) {
        turn.decision.intent.speed = 0.0;
        turn.decision.intent.deference += DEFERENCE;
    }
}

/// Whether one comes from that `side` of the junction at the end of `way`.
fn has_stream(turn: &Turn, way: Section, side: f32) -> bool {
    let (axis, enough) = (way.axis.perp() * side, (STREAM * way.width).ceil() as u32);
    let other = Section { middle: way.point(Vec2::X * (KERB + way.width) / 2.0), axis, ..way };
    let inside = turn.ground.trace(turn.walker.spot, way.point(Vec2::X * KERB)).end;
    turn.ground.trace(inside, inside.at + axis * (way.width / 2.0 + KERB)).wall.is_none()
        && two_way::oncoming(turn, other, [0.0, ASIDE], enough) >= enough
}

/// Whether it is that of those who walk along `axis`, either way.
fn is_their_turn(turn: &Turn, axis: Vec2) -> bool {
    let is_first = axis.dot(BEARING).abs() > axis.perp_dot(BEARING).abs();
    (turn.perception.now + TURN * f64::from(u8::from(is_first))) % (2.0 * TURN) < TURN - CLEARING
}
