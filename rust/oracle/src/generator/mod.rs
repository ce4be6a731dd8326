//! Draws a level from a seed.
//!
//! Each part is drawn round its own origin, on a floor at y = 0, and is then placed. The numbers in the draws are
//! metres, before the whole is scaled.

mod clutter;
mod regions;
mod rooms;
mod site;
mod stairs;
mod storeys;

use glam::{Vec2, Vec3};

use self::site::Site;
use crate::level::Level;
use crate::random::Random;

/// Metres along a side of the ground, and the factor on the whole.
const SIDE: [f32; 2] = [28.0, 48.0];
const SCALE: [f32; 2] = [0.9, 1.25];
/// Metres by which the whole is moved at the most.
const OFFSET: Vec3 = Vec3::new(200.0, 20.0, 200.0);
/// The share of levels that are navigation regions.
const FLAT_SHARE: f32 = 0.2;

/// What a level is handed over as.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Solids,
    /// All is level, and nothing is overhead.
    Regions,
}

/// A level of 25 to 60 m a side, turned, scaled and moved.
pub fn generate(seed: u64) -> Level {
    let random = &mut Random::new(seed);
    let form = if random.chance(FLAT_SHARE) { Form::Regions } else { Form::Solids };
    let half = Vec2::from([(); 2].map(|()| random.between(SIDE[0], SIDE[1]) / 2.0));
    let mut site = Site::new(half);
    if random.chance(0.6) {
        let wall = rooms::partition(random, form, half.y);
        site.put(wall.placed(Vec2::X, Vec3::X * random.about(0.6 * half.x)));
    }
    if form == Form::Solids {
        for _ in 0..1 + random.below(3) {
            site.find_room(random, storeys::building);
        }
        for _ in 0..random.below(3) {
            site.find_room(random, rooms::canopy);
        }
    }
    for _ in 0..1 + random.below(4) {
        site.find_room(random, |random| rooms::room(random, form));
    }
    for _ in 0..random.below(3) {
        site.find_room(random, rooms::block);
    }
    for _ in 0..random.below(70) {
        let thing = clutter::thing(random, form);
        site.strew(random, &thing);
    }
    let mut level = site.finish();
    if form == Form::Regions {
        regions::cut(random, &mut level, half);
    }
    let turn = if random.chance(0.1) { Vec2::X } else { Vec2::from_angle(random.angle()) };
    let offset = OFFSET.to_array().map(|most| random.about(most));
    level.placed(turn * random.between(SCALE[0], SCALE[1]), offset.into())
}
