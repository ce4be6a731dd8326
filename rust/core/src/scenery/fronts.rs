//! Finds the house fronts along the ground, and the points in them where a door may be.

use glam::{Vec2, Vec3};

use super::Scenery;
use super::starts::Inhabited;
use crate::base::plan::lift;
use crate::base::random::{self, Random};
use crate::nav::Size;
use crate::nav::ground::{Ground, Spot};
use crate::zones::generator::Lot;

/// Metres within which a wall is looked for.
const SIGHT: f32 = 30.0;
/// Metres of a house: to either side of its door, and behind it. So much is free before it.
const JAMB: f32 = 1.2;
const DEPTH: f32 = 2.5;
const PAVEMENT: f32 = 1.2;
/// Metres behind the wall at which people are indoors, and a door's radius.
const INDOORS: f32 = 0.35;
pub(super) const RADIUS: f32 = 1.2;

/// One for each of `spots` from which a line at random meets a front. Where anything has a roof, only that is a house.
pub(super) fn lots(
    scenery: &Scenery,
    inhabited: &Inhabited,
    ground: &Ground,
    spots: &[Spot],
    random: &mut Random,
) -> Vec<Lot> {
    let (floor, terrain) = (ground.walkable(Size::POINT), scenery.networks().terrain());
    let is_street = |point: Vec3| {
        ground
            .spots_at(glam::Vec3Swizzles::xz(point))
            .any(|it| inhabited.has(it.triangle) && (ground.point(it).y - point.y).abs() < 3.0)
    };
    let front = |&spot: &Spot| {
        let trace = floor.trace(spot, spot.at + random::direction(random) * SIGHT);
        let (out, at) = (trace.wall?, ground.point(trace.end));
        let inset = ground.triangle(trace.end.triangle).inset;
        let behind = |aside: f32, depth: f32| at + lift(out.perp() * aside - out * (inset + depth), 0.0);
        let street = floor.trace(trace.end, trace.end.at + out * PAVEMENT / 2.0).end;
        let is_free = |way: Vec2| floor.trace(street, street.at + way).wall.is_none();
        let is_house = [-JAMB, 0.0, JAMB]
            .into_iter()
            .all(|aside| !is_street(behind(aside, INDOORS)) && !is_street(behind(aside, DEPTH)))
            && [out * PAVEMENT / 2.0, out.perp() * JAMB, -out.perp() * JAMB].into_iter().all(is_free)
            && ground.summary().bounds.holds(glam::Vec3Swizzles::xz(behind(0.0, DEPTH)));
        let lot =
            Lot { position: behind(0.0, INDOORS).with_y(terrain.footing(at).y), room: RADIUS, openness: 1.0 };
        is_house.then(|| (lot, terrain.is_roofed(behind(0.0, DEPTH))))
    };
    let fronts: Vec<_> = spots.iter().filter_map(front).collect();
    let has_roofs = fronts.iter().any(|it| it.1);
    fronts.into_iter().filter(|it| it.1 == has_roofs).map(|it| it.0).collect()
}
