//! The ground as tools draw it and point at it. It is that of most of the population, and all is global.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use super::starts::Inhabited;
use super::{Scenery, layout};
use crate::base::plan::{Rect, clip_polygon};
use crate::nav::ground::Rules;
use crate::nav::ground::{Ground, Spot, Triangle};
use crate::nav::{Size, Terrain};

/// A view of the ground as an ordinary adult finds it, good until the crowd changes.
pub struct Floors<'a> {
    terrain: &'a Terrain,
    ground: &'a Ground,
    inhabited: Inhabited<'a>,
    /// For each piece, whether the population can get to it.
    reached: Vec<bool>,
}

/// One triangle of the ground.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    pub corners: [Vec3; 3],
    /// Whether the population can get to it.
    pub is_reached: bool,
    /// The same for all of one tile, and for all of one connected piece.
    pub tile: u32,
    pub island: u32,
    /// Metres; infinite under the sky.
    pub headroom: f32,
    /// Whether it costs more than plain ground, for anything but seats.
    pub is_dear: bool,
}

impl<'a> Floors<'a> {
    pub(crate) fn of(scenery: &'a Scenery) -> Option<Self> {
        let (index, ground) = layout::main_ground(scenery)?;
        let inhabited = Inhabited::of(ground, index, scenery.sites(), Size::ORDINARY);
        let reached =
            (0..inhabited.pieces.all().len() as u32).map(|piece| inhabited.lead_to(piece)).collect();
        Some(Self { terrain: scenery.networks().terrain(), ground, inhabited, reached })
    }

    /// Changes with the ground, and when other pieces of it are reached.
    pub fn identity(&self) -> impl std::hash::Hash + use<> {
        (self.ground.stamp(), self.terrain.origin.to_array().map(f32::to_bits), self.reached.clone())
    }

    pub fn faces(&self) -> impl Iterator<Item = Face> {
        self.ground.triangles().map(|(id, triangle)| Face {
            corners: [0, 1, 2].map(|corner| self.global(triangle.point(corner))),
            is_reached: self.is_reached(id),
            tile: self.ground.tile_at(Spot { at: triangle.centre(), triangle: id }),
            island: self.inhabited.piece_of(id),
            headroom: triangle.headroom.metres(),
            is_dear: triangle.cost > 1.0 && (triangle.rules.is_road || triangle.cost < Rules::ROAD),
        })
    }

    /// The gaps that some body does not pass, each with its metres of width.
    pub fn gaps(&self) -> impl Iterator<Item = ([Vec3; 2], f32)> {
        self.ground.gaps().map(|(ends, width)| (ends.map(|end| self.global(end)), width))
    }

    /// The square metres that the population can get to, and the number of islands that it cannot. What is too low or
    /// too narrow to stand on is no island.
    pub fn summary(&self) -> (f32, usize) {
        let pieces = || self.inhabited.pieces.all().iter().zip(&self.reached);
        let area = pieces().filter(|it| *it.1).map(|it| it.0.area).sum();
        (area, pieces().filter(|(piece, is_reached)| piece.holds_body && !**is_reached).count())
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
        near.filter(|it| self.is_reached(it.0)).filter_map(|it| clip(it.1)).collect()
    }

    /// Where a ray meets the ground first. It passes through roofs and other islands if there is reachable
    /// ground behind them.
    pub fn hit(&self, from: Vec3, direction: Vec3) -> Option<Vec3> {
        let from = from - self.terrain.origin;
        let crossing = |(index, triangle): (u32, &Triangle)| {
            let closing = triangle.slope.dot(direction.xz()) - direction.y;
            let distance = (from.y - triangle.plane_at(from.xz())) / closing;
            let spot = Spot { at: (from + direction * distance).xz(), triangle: index };
            let is_island = !self.is_reached(index);
            (closing > 0.0 && distance >= 0.0 && triangle.contains(spot.at))
                .then_some((is_island, distance, spot))
        };
        let crossings = self.ground.triangles().filter_map(crossing);
        let (_, _, spot) = crossings.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        Some(self.global(self.ground.point(spot)))
    }

    fn is_reached(&self, triangle: u32) -> bool {
        self.reached[self.inhabited.piece_of(triangle) as usize]
    }

    fn global(&self, point: Vec3) -> Vec3 {
        self.terrain.footing(point) + self.terrain.origin
    }
}
