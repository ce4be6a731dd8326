//! The real surface under the ground, for feet to stand on.

use std::sync::Arc;

use gentio_bake::HeightField;
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::Screens;
use crate::base::limits;
use crate::base::lists::Lists;
use crate::base::plan::{Rect, lift};
use crate::nav::ground::{BoxIndex, Triangle};

/// Metres above and below the navigation mesh within which the real surface lies.
const ABOVE: f32 = 0.35;
const BELOW: f32 = 0.6;
/// Rise per metre above which a face is no floor.
const STEEPEST: f32 = 3.0;
/// Square metres from which a face is large. One plane under a town must not make the town's cells coarse.
const LARGE: f32 = 1000.0;
/// Cells are this many metres wide, for the small faces and for the large, or wider where that would make more than so
/// many in all, or for each face.
const FINEST_CELLS: [f32; 2] = [1.0, 16.0];
const MOST_CELLS: [f32; 2] = [2e6, 1e4];
const CELLS_PER_FACE: f32 = 64.0;

/// A level's faces in grids, since every walker asks in every tick.
pub struct Surface<T = ()> {
    /// In the level's coordinates. The faces are relative to it.
    middle: Vec3,
    grids: Vec<Grid<T>>,
    terrains: Vec<Terrain<T>>,
    /// Of the terrains.
    index: BoxIndex,
    screens: Option<Screens>,
}

pub(super) struct Terrain<T> {
    pub heights: Arc<HeightField>,
    /// Metres that are added to them.
    pub lift: f32,
    pub value: T,
}

struct Face<T> {
    corners: [Vec2; 3],
    /// At the first corner.
    height: f32,
    slope: Vec2,
    value: T,
}

struct Grid<T> {
    faces: Vec<Face<T>>,
    cells: Lists<u32>,
    corner: Vec2,
    cell_size: f32,
    counts: UVec2,
}

impl Surface {
    /// `faces` are in the level's coordinates, and of either winding.
    pub fn new(faces: impl Iterator<Item = [Vec3; 3]>) -> Self {
        Self::with_terrains(faces, &[])
    }

    pub fn with_terrains(faces: impl Iterator<Item = [Vec3; 3]>, terrains: &[Arc<HeightField>]) -> Self {
        let terrains = terrains.iter().map(|it| Terrain { heights: it.clone(), lift: 0.0, value: () });
        Self::with_values(faces.map(|face| (face, ())), terrains.collect())
    }

    /// Without them nothing is known of what is in the way of a look.
    pub fn with_screens(self, screens: Screens) -> Self {
        Self { screens: Some(screens), ..self }
    }

    /// Whether it is known that nothing is between two points, which are relative to `anchor`.
    pub(super) fn is_clear(&self, from: Vec3, to: Vec3, anchor: Vec3) -> bool {
        /// Metres between the points at which a terrain is looked at, unless that makes more than so many.
        const STEP: f32 = 0.5;
        const MOST_STEPS: f32 = 1000.0;
        let steps =
            if self.terrains.is_empty() { 0.0 } else { (from.distance(to) / STEP).ceil().min(MOST_STEPS) };
        let mut points = (1..steps as u32).map(|step| from.lerp(to, step as f32 / steps));
        self.screens.as_ref().is_some_and(|it| !it.block(from + anchor, to + anchor))
            && points.all(|point| self.terrains_at(point, anchor).all(|top| top.0 <= point.y))
    }

    pub(super) fn floor(face: [Vec3; 3]) -> Option<Triangle> {
        let is_in_range = face.into_iter().all(limits::is_in_range);
        Triangle::new(face).filter(|it| is_in_range && it.slope.length() < STEEPEST)
    }

    /// Whether anything lies more than a storey above `point`, which is relative to `anchor`.
    pub(super) fn covers(&self, point: Vec3, anchor: Vec3) -> bool {
        const STOREY: f32 = 2.0;
        let at = point.xz() + (anchor - self.middle).xz();
        let mut faces = self.grids.iter().flat_map(|grid| grid.near(at));
        faces.any(|it| it.contains(at) && it.height + it.slope.dot(at - it.corners[0]) > point.y + STOREY)
            || self.terrains_at(point, anchor).any(|top| top.0 > point.y + STOREY)
    }

    /// The top of what one stands on at `point` of the navigation mesh, which is relative to `anchor`.
    #[inline]
    pub(super) fn height_near(&self, point: Vec3, anchor: Vec3) -> Option<f32> {
        self.top_near(point, anchor).map(|top| top.0)
    }
}

