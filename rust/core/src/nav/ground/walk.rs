//! Straight lines over the ground. All movement goes through here, which is why nobody leaves it.

use glam::Vec2;

use super::triangle::Side;
use super::{Ground, Spot};

/// Metres short of a wall at which a line stops.
const SKIN: f32 = 0.002;
/// Two points on one vertical are on one floor if they are this near, in metres.
const SAME_FLOOR: f32 = 0.6;

/// How far a straight line got.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trace {
    pub end: Spot,
    /// The normal of the wall that stopped it.
    pub wall: Option<Vec2>,
}

impl Ground {
    /// Follows the ground from `from` towards `to`, as far as the first wall.
    #[inline]
    pub(crate) fn trace(&self, from: Spot, to: Vec2) -> Trace {
        if self.triangle(from.triangle).contains(to) {
            return Trace { end: Spot { at: to, ..from }, wall: None };
        }
        self.trace_through(from, to, |_, _| {})
    }

    /// Like [`Self::trace`], and tells `visit` each triangle with the shares of the line at which
    /// it is entered and left.
    pub(crate) fn trace_through(&self, from: Spot, to: Vec2, mut visit: impl FnMut(u32, [f32; 2])) -> Trace {
        let line = to - from.at;
        let (mut current, mut entered) = (from.triangle, 0.0_f32);
        let mut normal = -line;
        let (mut stop, mut landmark) = (0.0, current);
        for crossings in 1_u32.. {
            let triangle = self.triangle(current);
            let mut exit = (f32::INFINITY, None);
            for side in 0..3 {
                let [a, b] = triangle.side(side);
                let leaving = line.perp_dot(b - a);
                if leaving > 0.0 && (b - a).perp_dot(to - a) < 0.0 {
                    let share = (b - a).perp_dot(from.at - a) / leaving;
                    if share < exit.0 {
                        exit = (share, Some(side));
                    }
                }
            }
            // Along a side, rounding can put the crossing anywhere.
            let share = exit.0.max(entered).min(1.0);
            visit(current, [entered, share]);
            let Some(side) = exit.1 else {
                return Trace { end: Spot { at: to, triangle: current }, wall: None };
            };
            let [a, b] = triangle.side(side);
            let beyond = match triangle.sides[side] {
                Side::Wall => None,
                Side::Open(beyond) => Some(beyond),
                Side::Partial(list) => {
                    let along = (from.at + line * share - a).dot(b - a) / a.distance_squared(b);
                    let along = along.clamp(0.0, 1.0);
                    let mut spans = self.spans[list].iter();
                    spans.find(|span| span.from <= along && along <= span.to).map(|span| span.beyond)
                }
            };
            stop = share;
            let Some(beyond) = beyond else {
                normal = (b - a).perp();
                break;
            };
            // Overlapping triangles can lead a line in a circle (Brent's way of finding one).
            if beyond == landmark {
                break;
            }
            landmark = if crossings.is_power_of_two() { beyond } else { landmark };
            (current, entered) = (beyond, share);
        }
        let at = from.at + line * (stop - SKIN / line.length()).max(entered);
        Trace { end: Spot { at, triangle: current }, wall: Some(normal.normalize_or_zero()) }
    }

    /// Moves by `step`, sliding along any wall in the way.
    #[inline]
    pub(crate) fn slide(&self, from: Spot, step: Vec2) -> Spot {
        let goal = from.at + step;
        let Trace { end, wall } = self.trace(from, goal);
        let Some(normal) = wall else { return end };
        let rest = (goal - end.at).reject_from_normalized(normal);
        self.trace(end, end.at + rest + normal * SKIN).end
    }

    /// Whether `trace` got to `goal`, and on its floor.
    pub(crate) fn has_reached(&self, Trace { end, wall }: Trace, goal: Spot) -> bool {
        wall.is_none()
            && (end.triangle == goal.triangle || (self.point(end).y - self.point(goal).y).abs() < SAME_FLOOR)
    }

    /// Metres that one can walk from `from` along the unit vector `direction`, up to `most`, before
    /// a wall or ground that costs more than `dearest`.
    pub(crate) fn free_run(&self, from: Spot, direction: Vec2, most: f32, dearest: f32) -> f32 {
        let mut share = 1.0_f32;
        let trace = self.trace_through(from, from.at + direction * most, |triangle, [entered, _]| {
            if self.triangle(triangle).cost > dearest {
                share = share.min(entered);
            }
        });
        (share * most).min(trace.end.at.distance(from.at))
    }
}
