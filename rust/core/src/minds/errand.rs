//! Going where one was sent, and standing there.

use glam::Vec2;

use super::{Errand, Task, Turn};
use crate::motion::Walker;
use crate::random::Purpose;
use crate::routes::DestinationId;

/// Square metres that each of those who stand round a target takes up.
const STANDING_ROOM: f32 = 0.45;
/// Metres that count as being there, however small the radius.
const CLOSEST: f32 = 0.1;
/// Seconds of being held up after which someone settles for where they are.
const RESIGNED: f32 = 1.2;
/// The same where nobody stands in the way.
const LONG_WAIT: f32 = 6.0;
/// Metres a second above which they are getting on again.
const SLOW: f32 = 0.25;
/// Metres beyond the radius, or from someone who has settled, that are then near enough.
const NEAR_ENOUGH: f32 = 0.9;
/// Seconds between the turns of someone who stands.
const STANDING_REST: f32 = 1.0;

impl Turn<'_> {
    pub(super) fn go(&mut self, errand: Errand) {
        match self.thought.mind.route.filter(|&route| self.has_way_to(route)) {
            Some(route) => {
                self.travel(route);
                let crowd = crowd_radius(self.routes.company(route).1);
                self.think_within(
                    self.at().distance(errand.target.at) - errand.radius.max(crowd) - NEAR_ENOUGH,
                );
                if self.has_arrived(route, errand) {
                    self.thought.asks_the_way = false;
                    self.hold(self.resting_point(), Some(errand));
                }
            }
            None => self.hold(self.resting_point(), None),
        }
    }

    pub(super) fn hold(&mut self, home: Vec2, errand: Option<Errand>) {
        let is_taken = self.walker.is_standing() && self.walker.stalled > RESIGNED;
        let home = if is_taken { self.at() } else { home };
        self.thought.mind.task = Task::Hold { home, errand };
        self.thought.rest += STANDING_REST;
        self.stand(home);
    }

    fn has_arrived(&self, route: DestinationId, errand: Errand) -> bool {
        let (users, settled) = self.routes.company(route);
        let distance = self.ground.point(self.walker.spot).distance(self.ground.point(errand.target));
        // People who share a target go in to different depths, and so fill its circle.
        let depth = || if users > 1 { self.own_number(Purpose::Habits, 1).sqrt().max(0.3) } else { 1.0 };
        let crowd = crowd_radius(settled);
        let is_held_up = self.walker.stalled > RESIGNED && self.walker.speed < SLOW;
        if self.thought.mind.progress.is_last_leg() && distance < errand.radius.max(crowd) + NEAR_ENOUGH {
            // Those who walk will be gone in a moment, unless they all want this spot.
            let is_taken = || self.walker.stalled > LONG_WAIT || self.is_beside(Walker::is_standing);
            return distance < (errand.radius * depth()).max(crowd).max(CLOSEST) || is_held_up && is_taken();
        }
        is_held_up && settled > 0 && self.is_beside(|other| other.settled_at == Some(route))
    }

    fn is_beside(&self, counts: impl Fn(&Walker) -> bool) -> bool {
        let me = self.walker;
        let slots = self.outlook.grid.runs(self.at(), NEAR_ENOUGH, self.thought.slot as usize).flatten();
        slots.map(|slot| &self.outlook.walkers[slot]).any(|other| {
            counts(other)
                && !other.is_gone
                && other.ground == me.ground
                && other.position.distance(me.position) < NEAR_ENOUGH
                && self.ground.trace(me.spot, other.spot.at).wall.is_none()
        })
    }
}

/// Metres from a target that so many people fill.
fn crowd_radius(settled: u32) -> f32 {
    (settled as f32 * STANDING_ROOM / std::f32::consts::PI).sqrt()
}
