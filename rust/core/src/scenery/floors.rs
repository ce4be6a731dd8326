//! The ground as tools draw it and point at it. It is that of most of the population, and all is global.

use std::collections::BTreeSet;

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use super::starts::inhabited_pieces;
use super::{Scenery, layout};
use crate::base::plan::{Rect, clip_polygon};
use crate::nav::ground::{Ground, Spot, Terrain, Triangle};

/// A view of the ground, good until the crowd changes.
pub struct Floors<'a> {
    terrain: &'a Terrain,
    ground: &'a Ground,
    /// The pieces that the population can get to.
    reached: BTreeSet<u32>,
}

impl<'a> Floors<'a> {
    pub(crate) fn of(scenery: &'a Scenery) -> Option<Self> {
        let (index, ground) = layout::main_ground(scenery)?;
        let inhabited = inhabited_pieces(ground, index, scenery.sites());
        let is_reached = |piece: &u32| inhabited.iter().any(|&from| ground.leads(from, *piece));
        let reached = (0..ground.pieces.len() as u32).filter(is_reached).collect();
        Some(Self { terrain: scenery.networks().terrain(), ground, reached })
    }

    /// Changes with the ground, and when other pieces of it are reached.
    pub fn identity(&self) -> impl std::hash::Hash + use<> {
        let first = self.faces().next().map(|face| face.0[0].to_array().map(f32::to_bits));
        let areas: Vec<_> = self.ground.pieces.iter().map(|piece| piece.area.to_bits()).collect();
        (self.ground.triangles().len(), first, areas, self.reached.clone())
    }

    /// Each triangle, and whether the population can get to it.
    pub fn faces(&self) -> impl Iterator<Item = ([Vec3; 3], bool)> {
        let corners = |triangle: &Triangle| [0, 1, 2].map(|corner| self.global(triangle.point(corner)));
        self.ground.triangles().iter().map(move |it| (corners(it), self.reached.contains(&it.piece)))
    }

    /// The square metres that the population can get to, and the number of islands that it cannot.
    pub fn summary(&self) -> (f32, usize) {
        let area = self.reached.iter().map(|&piece| self.ground.pieces[piece as usize].area).sum();
        (area, self.ground.pieces.len() - self.reached.len())
    }

    /// The convex parts of the reachable ground, on every floor, that lie within a convex `outline`.
    pub fn within(&self, outline: &[Vec2]) -> Vec<Vec<Vec3>> {
        let origin = self.terrain.origin;
        let outline: Vec<_> = outline.iter().map(|&at| (at - origin.xz()).as_dvec2()).collect();
        let sides = || outline.iter().zip(outline.iter().cycle().skip(1));
        let turn = sides().map(|(a, b)| a.perp_dot(*b)).sum::<f64>().signum();
        let clip = |triangle: &Triangle| {
            let mut part = [0, 1, 2].map(|corner| triangle.point(corner).as_dvec3()).to_vec();
            for (&a, &b) in sides() {
                let depth = |at: DVec3| turn * (b - a).perp_dot(at.xz() - a);
                if part.iter().any(|&at| depth(at) < 0.0) {
                    part = clip_polygon(&part, depth);
                }
            }
            (part.len() >= 3).then(|| part.iter().map(|at| self.global(at.as_vec3())).collect())
        };
        if outline.len() < 3 {
            return Vec::new();
        }
        let near = self.ground.triangles_within(Rect::around(outline.iter().map(|at| at.as_vec2())));
        near.filter(|triangle| self.reached.contains(&triangle.piece)).filter_map(clip).collect()
    }

    /// Where a ray meets the ground first. It passes through roofs and other islands if there is reachable
    /// ground behind them.
    pub fn hit(&self, from: Vec3, direction: Vec3) -> Option<Vec3> {
        let from = from - self.terrain.origin;
        let crossing = |(index, triangle): (u32, &Triangle)| {
            let closing = triangle.slope.dot(direction.xz()) - direction.y;
            let distance = (from.y - triangle.plane_at(from.xz())) / closing;
            let spot = Spot { at: (from + direction * distance).xz(), triangle: index };
            let is_island = !self.reached.contains(&triangle.piece);
            (closing > 0.0 && distance >= 0.0 && triangle.contains(spot.at))
                .then_some((is_island, distance, spot))
        };
        let crossings = (0..).zip(self.ground.triangles()).filter_map(crossing);
        let (_, _, spot) = crossings.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        Some(self.global(self.ground.point(spot)))
    }

    fn global(&self, point: Vec3) -> Vec3 {
        self.terrain.footing(point) + self.terrain.origin
    }
}
