//! Walking on with no goal, until a place catches the eye.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::task::Behaviour;
use super::{Task, Turn};
use crate::motion::{Gait, Steering};
use crate::random::direction;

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
        turn.wander(self.direction, self.restless_at);
    }

    fn name(&self) -> &'static str {
        "wandering"
    }

    fn is_free(&self) -> bool {
        true
    }
}

impl Turn<'_> {
    fn wander(&mut self, direction: Vec2, mut restless_at: f64) {
        let may_visit = self.group().is_none_or(|group| group.formation().is_none());
        let mut site = may_visit.then(|| self.site_of_this_cell()).flatten();
        if may_visit && site.is_none() && self.outlook.now >= restless_at {
            site = self.site_further_off();
            restless_at = self.later(SEARCH_AGAIN[0], SEARCH_AGAIN[1]);
        }
        if let Some(site) = site {
            return self.set_out_for(site);
        }
        // One of a flock goes on the way that the flock has turned them.
        let is_flocking = self.walker.steering == Steering::Flocking && self.walker.speed > 0.0;
        let direction =
            if is_flocking { (direction + self.walker.course).normalize_or(direction) } else { direction };
        let drift = direction.perp() * self.between(-DRIFT, DRIFT);
        let mut direction = self.shunning((direction + drift).normalize());
        let mut run = self.free_run(direction, LOOK + self.thought.rest * f32::from(self.walker.grade > 0));
        let is_held_up = self.walker.stalled > HELD_UP && self.between(0.0, 1.0) < 0.5;
        if run < BLOCKED || is_held_up {
            (direction, run) = self.turn_away(direction);
        }
        self.thought.mind.task = Task::Wander(Wander { direction, restless_at });
        self.thought.rest *= 1.5;
        self.walk(Gait::Walk, self.at() + direction * run.max(BLOCKED / 2.0));
    }

    /// A wanderer does not step from the pavement into the road.
    fn free_run(&self, direction: Vec2, most: f32) -> f32 {
        let here = self.walker.spot;
        self.ground.free_run(here, direction, most, self.ground.triangle(here.triangle).cost)
    }

    /// The most open of a few random directions, with a leaning against turning right round.
    fn turn_away(&mut self, blocked: Vec2) -> (Vec2, f32) {
        let mut best = (f32::MIN, blocked, 0.0);
        for _ in 0..TRIES {
            let direction = direction(&mut self.random);
            let run = self.free_run(direction, OPEN);
            let score = run * (2.0 + direction.dot(blocked).min(0.3));
            if score > best.0 {
                best = (score, direction, run);
            }
        }
        (best.1, best.2)
    }
}
