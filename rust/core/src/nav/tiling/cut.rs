//! Cuts triangles along lines. Two that share a side are cut at the same points of it, so they still share it.

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use crate::base::plan::{Rect, crosses, lift, nearest_on_segment};
use crate::nav::ground::{BoxIndex, Triangle};

/// Metres within which two points are one, and a point lies on a line.
const SNAP: f32 = 0.004;

/// A line, or a point if its ends are one.
#[derive(Clone, Copy)]
pub(super) struct Cutter {
    pub ends: [Vec2; 2],
    /// It cuts the ground between these.
    pub heights: [f32; 2],
    /// The mesh whose edge it is, if any.
    pub mesh: Option<usize>,
}

impl Cutter {
    /// It cuts the ground within `reach` metres above and below.
    pub fn along([a, b]: [Vec3; 2], reach: f32) -> Self {
        Self { ends: [a.xz(), b.xz()], heights: [a.y.min(b.y) - reach, a.y.max(b.y) + reach], mesh: None }
    }
}

pub(super) struct Cutters {
    all: Vec<Cutter>,
    index: BoxIndex,
}

impl Cutters {
    pub fn new(all: Vec<Cutter>) -> Self {
        Self { index: BoxIndex::new(all.iter().map(|it| Rect::around(it.ends).grown(SNAP))), all }
    }

    /// `triangle` in parts that no line crosses, of those that `apply`.
    pub fn cut(&self, triangle: &Triangle, apply: impl Fn(&Cutter) -> bool) -> Vec<Triangle> {
        let [low, high] = triangle.height_range();
        let mut near: Vec<_> = self.index.within(triangle.bounds()).collect();
        near.sort_unstable();
        let near = near.into_iter().map(|index| &self.all[index as usize]);
        let level = near.filter(|it| it.heights[0] <= high && low <= it.heights[1] && apply(it));
        let lines: Vec<_> = level.filter_map(|it| clip(it.ends, triangle)).collect();
        if lines.is_empty() {
            return vec![triangle.clone()];
        }
        let mut vertices = Vertices::of(triangle);
        let lines: Vec<_> = lines.into_iter().map(|ends| ends.map(|at| vertices.add(at))).collect();
        if vertices.all.len() == 3 {
            return vec![triangle.clone()];
        }
        let lines = vertices.with_crossings(lines);
        triangulate(&vertices, lines.into_iter().chain(vertices.rim()))
    }
}

/// The same for both triangles that have it.
fn ordered_side(triangle: &Triangle, side: usize) -> [Vec3; 2] {
    let [a, b] = [side, side + 1].map(|corner| triangle.point(corner));
    if (a.x, a.z) < (b.x, b.z) { [a, b] } else { [b, a] }
}

/// The part of a line within `triangle`.
fn clip(ends: [Vec2; 2], triangle: &Triangle) -> Option<[Vec2; 2]> {
    let (ends, mut range) = (ends.map(|end| end.as_dvec2()), (0.0_f64, 1.0_f64));
    for side in 0..3 {
        let [a, b] = ordered_side(triangle, side).map(|end| end.xz().as_dvec2());
        let sign = if a == triangle.corners[side].as_dvec2() { 1.0 } else { -1.0 };
        let depths = ends.map(|end| sign * (b - a).normalize().perp_dot(end - a));
        let [first, last] = depths.map(|depth| if depth.abs() < f64::from(SNAP) { 0.0 } else { depth });
        range = match (first < 0.0, last < 0.0) {
            (true, true) => return None,
            (true, false) => (range.0.max(first / (first - last)), range.1),
            (false, true) => (range.0, range.1.min(first / (first - last))),
            (false, false) => range,
        };
    }
    (range.0 <= range.1).then(|| [range.0, range.1].map(|share| ends[0].lerp(ends[1], share).as_vec2()))
}

struct Vertex {
    point: Vec3,
    /// A bit for each side of the triangle that it lies on.
    sides: u8,
}

