//! A visit to a place: the way there, the queue, the stay and the leaving.

use glam::Vec2;

use super::{Stage, Task, Turn};
use crate::motion::Gait;
use crate::places::Site;
use crate::routes::DestinationId;

/// Metres outside the edge from which someone sees whether there is room.
const DOORSTEP: f32 = 3.0;
/// Metres inside the edge at which a stay begins, and outside it at which it is broken off.
const INSIDE: f32 = 0.3;
const PUSHED_OUT: f32 = 0.35;
/// Seconds allowed for the way there, beyond `DETOUR` times the straight walk.
const WAY_THERE: f32 = 90.0;
const DETOUR: f32 = 4.0;
/// Seconds for which someone waits for room, and tries to get in once there is.
const WAITING: [f32; 2] = [15.0, 40.0];
const ENTERING: f32 = 40.0;
/// Seconds for which someone keeps from the place that they left.
const SATED: [f32; 2] = [45.0, 90.0];
/// The share of their speed at which visitors stroll.
const STROLL: f32 = 0.5;
const STROLL_TRIES: usize = 4;

impl Turn<'_> {
    pub(super) fn set_out_for(&mut self, site: u32) {
        let distance = self.outlook.sites[site].place.position.distance(self.walker.position);
        let allowed =
            WAY_THERE + DETOUR * distance / (self.who.body.preferred_speed * self.thought.mind.pace).max(0.1);
        self.switch_to(Task::Visit {
            site,
            stage: Stage::Approaching,
            until: self.outlook.now + f64::from(allowed),
        });
    }

    pub(super) fn visit(&mut self, index: u32, stage: Stage, until: f64) {
        let site = &self.outlook.sites[index];
        let route = self.thought.mind.route.filter(|&route| self.has_way_to(route));
        let Some(route) = route.filter(|_| self.outlook.now < until && self.suits(index)) else {
            return self.leave(index);
        };
        let is_level = site.is_level_with(self.walker.ground, self.walker.position.y);
        let outside = if is_level { site.edge(self.at()).0 } else { f32::INFINITY };
        let anchor = self.routes.spot(route).at;
        let has_room = || site.admission.has_room_for(self.who.id);
        let next = match stage {
            Stage::Approaching if outside > DOORSTEP => {
                self.approach(route);
                return self.think_within(outside - DOORSTEP);
            }
            Stage::Approaching | Stage::Waiting(_) if has_room() => (Stage::Entering, [ENTERING; 2]),
            Stage::Approaching if site.admission.is_queue_full() => return self.leave(index),
            Stage::Approaching => {
                // Someone who finds themselves inside a full place waits outside it.
                let (beyond, outward) = site.edge(self.resting_point());
                let spot = self
                    .ground
                    .trace(self.walker.spot, self.resting_point() + outward * (1.0 - beyond).max(0.0));
                (Stage::Waiting(spot.end.at), WAITING)
            }
            Stage::Waiting(_) if outside > 2.0 * DOORSTEP => return self.leave(index),
            Stage::Waiting(home) if outside < 0.5 && self.at().distance(home) > 0.5 => {
                return self.walk(Gait::Halt, home, 1.0);
            }
            Stage::Waiting(home) => {
                self.stand(home);
                self.thought.intent.facing = (anchor - self.at()).normalize_or_zero();
                return;
            }
            Stage::Entering
                if outside < -INSIDE || outside < 0.0 && self.at().distance(anchor) < 2.0 * INSIDE =>
            {
                (Stage::Staying(self.at()), site.place.stay)
            }
            Stage::Entering => {
                self.travel(route);
                return self.think_within(outside + INSIDE);
            }
            Stage::Staying(_) if outside > PUSHED_OUT => return self.leave(index),
            Stage::Staying(aim) => {
                let aim = self.stroll(site, aim, outside, anchor);
                self.thought.mind.task = Task::Visit { site: index, stage: Stage::Staying(aim), until };
                return;
            }
        };
        let (stage, [shortest, longest]) = next;
        let until = self.later(shortest, longest);
        self.switch_to(Task::Visit { site: index, stage, until });
    }

    fn approach(&mut self, route: DestinationId) {
        self.travel(route);
        let intent = self.thought.intent;
        let direction = (intent.aim - self.at()).normalize_or_zero();
        let shunning = self.shunning(direction);
        if shunning != direction && matches!(intent.gait, Gait::Walk | Gait::Halt) {
            self.walk(Gait::Walk, self.at() + shunning * 2.0, 1.0);
        }
    }

    /// Walks on to `aim` or to a new point, and returns which.
    fn stroll(&mut self, site: &Site, mut aim: Vec2, outside: f32, anchor: Vec2) -> Vec2 {
        let is_held_up = self.walker.stalled > 0.8 && self.between(0.0, 1.0) < 0.4;
        if outside > 0.0 {
            aim = anchor;
        } else if is_held_up || self.at().distance(aim) < 0.4 || site.edge(aim).0 > 0.0 {
            aim = self.at();
            for _ in 0..STROLL_TRIES {
                let trace = self.ground.trace(self.walker.spot, site.anywhere(&mut self.random));
                let point =
                    trace.end.at.move_towards(self.at(), if trace.wall.is_some() { 0.4 } else { 0.0 });
                if point.distance(self.at()) > aim.distance(self.at()) && aim.distance(self.at()) < 1.5 {
                    aim = point;
                }
            }
        }
        self.walk(Gait::Halt, aim, STROLL);
        aim
    }

    fn leave(&mut self, site: u32) {
        let outward = self.outlook.sites[site].edge(self.at()).1;
        let direction = (outward + outward.perp() * self.between(-0.8, 0.8)).normalize();
        self.thought.mind.done_with = Some((site, self.later(SATED[0], SATED[1])));
        self.switch_to(Task::wander(direction, self.outlook.now));
    }
}
