//! Things that lie about.

use glam::{Vec2, Vec3};

use super::Form;
use super::rooms::{SIDES, half_thickness};
use crate::level::{Level, Obstacle};
use crate::outline::{rectangle, regular};
use crate::prism::Prism;
use crate::random::Random;

pub(super) fn thing(random: &mut Random, form: Form) -> Level {
    match random.below(10) {
        0 if form == Form::Solids => kerb(random),
        1..=3 => {
            let (half, x) = (random.between(0.5, 4.0), half_thickness(random, form));
            solid(rectangle([-x, -half], [x, half]), random.between(0.7, 3.0))
        }
        _ => furniture(random, form),
    }
}

/// Something small, and lower than any storey: a crate, a column or an obstacle.
pub(super) fn furniture(random: &mut Random, form: Form) -> Level {
    let (radius, height) = (random.between(0.25, 1.0), random.between(0.7, 2.0));
    let obstacle = |radius, outline| Level {
        obstacles: vec![Obstacle { position: Vec3::ZERO, radius, outline, height }],
        ..Level::default()
    };
    match random.below(if form == Form::Solids { 7 } else { 6 }) {
        0 | 1 => obstacle(radius, Vec::new()),
        2 => {
            let corners = regular(Vec2::ZERO, 1.0, 4 + random.below(4));
            obstacle(0.0, corners.into_iter().map(|it| it * random.between(0.4, 1.5)).collect())
        }
        3 => solid(regular(Vec2::ZERO, radius, 3 + random.below(12)), height),
        4 | 5 => solid(rectangle([-radius, -0.4], [radius, random.between(0.0, 0.8)]), height),
        // Any height from a mat's to a bench's.
        _ => solid(rectangle([-radius, -0.4], [radius, 0.4]), random.between(0.02, 0.7)),
    }
}

fn solid(outline: Vec<Vec2>, height: f32) -> Level {
    Level { prisms: vec![Prism::new(outline, 0.0, height)], ..Level::default() }
}

/// A pavement under the step height, with upright or chamfered sides.
fn kerb(random: &mut Random) -> Level {
    let (half, height) =
        (Vec2::new(random.between(0.5, 5.0), random.between(0.5, 3.0)), random.between(0.06, 0.25));
    let mut kerb = solid(rectangle((-half).into(), half.into()), height);
    if random.chance(0.5) {
        let grade = random.between(0.5, 3.0);
        for side in SIDES {
            let (x, z) = (side.dot(half).abs(), side.perp().dot(half).abs());
            let chamfer = Prism::new(rectangle([x, -z], [x + height / grade, z]), 0.0, height);
            kerb.prisms.push(chamfer.sloped(Vec2::NEG_X * grade).placed(side, Vec3::ZERO));
        }
    }
    kerb
}
