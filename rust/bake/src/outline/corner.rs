//! Places a corner of the outlines.

use glam::{DVec3, IVec2, Vec2};
use smallvec::SmallVec;

use super::edges::{self, Edge};
use crate::INSET;
use crate::areas::{Areas, Relief, band_top, is_overhead};
use crate::field::{Field, NONE};
use crate::grid::{COLUMN, INNER, WAYS, turned};

/// Corners lie on a finer grid, with so many units to a column, so that tests on them are exact.
const UNITS: f32 = 128.0;
/// Columns by which a simplified outline may miss a corner on a known edge. It is less than the inset.
const EDGE_ERROR: f32 = 0.3;
/// The same where only the grid shows the edge. It is enough to straighten the grid's stairs.
const GRID_ERROR: f32 = 1.05;
/// Columns by which a corner may leave its place on the grid.
const FURTHEST_MOVE: f32 = 1.75;
/// The sine of the angle under which two edges are taken for one.
const LEAST_TURN: f32 = 0.25;
/// The cosine of the angle between two edges' outward directions, under which they make a spike.
const SHARP: f32 = -0.2;
/// Columns that a corner on the grid moves into its ground, to part it from one across a drop.
const NUDGE: f32 = 0.03;
/// Columns that the ground's edges keep from the cell's border, lest they are taken for open.
const BORDER_GAP: f32 = 0.19;

/// A floor and a way. It names the floor's side in that way, and the corner at that side's left end.
pub type Side = (usize, usize);

pub struct Corner {
    /// In units.
    pub place: IVec2,
    /// Its place on the grid, where no outlines cross.
    pub safe_place: IVec2,
    pub height: f32,
    /// How far a simplified outline may miss it: in units, and in metres of height.
    pub tolerance: [f32; 2],
    /// Whether the simplified outlines pass through it. At first only junctions are kept.
    pub is_kept: bool,
    pub areas: SmallVec<[u32; 4]>,
}

impl Corner {
    /// With x and z in columns, and y in metres.
    pub fn point(&self) -> DVec3 {
        let place = self.place.as_dvec2() / f64::from(UNITS);
        DVec3::new(place.x, self.height.into(), place.y)
    }
}

/// The floors round a corner that links join within the cell.
pub struct Fan {
    /// In turn. Each one's side lies towards the one before.
    members: SmallVec<[Side; 4]>,
    is_closed: bool,
}

impl Fan {
    pub fn new(field: &Field, areas: &Areas, start: Side) -> Self {
        let link =
            |floor: usize, way| field.floors[floor].link(way).filter(|&next| areas.of_floor[next] != NONE);
        let (mut members, mut at) = (SmallVec::from_slice(&[start]), start);
        while let Some(next) = link(at.0, turned(at.1, 1)) {
            at = (next, turned(at.1, 3));
            if at == start {
                return Self { members, is_closed: true };
            }
            members.push(at);
        }
        at = start;
        while let Some(next) = link(at.0, at.1) {
            at = (next, turned(at.1, 1));
            members.insert(0, at);
        }
        Self { members, is_closed: false }
    }

    /// The same from whichever member it was found.
    pub fn key(&self) -> Side {
        self.members.iter().copied().fold(self.members[0], Side::min)
    }

    pub fn corner(&self, field: &Field, areas: &Areas) -> Corner {
        let area = |side: Side| areas.of_floor[side.0];
        let before = |side: Side| field.floors[side.0].link(side.1).map_or(NONE, |next| areas.of_floor[next]);
        let seams = self.members.iter().copied().filter(|&side| ![NONE, area(side)].contains(&before(side)));
        let seams: SmallVec<[Side; 4]> = seams.collect();
        let spot = match self.is_closed {
            true => self.amid_ground(field, areas, &seams),
            false => self.on_rim(field, !seams.is_empty()),
        };
        let (height, height_error) = self.height(field, areas, spot.place);
        Corner {
            place: (spot.place * UNITS).round().as_ivec2(),
            safe_place: (spot.safe_place * UNITS).round().as_ivec2(),
            height,
            tolerance: [spot.error * UNITS, height_error],
            is_kept: spot.is_junction,
            areas: self.members.iter().copied().map(area).collect(),
        }
    }

    fn grid_place(&self, field: &Field) -> Vec2 {
        let (floor, way) = self.members[0];
        field.floors[floor].middle() + (WAYS[way] + WAYS[turned(way, 1)]).as_vec2() / 2.0
    }

    /// Where areas meet, with ground all round.
    fn amid_ground(&self, field: &Field, areas: &Areas, seams: &[Side]) -> Spot {
        let (on_grid, bands) = (self.grid_place(field), &areas.headroom.bands);
        let &[first, second] = seams else {
            return Spot { place: on_grid, safe_place: on_grid, error: GRID_ERROR, is_junction: true };
        };
        let ceiling_edge = |(floor, way): Side| {
            let next = field.floors[floor].link(way)?;
            let (high, low, way) =
                if bands[floor] > bands[next] { (floor, next, way) } else { (next, floor, turned(way, 2)) };
            let ceiling = field.floors[low].height + band_top(bands[low]);
            (bands[high] > bands[low]).then(|| edges::of_ceiling(field, &field.floors[high], way, ceiling))?
        };
        let is_plain = self.members.iter().all(|side| areas.shape.relief[side.0] != Relief::Stepped);
        let is_low = self.members.iter().any(|side| !is_overhead(bands[side.0]));
        let found = [first, second].map(|side| is_plain.then(|| ceiling_edge(side))?);
        let exact = meeting(on_grid, found);
        Spot {
            place: off_border(exact.unwrap_or(rounded(field, on_grid, [first, second]))),
            safe_place: on_grid,
            error: if exact.is_some() && is_low { EDGE_ERROR } else { GRID_ERROR },
            is_junction: false,
        }
    }

