//! Rectangles of the level's plan.

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::{CELL_ORIGIN, CELL_SIZE, Cell};

#[derive(Clone, Copy, Debug)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |rect, at| rect.with(Self { min: at, max: at }))
    }

    pub fn of_face([a, b, c]: &[Vec3; 3]) -> Self {
        Self { min: a.xz().min(b.xz()).min(c.xz()), max: a.xz().max(b.xz()).max(c.xz()) }
    }

    pub fn of_cell(cell: Cell) -> Self {
        let min = IVec2::from(cell).as_vec2() * CELL_SIZE + CELL_ORIGIN;
        Self { min, max: min + CELL_SIZE }
    }

    pub fn with(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn within(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn grown(self, metres: f32) -> Self {
        Self { min: self.min - metres, max: self.max + metres }
    }

    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub fn area(self) -> f32 {
        (self.max - self.min).max(Vec2::ZERO).element_product()
    }

    pub fn distance(self, point: Vec2) -> f32 {
        point.distance(point.max(self.min).min(self.max))
    }

    /// The first and the last of the cells that it touches.
    pub fn cell_range(self) -> [IVec2; 2] {
        match self.is_empty() {
            true => [IVec2::ONE, IVec2::ZERO],
            false => [self.min, self.max].map(|at| ((at - CELL_ORIGIN) / CELL_SIZE).floor().as_ivec2()),
        }
    }

    /// The cells that it touches, sorted.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let [low, high] = self.cell_range();
        (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |z| [x, z]))
    }

    pub fn cell_count(self) -> usize {
        let [low, high] = self.cell_range();
        (high - low + 1).element_product() as usize
    }

    /// Square metres of the cells that it touches.
    pub fn cell_area(self) -> f32 {
        self.cell_count() as f32 * CELL_SIZE * CELL_SIZE
    }

    /// Whether the face, seen from above, meets it.
    pub fn meets(self, face: &[Vec3; 3]) -> bool {
        if self.within(Self::of_face(face)).is_empty() {
            return false;
        }
        let (min, max) = (self.min.as_dvec2(), self.max.as_dvec2());
        let corners = face.map(|corner| corner.xz().as_dvec2() - (min + max) / 2.0);
        let is_apart_along = |axis: DVec2| {
            let (reach, along) = (axis.abs().dot(max - min) / 2.0, corners.map(|corner| axis.dot(corner)));
            along.iter().all(|&it| it > reach) || along.iter().all(|&it| it < -reach)
        };
        !(0..3).any(|side| is_apart_along((corners[(side + 1) % 3] - corners[side]).perp()))
    }
}
