//! Lays out new places on the ground that the population can reach.

use std::f32::consts::TAU;

use glam::Vec3Swizzles;

use super::starts::{Inhabited, Starts};
use super::{Scenery, fronts};
use crate::agents::Role;
use crate::base::math::unit_at;
use crate::base::random::{self, Purpose};
use crate::nav::Size;
use crate::nav::ground::{Ground, Spot};
use crate::nav::ground::{Rules, Triangle};
use crate::zones::generator::{self, Claim, Lot};
use crate::zones::{Activity, Place, Shape};

/// Points of the ground that are weighed: so many for each place, within these bounds.
const LOTS_PER_PLACE: usize = 40;
const LOTS: [usize; 2] = [3000, 40_000];
/// Directions in which the room round a point is measured, and the metres to which it is.
const RAYS: usize = 12;
const REACH: f32 = 10.0;
/// The smallest radius of a place, in metres.
const LEAST_ROOM: f32 = 1.5;

/// Doors go into house fronts, and the others onto open ground.
pub(crate) fn lay_out(
    scenery: &Scenery,
    kinds: &[(Place, f32)],
    count: usize,
    seed: u64,
) -> Vec<(usize, Place)> {
    let (doors, others): (Vec<_>, Vec<_>) =
        (0..kinds.len()).partition(|&it| kinds[it].0.activity == Activity::Inside);
    let weight = |some: &[usize]| some.iter().map(|&it| kinds[it].1).sum::<f32>();
    let in_fronts = (count as f32 * weight(&doors) / (weight(&doors) + weight(&others))).round() as usize;
    let mut all = Vec::new();
    for (some, count) in [(others, count - in_fronts), (doors, in_fronts)] {
        let own: Vec<_> = some.iter().map(|&it| kinds[it].clone()).collect();
        all.extend(
            lay_out_alike(scenery, &own, count, seed, &all)
                .into_iter()
                .map(|(kind, place)| (some[kind], place)),
        );
    }
    all
}

/// For `kinds` that are all doors, or none. They keep clear of the `earlier`.
fn lay_out_alike(
    scenery: &Scenery,
    kinds: &[(Place, f32)],
    count: usize,
    seed: u64,
    earlier: &[(usize, Place)],
) -> Vec<(usize, Place)> {
    let Some((index, ground)) = main_ground(scenery).filter(|_| count > 0) else { return Vec::new() };
    let origin = scenery.origin();
    let mut starts = Starts::new(scenery.networks().grounds(), scenery.sites(), &[]);
    let mut random = random::keyed(seed, scenery.places().len() as u64, Purpose::Layout, 0);
    let mut draw = || starts.draw(index as u32, Size::ORDINARY, &mut random);
    let samples = ((count + scenery.places().len()) * LOTS_PER_PLACE).clamp(LOTS[0], LOTS[1]);
    let spots: Vec<_> = (0..samples).map(|_| draw()).collect();
    let is_fit = |spot: &&Spot| !is_dear(ground, ground.triangle(spot.triangle));
    let inhabited = Inhabited::of(ground, index, scenery.sites(), Size::ORDINARY);
    let (lots, least_room) = match kinds[0].0.activity {
        Activity::Inside => (fronts::lots(scenery, &inhabited, ground, &spots, &mut random), fronts::RADIUS),
        _ => (spots.iter().filter(is_fit).map(|&spot| lot(scenery, ground, spot)).collect(), LEAST_ROOM),
    };
    if lots.is_empty() {
        return Vec::new();
    }

    let claim = |place: &Place| Claim { position: place.position, radius: radius_of(place) };
    let mut claims: Vec<_> = scenery.sites().all().iter().map(|site| claim(&site.place)).collect();
    claims.extend(earlier.iter().map(|it| claim(&it.1.clone().moved(-origin))));
    let lots = generator::spread(&lots, inhabited.area(), &claims, count, least_room);

    let (weights, radii): (Vec<_>, Vec<_>) = kinds.iter().map(|it| (it.1, radius_of(&it.0))).unzip();
    let models: Vec<_> = kinds.iter().map(|kind| kind.0.suited_to(scenery.roles().present())).collect();
    let copy = |(kind, lot): (usize, &Lot)| {
        let scale = (lot.room / radii[kind]).min(1.0);
        let tenths = |metres: f32| (metres * scale * 10.0).floor() / 10.0;
        let shape = match models[kind].shape {
            Shape::Circle { radius } => Shape::Circle { radius: tenths(radius) },
            Shape::Box { size } => Shape::Box { size: size.map(tenths) },
        };
        (kind, Place { position: lot.position + origin, shape, ..models[kind].clone() })
    };
    generator::assign(&lots, &weights, &radii).into_iter().zip(&lots).map(copy).collect()
}

