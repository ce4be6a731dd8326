//! What a straight leg of a route costs, in metres of the cheapest ground.

use super::jams::Jams;
use crate::nav::ground::{Spot, Walkable};
use crate::nav::size::Clearance;

/// The ground as it is now, for one body.
#[derive(Clone, Copy)]
pub(super) struct LegCosts<'a> {
    pub ground: Walkable<'a>,
    pub jams: &'a Jams,
    pub now: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Leg {
    /// Infinite if a wall is in the way, or the body does not pass.
    pub cost: f32,
    /// The part of the cost that is owed to jams.
    pub delay: f32,
    pub clearance: Clearance,
    /// Triangles crossed, as a measure of the work done.
    pub work: usize,
}

impl LegCosts<'_> {
    pub fn between(&self, from: Spot, to: Spot) -> Leg {
        let (mut delay, mut work) = (0.0, 0);
        let walk = self.ground.walk(from, to, |between| {
            delay += self.jams.toll(between, self.now);
            work += 1;
        });
        Leg {
            cost: walk.cost / self.ground.summary().cheapest + delay,
            delay,
            clearance: walk.clearance,
            work,
        }
    }
}
