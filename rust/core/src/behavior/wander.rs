//! Walking on with no goal, until a place catches the viewpoint.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::task::Behaviour;
use super::{Task, Turn};
use super::{interest, shun, visit};
use crate::agents::{Gait, Steering};
use crate::base::random::direction;

/// Metres that a wanderer looks ahead, and that must be free.
const LOOK: f32 = 3.0;
const BLOCKED: f32 = 1.2;
/// Seconds of being held up by others after which they turn away.
const HELD_UP: f32 = 0.6;
/// Directions that are weighed when turning away, and how many metres along each count.
const TRIES: usize = 5;
const OPEN: f32 = 8.0;
/// Radians by which the direction may drift in one turn.
const DRIFT: f32 = 0.07;
/// Seconds until someone who found nothing further off looks again.
const SEARCH_AGAIN: [f32; 2] = [8.0, 20.0];

/// Seconds for which someone who has just become free looks only near by.
const CONTENT: f64 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wander {
    direction: Vec2,
    /// From then on they look further off for a place.
    restless_at: f64,
}

impl Wander {
    pub fn is_sound(&self) -> bool {
        (0.5..2.0).contains(&self.direction.length())
    }

    pub fn new(direction: Vec2, now: f64) -> Self {
        Self { direction: direction.normalize_or(Vec2::X), restless_at: now + CONTENT }
    }
}

impl Behaviour for Wander {
    fn act(&self, turn: &mut Turn) {
        wander(turn, self.direction, self.restless_at);
    }

    fn name(&self) -> &'static str {
        "wandering"
    }

    fn is_free(&self) -> bool {
        true
    }
}

fn wander(turn: &mut Turn, direction: Vec2, mut restless_at: f64) {
    let may_visit = turn.group().is_none_or(|group| group.formation().is_none());
    let mut site = may_visit.then(|| interest::site_of_this_cell(turn)).flatten();
    if may_visit && site.is_none() && turn.perception.now >= restless_at {
        site = interest::site_further_off(turn);
        restless_at = turn.later(SEARCH_AGAIN[0], SEARCH_AGAIN[1]);
    }
    if let Some(site) = site {
        return visit::set_out_for(turn, site);
    }
    // One of a flock goes on the way that the flock has turned them.
    let is_flocking = turn.walker.steering == Steering::Flocking && turn.walker.speed > 0.0;
    let direction =
        if is_flocking { (direction + turn.walker.course).normalize_or(direction) } else { direction };
    let drift = direction.perp() * turn.between(-DRIFT, DRIFT);
    let mut direction = shun::shunning(turn, (direction + drift).normalize());
    let mut run = free_run(turn, direction, LOOK + turn.decision.rest * f32::from(turn.walker.grade > 0));
    let is_held_up = turn.walker.stalled > HELD_UP && turn.between(0.0, 1.0) < 0.5;
    if run < BLOCKED || is_held_up {
        (direction, run) = turn_away(turn, direction);
    }
    turn.decision.mind.task = Task::Wander(Wander { direction, restless_at });
    turn.decision.rest *= if turn.walker.is_far() { 1.0 } else { 1.5 };
    turn.walk(Gait::Walk, turn.at() + direction * run.max(BLOCKED / 2.0));
}

/// A wanderer does not step from the pavement into the road.
fn free_run(turn: &Turn, direction: Vec2, most: f32) -> f32 {
    let here = turn.walker.spot;
    turn.ground.free_run(here, direction, most, turn.ground.triangle(here.triangle).cost)
}

/// The most open of a few random directions, with a leaning against turning right round.
fn turn_away(turn: &mut Turn, blocked: Vec2) -> (Vec2, f32) {
    let mut best = (f32::MIN, blocked, 0.0);
    for _ in 0..TRIES {
        let direction = direction(&mut turn.random);
        let run = free_run(turn, direction, OPEN);
        let score = run * (2.0 + direction.dot(blocked).min(0.3));
        if score > best.0 {
            best = (score, direction, run);
        }
    }
    (best.1, best.2)
}
