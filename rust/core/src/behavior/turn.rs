//! One mind's turn, and what every behaviour does with it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Record;
use super::{DECISION_INTERVAL, Decision, Identity, Perception, Task};
use crate::agents::{Gait, Intent, Walker};
use crate::base::random::{self, Purpose, Random};
use crate::groups::Group;
use crate::nav::ground::{Spot, Walkable};
use crate::nav::routes::{DestinationId, Routes};
use crate::zones::{Admission, Site};

/// Rise per metre walked above which someone on stairs is climbing them.
const CLIMBING: f32 = 0.2;
/// The most that haste gains on stairs.
const HASTE_ON_STAIRS: f32 = 1.3;
/// Metres a second at which someone sits down and gets up.
pub(super) const SITTING_DOWN: f32 = 0.8;

pub(crate) struct Turn<'a> {
    pub(super) perception: &'a Perception<'a>,
    pub(super) ground: Walkable<'a>,
    pub(super) routes: &'a Routes,
    pub(super) who: &'a Identity,
    pub(super) walker: &'a Walker,
    pub(super) random: Random,
    /// Metres a second on the level, before their pace applies. It starts as their preferred speed.
    pub(super) speed: f32,
    pub(super) eagerness: f32,
    /// The one that their intent follows.
    pub(super) route: Option<DestinationId>,
    pub(super) decision: Decision,
}

