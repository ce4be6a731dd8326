//! Builds a mesh out of grids of points, as finely as a tier needs.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3};
use rustc_hash::FxHashMap;

use crate::mesh::{Surface, Vertex};
use crate::paint::Paint;

/// The bones that carry a point, and their weights.
pub type Ties = [(usize, f32); 4];

pub fn tied(bone: usize) -> Ties {
    [(bone, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]
}

/// Passes from `first` to each of `joints` in turn as `along` grows. A joint is its bone, where it lies and
/// how far to either side it blends.
pub fn chain(along: f32, first: usize, joints: &[(usize, f32, f32)]) -> Ties {
    let mut ties = tied(first);
    for (slot, &(bone, at, softness)) in (1..).zip(joints) {
        let share = ease(at - softness, at + softness, along);
        ties.iter_mut().for_each(|tie| tie.1 *= 1.0 - share);
        ties[slot] = (bone, share);
    }
    ties
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub fn ease(from: f32, to: f32, at: f32) -> f32 {
    let part = ((at - from) / (to - from)).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}

#[derive(Clone, Copy)]
pub struct Point {
    pub at: Vec3,
    pub swell: Vec3,
    /// The paint from this row to the next.
    pub paint: Paint,
    pub shade: f32,
    pub uv: Vec2,
}

impl Point {
    pub fn new(at: Vec3, paint: Paint) -> Self {
        Self { at, swell: Vec3::ZERO, paint, shade: 1.0, uv: Vec2::ZERO }
    }
}

pub struct Sculptor {
    pub surface: Surface,
    /// How far the mesh may stray from the true shape, in heights.
    pub tolerance: f32,
    /// What is added next is mirrored from left to right.
    pub is_mirrored: bool,
    pub is_of_head: bool,
}

impl Sculptor {
    pub fn new(tolerance: f32) -> Self {
        Self { surface: Surface::default(), tolerance, is_mirrored: false, is_of_head: false }
    }

    /// The sides that a circle of `radius` needs.
    pub fn sides(&self, radius: f32) -> usize {
        let sides = PI / (1.0 - self.tolerance / radius).max(0.0).acos();
        (sides.round() as usize).max(4).next_multiple_of(2)
    }

    /// Whether a detail of this size would show.
    pub fn shows(&self, size: f32) -> bool {
        size > 2.0 * self.tolerance
    }

    /// Sculpts the left side, which is 0, and its mirror image.
    pub fn both_sides(&mut self, sculpt: impl Fn(&mut Self, usize)) {
        for side in [1, 0] {
            self.is_mirrored = side == 1;
            sculpt(self, side);
        }
    }

    /// An ellipsoid on one bone.
    pub fn ball(&mut self, centre: Vec3, radii: Vec3, turn: Quat, paint: Paint, bone: usize) {
        if !self.shows(radii.max_element()) {
            return;
        }
        let (rows, columns) = (self.sides(radii.y).max(6) / 2, self.sides(radii.x.max(radii.z)));
        let point = |row: usize, column: usize| {
            let way = bearing(PI * (1.0 - row as f32 / rows as f32), TAU * column as f32 / columns as f32);
            Point::new(centre + turn * (way * radii), paint)
        };
        self.grid([rows + 1, columns], true, point, |_| tied(bone));
    }

    /// Rows follow one another upwards, and columns from the front to the left, or any turn of that.
    pub fn grid(
        &mut self,
        [rows, columns]: [usize; 2],
        is_closed: bool,
        point: impl Fn(usize, usize) -> Point,
        ties: impl Fn(Vec3) -> Ties,
    ) {
        let points: Vec<_> = (0..rows * columns).map(|at| point(at / columns, at % columns)).collect();
        let mut triangles = Vec::new();
        for row in 0..rows - 1 {
            for column in 0..columns - usize::from(!is_closed) {
                let [a, b] = [column, (column + 1) % columns].map(|column| row * columns + column);
                let paint = points[a].paint;
                triangles.extend([([a, a + columns, b + columns], paint), ([a, b + columns, b], paint)]);
            }
        }
        let across = |[a, b, c]: [usize; 3]| (points[c].at - points[a].at).cross(points[b].at - points[a].at);
        triangles.retain(|(ends, _)| across(*ends).length() > 1e-8);

        // Points that coincide, as at a pole, share their normal.
        let spot = |at: usize| (points[at].at * 1e5).round().as_ivec3();
        let mut normals = FxHashMap::<_, Vec3>::default();
        for (ends, _) in &triangles {
            ends.iter().for_each(|&end| *normals.entry(spot(end)).or_default() += across(*ends));
        }
        let mut made = FxHashMap::default();
        for (mut ends, paint) in triangles {
            if self.is_mirrored {
                ends.reverse();
            }
            for end in ends {
                let index = *made.entry((end, paint as u8)).or_insert_with(|| {
                    self.add(Point { paint, ..points[end] }, normals[&spot(end)], ties(points[end].at))
                });
                self.surface.indices.push(index);
            }
        }
    }

    fn add(&mut self, point: Point, normal: Vec3, mut ties: Ties) -> u32 {
        let mirror = Vec3::new(if self.is_mirrored { -1.0 } else { 1.0 }, 1.0, 1.0);
        ties.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.surface.vertices.push(Vertex {
            position: point.at * mirror,
            normal: normal.normalize_or(Vec3::Y) * mirror,
            uv: point.uv,
            color: Vec3::splat(point.shade),
            bones: ties.map(|tie| tie.0 as u16),
            weights: ties.map(|tie| tie.1),
            paint: point.paint as u8,
            swell: point.swell * mirror,
            is_of_head: self.is_of_head,
        });
        self.surface.vertices.len() as u32 - 1
    }
}

/// The unit vector `down` radians from straight up, and `round` radians from the front to the left.
pub fn bearing(down: f32, round: f32) -> Vec3 {
    Vec3::new(down.sin() * round.sin(), down.cos(), down.sin() * round.cos())
}
