//! One point at which a route can bend, and how much room there is to round it.

use glam::{Vec2, Vec3};

use super::{Ground, Spot, WALL_REACH};
use crate::base::math::unit_at;

/// Metres by which a node stands off its wall, so that a line along that wall is not stopped by it.
pub(super) const STAND_OFF: f32 = 0.04;
/// Metres of room beyond which more makes no difference.
const MOST_ROOM: f32 = 5.0;
/// A corner is rounded by at most this share of its longest wall, so nobody swings wide of a lamp.
const SHARE_OF_WALL: f32 = 0.25;
const LEAST_SWING: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub spot: Spot,
    pub point: Vec3,
    /// The corner itself, which `spot` stands off.
    pub corner: Vec2,
    /// The unit vector away from the walls or dearer ground that meet here; zero on open ground.
    pub outward: Vec2,
    /// Metres along `outward` that a route may swing, before another wall is the nearer one.
    pub room: f32,
    /// Whether walls meet here in a corner that sticks out.
    pub juts: bool,
}

impl Node {
    /// A node that is walked to exactly.
    pub(super) fn at(ground: &Ground, spot: Spot) -> Self {
        Self { spot, point: ground.point(spot), corner: spot.at, outward: Vec2::ZERO, room: 0.0, juts: false }
    }

    /// The node at `corner`, where the walls within `reach` metres meet.
    pub(super) fn rounding(ground: &Ground, corner: Spot, reach: f32) -> Self {
        let walls = || ground.walls_near(corner).iter().filter(|wall| wall.away(corner.at).length() < reach);
        let from_walls = walls().map(|wall| wall.normal()).sum::<Vec2>().normalize_or_zero();
        let centre = ground.triangle(corner.triangle).centre();
        let inside = Spot { at: corner.at.move_towards(centre, STAND_OFF / 4.0), ..corner };
        let from_cost = if ground.has_costs { towards_cheaper(ground, inside) } else { None };
        let outward = from_cost.unwrap_or(from_walls);
        let spot = ground.slide(inside, corner.at + outward * STAND_OFF - inside.at);
        let node = Self { corner: corner.at, outward, ..Self::at(ground, spot) };
        if outward == Vec2::ZERO {
            return node;
        }
        let longest = walls().map(|wall| wall.ends[0].distance(wall.ends[1])).fold(0.0, f32::max);
        let swing = if from_cost.is_some() { MOST_ROOM } else { LEAST_SWING + SHARE_OF_WALL * longest };
        let middles = walls().map(|wall| wall.ends[0].midpoint(wall.ends[1]) - corner.at);
        let juts = middles.map(|middle| middle.normalize_or_zero().dot(from_walls)).sum::<f32>() < -0.1;
        Self { room: room(ground, spot, outward).min(swing), juts, ..node }
    }
}

/// The direction of the cheapest ground round `spot`, if costs differ there.
fn towards_cheaper(ground: &Ground, spot: Spot) -> Option<Vec2> {
    const RAYS: usize = 16;
    let probes: [_; RAYS] = std::array::from_fn(|ray| {
        let direction = unit_at((ray as f32 + 0.37) * std::f32::consts::TAU / RAYS as f32);
        let trace = ground.trace(spot, spot.at + direction * 2.0 * STAND_OFF);
        trace.wall.is_none().then(|| (direction, ground.triangle(trace.end.triangle).cost))
    });
    let open = || probes.iter().flatten();
    let cheapest = open().map(|probe| probe.1).reduce(f32::min)?;
    let sum: Vec2 = open().filter(|probe| probe.1 == cheapest).map(|probe| probe.0).sum();
    open().any(|probe| probe.1 > cheapest).then(|| sum.normalize_or_zero())
}

/// The radius of the largest free circle that touches `spot` and has its centre along `outward`.
fn room(ground: &Ground, spot: Spot, outward: Vec2) -> f32 {
    const PROBE: f32 = 0.05;
    let cost = ground.triangle(spot.triangle).cost;
    let by_ray = |step: i8| {
        let turn = unit_at((f32::from(step) * 15.0).to_radians());
        ground.free_run(spot, turn.rotate(outward), 2.0 * MOST_ROOM * turn.x, cost) / (2.0 * turn.x)
    };
    let room = (-4..=4).map(by_ray).fold(MOST_ROOM, f32::min);
    // Rays can miss a thin post, so the nearest metre is searched by its walls.
    let is_tight = |&distance: &f32| {
        ground.wall_distance(ground.trace(spot, spot.at + outward * distance).end) < 0.9 * distance
    };
    let mut probes = (1..=(room.min(WALL_REACH) / PROBE) as u32).map(|step| step as f32 * PROBE);
    probes.find(is_tight).map_or(room, |distance| distance - PROBE)
}