impl<'a> Turn<'a> {
    /// As of the last turn.
    pub(super) fn record(&self) -> &'a Record {
        &self.perception.records[self.walker.row as usize]
    }

    pub(super) fn group(&self) -> Option<&'a Group> {
        self.decision.mind.membership.map(|membership| &self.perception.groups[membership.group])
    }

    pub(super) fn rank(&self) -> usize {
        self.decision.mind.membership.map_or(0, |membership| membership.rank.into())
    }

    pub(super) fn admission(&self, site: &Site) -> &'a Admission {
        &self.perception.attendance[site.number]
    }

    pub(super) fn at(&self) -> Vec2 {
        self.walker.position.xz()
    }

    pub(super) fn between(&mut self, low: f32, high: f32) -> f32 {
        random::between(&mut self.random, low, high)
    }

    /// The time that lies from `low` to `high` seconds ahead.
    pub(super) fn later(&mut self, low: f32, high: f32) -> f64 {
        self.perception.now + f64::from(self.between(low, high))
    }

    /// A number from 0 to 1 that is always the same for this person, purpose and occasion.
    pub(super) fn own_number(&self, purpose: Purpose, occasion: u64) -> f32 {
        random::between(
            &mut random::keyed(self.perception.seed, self.who.number, purpose, occasion),
            0.0,
            1.0,
        )
    }

    /// Takes up another task, and has the next turn at once.
    pub(super) fn switch_to(&mut self, task: Task) {
        (self.decision.mind.task, self.decision.rest) = (task, 0.0);
    }

    pub(super) fn go_free(&mut self) {
        self.switch_to(Task::wander(self.walker.heading, self.perception.now));
    }

    /// A spot of the ground numbered `ground`, on their own.
    pub(super) fn own_spot(&self, ground: u32, spot: Spot) -> Spot {
        debug_assert!(self.perception.grounds[ground as usize].is_live(spot), "a spot has outlived its tile");
        if ground == self.walker.ground {
            return spot;
        }
        self.ground.nearest(self.perception.grounds[ground as usize].point(spot))
    }

    pub(super) fn can_get_to(&self, spot: Spot) -> bool {
        self.ground.leads(self.walker.spot, spot)
    }

    /// Walks at `aim`, and has the next turn before they are there.
    pub(super) fn walk(&mut self, gait: Gait, aim: Vec2) {
        let (triangle, body) = (self.ground.triangle(self.walker.spot.triangle), &self.who.body);
        let grade =
            if triangle.is_stairs { triangle.slope.dot((aim - self.at()).normalize_or_zero()) } else { 0.0 };
        let mut speed = self.speed;
        if grade.abs() > CLIMBING {
            let haste = (speed / body.preferred_speed.max(0.01)).clamp(1.0, HASTE_ON_STAIRS);
            speed = speed.min(body.stair_speed(grade > 0.0) * haste);
        }
        let speed = speed * self.decision.mind.pace;
        if speed == 0.0 && !matches!(gait, Gait::Cross(_)) {
            return self.pause();
        }
        self.decision.intent = Intent { gait, aim, speed, ..Intent::default() };
        let distance = aim.distance(self.at()) - 0.3;
        self.think_within(distance);
        if gait == Gait::Walk {
            self.decision.rest =
                self.decision.rest.min(distance / self.walker.speed.max(0.01) - self.lateness());
        }
    }

    /// Has someone who walks head for `aim` for now, as far as the walls let them.
    pub(super) fn divert(&mut self, aim: Vec2) {
        let aim = self.ground.slide(self.walker.spot, aim - self.at()).at;
        (self.decision.intent.gait, self.decision.intent.aim) = (Gait::Walk, aim);
        self.decision.rest = self.decision.rest.min(DECISION_INTERVAL);
    }

    /// Seconds by which a turn can come late, as it waits for the end of a step.
    fn lateness(&self) -> f32 {
        if self.walker.grade == 0 { 0.0 } else { f32::from(self.walker.span - 1) * self.perception.tick }
    }

    /// Someone of little importance thinks as often as anyone once they have walked `metres`.
    pub(super) fn think_within(&mut self, metres: f32) {
        if self.walker.grade > 0 {
            let seconds = (metres / self.decision.intent.speed.max(0.01)).max(DECISION_INTERVAL);
            self.decision.rest = self.decision.rest.min(seconds - self.lateness() / 2.0);
        }
    }

    pub(super) fn stand(&mut self, home: Vec2) {
        let origin = self.perception.terrain.origin.xz();
        let facing = self.decision.mind.looks_at.map_or(Vec2::ZERO, |point| point - origin - self.at());
        self.decision.intent = Intent {
            gait: Gait::Stand,
            aim: home,
            speed: self.who.body.preferred_speed,
            facing: facing.normalize_or_zero(),
            ..Intent::default()
        };
    }

    /// Stands at `home`, or where they are if another has taken that or they cannot get back. Returns which.
    pub(super) fn keep_spot(&mut self, home: Vec2) -> Vec2 {
        /// Seconds of being held up after which they give it up, if someone stands on it and if not.
        const RESIGNED: [f32; 2] = [1.2, 20.0];
        let me = self.walker;
        let is_on_it =
            |other: &Walker| other.is_standing() && other.spot.at.distance(home) < other.radius + me.radius;
        let is_lost = || {
            me.stalled > RESIGNED[1]
                || self.ground.trace(me.spot, home).wall.is_some()
                || self.is_beside(1.0, |other| is_on_it(other) || other.is_standing() && me.way().1 > 1.0)
                || me.way().1 < 1.0 && !self.is_beside(1.0, Walker::is_walking)
        };
        let home = if me.is_standing() && me.stalled > RESIGNED[0] && is_lost() { self.at() } else { home };
        self.stand(home);
        home
    }

    /// Stops, or stays where they have stopped.
    pub(super) fn pause(&mut self) {
        let is_settled = self.walker.intent.gait == Gait::Stand && self.walker.stalled == 0.0;
        self.stand(if is_settled { self.walker.intent.aim } else { self.resting_point() });
    }

    /// While they stand, unless a script has given them something to look at.
    pub(super) fn face(&mut self, direction: Vec2) {
        if self.decision.mind.looks_at.is_none() {
            self.decision.intent.facing = direction.normalize_or_zero();
        }
    }

    /// Where they come to rest if they stop now.
    pub(super) fn resting_point(&self) -> Vec2 {
        self.ground.trace(self.walker.spot, self.walker.resting_point()).end.at
    }

    /// The others within `reach` metres of `point`.
    pub(super) fn others_near(&self, point: Vec3, reach: f32) -> impl Iterator<Item = &'a Walker> + use<'a> {
        let (row, walkers) = (self.walker.row, self.perception.walkers);
        let slots = self.perception.grid.runs(point.xz(), reach, self.decision.slot as usize).flatten();
        slots.map(|slot| &walkers[slot]).filter(move |other| {
            other.position.distance_squared(point) < reach * reach && other.row != row && !other.is_gone
        })
    }

    /// Those round them who are up, and on their ground.
    pub(super) fn neighbours(&self, reach: f32) -> impl Iterator<Item = &'a Walker> + use<'a> {
        let ground = self.walker.ground;
        self.others_near(self.walker.position, reach).filter(move |it| it.is_up() && it.ground == ground)
    }

    /// Whether one of those `counts`, and has no wall between.
    pub(super) fn is_beside(&self, reach: f32, counts: impl Fn(&Walker) -> bool) -> bool {
        self.neighbours(reach)
            .any(|it| counts(it) && self.ground.trace(self.walker.spot, it.spot.at).wall.is_none())
    }

    /// Someone who sits, or is in a doorway, gets back onto the ground before they do anything else.
    pub(super) fn rise_first(&mut self) {
        let is_aloft = |intent: Intent| matches!(intent.gait, Gait::Placed(_) | Gait::Carried(_));
        if !is_aloft(self.walker.intent) || is_aloft(self.decision.intent) {
            return;
        }
        let feet = self.perception.terrain.footing(self.ground.point(self.walker.spot));
        let seconds = feet.distance(self.walker.position) / SITTING_DOWN;
        if seconds > 0.02 {
            let (gait, speed) = match self.walker.intent.gait {
                Gait::Carried(_) => (Gait::Carried(feet.y), self.speed.max(SITTING_DOWN)),
                _ => (Gait::Placed(feet.y), SITTING_DOWN),
            };
            let (facing, seconds) = (
                if gait == Gait::Carried(feet.y) { self.walker.intent.facing } else { Vec2::ZERO },
                seconds * SITTING_DOWN / speed,
            );
            self.decision.intent = Intent { gait, aim: feet.xz(), speed, facing, ..Intent::default() };
            self.decision.rest = self.decision.rest.min(seconds);
        }
    }
}
