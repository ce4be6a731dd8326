//! Anyone's triangles as a [`Terrain`]. They need not enclose anything, so this tells a sure way, but not that
//! there is none.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::buckets::Buckets;
use crate::terrain::{Floor, HIGHEST_STEP, LEAST_HEADROOM, STEEPEST_GRADE, SURE_GRADE, SURE_STEP, Terrain};

/// Metres within which two faces are one surface.
const SAME_HEIGHT: f32 = 0.005;
/// The share of a face by which it reaches over its sides, so that rounding leaves no crack between two.
const SEAM: f32 = 1e-5;
/// Metres above the floor at which rays look for rails and fences.
const RAILS: [f32; 6] = [SURE_STEP, 0.75, 1.0, 1.3, 1.6, 1.9];
/// Metres beyond its bounds within which a mesh is known, as a walk may stray from them.
const OUTSKIRTS: f32 = 40.0;

pub struct Mesh {
    faces: Vec<[Vec3; 3]>,
    bounds: [Vec2; 2],
    buckets: Buckets,
}

impl Mesh {
    /// The `faces` are clockwise from outside. Ways are looked for only within `bounds`.
    pub fn new(faces: Vec<[Vec3; 3]>, bounds: [Vec2; 2]) -> Self {
        let known = [bounds[0] - OUTSKIRTS, bounds[1] + OUTSKIRTS];
        Self { buckets: Buckets::new(known, faces.iter().map(|it| it.map(Vec3::xz))), faces, bounds }
    }
}

/// The height of a face over a point in plan, and its outward normal.
fn pierce([a, b, c]: [Vec3; 3], at: Vec2) -> Option<(f32, Vec3)> {
    let (first, second, offset) = (b - a, c - a, at - a.xz());
    let area = first.xz().perp_dot(second.xz());
    let (u, v) = (offset.perp_dot(second.xz()) / area, first.xz().perp_dot(offset) / area);
    (u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM)
        .then(|| (a.y + u * first.y + v * second.y, second.cross(first)))
}

/// Metres that a face rises along its line of `fall` through `at`. A kerb along a hill rises little that way, however
/// high its one end is over the other.
fn rise_across([a, b, c]: [Vec3; 3], at: Vec2, fall: Vec2) -> f32 {
    let heights = [(a, b), (b, c), (c, a)].into_iter().filter_map(|(from, to)| {
        let share = fall.perp_dot(at - from.xz()) / fall.perp_dot((to - from).xz());
        (0.0..=1.0).contains(&share).then(|| from.lerp(to, share).y)
    });
    heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min)
}

/// The share of the way at which it passes through a face, from either side.
fn cross([a, b, c]: [Vec3; 3], from: Vec3, to: Vec3) -> Option<f32> {
    let (first, second, way, offset) = (b - a, c - a, to - from, from - a);
    let (across, along) = (way.cross(second), offset.cross(first));
    let [u, v, share] =
        [offset.dot(across), way.dot(along), second.dot(along)].map(|it| it / first.dot(across));
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && (0.0..=1.0).contains(&share)).then_some(share)
}

impl Terrain for Mesh {
    fn bounds(&self) -> [Vec2; 2] {
        self.bounds
    }

    fn floors(&self, at: Vec2, visit: &mut dyn FnMut(Floor)) {
        let faces = self.buckets.at(at).map(|index| self.faces[index]);
        let mut met: Vec<_> = faces.filter_map(|face| Some((pierce(face, at)?, face))).collect();
        met.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
        for (index, &((y, normal), face)) in met.iter().enumerate().filter(|it| it.1.0.1.y > 0.0) {
            let mut above = met[index + 1..].iter().map(|it| it.0);
            let over = above.find(|&(height, normal)| normal.y > 0.0 || height > y + SAME_HEIGHT);
            let heights = Vec3::from(face.map(|it| it.y));
            let is_kerb = heights.max_element() - heights.min_element() <= SURE_STEP;
            let grade = if is_kerb { 0.0 } else { normal.xz().length() / normal.y };
            let ceiling = over.map_or(f32::INFINITY, |it| it.0);
            // Under a face that looks up may be the inside of a solid.
            let is_doubtful = grade > SURE_GRADE || over.is_some_and(|it| it.1.y > 0.0);
            let may_be_a_step = || rise_across(face, at, normal.xz()) <= HIGHEST_STEP;
            if (grade <= STEEPEST_GRADE || may_be_a_step()) && ceiling - y >= LEAST_HEADROOM {
                visit(Floor { y, ceiling, cost: grade.hypot(1.0), is_doubtful });
            }
        }
    }

    fn hit(&self, a: Vec3, b: Vec3) -> Option<f32> {
        self.buckets.least_along(a.xz(), b.xz(), |index| cross(self.faces[index], a, b))
    }

    fn may_hinder(&self, a: Vec3, b: Vec3) -> bool {
        let floor = a.y.max(b.y);
        let faces = self.buckets.at(a.midpoint(b).xz()).map(|index| self.faces[index]);
        faces.filter(|face| face.iter().any(|it| it.y > floor + RAILS[0])).any(|face| {
            RAILS.iter().any(|rail| cross(face, a.with_y(floor + rail), b.with_y(floor + rail)).is_some())
        })
    }
}
