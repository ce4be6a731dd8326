//! The ground as one body finds it. All movement is straight lines through here, which is why nobody leaves the
//! ground or gets where they do not fit.

use std::ops::Deref;

use glam::{Vec2, Vec3};

use super::Triangle;
use super::{Ground, Side, Spot, WALL_REACH, Wall};
use crate::nav::size::{Clearance, Headroom, Size};

/// Metres short of a wall at which a line stops.
const SKIN: f32 = 0.002;
/// Two points on one vertical are on one floor if they are this near, in metres: on two meshes, and on one. The side
/// of a ramp can overhang the floor beside it.
const SAME_FLOOR: [f32; 2] = [0.6, 0.15];
/// Metres that someone is moved from where they do not fit.
const ASIDE: f32 = 3.0;

#[derive(Clone, Copy)]
pub(crate) struct Walkable<'a> {
    pub ground: &'a Ground,
    pub size: Size,
}

impl Deref for Walkable<'_> {
    type Target = Ground;

    #[inline(always)]
    fn deref(&self) -> &Ground {
        self.ground
    }
}

/// How far a straight line got.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trace {
    pub end: Spot,
    /// The normal of the wall, the gap or the ceiling that stopped it.
    pub wall: Option<Vec2>,
    /// Of all that it met.
    pub clearance: Clearance,
}

/// What one straight leg of a route costs, in the units of the ground's costs.
#[derive(Clone, Copy)]
pub(crate) struct Walk {
    /// Infinite if something is in the way.
    pub cost: f32,
    pub clearance: Clearance,
}

impl<'a> Walkable<'a> {
    /// Follows the ground from `from` towards `to`, as far as the first wall.
    #[inline(always)]
    pub fn trace(self, from: Spot, to: Vec2) -> Trace {
        if self.triangle(from.triangle).contains(to) {
            return Trace { end: Spot { at: to, ..from }, wall: None, clearance: Clearance::OPEN };
        }
        self.trace_far(from, to)
    }

    #[inline(never)]
    fn trace_far(self, from: Spot, to: Vec2) -> Trace {
        self.trace_through(from, to, |_, _| {})
    }

    /// Like [`Self::trace`], and tells `visit` each triangle with the shares of the line at which
    /// it is entered and left.
    #[inline]
    pub fn trace_through(self, from: Spot, to: Vec2, mut visit: impl FnMut(u32, [f32; 2])) -> Trace {
        self.trace_while(from, to, |triangle, shares| {
            visit(triangle, shares);
            true
        })
    }

