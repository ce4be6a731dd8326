//! A bake's triangles, joined as a walker would find them. Making one checks that they conform.

use std::collections::BTreeMap;

use disjoint::DisjointSet;
use gentio_bake::{Bake, CELL_ORIGIN, CELL_SIZE, INSET};
use glam::{Affine3A, IVec2, Vec2, Vec3, Vec3Swizzles};

/// Its triangles and sides are in the level's coordinates. Points that are asked about are in the scene's.
pub struct Ground {
    pub triangles: Vec<[Vec3; 3]>,
    pub headroom: Vec<f32>,
    /// The sides with nothing beyond that are not on a cell's border.
    pub edges: Vec<[Vec3; 2]>,
    /// Metres of sides on the cells' borders that no neighbour shares.
    pub unshared: f32,
    joins: Vec<[usize; 2]>,
    pose: Affine3A,
}

/// A side on a cell's border: its triangle, the axis along it, and its ends.
type BorderSide = (usize, usize, [Vec3; 2]);

pub fn height_on([a, b, c]: &[Vec3; 3], point: Vec2) -> Option<f32> {
    let weight =
        |from: &Vec3, to: &Vec3| (from.xz() - point).as_dvec2().perp_dot((to.xz() - point).as_dvec2());
    let weights = glam::dvec3(weight(b, c), weight(c, a), weight(a, b));
    let weights = (weights / weights.element_sum()).as_vec3();
    weights.cmpge(Vec3::ZERO).all().then(|| weights.dot(Vec3::new(a.y, b.y, c.y)))
}

pub fn slope([a, b, c]: &[Vec3; 3]) -> f32 {
    let normal = (c - a).cross(b - a);
    normal.xz().length() / normal.y
}

pub fn area([a, b, c]: &[Vec3; 3]) -> f32 {
    (b - a).xz().as_dvec2().perp_dot((c - a).xz().as_dvec2()) as f32 / 2.0
}

pub fn nearest_on([from, to]: [Vec3; 2], point: Vec3) -> Vec3 {
    from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0))
}

impl Ground {
    pub fn new(bake: &Bake, pose: Affine3A) -> Self {
        let (triangles, headroom, edges, joins) = Default::default();
        let mut ground = Self { triangles, headroom, edges, unshared: 0.0, joins, pose };
        let mut border = Vec::new();
        for &cell in bake.first_cells() {
            let (baked, first) = (bake.cell(cell), ground.triangles.len());
            assert_eq!(baked.triangles.len(), baked.headroom.len());
            assert!(baked.headroom.iter().all(|&metres| metres >= 0.499));
            ground.triangles.extend(&baked.triangles);
            ground.headroom.extend(&baked.headroom);
            ground.join_within(first, IVec2::from(cell).as_vec2() * CELL_SIZE + CELL_ORIGIN, &mut border);
        }
        ground.join_across(&border);
        ground
    }

    fn join_within(&mut self, first: usize, min: Vec2, border: &mut Vec<BorderSide>) {
        let (mut sides, max) = (BTreeMap::new(), min + CELL_SIZE);
        let key = |ends: [Vec3; 2]| ends.map(|end| end.to_array().map(f32::to_bits));
        for (index, triangle @ &[a, b, c]) in self.triangles.iter().enumerate().skip(first) {
            assert!(area(triangle) > 0.0, "{triangle:?} is flipped");
            assert!(triangle.iter().all(|at| at.is_finite() && at.xz().clamp(min, max) == at.xz()));
            for ends in [[a, b], [b, c], [c, a]] {
                assert!(sides.insert(key(ends), (index, ends)).is_none(), "{ends:?} is used twice");
            }
        }
        for &(index, ends @ [from, to]) in sides.values() {
            let is_on =
                |axis: usize| [min, max].iter().any(|it| ends.iter().all(|end| end.xz()[axis] == it[axis]));
            match sides.get(&key([to, from])) {
                Some(beyond) => self.joins.push([index, beyond.0]),
                None if is_on(0) => border.push((index, 2, ends)),
                None if is_on(1) => border.push((index, 0, ends)),
                None => self.edges.push(ends),
            }
        }
    }

    fn join_across(&mut self, border: &[BorderSide]) {
        for &(index, axis, [from, to]) in border {
            self.unshared += (to[axis] - from[axis]).abs();
            for &(other, _, [start, end]) in
                border.iter().filter(|it| it.1 == axis && it.2[0][2 - axis] == from[2 - axis])
            {
                let low = from[axis].min(to[axis]).max(start[axis].min(end[axis]));
                let high = from[axis].max(to[axis]).min(start[axis].max(end[axis]));
                let height =
                    |a: Vec3, b: Vec3| a.lerp(b, ((low + high) / 2.0 - a[axis]) / (b[axis] - a[axis])).y;
                let is_opposite = (from[axis] < to[axis]) != (start[axis] < end[axis]);
                if is_opposite && low < high && (height(from, to) - height(start, end)).abs() < 0.5 {
                    self.joins.push([index, other]);
                    self.unshared -= high - low;
                }
            }
        }
    }

    /// The triangle within 0.3 m over or under a point, and how far over it that is.
    pub fn find(&self, point: impl Into<Vec3>) -> Option<(usize, f32)> {
        let point = self.pose.transform_point3(point.into());
        let over = |(index, triangle)| Some((index, height_on(triangle, point.xz())? - point.y));
        self.triangles.iter().enumerate().filter_map(over).find(|found| found.1.abs() < 0.3)
    }

    pub fn has(&self, point: impl Into<Vec3>) -> bool {
        self.find(point).is_some()
    }

    #[track_caller]
    pub fn at(&self, point: impl Into<Vec3>) -> (usize, f32) {
        let point = point.into();
        let Some(found) = self.find(point) else { panic!("there is no ground at {point}") };
        found
    }

    /// Whether triangles that `passes` accepts lead from one point to the other.
    #[track_caller]
    pub fn joins_by(
        &self,
        from: impl Into<Vec3>,
        to: impl Into<Vec3>,
        passes: impl Fn(usize) -> bool,
    ) -> bool {
        let mut joined = DisjointSet::with_len(self.triangles.len());
        for &[a, b] in self.joins.iter().filter(|pair| pair.iter().all(|&it| passes(it))) {
            joined.join(a, b);
        }
        joined.is_joined(self.at(from).0, self.at(to).0)
    }

    #[track_caller]
    pub fn joins(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> bool {
        self.joins_by(from, to, |_| true)
    }

    /// The edges at about a height, in the scene's coordinates.
    pub fn edges_at(&self, height: f32) -> Vec<[Vec3; 2]> {
        let edges = self.edges.iter().map(|ends| ends.map(|end| self.pose.inverse().transform_point3(end)));
        edges.filter(|ends| ends.iter().all(|end| (end.y - height).abs() < 0.3)).collect()
    }

    /// The width of a gap round the scene's origin, between the edges on either side of z = 0.
    pub fn gap(&self) -> f32 {
        let mut edges = self.edges_at(0.0);
        edges.retain(|&ends| nearest_on(ends, Vec3::ZERO).length() < 2.0);
        let (left, right): (Vec<_>, Vec<_>) = edges.into_iter().partition(|ends| ends[0].z + ends[1].z < 0.0);
        let reach = |a: [Vec3; 2], b| a.map(|end| nearest_on(b, end).distance(end));
        let pairs = left.iter().flat_map(|&a| right.iter().map(move |&b| [reach(a, b), reach(b, a)]));
        pairs.flatten().flatten().fold(f32::INFINITY, f32::min) + 2.0 * INSET
    }
}
