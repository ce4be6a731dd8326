//! One person's try at one walk, alone on the level.

use std::fmt;

use gentio_core::{OrderStatus, Outcome, Traits, World};
use gentio_oracle::{GOAL_RADIUS, OUT_OF_REACH, Referee, Trespass, Verdict, Walk};
use glam::Vec3;

use crate::{Calls, Reads, TICK};

/// Metres a second.
const PACE: f32 = 1.3;
/// A man's shoulders are this many metres times the root of his weight over his height.
const SHOULDERS: f32 = 0.073;
/// A walk has so many seconds, and so many more for each metre of its route. One with no route has the third.
const GRACE: f32 = 120.0;
const SECONDS_A_METRE: f32 = 4.0;
const LONGEST: f32 = 1500.0;
/// Seconds within which an order with no way has failed at once.
const AT_ONCE: f32 = 0.5;
/// Metres by which someone may appear away from their start, or stop outside the goal's radius.
const NEAR: f32 = 0.3;
/// A route may be so many times the shortest.
pub(super) const LONGEST_RATIO: f32 = 1.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    StartsElsewhere,
    NeverEnds,
    Stuck,
    FailsWithAWay,
    ArrivesWithNoWay,
    ArrivesElsewhere,
    FailsLate,
    CrossesWall,
    HeadInCeiling,
    OffFloor,
}

pub struct Attempt {
    pub walk: Walk,
    /// Where their feet were at each tick.
    pub trail: Vec<Vec3>,
    pub outcome: Option<Outcome>,
    pub seconds: f32,
    /// The cost of the trail, and of the rest of the way to the goal, over that of the shortest route.
    pub ratio: Option<f32>,
    /// With where each showed.
    pub faults: Vec<(Fault, Vec3)>,
}

impl Attempt {
    pub(super) fn make(world: &mut World, walk: Walk, referee: &Referee) -> Self {
        let (trail, outcome) = follow(world, &walk);
        let (seconds, end) = (TICK * (trail.len() - 1) as f32, trail[trail.len() - 1]);
        let route = walk.route.as_ref().filter(|_| outcome == Some(Outcome::Arrived));
        let ratio = route.map(|route| (referee.cost(&trail) + end.distance(walk.to)) / route.cost);
        let mut faults = Vec::from_iter(wrong_end(&walk, outcome, end, seconds).map(|fault| (fault, end)));
        faults.extend((trail[0].distance(walk.from) > NEAR).then_some((Fault::StartsElsewhere, trail[0])));
        faults.extend(referee.trespasses(walk.body, &trail).into_iter().map(|(kind, at)| match kind {
            Trespass::ThroughWall => (Fault::CrossesWall, at),
            Trespass::HeadInCeiling => (Fault::HeadInCeiling, at),
            Trespass::OffFloor => (Fault::OffFloor, at),
        }));
        Self { walk, trail, outcome, seconds, ratio, faults }
    }

    pub fn is_roundabout(&self) -> bool {
        self.ratio.is_some_and(|ratio| ratio > LONGEST_RATIO)
    }
}

/// Spawns someone, sends them, and removes them once their order has ended or their time is up.
fn follow(world: &mut World, walk: &Walk) -> (Vec<Vec3>, Option<Outcome>) {
    let traits = Traits {
        age: Some(29.0),
        height: Some(walk.body.height),
        weight: Some(walk.body.height * (walk.body.width / SHOULDERS).powi(2)),
        preferred_speed: Some(PACE),
        ..Traits::default()
    };
    let id = world.spawn("YoungMale", &[walk.from], traits).expect("the role exists")[0];
    world.send(&[id], walk.to, GOAL_RADIUS).expect("the goal is in range");
    let limit = walk.route.as_ref().map_or(LONGEST, |route| GRACE + SECONDS_A_METRE * route.cost);
    let mut trail = Vec::new();
    let outcome = loop {
        trail.push(world.position(id).expect("nobody else removes them"));
        match world.snapshot().people().order(id) {
            OrderStatus::Ended(outcome) => break Some(outcome),
            _ if TICK * trail.len() as f32 > limit => break None,
            _ => {}
        }
        // Ground that is built on another thread would else take longer or shorter with the machine.
        if world.snapshot().ground().is_behind() {
            world.catch_up_ground();
        }
        world.tick(TICK);
    };
    world.despawn(&[id]);
    world.take_events(&mut Vec::new());
    (trail, outcome)
}

fn wrong_end(walk: &Walk, outcome: Option<Outcome>, end: Vec3, seconds: f32) -> Option<Fault> {
    let reach =
        GOAL_RADIUS + NEAR + if walk.verdict == Verdict::Way { 0.0 } else { GOAL_RADIUS + OUT_OF_REACH };
    match (outcome, walk.verdict) {
        (None, _) => Some(Fault::NeverEnds),
        (Some(Outcome::Stuck), _) => Some(Fault::Stuck),
        (Some(Outcome::Arrived), Verdict::NoWay) => Some(Fault::ArrivesWithNoWay),
        (Some(Outcome::Arrived), _) => (end.distance(walk.to) > reach).then_some(Fault::ArrivesElsewhere),
        (Some(_), Verdict::Way) => Some(Fault::FailsWithAWay),
        (Some(_), _) => (seconds > AT_ONCE).then_some(Fault::FailsLate),
    }
}

impl fmt::Display for Attempt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Walk { body, from, to, verdict, route } = &self.walk;
        for (fault, at) in &self.faults {
            write!(out, "{fault:?} at {at:.2}; ")?;
        }
        if let Some((ratio, route)) = self.ratio.zip(route.as_ref()) {
            write!(out, "{ratio:.2} times {:.1} m; ", route.cost)?;
        }
        write!(out, "{:.2} by {:.2} m from {from:.2} to {to:.2}, {verdict:?}, ", body.height, body.width)?;
        let status = self.outcome.map_or(OrderStatus::Active, OrderStatus::Ended);
        write!(out, "{} after {:.1} s", status.name(), self.seconds)
    }
}
