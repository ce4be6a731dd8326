//! Fills each area's outline with Delaunay triangles, and adds corners within it until they follow its heights.

use glam::{DVec2, DVec3, IVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;
use spade::handles::{FixedFaceHandle, FixedVertexHandle, InnerTag};
use spade::{ConstrainedDelaunayTriangulation, HasPosition, Point2, Triangulation};

use crate::areas::Areas;
use crate::field::{Field, NONE};
use crate::grid::{self, COLUMNS};
use crate::outline::{Corner, Outlines};
use crate::scan::Triangle;
use crate::{BakedCell, Cell};

/// Each round adds at most one corner to each triangle.
const MOST_ROUNDS: usize = 32;
/// Columns that an added corner keeps from the outline.
const OUTLINE_GAP: f64 = 0.45;

/// With x and z in columns, and y in metres.
struct Vertex(DVec3);

impl HasPosition for Vertex {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.0.x, self.0.z)
    }
}

type Face = FixedFaceHandle<InnerTag>;
type SideKey = [[u32; 3]; 2];

/// The triangles of one area.
struct Mesh<'a> {
    field: &'a Field,
    areas: &'a Areas,
    area: usize,
    /// The area's floor in each column. Other columns hold those of earlier areas.
    floors: &'a [u32],
    triangulation: ConstrainedDelaunayTriangulation<Vertex>,
    /// The sides of the outline, with the area on their left.
    outline: Vec<[FixedVertexHandle; 2]>,
}

pub fn ground(cell: Cell, field: &Field, areas: &Areas, outlines: &Outlines) -> BakedCell {
    let (mut ground, mut floors) = (BakedCell::default(), vec![NONE; COLUMNS]);
    let mut drawn = FxHashSet::default();
    for ring in outlines.rings.iter().flatten() {
        let corners: Vec<_> = ring.kept(&outlines.corners).map(Corner::point).collect();
        drawn.extend(
            corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| side_key([from, to])),
        );
    }
    for (area, members) in areas.members.iter().enumerate() {
        members.iter().for_each(|&floor| floors[grid::index(field.floors[floor].column())] = floor as u32);
        let (triangulation, outline) = Default::default();
        let mut mesh = Mesh { field, areas, area, floors: &floors, triangulation, outline };
        mesh.add_outline(outlines);
        mesh.follow_heights();
        mesh.split_sides_drawn_before(&mut drawn);
        let [least, most] = range(members.iter().map(|&floor| areas.headroom.metres[floor]));
        for triangle in mesh.faces().into_iter().map(|face| mesh.triangle(face)) {
            ground
                .triangles
                .push(triangle.0.map(|corner| grid::to_level(cell, corner.xz(), corner.y as f32)));
            ground.headroom.push((least < most).then(|| mesh.headroom(&triangle)).flatten().unwrap_or(least));
        }
    }
    without_clashes(ground)
}

/// The same whichever way the side runs.
fn side_key(ends: [DVec3; 2]) -> SideKey {
    let [a, b] = ends.map(|end| end.as_vec3().to_array().map(f32::to_bits));
    [a.min(b), a.max(b)]
}

/// Where the outlines of two floors still run between the same two corners, the smaller triangle gives way.
fn without_clashes(ground: BakedCell) -> BakedCell {
    let area = |[a, b, c]: [Vec3; 3]| (b - a).xz().as_dvec2().perp_dot((c - a).xz().as_dvec2());
    let mut order: Vec<_> = ground.triangles.iter().map(|&triangle| area(triangle)).zip(0_usize..).collect();
    order.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut drawn, mut is_kept) = (FxHashSet::default(), vec![false; order.len()]);
    for (_, index) in order.into_iter().filter(|&(area, _)| area > 0.0) {
        let [a, b, c] = ground.triangles[index].map(|corner: Vec3| corner.to_array().map(f32::to_bits));
        let sides = [[a, b], [b, c], [c, a]];
        if !sides.iter().any(|side| drawn.contains(side)) {
            drawn.extend(sides);
            is_kept[index] = true;
        }
    }
    let all = ground.triangles.into_iter().zip(ground.headroom).zip(is_kept);
    let (triangles, headroom) = all.filter_map(|(it, is_kept)| is_kept.then_some(it)).unzip();
    BakedCell { triangles, headroom }
}

fn range(numbers: impl Iterator<Item = f32>) -> [f32; 2] {
    numbers.fold([f32::INFINITY, f32::NEG_INFINITY], |[least, most], it| [least.min(it), most.max(it)])
}