/// The ground that most of the population walks on, with its index.
pub(crate) fn main_ground(scenery: &Scenery) -> Option<(usize, &Ground)> {
    let share = |ground: usize| -> f32 {
        let walks_on_it = |row: &&u32| scenery.networks().of_role(**row) as usize == ground;
        scenery
            .roles()
            .present_rows()
            .iter()
            .filter(walks_on_it)
            .map(|&row| scenery.roles().row(row).share)
            .sum()
    };
    scenery
        .networks()
        .grounds()
        .iter()
        .enumerate()
        .filter(|it| !it.1.is_empty())
        .max_by(|a, b| share(a.0).total_cmp(&share(b.0)))
}

fn lot(scenery: &Scenery, ground: &Ground, spot: Spot) -> Lot {
    let cost = ground.triangle(spot.triangle).cost;
    let mut runs: [f32; RAYS] = std::array::from_fn(|ray| {
        ground.walkable(Size::ORDINARY).free_run(spot, unit_at(ray as f32 * TAU / RAYS as f32), REACH, cost)
    });
    runs.sort_by(f32::total_cmp);
    // The roots make the nearest walls count most.
    let openness = runs.iter().map(|run| (run / REACH).sqrt()).sum::<f32>() / RAYS as f32
        * ground.summary().cheapest
        / cost;
    let position = scenery.networks().terrain().footing(ground.point(spot));
    let to_road = |ray: usize| {
        let (way, ground) = (unit_at(ray as f32 * TAU / RAYS as f32), ground.walkable(Size::ORDINARY));
        let run = ground.run_before(spot, way, REACH, |it| is_dear(&ground, it));
        if run < ground.free_run(spot, way, REACH, f32::MAX) { run } else { REACH }
    };
    let clear = (0..RAYS).filter(|_| ground.summary().has_costs).map(to_road).fold(REACH, f32::min);
    Lot { position, room: runs[RAYS / 3].min(clear), openness: openness * (clear / LEAST_ROOM).min(1.0) }
}

/// Whether it is dearer than both plain ground and the cheapest, or a crossing over that.
fn is_dear(ground: &Ground, triangle: &Triangle) -> bool {
    let plain = ground.summary().cheapest.max(1.0);
    triangle.cost > plain || triangle.rules.is_road && plain < Rules::ROAD
}

/// Of the circle round its shape.
fn radius_of(place: &Place) -> f32 {
    place.outline().iter().map(|at| at.distance(place.position.xz())).fold(0.0, f32::max)
}

impl Place {
    /// A place written for the default roles, as it is for `roles`. A role that it does not name gets the
    /// interest of the default role of its age and sex, and names that no role has are dropped.
    pub fn suited_to(&self, roles: &[Role]) -> Self {
        let answers = |role: &Role, name: &str| role.is_named(name) || role.is_tagged(name);
        let mut interests = self.interests.clone();
        interests.retain(|(name, _)| roles.iter().any(|role| answers(role, name)));
        let defaults = Role::defaults();
        for role in roles.iter().filter(|role| !self.interests.iter().any(|it| answers(role, &it.0))) {
            let age = (role.age[0] + role.age[1]) / 2.0;
            let mut alike = defaults.iter().filter(|it| role.sex.is_none() || it.sex == role.sex);
            let like = alike.clone().find(|it| age <= it.age[1]).or_else(|| alike.next_back());
            let interest = like.map_or(0.0, |like| self.interest_of(like));
            interests.extend((interest != 0.0).then(|| (role.name.clone(), interest)));
        }
        Self { interests, ..self.clone() }
    }
}