/// The corners of the parts of one triangle. Its own come first.
struct Vertices<'a> {
    triangle: &'a Triangle,
    all: Vec<Vertex>,
    by_cell: FxHashMap<IVec2, SmallVec<[usize; 1]>>,
}

impl<'a> Vertices<'a> {
    fn of(triangle: &'a Triangle) -> Self {
        let corner = |index: usize| Vertex {
            point: triangle.point(index),
            sides: 1 << index | 1 << ((index + 2) % 3),
        };
        Self { triangle, all: (0..3).map(corner).collect(), by_cell: FxHashMap::default() }
    }

    fn at(&self, vertex: usize) -> Vec2 {
        self.all[vertex].point.xz()
    }

    /// The number of the one at `at`.
    fn add(&mut self, at: Vec2) -> usize {
        let at = self.triangle.nearest(at);
        let on_side = |side: usize| {
            let [a, b] = ordered_side(self.triangle, side).map(|end| end.as_dvec3());
            let share = (at.as_dvec2() - a.xz()).dot((b - a).xz()) / (b - a).xz().length_squared();
            Vertex { point: a.lerp(b, share.clamp(0.0, 1.0)).as_vec3(), sides: 1 << side }
        };
        let miss = |vertex: &Vertex| vertex.point.xz().distance(at);
        let vertex =
            ((0..3).map(on_side).filter(|it| miss(it) < SNAP).min_by(|a, b| miss(a).total_cmp(&miss(b))))
                .unwrap_or(Vertex { point: lift(at, self.triangle.height_at(at)), sides: 0 });
        let (at, cell) = (vertex.point.xz(), (vertex.point.xz() / (2.0 * SNAP)).floor().as_ivec2());
        let around = (0..9).filter_map(|it| self.by_cell.get(&(cell + IVec2::new(it % 3 - 1, it / 3 - 1))));
        // The two sides of a sliver keep their own, or it would not be cut through.
        let is_same = |&it: &usize| {
            let sides = [self.all[it].sides, vertex.sides];
            self.at(it).distance(at) < 2.0 * SNAP && (sides.contains(&0) || sides[0] & sides[1] != 0)
        };
        (0..3).chain(around.flatten().copied()).find(is_same).unwrap_or_else(|| {
            self.by_cell.entry(cell).or_default().push(self.all.len());
            self.all.push(vertex);
            self.all.len() - 1
        })
    }

    /// Adds the points where `lines` cross, and returns them in parts from one vertex to the next.
    fn with_crossings(&mut self, mut lines: Vec<[usize; 2]>) -> Vec<[usize; 2]> {
        lines.retain(|&[a, b]| a != b && self.all[a].sides & self.all[b].sides == 0);
        lines.iter_mut().for_each(|ends| ends.sort_unstable());
        lines.sort_unstable();
        lines.dedup();
        let ends: Vec<_> = lines.iter().map(|line| line.map(|it| self.at(it))).collect();
        let index = BoxIndex::new(ends.iter().map(|&ends| Rect::around(ends).grown(SNAP)));
        let mut stops: Vec<Vec<usize>> = lines.iter().map(|line| line.to_vec()).collect();
        for (own, &line) in ends.iter().enumerate() {
            for other in index.within(Rect::around(line)).map(|it| it as usize).filter(|&it| it > own) {
                if crosses(line, ends[other]) && !lines[own].iter().any(|it| lines[other].contains(it)) {
                    let vertex = self.add(crossing(line, ends[other]));
                    stops[own].push(vertex);
                    stops[other].push(vertex);
                }
            }
        }
        for (vertex, at) in self.all.iter().map(|it| it.point.xz()).enumerate() {
            let is_on =
                |&line: &usize| nearest_on_segment(at, ends[line][0], ends[line][1]).distance(at) < SNAP;
            let near = index.within(Rect::around([at])).map(|it| it as usize);
            near.filter(is_on).for_each(|line| stops[line].push(vertex));
        }
        stops.into_iter().zip(ends).flat_map(|(stops, ends)| self.chain(stops, ends)).collect()
    }

