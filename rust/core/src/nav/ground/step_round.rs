//! The way round something small that hides a corner, such as the lip of a ramp that overhangs the floor.

use glam::Vec2;

use super::{Spot, Walkable};
use crate::base::plan::nearest_on_segment;

const MOST_TRIANGLES: usize = 32;
/// Metres from that within which the way stays.
const NEAR: f32 = 1.5;
/// Metres by which it keeps from the ends of an opening, and leads through one.
const FROM_ENDS: f32 = 0.3;
const THROUGH: f32 = 0.02;

impl Walkable<'_> {
    /// The point to walk to from `from`, on a way to `goal` that leads round something at its end.
    pub fn step_round_to(self, from: Spot, goal: Spot) -> Option<Vec2> {
        let is_there = |spot: Spot| spot.triangle == goal.triangle;
        if from.at.distance(goal.at) < NEAR {
            return self.step_round(from, goal.at, is_there);
        }
        let under = self.trace(from, goal.at);
        under.wall.is_none().then(|| self.step_round(under.end, goal.at, is_there))?.map(|_| goal.at)
    }

    /// The same, where it leads round something at its `start`.
    pub fn step_round_from(self, start: Vec2, from: Spot, goal: Spot) -> Option<Vec2> {
        self.step_round(from, start, |spot| self.sees(spot, goal))
    }

    /// Searches the triangles near `middle`.
    fn step_round(self, from: Spot, middle: Vec2, is_there: impl Fn(Spot) -> bool) -> Option<Vec2> {
        // Each is just inside its triangle, and has the place of the one before.
        let (mut reached, mut count) = ([(from, 0); MOST_TRIANGLES], 1);
        let mut next = 0;
        while !is_there(reached[..count].get(next)?.0) {
            for (span, [a, b]) in self.openings(reached[next].0.triangle) {
                let from_ends = FROM_ENDS.min(a.distance(b) / 2.0);
                let at =
                    nearest_on_segment(middle, a.move_towards(b, from_ends), b.move_towards(a, from_ends));
                let is_new = reached[..count].iter().all(|it| it.0.triangle != span.beyond);
                if is_new
                    && count < MOST_TRIANGLES
                    && span.clearance.admits(self.size)
                    && at.distance(middle) < NEAR
                {
                    let at = at.move_towards(self.triangle(span.beyond).centre(), THROUGH);
                    (reached[count], count) = ((Spot { at, triangle: span.beyond }, next), count + 1);
                }
            }
            next += 1;
        }
        let back = std::iter::successors(Some(next), |&it| Some(reached[it].1)).take_while(|&it| it > 0);
        back.map(|it| reached[it].0)
            .find(|spot| self.trace(from, spot.at).end.triangle == spot.triangle)
            .map(|spot| spot.at)
    }
}
