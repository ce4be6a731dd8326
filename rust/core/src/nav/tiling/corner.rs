//! One point at which a route can bend, and how much room there is to round it.

use glam::Vec2;

use super::parts::Parts;
use crate::base::math::unit_at;
use crate::base::plan::nearest_on_segment;
use crate::nav::ground::{Ground, Node, STEP, Spot, WALL_REACH, Walkable, Wall};
use crate::nav::size::{Clearance, Headroom, Size};

/// Metres by which a node stands off its wall, so that a line along that wall is not stopped by it.
pub(super) const STAND_OFF: f32 = 0.04;
/// Metres of room beyond which more makes no difference.
const MOST_ROOM: f32 = 5.0;
/// A corner is rounded by at most this share of its longest wall, so nobody swings wide of a lamp.
const SHARE_OF_WALL: f32 = 0.25;
const LEAST_SWING: f32 = 0.6;

/// A node that is walked to exactly.
pub(super) fn plain(ground: &Ground, spot: Spot) -> Node {
    Node { spot, point: ground.point(spot), generation: 0, ..Node::NOWHERE }
}

/// The node at a corner where the walls within `reach` metres meet. `spots` are that corner in each of its triangles,
/// which are of one room.
pub(super) fn node(ground: &Ground, parts: &Parts, spots: &[Spot], reach: f32) -> Node {
    let (corner, sight) = (spots[0].at, ground.walkable(Size::POINT));
    let height = ground.point(spots[0]).y;
    let is_level = move |wall: &Wall| {
        wall.heights[0].min(wall.heights[1]) < height + STEP
            && wall.heights[0].max(wall.heights[1]) > height - STEP
    };
    let meeting = ground
        .walls_of(spots[0].triangle)
        .iter()
        .filter(|wall| wall.away(corner).length() < reach && is_level(wall));
    let real = Meeting::of(meeting.clone().filter(|wall| wall.headroom == Headroom::NONE), corner);
    let walls = if real.juts { real } else { Meeting::of(meeting, corner) };
    let inside = |spot: &Spot| Spot {
        at: spot.at.move_towards(ground.triangle(spot.triangle).centre(), STAND_OFF / 4.0),
        ..*spot
    };
    let dearness = |spot: &Spot| ground.triangle(spot.triangle).dearness();
    let may_differ =
        reach > STAND_OFF || spots.iter().any(|it| dearness(it) != dearness(&spots[0])) || spots.len() == 1;
    let from_cost = if may_differ { towards_cheaper(sight, inside(&spots[0])) } else { None };
    let outward = from_cost.unwrap_or(walls.outward);

    let agreement = |spot: &Spot| (spot.at - corner).normalize_or_zero().dot(outward);
    let start =
        spots.iter().map(inside).max_by(|a, b| agreement(a).total_cmp(&agreement(b))).unwrap_or(spots[0]);
    let spot = ground.walkable(Size::LARGEST).slide(start, corner + outward * STAND_OFF - start.at);
    let spot = off_gaps(ground, spot);
    let spot = if parts.share_room([spot.triangle, start.triangle]) { spot } else { start };
    if outward == Vec2::ZERO {
        return plain(ground, spot);
    }
    let most = if from_cost.is_some() { MOST_ROOM } else { LEAST_SWING + SHARE_OF_WALL * walls.longest };
    let off_walls = sight.slide(spot, corner + outward * STAND_OFF - spot.at);
    Node { outward, swing: room(sight, off_walls, outward, most), juts: walls.juts, ..plain(ground, spot) }
}

/// A node on the very line of a gap would be in sight from both of its sides.
fn off_gaps(ground: &Ground, spot: Spot) -> Spot {
    const CLEAR: f32 = 0.004;
    let narrow = ground.openings(spot.triangle).filter(|(span, _)| span.clearance != Clearance::OPEN);
    narrow.fold(spot, |spot, (_, [a, b])| match nearest_on_segment(spot.at, a, b).distance(spot.at) < CLEAR {
        true => {
            ground
                .walkable(Size::LARGEST)
                .trace(spot, spot.at + (b - a).perp().normalize_or_zero() * CLEAR)
                .end
        }
        false => spot,
    })
}

/// Walls that meet in one corner.
#[derive(Clone, Copy)]
struct Meeting {
    outward: Vec2,
    juts: bool,
    /// Metres.
    longest: f32,
}

impl Meeting {
    fn of<'a>(walls: impl Iterator<Item = &'a Wall> + Clone, corner: Vec2) -> Self {
        let outward = walls.clone().map(Wall::normal).sum::<Vec2>().normalize_or_zero();
        let middles = walls.clone().map(|wall| wall.ends[0].midpoint(wall.ends[1]) - corner);
        Self {
            outward,
            juts: middles.map(|middle| middle.normalize_or_zero().dot(outward)).sum::<f32>() < -0.1,
            longest: walls.map(|wall| wall.ends[0].distance(wall.ends[1])).fold(0.0, f32::max),
        }
    }
}

/// The direction of the cheapest ground round `spot`, if costs differ there.
fn towards_cheaper(ground: Walkable, spot: Spot) -> Option<Vec2> {
    const RAYS: usize = 16;
    let probes: [_; RAYS] = std::array::from_fn(|ray| {
        let direction = unit_at((ray as f32 + 0.37) * std::f32::consts::TAU / RAYS as f32);
        let trace = ground.trace(spot, spot.at + direction * 2.0 * STAND_OFF);
        trace.wall.is_none().then(|| (direction, ground.triangle(trace.end.triangle).dearness()))
    });
    let open = || probes.iter().flatten();
    let cheapest = open().map(|probe| probe.1).reduce(f32::min)?;
    let sum: Vec2 = open().filter(|probe| probe.1 == cheapest).map(|probe| probe.0).sum();
    open().any(|probe| probe.1 > cheapest).then(|| sum.normalize_or_zero())
}

/// The radius of the largest free circle that touches `spot` and has its centre along `outward`, up to `most`.
fn room(ground: Walkable, spot: Spot, outward: Vec2, most: f32) -> f32 {
    const PROBE: f32 = 0.05;
    let room = ground.free_circle(spot, outward, most.min(MOST_ROOM));
    // Rays can miss a thin post, so the nearest metre is searched by its walls.
    let is_tight = |&distance: &f32| {
        ground.wall_distance(ground.trace(spot, spot.at + outward * distance).end) < 0.9 * distance
    };
    let mut probes = (1..=(room.min(WALL_REACH) / PROBE) as u32).map(|step| step as f32 * PROBE);
    probes.find(is_tight).map_or(room, |distance| distance - PROBE)
}