impl Mesh<'_> {
    fn add(&mut self, point: DVec3) -> Option<FixedVertexHandle> {
        self.triangulation.insert(Vertex(point)).ok()
    }

    fn add_outline(&mut self, outlines: &Outlines) {
        for ring in &outlines.rings[self.area] {
            let kept = ring.kept(&outlines.corners);
            let added: Vec<_> = kept.filter_map(|it| self.add(it.point())).collect();
            self.outline
                .extend((0..added.len()).map(|index| [added[index], added[(index + 1) % added.len()]]));
        }
        for &[from, to] in &self.outline {
            self.triangulation.try_add_constraint(from, to);
        }
    }

    /// The faces within the outline.
    fn faces(&self) -> Vec<Face> {
        let sides = self
            .outline
            .iter()
            .filter_map(|&[from, to]| self.triangulation.get_edge_from_neighbors(from, to));
        let mut waiting: Vec<_> = sides.filter_map(|side| side.face().as_inner()).collect();
        let (mut faces, mut is_seen) = (Vec::new(), vec![false; self.triangulation.num_all_faces()]);
        while let Some(face) = waiting.pop() {
            if !std::mem::replace(&mut is_seen[face.index()], true) {
                faces.push(face.fix());
                let open = face.adjacent_edges().into_iter().filter(|side| !side.is_constraint_edge());
                waiting.extend(open.filter_map(|side| side.rev().face().as_inner()));
            }
        }
        faces
    }

    fn triangle(&self, face: Face) -> Triangle {
        Triangle(self.triangulation.face(face).vertices().map(|vertex| vertex.data().0))
    }

    fn floor(&self, x: i32, row: i32) -> Option<usize> {
        let floor = self.floors[grid::index(IVec2::new(x, row))] as usize;
        (self.areas.of_floor.get(floor) == Some(&(self.area as u32))).then_some(floor)
    }

    fn follow_heights(&mut self) {
        let heights = self.areas.members[self.area].iter().map(|&floor| self.areas.shape.heights[floor]);
        let [low, high] = range(heights.chain(self.triangulation.vertices().map(|it| it.data().0.y as f32)));
        if low == high {
            return;
        }
        let mut judged = FxHashSet::default();
        for _ in 0..MOST_ROUNDS {
            let key =
                |face: Face| self.triangulation.face(face).vertices().map(|vertex| vertex.fix().index());
            let fresh = self.faces().into_iter().filter(|&face| !judged.contains(&key(face)));
            let mut misses: Vec<_> = fresh.map(|face| (face, key(face), self.worst_floor(face))).collect();
            judged.extend(misses.extract_if(.., |miss| miss.2.is_none()).map(|miss| miss.1));
            if misses.is_empty() {
                return;
            }
            misses.sort_by(|a, b| b.2.map_or(0.0, |it| it.1).total_cmp(&a.2.map_or(0.0, |it| it.1)));
            for (face, corners, worst) in misses {
                // A face that an earlier corner has changed waits for the next round.
                let is_same =
                    self.triangulation.face(face).vertices().map(|vertex| vertex.fix().index()) == corners;
                if let Some((floor, _)) = worst.filter(|_| is_same) {
                    self.add(
                        self.field.floors[floor]
                            .middle()
                            .extend(self.areas.shape.heights[floor])
                            .xzy()
                            .as_dvec3(),
                    );
                }
            }
        }
    }

    /// A ramp and the floor under it may touch at two corners. If both drew the side between them, they would join.
    fn split_sides_drawn_before(&mut self, drawn: &mut FxHashSet<SideKey>) {
        let sides = self.faces().into_iter().flat_map(|face| self.triangulation.face(face).adjacent_edges());
        let inner =
            sides.filter(|side| !side.is_constraint_edge() && side.from().index() < side.to().index());
        let ends = inner.map(|side| side.vertices().map(|vertex| vertex.data().0));
        let middles: Vec<_> =
            ends.filter(|&ends| !drawn.insert(side_key(ends))).map(|[a, b]| (a + b) / 2.0).collect();
        for middle in middles {
            self.add(middle);
        }
    }

    /// The floor whose height a face misses by most beyond its tolerance, and by how much.
    fn worst_floor(&self, face: Face) -> Option<(usize, f32)> {
        let (triangle, shape, mut worst) = (self.triangle(face), &self.areas.shape, None);
        let sides = self.triangulation.face(face).adjacent_edges();
        let is_clear = |middle: DVec2| {
            let point = Point2::new(middle.x, middle.y);
            let is_far = |distance_squared: f64| distance_squared >= OUTLINE_GAP * OUTLINE_GAP;
            triangle.0.iter().all(|corner| is_far(corner.xz().distance_squared(middle)))
                && sides.iter().all(|side| !side.is_constraint_edge() || is_far(side.distance_2(point)))
        };
        for row in triangle.rows() {
            let crossing = triangle.crossing(row);
            for x in crossing.columns.clone() {
                let Some(floor) = self.floor(x, row) else { continue };
                let miss = (crossing.height(x) - shape.heights[floor]).abs() - shape.tolerance(floor);
                if miss > worst.map_or(0.0, |(_, most)| most) && is_clear(IVec2::new(x, row).as_dvec2() + 0.5)
                {
                    worst = Some((floor, miss));
                }
            }
        }
        worst
    }

    /// The least of the area's floors that a triangle touches.
    fn headroom(&self, triangle: &Triangle) -> Option<f32> {
        let floors = |row: i32| triangle.strip(row).columns().filter_map(move |x| self.floor(x, row));
        triangle.rows().flat_map(floors).map(|floor| self.areas.headroom.metres[floor]).reduce(f32::min)
    }
}
