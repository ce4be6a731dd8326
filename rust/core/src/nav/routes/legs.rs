//! What a straight leg of a route costs, in metres of the cheapest ground.

use super::jams::Jams;
use crate::nav::ground::{Ground, Spot};

/// Stairs take this many times as long as level ground.
const STAIRS: f32 = 2.2;
/// The detour, in metres, that is preferred to a gap too narrow for a body.
const PINCH: f32 = 100.0;

/// The ground as it is now.
#[derive(Clone, Copy)]
pub(super) struct LegCosts<'a> {
    pub ground: &'a Ground,
    pub jams: &'a Jams,
    pub now: f64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Leg {
    /// Infinite if a wall is in the way.
    pub cost: f32,
    /// The part of the cost that is owed to jams.
    pub delay: f32,
    /// Triangles crossed, as a measure of the work done.
    pub work: usize,
}

impl LegCosts<'_> {
    pub fn between(&self, from: Spot, to: Spot) -> Leg {
        let length = self.ground.point(from).distance(self.ground.point(to));
        let (mut leg, mut is_pinched) = (Leg { cost: length, ..Leg::default() }, false);
        let mut last = from.triangle;
        let trace = self.ground.trace_through(from, to.at, |index, [entered, left]| {
            let triangle = self.ground.triangle(index);
            let part = (left - entered) * length;
            leg.cost += part * (triangle.cost * if triangle.is_stairs { STAIRS } else { 1.0 } - 1.0);
            leg.work += 1;
            is_pinched |= self.ground.is_pinched(index, from, to.at);
            leg.delay += self.jams.toll([std::mem::replace(&mut last, index), index], self.now);
        });
        let hindrance = if is_pinched { PINCH } else { 0.0 };
        leg.cost += if self.ground.has_reached(trace, to) { leg.delay + hindrance } else { f32::INFINITY };
        leg
    }
}
