//! Walking beside someone: abreast in the open, in a V in a crowd, and in file through a door
//! (Moussaïd et al. 2010).

use glam::Vec2;

use super::Turn;
use super::company::Companion;
use super::{company, pastime, travel};
use crate::agents::Gait;

/// Metres between the shoulders of companions, as they mean it. Their personal space adds to it.
const ELBOW: f32 = 0.17;
/// People a square metre ahead at which the line begins to bend, is a full V, and becomes a file.
const BENDS: f32 = 0.3;
const BENT: f32 = 0.9;
const FILES: f32 = 1.7;
/// In a full V: metres ahead for each metre from the middle, and the share of the width that is given up.
const WING: f32 = 0.7;
const NARROWING: f32 = 0.2;
/// The share of their speed that its head gives up, as the wings can go no faster than the crowd.
const SLACKENING: f32 = 0.12;
/// Metres between those in a file.
const FILE: f32 = 0.85;
/// Metres from someone who stands at which a companion stops, and from which they walk up again.
const BESIDE: f32 = 1.1;
const AWAY: f32 = 1.9;
/// Metres from their place within which someone keeps station, and does not simply walk to it.
const STATION: f32 = 5.0;
/// Seconds in which a gap is closed, at the least.
const CLOSING: f32 = 0.8;
/// The factor on their own speed, or their head's, that someone hurries with.
const HURRY: f32 = 1.35;
/// Metres that must be free ahead, and beside a body.
const AHEAD: f32 = 1.8;
const FLANK: f32 = 0.3;
/// Companions know what the other will do, so they follow more closely than strangers.
const TRUST: f32 = 0.7;

pub(super) fn escort(turn: &mut Turn, head: Companion) {
    let lead = head.walker;
    let (spot, gap) = (turn.own_spot(lead.ground, lead.spot), lead.position.distance(turn.walker.position));
    let hurry = HURRY * turn.who.body.preferred_speed.max(lead.speed);
    if lead.is_standing() {
        let is_near =
            gap < if turn.walker.is_standing() || turn.walker.stalled > 0.3 { AWAY } else { BESIDE };
        if is_near && turn.ground.trace(turn.walker.spot, spot.at).wall.is_none() {
            turn.pause();
            turn.face(spot.at - turn.at());
            return pastime::chat(turn);
        }
        turn.speed = if gap > AWAY { hurry } else { turn.speed };
        travel::reach(turn, spot);
        return turn.think_within(gap - BESIDE);
    }
    let forward = (lead.course * lead.speed + lead.way().0).normalize_or(lead.heading);
    let speed = 0.7 * lead.speed + 0.3 * lead.intent.speed;
    let offset = if lead.density < FILES { abreast(turn, head, forward) } else { Vec2::ZERO };
    let (side, width) = forward.rotate(offset).normalize_and_length();
    let cost = turn.ground.triangle(spot.triangle).cost;
    let has_room =
        width > 0.0 && turn.ground.free_run(spot, side, width + FLANK, cost) > width + FLANK - 0.01;
    let in_file = spot.at - forward * FILE * (turn.rank() - head.rank) as f32;
    let is_in_sight = gap < STATION && !lead.is_on_link() && travel::sees(turn, spot);
    let is_kept = is_in_sight
        && (has_room && keep_station(turn, spot.at + side * width, forward, speed, hurry, true)
            || keep_station(turn, in_file, forward, speed, hurry, false));
    if !is_kept {
        turn.speed = if gap > FILE { hurry } else { lead.speed.max(0.1) };
        travel::reach(turn, spot);
    }
    turn.eagerness += TRUST;
}

/// From 0 for a straight line to 1 for a full V, with so many people a square metre ahead.
fn bend_among(density: f32) -> f32 {
    ((density - BENDS) / (BENT - BENDS)).clamp(0.0, 1.0)
}

/// The share of their speed at which someone leads two or more.
pub(super) fn leading_share(turn: &Turn) -> f32 {
    1.0 - SLACKENING * bend_among(turn.walker.density) * f32::from(turn.walker.density < FILES)
}

/// Their place in the line, as metres ahead of and to the right of the head. Each keeps to the side that
/// they are on.
fn abreast(turn: &Turn, head: Companion, forward: Vec2) -> Vec2 {
    let across = |at: Vec2| forward.perp_dot(at - head.walker.spot.at);
    let own = across(turn.at());
    let (mut inner, mut balance) = (0.0, own.signum());
    for other in company::companions(turn).filter(|it| it.rank != head.rank) {
        if other.walker.position.distance(head.walker.position) < STATION && !other.walker.is_standing() {
            let theirs = across(other.walker.spot.at);
            inner += f32::from(
                theirs.signum() == own.signum() && (theirs.abs(), other.rank) < (own.abs(), turn.rank()),
            );
            balance += theirs.signum();
        }
    }
    let bend = bend_among(head.walker.density);
    let pitch = (head.walker.radius + turn.walker.radius).max(0.44) + ELBOW;
    let (seat, middle) = (own.signum() * (inner + 1.0), balance / 2.0);
    Vec2::new(WING * bend * ((seat - middle).abs() - middle.abs()), seat * (1.0 - NARROWING * bend)) * pitch
}

/// Closes on a `place` that moves along `forward` at `speed`, no faster than `hurry`. False if a wall is in
/// the way, or with `looks_ahead` soon will be.
pub(super) fn keep_station(
    turn: &mut Turn,
    place: Vec2,
    forward: Vec2,
    speed: f32,
    hurry: f32,
    looks_ahead: bool,
) -> bool {
    let seconds = CLOSING.max(1.3 * turn.decision.rest);
    let (gap, mut velocity) = (place - turn.at(), forward * speed + (place - turn.at()) / seconds);
    // Someone a little ahead of their place lets it catch up.
    let backward = (0.15 * speed - velocity.dot(forward)).max(0.0);
    velocity += forward * if gap.length() < STATION / 2.0 && speed > 0.2 { backward } else { 0.0 };
    let (direction, wanted) = velocity.normalize_and_length();
    let reach = (wanted.min(hurry) * seconds).max(if looks_ahead { AHEAD } else { 0.6 });
    let aim = turn.at() + direction * reach;
    if turn.ground.trace(turn.walker.spot, aim).wall.is_some() {
        return false;
    }
    turn.speed = wanted.min(hurry);
    turn.walk(Gait::Walk, aim);
    true
}
