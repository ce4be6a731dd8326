//! The ground round the viewpoints, as points that stand for it: where an open world's people belong.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rand::RngExt;
use rustc_hash::FxHashMap;

use super::starts::Inhabited;
use super::{Scenery, layout};
use crate::base::random::{self, Random};
use crate::lod::Viewpoint;
use crate::nav::Size;
use crate::nav::ground::Spot;

/// Points, and blocks in which people are counted, along a radius.
const POINTS: i32 = 16;
const BLOCKS: f32 = 4.0;
/// The most people a square metre, and the most factor on the population, whatever the areas say.
const DENSEST: f32 = 0.5;
const MOST: f32 = 4.0;
/// Square metres of ground with no zone that is lived on all the same, such as a chunk that has yet to join the others.
const DISTRICT: f32 = 2000.0;
const TRIES: usize = 8;

pub(crate) struct Surroundings<'a> {
    scenery: &'a Scenery,
    ground: u32,
    radius: f32,
    /// Each with its density, and the same less what dear ground takes off.
    points: Vec<(Spot, f32, f32)>,
    /// The points to draw from, with the running total of their weights.
    weights: Vec<(f32, Spot)>,
}

impl<'a> Surroundings<'a> {
    /// None while there is no ground.
    pub fn of(
        scenery: &'a Scenery,
        viewpoints: &[Viewpoint],
        radius: f32,
        random: &mut Random,
    ) -> Option<Self> {
        let (index, ground) = layout::main_ground(scenery)?;
        let (inhabited, pitch) =
            (Inhabited::of(ground, index, scenery.sites(), Size::ORDINARY), radius / POINTS as f32);
        let (mut points, offset) = (Vec::new(), Vec2::new(random.random(), random.random()));
        for (number, viewpoint) in viewpoints.iter().enumerate() {
            for cell in (-POINTS..POINTS).flat_map(|x| (-POINTS..POINTS).map(move |z| IVec2::new(x, z))) {
                let at = viewpoint.position.xz() + (cell.as_vec2() + offset) * pitch;
                if viewpoints.iter().position(|it| it.position.xz().distance(at) < radius) == Some(number) {
                    points.extend(
                        ground.spots_at(at).map(|spot| (spot, ground.triangle(spot.triangle))).map(
                            |(spot, it)| (spot, it.rules.density(), it.rules.density() / (it.cost * it.cost)),
                        ),
                    );
                }
            }
        }
        let is_lived_on = |spot: Spot| {
            let piece = &inhabited.pieces.all()[inhabited.piece_of(spot.triangle) as usize];
            inhabited.has(spot.triangle)
                || piece.area > DISTRICT
                    && !ground.spots_at(spot.at).any(|it| ground.point(it).y < ground.point(spot).y - 2.0)
                    && scenery.networks().blueprint().level.bake.is_none()
        };
        points.retain(|it| is_lived_on(it.0) && ground.walkable(Size::ORDINARY).fits(it.0));
        Some(Self { scenery, ground: index as u32, radius, points, weights: Vec::new() })
    }

    /// How many belong here, if `population` do where all is of the density 1.
    pub fn share_of(&self, population: usize) -> usize {
        let (sum, count) = (self.points.iter().map(|it| it.1).sum::<f32>(), self.points.len().max(1) as f32);
        let room = DENSEST * count * (self.radius / POINTS as f32).powi(2);
        (population as f32 * (sum / count).min(MOST)).min(room).round() as usize
    }

    /// Has it draw where the people who are `present` fall shortest of `wanted`, among the points that `is_fit` takes.
    pub fn aim(&mut self, wanted: usize, present: impl Iterator<Item = Vec3>, is_fit: impl Fn(Vec3) -> bool) {
        let block = |at: Vec2| (at * BLOCKS / self.radius).floor().as_ivec2();
        let (mut blocks, whole) =
            (FxHashMap::<IVec2, [f32; 2]>::default(), self.points.iter().map(|it| it.2).sum::<f32>());
        self.points
            .iter()
            .for_each(|it| blocks.entry(block(it.0.at)).or_default()[0] += it.2 / whole * wanted as f32);
        present.for_each(|at| _ = blocks.entry(block(at.xz())).and_modify(|it| it[1] += 1.0));
        let (ground, mut total) = (self.scenery.ground(self.ground), 0.0);
        let fit = self.points.iter().filter(|it| it.2 > 0.0 && is_fit(ground.point(it.0)));
        self.weights = Vec::from_iter(fit.map(|&(spot, _, weight)| {
            let [due, there] = blocks[&block(spot.at)];
            total += weight * (1.0 - there / due).max(0.05).powi(2);
            (total, spot)
        }));
    }

    pub fn has_room(&self) -> bool {
        !self.weights.is_empty()
    }

    /// For someone who walks on the ground with this `number`. It needs room.
    pub fn draw(&self, number: u32, random: &mut Random, is_fit: impl Fn(Vec3) -> bool) -> Spot {
        let ground = self.scenery.ground(self.ground).walkable(Size::ORDINARY);
        let drawn = random::between(random, 0.0, self.weights[self.weights.len() - 1].0);
        let from = self.weights[self.weights.partition_point(|it| it.0 < drawn)].1;
        let near = (0..TRIES).map(|_| {
            let way = random::direction(random) * random::between(random, 0.0, self.radius / POINTS as f32);
            let run = ground.free_run(
                from,
                way.normalize_or(Vec2::X),
                way.length(),
                ground.triangle(from.triangle).cost,
            );
            ground.trace(from, from.at + way.clamp_length_max(0.8 * run)).end
        });
        let spot = near.into_iter().find(|&it| is_fit(ground.point(it))).unwrap_or(from);
        if number == self.ground { spot } else { self.scenery.ground(number).nearest(ground.point(spot)) }
    }
}
