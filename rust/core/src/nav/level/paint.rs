//! The costs that a level's surfaces give the ground. What shows from above counts, so a pavement that lies on a road
//! keeps its own.

use std::sync::Arc;

use gentio_bake::HeightField;
use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::surface::Terrain;
use super::window::hash;
use super::{Surface, usable_cost};
use crate::base::plan::{Rect, lift};
use crate::nav::ground::{BoxIndex, Triangle};

/// Metres. A stripe that is narrower, such as a lane's marking, has the cost of what is round it.
const STRIPE: f32 = 0.2;
/// Metres between the points at which an edge is tried, and the most of those.
const STEP: f32 = 0.5;
const MOST_STEPS: f32 = 2000.0;

type Face = [Vec3; 3];

/// Faces that look up, in the level's coordinates.
pub struct Coat {
    pub faces: Vec<Face>,
    pub terrain: Option<Arc<HeightField>>,
    /// None for those that only hide what is under them.
    pub cost: Option<f32>,
    pub is_drawn: bool,
}

pub struct Paint {
    surface: Surface<Option<f32>>,
    /// The edges at which the cost changes.
    borders: Vec<[Vec3; 2]>,
    index: BoxIndex,
    /// Round all that has a cost.
    pub(super) bounds: Rect,
    pub(super) stamp: u64,
}

impl Coat {
    /// Metres that settle which of two at one height is on top. A collider often stands a little proud of its mesh.
    fn lift(&self) -> f32 {
        match (self.cost, self.is_drawn) {
            (Some(cost), true) => 0.002 + 0.002 / (1.0 + usable_cost(cost)),
            (Some(_), false) => 0.001,
            (None, true) => 0.0,
            (None, false) => -0.05,
        }
    }

    fn corners(&self) -> impl Iterator<Item = Vec2> {
        let of_terrain = self.terrain.iter().flat_map(|it| it.corners());
        self.faces.as_flattened().iter().map(|at| at.xz()).chain(of_terrain)
    }

    fn stamp(&self) -> u64 {
        let of_terrain = self.terrain.as_ref().map_or(0, |it| hash(&(it.stamp(), self.cost)));
        hash(&(&self.faces, self.cost)).wrapping_add(of_terrain)
    }

    /// The sides that no two of its faces share.
    fn edges(&self) -> Vec<[Vec3; 2]> {
        let floors = || self.faces.iter().filter_map(|&face| Surface::floor(face));
        let sides = || floors().flat_map(|it| [0, 1, 2].map(|side| (it.clone(), side)));
        let key = |it: &Triangle, ends: [usize; 2]| ends.map(|end| it.corner_key(end));
        let known: FxHashSet<_> = sides().map(|(it, side)| key(&it, [side, side + 1])).collect();
        let own = sides().filter(|(it, side)| !known.contains(&key(it, [side + 1, *side])));
        let rim = self.terrain.iter().flat_map(|it| it.rim());
        own.map(|(it, side)| [it.point(side), it.point(side + 1)]).chain(rim).collect()
    }
}

impl Paint {
    /// None if nothing has a cost.
    pub fn new(coats: &[Coat]) -> Option<Self> {
        let painted = coats.iter().filter(|it| it.cost.is_some()).flat_map(Coat::corners);
        let bounds = Some(Rect::around(painted)).filter(|it| !it.is_empty())?;
        let faces = coats.iter().flat_map(|coat| {
            let (lift, cost) = (Vec3::Y * coat.lift(), coat.cost.map(usable_cost));
            coat.faces.iter().map(move |face| (face.map(|at| at + lift), cost))
        });
        let terrain = |it: &Coat| {
            Some(Terrain { heights: it.terrain.clone()?, lift: it.lift(), value: it.cost.map(usable_cost) })
        };
        let surface = Surface::with_values(faces, coats.iter().filter_map(terrain).collect());
        let stamp = coats.iter().map(Coat::stamp).fold(0, u64::wrapping_add);
        let (borders, index) = Default::default();
        let paint = Self { surface, borders, index, bounds, stamp };
        let edges =
            coats.iter().flat_map(Coat::edges).filter(|&ends| bounds.meets_segment(ends.map(|it| it.xz())));
        let borders: Vec<_> = edges.filter(|&ends| paint.is_border(ends)).collect();
        let index = BoxIndex::new(borders.iter().map(|ends| Rect::around(ends.map(|it| it.xz()))));
        Some(Self { borders, index, ..paint })
    }

    /// That of most of `triangle`, which is relative to `anchor`.
    pub(crate) fn cost_of(&self, triangle: &Triangle, anchor: Vec3) -> Option<f32> {
        let middle = triangle.middle();
        let toward = |corner: usize| middle.midpoint(triangle.point(corner));
        median([middle, middle, toward(0), toward(1), toward(2)].map(|at| self.cost_round(at, anchor)))
    }

    /// Those that meet `area`. All is relative to `anchor`.
    pub(crate) fn borders(&self, area: Rect, anchor: Vec3) -> impl Iterator<Item = [Vec3; 2]> {
        let near = self.index.within(area.moved(anchor.xz()));
        near.map(move |it| self.borders[it as usize].map(|end| end - anchor))
    }

    fn cost_round(&self, point: Vec3, anchor: Vec3) -> Option<f32> {
        // No stripe along an axis or a diagonal lies under three of them.
        const ROUND: [[f32; 2]; 5] = [[0.0, 0.0], [1.0, 0.4], [-0.4, 1.0], [-1.0, -0.4], [0.4, -1.0]];
        let at = |offset: [f32; 2]| point + lift(Vec2::from(offset) * STRIPE, 0.0);
        median(ROUND.map(|offset| self.surface.top_near(at(offset), anchor).and_then(|top| top.1)))
    }

    fn is_border(&self, [a, b]: [Vec3; 2]) -> bool {
        let aside = lift((b - a).xz().normalize_or_zero().perp() * 1.5 * STRIPE, 0.0);
        let steps = (a.distance(b) / STEP).ceil().clamp(1.0, MOST_STEPS);
        (0..steps as u16)
            .map(|step| a.lerp(b, (f32::from(step) + 0.5) / steps))
            .any(|at| self.cost_round(at + aside, Vec3::ZERO) != self.cost_round(at - aside, Vec3::ZERO))
    }
}

fn median(mut costs: [Option<f32>; 5]) -> Option<f32> {
    costs.sort_unstable_by_key(|it| it.map(f32::to_bits));
    costs[2]
}
