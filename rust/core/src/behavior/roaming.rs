//! Which way someone walks who has no goal: straight on, along the street and on their side of it, and now and then round
//! a corner.

use std::f32::consts::TAU;

use glam::Vec2;

use super::Turn;
use super::{Task, sequence};
use crate::base::math::unit_at;
use crate::base::random::{self, Purpose};
use crate::nav::ground::{Rules, Triangle};

/// Metres that must be free ahead, and that make a way worth taking.
const LOOK: f32 = 5.0;
const LONG: f32 = 24.0;
/// Radians by which someone bends round what is ahead, the least first, and by which they turn where that fails.
const BENDS: [f32; 4] = [0.08, 0.2, 0.4, 0.7];
const TURNS: [f32; 5] = [1.1, 1.571, 2.0, 2.5, 3.1];
/// Metres: the widest way that is a street, what they keep from its walls, and how far along it they reach their line.
const STREET: f32 = 20.0;
const MARGIN: f32 = 0.9;
const MERGING: f32 = 12.0;
/// The share of a street's width, from their own side, over which people's lines lie.
const OWN_SIDE: f32 = 0.62;
/// People a square metre that are a jam, and that a right angle off their way counts for.
const JAM: f32 = 2.5;
const RESOLVE: f32 = 0.6;
/// The cosine of the angle within which they walk along it.
const ALONG: f32 = 0.6;

/// The way on from `direction`, and the metres that are free there, up to `LOOK` and so many `more`.
pub(super) fn onward(turn: &mut Turn, direction: Vec2, more: f32) -> (Vec2, f32) {
    let bend = |angle: f32| {
        [angle, -angle].map(|it| unit_at(it * turn.perception.side).rotate(direction).normalize())
    };
    let along = (!turn.walker.is_queueing()).then(|| along_street(turn, direction)).flatten();
    let ways = along.into_iter().chain([direction]).chain(BENDS.into_iter().flat_map(bend));
    let free = ways.map(|way| (way, free_run(turn, way, LOOK + more))).find(|it| it.1 >= 0.99 * LOOK);
    free.unwrap_or_else(|| most_open(turn, direction))
}

/// A side street, if they are at one. In the open, any way that is not back.
pub(super) fn turn_off(turn: &mut Turn, direction: Vec2) -> Option<Vec2> {
    let side = turn.between(-1.0, 1.0).signum();
    let is_long = |turn: &Turn, way: Vec2| free_run(turn, way, LONG) > 0.99 * LONG;
    let (across, aslant) =
        (direction.perp() * side, unit_at(side * turn.between(0.3, 1.1)).rotate(direction));
    is_long(turn, across).then(|| if is_long(turn, aslant) { aslant } else { across })
}

/// The most open and the emptiest of their own direction and a few random ones.
pub(super) fn turn_away(turn: &mut Turn, blocked: Vec2) -> Vec2 {
    let ways = [(); 8].map(|()| random::direction(&mut turn.random));
    let toil = |way: Vec2| {
        let run = free_run(turn, way, LONG);
        let at = |metres: f32| {
            if metres > run { JAM } else { turn.perception.grid.density_round(turn.at() + way * metres) }
        };
        let people: f32 = [2.0, 5.0, 9.0, 14.0].into_iter().map(at).sum();
        (people - RESOLVE * way.dot(blocked), way)
    };
    let own = (turn.walker.density > JAM).then_some(blocked);
    ways.into_iter().chain(own).map(toil).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(blocked, |it| it.1)
}

/// Whether `direction` leads into a crowd that is denser than the one that they are in, and hardly moves.
pub(super) fn leads_into_jam(turn: &Turn, direction: Vec2) -> bool {
    turn.walker.density > JAM / 3.0
        && turn.perception.grid.density_round(turn.at() + direction * LOOK) > JAM.max(turn.walker.density)
}

fn most_open(turn: &mut Turn, blocked: Vec2) -> (Vec2, f32) {
    let shake = turn.between(-0.15, 0.15) * f32::from(turn.walker.stalled > 0.0 || turn.walker.is_standing());
    let mut best = (f32::MIN, blocked, 0.0);
    for angle in TURNS.into_iter().chain(BENDS).flat_map(|it| [shake + it, shake - it]) {
        let way = unit_at(angle).rotate(blocked).normalize();
        let run = free_run(turn, way, LONG);
        let score = run * (1.4 + way.dot(blocked).min(0.0)) * turn.between(0.9, 1.0);
        if score > best.0 {
            best = (score, way, run);
        }
    }
    (best.1, best.2)
}

fn along_street(turn: &Turn, direction: Vec2) -> Option<Vec2> {
    let street = turn
        .ground
        .section(turn.walker.spot, direction, STREET)
        .filter(|it| it.axis.dot(direction) > ALONG)?;
    let share = 0.5 - OWN_SIDE * turn.own_number(Purpose::Habits, 6);
    let line = turn.perception.side * share * (street.width - 2.0 * MARGIN).max(street.width / 3.0);
    let astray = (line - street.local(turn.at()).y).clamp(-MERGING / 4.0, MERGING / 4.0);
    Some(street.axis.rotate(Vec2::new(MERGING, astray)).normalize())
}

/// The way off a road, or off ground that is emptier than `emptiest`: straight on if that is not much further than the
/// nearest.
pub(super) fn way_off(turn: &Turn, direction: Vec2, emptiest: f32) -> Option<(Vec2, f32)> {
    const RAYS: u8 = 8;
    const RESOLVE: f32 = 2.5;
    let (here, own) = (turn.walker.spot, turn.ground.triangle(turn.walker.spot.triangle));
    let is_road = own.cost >= Rules::ROAD && own.cost > turn.ground.summary().cheapest;
    if !is_road && own.rules.density() >= emptiest {
        return None;
    }
    let is_better =
        |it: &Triangle| if is_road { it.cost < own.cost } else { it.rules.density() > own.rules.density() };
    let ways =
        (0..RAYS).map(|ray| unit_at(f32::from(ray) * TAU / f32::from(RAYS)).rotate(direction).normalize());
    let runs = ways.map(|way| (way, turn.ground.run_before(here, way, LONG, is_better)));
    let found = runs.filter(|&(way, run)| run + 0.5 < free_run(turn, way, LONG));
    let toil = |it: &(Vec2, f32)| it.1 * (1.0 + RESOLVE * (1.0 - it.0.dot(direction)).min(1.0));
    found.min_by(|a, b| toil(a).total_cmp(&toil(b)))
}

/// A wanderer does not step from the pavement into the road, against a one-way, in through a gate, or onto ground that
/// is emptier than they care for.
pub(super) fn free_run(turn: &Turn, direction: Vec2, most: f32) -> f32 {
    let (here, own) = (turn.walker.spot, turn.ground.triangle(turn.walker.spot.triangle));
    let emptiest = match turn.decision.mind.task {
        Task::Wander(wander) => wander.emptiest().min(own.rules.density()),
        _ => 0.0,
    };
    let stops =
        |it: &Triangle| it.cost > own.cost || it.rules.density() < emptiest || it.rules.toll(direction) > 0.0;
    let run = turn.ground.run_before(here, direction, most, stops);
    sequence::barrier_ahead(turn, direction, run).map_or(run, |barrier| barrier.1)
}