    /// The same, for as long as `visit` says to go on. If it does not, the trace ends where that triangle is entered.
    pub fn trace_while(self, from: Spot, to: Vec2, mut visit: impl FnMut(u32, [f32; 2]) -> bool) -> Trace {
        let line = to - from.at;
        let (mut current, mut entered) = (from.triangle, 0.0_f32);
        let (mut normal, mut clearance) = (-line, Clearance::OPEN);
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
            if !visit(current, [entered, share]) {
                return Trace {
                    end: Spot { at: from.at + line * entered, triangle: current },
                    wall: None,
                    clearance,
                };
            }
            let Some(side) = exit.1 else {
                return Trace { end: Spot { at: to, triangle: current }, wall: None, clearance };
            };
            let [a, b] = triangle.side(side);
            let beyond = match triangle.sides[side] {
                Side::Wall => None,
                Side::Open(beyond) => Some(beyond),
                Side::Partial(list) => {
                    let along = (from.at + line * share - a).dot(b - a) / a.distance_squared(b);
                    let along = along.clamp(0.0, 1.0);
                    let mut spans = self.tiles[triangle.tile as usize].spans[list].iter();
                    spans.find(|span| span.from <= along && along <= span.to).and_then(|span| {
                        clearance = clearance.and(span.clearance);
                        clearance.admits(self.size).then_some(span.beyond)
                    })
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
        Trace { end: Spot { at, triangle: current }, wall: Some(normal.normalize_or_zero()), clearance }
    }

    /// Moves by `step`, sliding along any wall in the way.
    #[inline(always)]
    pub fn slide(self, from: Spot, step: Vec2) -> Spot {
        let goal = from.at + step;
        let Trace { end, wall, .. } = self.trace(from, goal);
        let Some(normal) = wall else { return end };
        let rest = (goal - end.at).reject_from_normalized(normal);
        self.trace(end, end.at + rest + normal * SKIN).end
    }

    /// Whether a straight line leads from `from` to `goal`, and on its floor.
    #[inline]
    pub fn sees(self, from: Spot, goal: Spot) -> bool {
        self.has_reached(self.trace(from, goal.at), goal)
    }

    /// The straight way from `from` to `to`. `cross` is told of each step from one triangle into another.
    #[inline]
    pub(crate) fn walk(self, from: Spot, to: Spot, mut cross: impl FnMut([u32; 2])) -> Walk {
        let length = self.point(from).distance(self.point(to));
        let (first, mut last) = (self.triangle(from.triangle).rate(), from.triangle);
        let mut cost = length * first;
        let trace = self.trace_through(from, to.at, |id, [entered, left]| {
            let triangle = self.triangle(id);
            cost += (left - entered) * length * (triangle.rate() - first);
            cost += (left - entered) * triangle.rules.toll(to.at - from.at);
            if triangle.enter_cost > 0.0 && triangle.owner != self.triangle(last).owner {
                cost += triangle.enter_cost;
            }
            cross([std::mem::replace(&mut last, id), id]);
        });
        let cost = if self.has_reached(trace, to) { cost.max(0.0) } else { f32::INFINITY };
        Walk { cost, clearance: trace.clearance }
    }

    /// Metres that one can walk from `from` along the unit vector `direction`, up to `most`, before
    /// a wall or ground that costs more than `dearest`.
    pub fn free_run(self, from: Spot, direction: Vec2, most: f32, dearest: f32) -> f32 {
        self.run_before(from, direction, most, |triangle| triangle.cost > dearest)
    }

    /// The same, before ground that `stops` them.
    pub fn run_before(
        self,
        from: Spot,
        direction: Vec2,
        most: f32,
        stops: impl Fn(&Triangle) -> bool,
    ) -> f32 {
        let mut share = 1.0_f32;
        let trace = self.trace_while(from, from.at + direction * most, |triangle, [entered, _]| {
            let goes_on = !stops(self.triangle(triangle));
            share = if goes_on { share } else { entered };
            goes_on
        });
        if share < 1.0 {
            return share * most;
        }
        most.min(trace.end.at.distance(from.at))
    }

    /// Whether the straight line from `from` to `to` leads the wrong way over one-way ground.
    pub fn is_against(self, from: Spot, to: Vec2) -> bool {
        let mut toll = 0.0;
        if self.summary().has_one_way {
            self.trace_through(from, to, |id, _| toll += self.triangle(id).rules.toll(to - from.at));
        }
        toll > 0.0
    }

    /// The walls that may lie within [`WALL_REACH`] of `spot`, on its floor.
    #[inline]
    pub fn walls_near(self, spot: Spot) -> impl Iterator<Item = &'a Wall> + Clone {
        let is_in_the_way =
            move |wall: &&Wall| wall.headroom == Headroom::NONE || !wall.headroom.admits(self.size);
        self.ground.walls_of(spot.triangle).iter().filter(is_in_the_way)
    }

    /// Metres to the nearest wall, up to [`WALL_REACH`].
    pub fn wall_distance(self, spot: Spot) -> f32 {
        let point = self.point(spot);
        self.walls_near(spot)
            .filter(|wall| wall.faces(point))
            .map(|wall| wall.away(spot.at).length())
            .fold(WALL_REACH, f32::min)
    }

    /// `spot`, moved so many `metres` from the real walls as far as there is room.
    pub fn off_walls(self, spot: Spot, metres: f32) -> Spot {
        let point = self.point(spot);
        self.walls_near(spot).filter(|wall| wall.faces(point)).fold(spot, |spot, wall| {
            let (away, distance) = wall.away(spot.at).normalize_and_length();
            let (away, lack) =
                (if distance > SKIN { away } else { wall.normal() }, metres - wall.inset - distance);
            if lack > 0.0 { self.slide(spot, away * lack) } else { spot }
        })
    }

    /// Whether there is a way. Most bodies need no pieces of their own for that.
    #[inline]
    pub fn leads(self, from: Spot, to: Spot) -> bool {
        let (from, to) = (self.room_at(from), self.room_at(to));
        let leads = |size: Size| self.pieces(size).leads(from, to);
        from == to
            || self.size.is_within(Size::ADULT) && leads(Size::ADULT)
            || leads(Size::POINT) && leads(self.size)
    }

    /// Whether the body has the headroom at `spot`, and is not wedged in there.
    pub fn fits(self, spot: Spot) -> bool {
        let (triangle, rooms) = (self.triangle(spot.triangle), &self.tile_of(spot.triangle).tile.rooms);
        rooms.get(triangle.room as usize).is_some_and(|room| {
            room.holds.admits(self.size)
                || triangle.headroom.admits(self.size)
                    && self.pieces(self.size).of_room(self.room_at(spot)).holds_body
        })
    }

    /// `spot` or, if the body does not fit there, one near it where it does.
    pub fn fitting(self, spot: Spot) -> Spot {
        if self.fits(spot) {
            return spot;
        }
        let (point, sight) = (self.point(spot), self.walkable(Size::POINT));
        (self.nearest_within(point, ASIDE, |it| self.fits(it) && sight.sees(spot, it)))
            .or_else(|| self.nearest_within(point, ASIDE, |it| self.fits(it)))
            .unwrap_or(spot)
    }

    /// The nearest ground within `reach` metres of `point` to which there is a way from `from`.
    pub fn nearest_reached(self, from: Spot, point: Vec3, reach: f32) -> Option<Spot> {
        self.nearest_within(point, reach, |spot| self.leads(from, spot))
    }

    fn has_reached(self, Trace { end, wall, .. }: Trace, goal: Spot) -> bool {
        let is_on_its_floor = || {
            let [one, other] = [end, goal].map(|spot| self.triangle(spot.triangle));
            let is_one_mesh = (one.tile, one.patch) == (other.tile, other.patch);
            (self.point(end).y - self.point(goal).y).abs() < SAME_FLOOR[usize::from(is_one_mesh)]
        };
        wall.is_none() && (end.triangle == goal.triangle || is_on_its_floor())
    }
}