    /// The sides of the triangle, from one vertex to the next.
    fn rim(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..3).flat_map(|side| {
            let stops = (0..self.all.len()).filter(|&it| self.all[it].sides & 1 << side != 0).collect();
            self.chain(stops, self.triangle.side(side))
        })
    }

    fn chain(&self, mut stops: Vec<usize>, [a, b]: [Vec2; 2]) -> Vec<[usize; 2]> {
        let along = |&vertex: &usize| (self.at(vertex) - a).dot(b - a);
        stops.sort_unstable_by(|x, y| along(x).total_cmp(&along(y)).then(x.cmp(y)));
        stops.dedup();
        stops.windows(2).map(|pair| [pair[0], pair[1]]).collect()
    }
}

fn crossing(one: [Vec2; 2], other: [Vec2; 2]) -> Vec2 {
    let [[a, b], [c, d]]: [[DVec2; 2]; 2] = [one, other].map(|ends| ends.map(|end| end.as_dvec2()));
    let share = (d - c).perp_dot(c - a) / (d - c).perp_dot(b - a);
    a.lerp(b, if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }).as_vec2()
}

struct Numbered(Point2<f64>, usize);

impl spade::HasPosition for Numbered {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        self.0
    }
}

fn triangulate(vertices: &Vertices, lines: impl Iterator<Item = [usize; 2]>) -> Vec<Triangle> {
    let mut mesh = ConstrainedDelaunayTriangulation::<Numbered>::new();
    let point = |at: Vec2| spade::mitigate_underflow(Point2::new(f64::from(at.x), f64::from(at.y)));
    let handles: Vec<_> =
        (0..vertices.all.len()).map(|it| mesh.insert(Numbered(point(vertices.at(it)), it)).ok()).collect();
    for (from, to) in lines.filter_map(|[from, to]| handles[from].zip(handles[to])).filter(|it| it.0 != it.1)
    {
        mesh.try_add_constraint(from, to);
    }
    let faces = mesh.inner_faces().map(|face| face.vertices().map(|it| &vertices.all[it.data().1]));
    // Rounding leaves slivers between the points of one side.
    let faces = faces.filter(|[a, b, c]| a.sides & b.sides & c.sides == 0);
    let parts = faces.filter_map(|corners| Triangle::new(corners.map(|it| it.point)));
    parts
        .map(|it| Triangle { corners: it.corners, heights: it.heights, ..vertices.triangle.clone() })
        .collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::base::random::Random;

    #[test]
    fn the_parts_cover_the_triangle_and_no_line_crosses_one() {
        for seed in 0..200 {
            let mut random = Random::seed_from_u64(seed);
            // Half of the points are on a lattice, so that lines meet in corners and run along each other.
            let mut any = || {
                let at = Vec2::new(random.random_range(-6.0..6.0), random.random_range(-6.0..6.0));
                lift(if random.random() { (at / 3.0).round() * 3.0 } else { at }, 0.0)
            };
            let Some(whole) = Triangle::new([any(), any(), any()]) else { continue };
            let lines: Vec<_> = (0..8).map(|_| Cutter::along([any(), any()], 1.0)).collect();
            let parts = Cutters::new(lines.clone()).cut(&whole, |_| true);
            let area: f32 = parts.iter().map(Triangle::area).sum();
            assert!((area - whole.area()).abs() < 0.03, "seed {seed}: {area} of {}", whole.area());
            for part in parts.iter().filter(|it| it.area() > 0.1) {
                let core = part.corners.map(|at| at.lerp(part.centre(), 0.5));
                let is_crossed =
                    |line: &Cutter| (0..3).any(|it| crosses([core[it], core[(it + 1) % 3]], line.ends));
                assert!(!lines.iter().any(is_crossed), "seed {seed}");
            }
        }
    }
}