    /// Where the ground ends, or the cell does.
    fn on_rim(&self, field: &Field, has_seams: bool) -> Spot {
        let (on_grid, last) = (self.grid_place(field), self.members[self.members.len() - 1]);
        let ends = [self.members[0], (last.0, turned(last.1, 1))];
        let is_border = ends.map(|(floor, way)| field.floors[floor].link(way).is_some());
        let edge = |(floor, way): Side| edges::of_ground(field, &field.floors[floor], way);
        let inward: Vec2 = self.members.iter().map(|side| field.floors[side.0].middle() - on_grid).sum();
        let found = [0, 1].map(|end| (!is_border[end]).then(|| edge(ends[end]))?);
        let mut safe_place = on_grid + inward.normalize_or_zero() * NUDGE;
        let exact = match is_border {
            [true, true] => Some(on_grid),
            [false, false] if self.members.len() == 3 => {
                round_tip(on_grid, found).or(meeting(on_grid, found))
            }
            [false, false] => meeting(on_grid, found),
            [is_first, _] => {
                let border = Edge { point: on_grid, outward: WAYS[ends[usize::from(!is_first)].1].as_vec2() };
                found[usize::from(is_first)].and_then(|edge| crossing(on_grid, border, edge))
            }
        };
        let mut place = exact.unwrap_or(rounded(field, on_grid, ends));
        if self.members.len() < 3 {
            // Two edges may meet within a third wall.
            place = edges::short_of_walls(field, &field.floors[last.0], place);
        }
        place = off_border(place);
        for axis in (0..2).filter(|&end| is_border[end]).map(|end| ends[end].1 % 2) {
            (place[axis], safe_place[axis]) = (on_grid[axis], on_grid[axis]);
        }
        let error = if found.iter().any(Option::is_some) { EDGE_ERROR } else { GRID_ERROR };
        let is_junction = has_seams || is_border[0] != is_border[1] || is_border[0] && ends[0].1 != ends[1].1;
        Spot { place, safe_place, error, is_junction }
    }

    /// The height at `place` by the plainest floors, and by how much it may be missed.
    fn height(&self, field: &Field, areas: &Areas, place: Vec2) -> (f32, f32) {
        let (shape, floors) = (&areas.shape, self.members.iter().map(|side| side.0));
        let relief = floors.clone().map(|floor| shape.relief[floor]).fold(Relief::Stepped, Relief::min);
        let plainest = floors.filter(|&floor| shape.relief[floor] == relief);
        let rise = |floor: usize| shape.gradient(field, floor).dot(place - field.floors[floor].middle());
        let heights = plainest.clone().map(|floor| shape.heights[floor] + rise(floor));
        let (low, high) = (heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max));
        ((low + high) / 2.0, plainest.map(|floor| shape.tolerance(floor)).fold(0.0, f32::max))
    }
}

/// A corner in plan, in columns.
struct Spot {
    place: Vec2,
    safe_place: Vec2,
    error: f32,
    is_junction: bool,
}

/// Between the middles of the two sides that meet at a corner, which evens out the grid's stairs.
fn rounded(field: &Field, on_grid: Vec2, sides: [Side; 2]) -> Vec2 {
    let middles = sides.map(|(floor, way)| field.floors[floor].middle() + WAYS[way].as_vec2() / 2.0);
    if middles[0] == middles[1] { on_grid } else { (middles[0] + middles[1]) / 2.0 }
}

fn off_border(place: Vec2) -> Vec2 {
    place.clamp(Vec2::splat(INNER.start as f32 + BORDER_GAP), Vec2::splat(INNER.end as f32 - BORDER_GAP))
}

/// The point near a corner that fits the edges of its two sides.
fn meeting(on_grid: Vec2, edges: [Option<Edge>; 2]) -> Option<Vec2> {
    let onto = |edge: Edge| on_grid + edge.outward * edge.offset(on_grid);
    let place = match edges {
        [Some(a), Some(b)] => crossing(on_grid, a, b).unwrap_or((onto(a) + onto(b)) / 2.0),
        [a, b] => onto(a.or(b)?),
    };
    (place.distance(on_grid) <= FURTHEST_MOVE).then_some(place)
}

/// The corner before the sharp end of a wall, where the two edges would meet far out in a spike.
fn round_tip(on_grid: Vec2, [a, b]: [Option<Edge>; 2]) -> Option<Vec2> {
    let (a, b, inset) = (a?, b?, INSET / COLUMN);
    let tip = (a.point + b.point + (a.outward + b.outward) * inset) / 2.0;
    let inward = (a.outward + b.outward).normalize_or((tip - on_grid).normalize_or_zero());
    let reach = [a, b].map(|edge| (edge.point + edge.outward * inset - tip).dot(-inward));
    (a.outward.dot(b.outward) < SHARP).then(|| tip - inward * (reach[0].max(reach[1]) + inset))
}

fn crossing(near: Vec2, a: Edge, b: Edge) -> Option<Vec2> {
    let turn = a.outward.perp_dot(b.outward);
    let shift = (a.outward.perp() * b.offset(near) - b.outward.perp() * a.offset(near)) / turn;
    (turn.abs() >= LEAST_TURN && shift.length() <= FURTHEST_MOVE).then_some(near + shift)
}