impl<T: Copy> Surface<T> {
    pub(super) fn with_values(
        faces: impl Iterator<Item = ([Vec3; 3], T)>,
        terrains: Vec<Terrain<T>>,
    ) -> Self {
        let faces: Vec<_> = faces.filter(|face| Surface::floor(face.0).is_some()).collect();
        let middle = faces.get(faces.len() / 2).map_or(Vec3::ZERO, |face| lift(face.0[0].xz().round(), 0.0));
        let local = || {
            faces
                .iter()
                .filter_map(|&(face, value)| Some((Triangle::new(face.map(|at| at - middle))?, value)))
        };
        let grid = |kind: usize| {
            Grid::new(
                || local().filter(|it| usize::from(it.0.area() > LARGE) == kind),
                FINEST_CELLS[kind],
                MOST_CELLS[kind],
            )
        };
        let index = BoxIndex::new(terrains.iter().map(|it| Rect::around(it.heights.corners())));
        Self { middle, grids: (0..2).filter_map(grid).collect(), terrains, index, screens: None }
    }

    /// The height and the value of the face that one stands on there.
    #[inline]
    pub(super) fn top_near(&self, point: Vec3, anchor: Vec3) -> Option<(f32, T)> {
        let at = point.xz() + (anchor - self.middle).xz();
        let faces = self.grids.iter().flat_map(|grid| grid.near(at)).filter(|face| face.contains(at));
        let tops = faces.map(|face| (face.height + face.slope.dot(at - face.corners[0]), face.value));
        let is_near = |top: &(f32, T)| (point.y - BELOW..point.y + ABOVE).contains(&top.0);
        let higher = |best: (f32, T), top: (f32, T)| if top.0 > best.0 { top } else { best };
        let of_faces = tops.filter(is_near).reduce(higher);
        if self.terrains.is_empty() {
            return of_faces;
        }
        of_faces.into_iter().chain(self.terrains_at(point, anchor).filter(is_near)).reduce(higher)
    }

    fn terrains_at(&self, point: Vec3, anchor: Vec3) -> impl Iterator<Item = (f32, T)> {
        let at = (point + anchor).xz();
        let near = self.index.within(Rect::around([at])).map(|number| &self.terrains[number as usize]);
        near.filter_map(move |it| Some((it.heights.height_at(at)? + it.lift, it.value)))
    }
}

impl std::fmt::Debug for Surface {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Surface").finish_non_exhaustive()
    }
}

impl<T> Face<T> {
    #[inline]
    fn contains(&self, at: Vec2) -> bool {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]].into_iter().all(|[a, b]| (b - a).perp_dot(at - a) >= 0.0)
    }
}

impl<T> Grid<T> {
    fn new<I: Iterator<Item = (Triangle, T)>>(faces: impl Fn() -> I, finest: f32, most: f32) -> Option<Self> {
        let (count, bounds) =
            faces().fold((0.0, Rect::EMPTY), |(count, rect), it| (count + 1.0, rect.union(it.0.bounds())));
        let most = most.min(MOST_CELLS[1] + CELLS_PER_FACE * count);
        let cell_size = (bounds.size().element_product() / most)
            .sqrt()
            .max(bounds.size().max_element() / most)
            .max(finest);
        let counts = (bounds.size() / cell_size).as_uvec2() + 1;
        let mut grid =
            Self { faces: Vec::new(), cells: Lists::default(), corner: bounds.min, cell_size, counts };
        let mut pairs = Vec::new();
        for (index, (face, value)) in (0..).zip(faces()) {
            let (low, high) = (grid.cell(face.bounds().min), grid.cell(face.bounds().max));
            for cell in (low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| UVec2::new(x, z))) {
                let centre = bounds.min + (cell.as_vec2() + 0.5) * cell_size;
                if face.nearest(centre).distance(centre) < 0.71 * cell_size {
                    pairs.push((cell.y * counts.x + cell.x, index));
                }
            }
            grid.faces.push(Face {
                corners: face.corners,
                height: face.heights[0],
                slope: face.slope,
                value,
            });
        }
        (count > 0.0).then(|| Self { cells: Lists::new(counts.element_product() as usize, pairs), ..grid })
    }

    #[inline]
    fn near(&self, at: Vec2) -> impl Iterator<Item = &Face<T>> {
        let cell = self.cell(at);
        self.cells[cell.y * self.counts.x + cell.x].iter().map(|&index| &self.faces[index as usize])
    }

    #[inline]
    fn cell(&self, at: Vec2) -> UVec2 {
        ((at - self.corner) / self.cell_size).as_uvec2().min(self.counts - 1)
    }
}
