//! Finds triangles by position. People carry their triangle, so a step never asks.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::{Ground, Spot, Triangle};
use crate::base::plan::Rect;

type Entry = GeomWithData<Rectangle<[f32; 2]>, u32>;

/// Numbers, by the rectangles that they stand for.
#[derive(Default)]
pub(crate) struct BoxIndex(RTree<Entry>);

fn entry(Rect { min, max }: Rect, number: u32) -> Entry {
    GeomWithData::new(Rectangle::from_corners(min.into(), max.into()), number)
}

impl BoxIndex {
    /// They are numbered from 0.
    pub fn new(boxes: impl Iterator<Item = Rect>) -> Self {
        Self(RTree::bulk_load(boxes.zip(0..).map(|(rect, number)| entry(rect, number)).collect()))
    }

    pub fn insert(&mut self, rect: Rect, number: u32) {
        self.0.insert(entry(rect, number));
    }

    pub fn remove(&mut self, rect: Rect, number: u32) {
        self.0.remove(&entry(rect, number));
    }

    /// Those that meet `area`.
    pub fn within(&self, area: Rect) -> impl Iterator<Item = u32> {
        let envelope = AABB::from_corners(area.min.into(), area.max.into());
        self.0.locate_in_envelope_intersecting(envelope).map(|entry| entry.data)
    }

    /// All, the nearest to `at` first, each with the square of its distance.
    fn nearest(&self, at: Vec2) -> impl Iterator<Item = (u32, f32)> {
        self.0.nearest_neighbor_iter_with_distance_2(at.into()).map(|(entry, least)| (entry.data, least))
    }
}

impl Ground {
    /// The ground straight above and below `at`, on every floor.
    pub(crate) fn spots_at(&self, at: Vec2) -> impl Iterator<Item = Spot> {
        let near = self.triangles_within(Rect::around([at]));
        near.filter(move |it| it.1.contains(at)).map(move |(triangle, _)| Spot { at, triangle })
    }

    /// The triangles, on any floor, whose bounds meet `area`. Each has its id.
    pub(crate) fn triangles_within(&self, area: Rect) -> impl Iterator<Item = (u32, &Triangle)> {
        let mut tiles: Vec<_> = self.index.within(area).map(|slot| &self.tiles[slot as usize]).collect();
        tiles.sort_unstable_by_key(|it| (it.cell, it.tile.stamp));
        let ids = tiles.into_iter().flat_map(move |it| it.tile.index.within(area).map(|own| it.first + own));
        ids.map(|id| (id, self.triangle(id)))
    }

    /// The ground nearest to `point`, which is finite.
    pub(crate) fn nearest(&self, point: Vec3) -> Spot {
        self.nearest_within(point, f32::INFINITY, |_| true).unwrap_or_default()
    }

    /// Of the nearest points of the triangles within `reach` metres of `point`, the nearest that `accepts` takes.
    pub(crate) fn nearest_within(
        &self,
        point: Vec3,
        reach: f32,
        accepts: impl Fn(Spot) -> bool,
    ) -> Option<Spot> {
        // Ties go by the id, as the order of the tiles in the index depends on when they came.
        let mut best = ((reach * reach, 0), None);
        for (slot, least) in self.index.nearest(point.xz()) {
            if least > best.0.0 {
                break;
            }
            let tile = &self.tiles[slot as usize];
            for (own, least) in tile.tile.index.nearest(point.xz()) {
                if least > best.0.0 {
                    break;
                }
                let triangle = self.triangle(tile.first + own);
                let spot = Spot { at: triangle.nearest(point.xz()), triangle: tile.first + own };
                let order = (self.point(spot).distance_squared(point).max(least), spot.triangle);
                let spot = Spot { at: triangle.inward(spot.at), ..spot };
                if order < best.0 && accepts(spot) {
                    best = (order, Some(spot));
                }
            }
        }
        best.1
    }
}
