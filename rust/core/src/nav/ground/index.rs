//! Finds triangles by position. People carry their triangle, so a tick never asks.

use glam::{Vec3, Vec3Swizzles};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::{Ground, Spot, Triangle};
use crate::base::plan::{Rect, lift};

#[derive(Default)]
pub(super) struct TriangleIndex(RTree<GeomWithData<Rectangle<[f32; 2]>, u32>>);

impl TriangleIndex {
    pub fn new(triangles: &[Triangle]) -> Self {
        let entries = (0..).zip(triangles).map(|(index, triangle)| {
            let Rect { min, max } = triangle.bounds();
            GeomWithData::new(Rectangle::from_corners(min.into(), max.into()), index)
        });
        Self(RTree::bulk_load(entries.collect()))
    }

    /// The triangles, on any floor, whose bounds meet `area`.
    pub fn within(&self, area: Rect) -> impl Iterator<Item = u32> {
        let envelope = AABB::from_corners(area.min.into(), area.max.into());
        self.0.locate_in_envelope_intersecting(envelope).map(|entry| entry.data)
    }
}

impl Ground {
    /// The ground straight above and below `at`, on every floor.
    pub(crate) fn spots_at(&self, at: glam::Vec2) -> impl Iterator<Item = Spot> {
        let near = self.index.within(Rect::around([at]));
        near.filter(move |&triangle| self.triangle(triangle).contains(at))
            .map(move |triangle| Spot { at, triangle })
    }

    /// The triangles, on any floor, whose bounds meet `area`.
    pub(crate) fn triangles_within(&self, area: Rect) -> impl Iterator<Item = &Triangle> {
        self.index.within(area).map(|triangle| self.triangle(triangle))
    }

    /// The ground nearest to `point`, which is finite.
    pub(crate) fn nearest(&self, point: Vec3) -> Spot {
        self.nearest_within(point, f32::INFINITY, |_| true).unwrap_or_default()
    }

    /// The ground nearest to `point` within `reach` metres, on any piece that `accepts` takes.
    pub(crate) fn nearest_within(
        &self,
        point: Vec3,
        reach: f32,
        accepts: impl Fn(u32) -> bool,
    ) -> Option<Spot> {
        let mut best = (reach * reach, None);
        for (entry, least) in self.index.0.nearest_neighbor_iter_with_distance_2(point.xz().into()) {
            if least > best.0 {
                break;
            }
            let triangle = self.triangle(entry.data);
            let at = triangle.nearest(point.xz());
            let distance = lift(at, triangle.height_at(at)).distance_squared(point);
            if distance < best.0 && accepts(triangle.piece) {
                best = (distance, Some(Spot { at: triangle.inward(at), triangle: entry.data }));
            }
        }
        best.1
    }
}
