//! Walls with doors, and what is made of them.

use glam::{Vec2, Vec3};

use super::Form;
use crate::level::{Level, Link};
use crate::outline::{rectangle, regular};
use crate::prism::Prism;
use crate::random::Random;

/// The four ways that a side faces.
pub(super) const SIDES: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
/// Metres through a lintel at the least: the oracle sees no ceiling that is narrower than its lattice.
const THINNEST_LINTEL: f32 = 0.14;
/// Metres through a wall between regions at the least.
const THINNEST_GAP: f32 = 0.2;

pub(super) fn link(random: &mut Random, a: Vec3, b: Vec3) -> Link {
    Link { ends: if random.chance(0.5) { [a, b] } else { [b, a] }, is_two_way: random.chance(0.5) }
}

/// Half of the thickness of a wall.
pub(super) fn half_thickness(random: &mut Random, form: Form) -> f32 {
    let is_thin = form == Form::Solids && random.chance(0.25);
    (if is_thin { random.between(0.05, 0.12) } else { random.between(THINNEST_GAP, 0.6) }) / 2.0
}

/// Along z, from `-half` to `half`.
fn wall(random: &mut Random, form: Form, half: f32, height: f32, doors: usize) -> Level {
    let (x, bay) = (half_thickness(random, form), 2.0 * half / doors.max(1) as f32);
    let (mut wall, mut start) = (Level::default(), -half);
    for door in 0..doors {
        let [least, most] = [[0.12, 0.7], [0.7, 1.4], [0.7, 1.4], [1.4, 3.5]][random.below(4)];
        let width = random.between(least, most).min(bay - 1.0);
        let near = -half + bay * door as f32 + random.between(0.4, bay - width - 0.4);
        wall.prisms.push(Prism::new(rectangle([-x, start], [x, near]), 0.0, height));
        start = near + width;
        let [least, most] = [[0.8, 2.0], [2.0, 2.6], [2.6, 6.5]][random.below(3)];
        let lintel = random.between(least, most);
        if form == Form::Solids && lintel < height - 0.1 {
            let x = x.max(THINNEST_LINTEL / 2.0);
            wall.prisms.push(Prism::new(rectangle([-x, near], [x, start]), lintel, height));
        }
    }
    wall.prisms.push(Prism::new(rectangle([-x, start], [x, half]), 0.0, height));
    wall
}

/// A wall right across a ground that reaches `half` to either side, perhaps with a link through it.
pub(super) fn partition(random: &mut Random, form: Form, half: f32) -> Level {
    let (height, doors) = (random.between(2.5, 7.0), 1 + random.below(4));
    let mut wall = wall(random, form, half + 0.5, height, doors);
    if random.chance(0.3) {
        let z = random.about(half - 4.0);
        let [a, b] =
            [-1.0, 1.0].map(|side| Vec3::new(side * random.between(1.5, 3.0), 0.0, z + random.about(2.0)));
        wall.links.push(link(random, a, b));
    }
    wall
}

/// It has up to four doors, and may have a roof, and a link to the outside.
pub(super) fn room(random: &mut Random, form: Form) -> Level {
    let half = Vec2::new(random.between(2.0, 5.5), random.between(2.0, 5.5));
    let (height, mut room) =
        (random.between(2.2, 6.0), Level { sights: vec![Vec3::ZERO], ..Level::default() });
    for side in SIDES {
        let (doors, offset) = (usize::from(random.chance(0.4)), side * half);
        let wall = wall(random, form, side.perp().dot(half).abs(), height, doors);
        room.add(wall.placed(side, Vec3::new(offset.x, 0.0, offset.y)));
    }
    if form == Form::Solids && random.chance(0.5) {
        room.prisms.push(Prism::new(rectangle((-half).into(), half.into()), height, height + 0.2));
    }
    if random.chance(0.25) {
        let outside = Vec3::new(half.x + 1.8, 0.0, random.about(1.0));
        room.links.push(link(random, Vec3::X * (half.x - 1.8), outside));
    }
    room
}

/// Posts under the corners of a slab.
pub(super) fn posts(half: Vec2, bottom: f32, top: f32) -> impl Iterator<Item = Prism> {
    let corners = rectangle((0.2 - half).into(), (half - 0.2).into());
    corners.into_iter().map(move |at| Prism::new(regular(at, 0.15, 4), bottom, top))
}

/// A low ceiling on posts.
pub(super) fn canopy(random: &mut Random) -> Level {
    let (half, height) =
        (Vec2::new(random.between(1.0, 5.0), random.between(1.0, 3.0)), random.between(0.8, 3.2));
    let slab = Prism::new(rectangle((-half).into(), half.into()), height, height + random.between(0.05, 0.4));
    Level {
        prisms: posts(half, 0.0, height).chain([slab]).collect(),
        sights: vec![Vec3::ZERO],
        ..Level::default()
    }
}

/// A solid with room for people inside, if it were hollow. It may be sunk into the ground.
pub(super) fn block(random: &mut Random) -> Level {
    let outline = regular(Vec2::ZERO, random.between(2.0, 6.0), 3 + random.below(5));
    let bottom = if random.chance(0.5) { 0.0 } else { -0.5 };
    Level { prisms: vec![Prism::new(outline, bottom, random.between(2.5, 8.0))], ..Level::default() }
}
