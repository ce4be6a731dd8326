//! Finds, finer than the grid, where the wall, the drop or the low ceiling beside a floor really is.

use glam::{DVec2, DVec3, IVec2, Vec2, Vec3Swizzles};
use smallvec::SmallVec;

use crate::INSET;
use crate::field::{Facet, Field, Floor, LEAST_HEADROOM};
use crate::grid::{COLUMN, WAYS};

/// Columns from a floor's middle within which lies whatever ends it.
const NEAREST_WALL: f64 = 0.45;
const FURTHEST_WALL: f64 = 2.0;
const FURTHEST_DROP: f64 = 1.5;
/// A gap between faces of up to so many columns is no drop.
const SEAM: f64 = 0.05;

/// The line on which the ground should end.
#[derive(Clone, Copy)]
pub struct Edge {
    pub point: Vec2,
    /// Of length one, away from the ground.
    pub outward: Vec2,
}

/// Something that ends a floor: its distance from the middle, and the direction to it.
type Limit = (f64, DVec2);

impl Edge {
    fn before(floor: &Floor, (distance, outward): Limit) -> Self {
        let outward = outward.as_vec2();
        Self { point: floor.middle() + outward * (distance as f32 - INSET / COLUMN), outward }
    }

    /// Columns from `place` to the line, outwards.
    pub fn offset(self, place: Vec2) -> f32 {
        self.outward.dot(self.point - place)
    }
}

/// The edge of a floor that has no link in a way.
pub fn of_ground(field: &Field, floor: &Floor, way: usize) -> Option<Edge> {
    if !field.rules.is_within(floor.column() + WAYS[way]) {
        let outward = WAYS[way].as_vec2();
        return Some(Edge { point: floor.middle() + outward / 2.0, outward });
    }
    let wall = nearest_between(field, floor, way, field.rules.body(floor.height, floor.gradient));
    nearest(wall.into_iter().chain(drop(field, floor, way))).map(|limit| Edge::before(floor, limit))
}

/// The edge of a floor towards a ceiling that is lower than `ceiling`.
pub fn of_ceiling(field: &Field, floor: &Floor, way: usize, ceiling: f32) -> Option<Edge> {
    let heights = [floor.height + LEAST_HEADROOM.max(field.rules.climb), ceiling];
    nearest_between(field, floor, way, heights).map(|limit| Edge::before(floor, limit))
}

/// Draws a corner back towards a floor until it is clear of the walls round the floor.
pub fn short_of_walls(field: &Field, floor: &Floor, place: Vec2) -> Vec2 {
    let (body, reach) = (field.rules.body(floor.height, floor.gradient), (place - floor.middle()).as_dvec2());
    let (own, last) = (floor.column(), place.floor().as_ivec2());
    let (min, max) = (own.min(last), own.max(last));
    let columns = (min.x..=max.x).flat_map(|x| (min.y..=max.y).map(move |z| IVec2::new(x, z)));
    let limits = columns.flat_map(|column| walls(field, floor, column, body));
    let passed =
        limits.filter(|&(distance, outward)| distance >= NEAREST_WALL && reach.dot(outward) > distance);
    let share =
        passed.map(|(distance, outward)| (distance - NEAREST_WALL) / reach.dot(outward)).reduce(f64::min);
    share.map_or(place, |share| floor.middle() + (reach * share).as_vec2())
}

fn nearest(limits: impl Iterator<Item = Limit>) -> Option<Limit> {
    limits.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// The nearest point, between two heights, of each face in a column.
fn walls(field: &Field, floor: &Floor, column: IVec2, [low, high]: [f32; 2]) -> impl Iterator<Item = Limit> {
    let middle = floor.middle().as_dvec2();
    let facets =
        field.facets_in(column).filter(move |facet| facet.heights[1] >= low && facet.heights[0] <= high);
    facets.filter_map(move |facet| {
        let part = clip(&facet.triangle.0, |corner| corner.y - f64::from(low));
        let part = clip(&part, |corner| f64::from(high) - corner.y);
        let on_side = |index: usize| {
            let (from, along) =
                (part[index].xz() - middle, (part[(index + 1) % part.len()] - part[index]).xz());
            let share = -from.dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
            from + along * share.clamp(0.0, 1.0)
        };
        let point =
            (0..part.len()).map(on_side).min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        Some((point.length(), point.normalize_or_zero()))
    })
}

/// The nearest of those in the next column, if it is where something in that column can be.
fn nearest_between(field: &Field, floor: &Floor, way: usize, heights: [f32; 2]) -> Option<Limit> {
    let found = nearest(walls(field, floor, floor.column() + WAYS[way], heights));
    found.filter(|(distance, _)| (NEAREST_WALL..FURTHEST_WALL).contains(distance))
}

/// The part of a polygon where `depth` is not negative.
fn clip(polygon: &[DVec3], depth: impl Fn(DVec3) -> f64) -> SmallVec<[DVec3; 6]> {
    let mut part = SmallVec::new();
    for (index, &from) in polygon.iter().enumerate() {
        let to = polygon[(index + 1) % polygon.len()];
        let (here, there) = (depth(from), depth(to));
        if here >= 0.0 {
            part.push(from);
        }
        if (here >= 0.0) != (there >= 0.0) {
            part.push(from + (to - from) * (here / (here - there)));
        }
    }
    part
}

/// The side at which the faces underfoot end, going in a way.
fn drop(field: &Field, floor: &Floor, way: usize) -> Option<Limit> {
    let (middle, heading) = (floor.middle().as_dvec2(), WAYS[way].as_dvec2());
    let is_underfoot = |facet: &&Facet| {
        let corner = facet.triangle.0[0];
        let height = corner.y + facet.gradient.as_dvec2().dot(middle - corner.xz());
        !facet.is_steep && (height as f32 - floor.height).abs() <= field.rules.climb
    };
    let facets = field.facets_in(floor.column()).chain(field.facets_in(floor.column() + WAYS[way]));
    let mut passes: SmallVec<[_; 8]> =
        facets.filter(is_underfoot).filter_map(|facet| pass(facet, middle, heading)).collect();
    passes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut reached, mut side) = (-SEAM, None);
    for (entry, exit, outward) in passes {
        if entry <= reached.max(0.0) + SEAM && exit >= reached {
            (reached, side) = (exit, Some(outward));
        }
    }
    side.filter(|_| reached < FURTHEST_DROP).map(|outward| (reached * outward.dot(heading), outward))
}

/// How far along a line it enters a facet and leaves it, and the outward direction of the side where it leaves.
fn pass(facet: &Facet, start: DVec2, heading: DVec2) -> Option<(f64, f64, DVec2)> {
    let [a, b, c] = facet.triangle.0.map(|corner| corner.xz());
    let turn = (b - a).perp_dot(c - a).signum();
    let (mut entry, mut exit, mut side) = (f64::MIN, f64::MAX, heading);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let outward = (from - to).perp() * turn;
        let (room, speed) = (outward.dot(from - start), outward.dot(heading));
        if speed < 0.0 {
            entry = entry.max(room / speed);
        } else if speed > 0.0 && room / speed < exit {
            (exit, side) = (room / speed, outward);
        } else if speed == 0.0 && room < 0.0 {
            return None;
        }
    }
    (entry <= exit).then(|| (entry, exit, side.normalize_or(heading)))
}
