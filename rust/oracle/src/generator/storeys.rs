//! Raised floors, and the ways up to them.

use glam::{Vec2, Vec3};

use super::rooms::{SIDES, link, posts};
use super::{Form, clutter, stairs};
use crate::level::Level;
use crate::outline::rectangle;
use crate::prism::Prism;
use crate::random::Random;

/// Metres through a floor.
const SLAB: f32 = 0.2;
/// Metres of height from which stairs may turn.
const TURNING_FROM: f32 = 2.2;

/// A terrace, or up to three floors on posts. Each of its sides may have a way from one floor to the ground.
pub(super) fn building(random: &mut Random) -> Level {
    let half = Vec2::new(random.between(2.0, 5.0), random.between(2.0, 5.0));
    let outline = rectangle((-half).into(), half.into());
    let (mut building, mut heights) = (Level::default(), Vec::new());
    if random.chance(0.3) {
        heights.push(random.between(1.0, 3.0));
        building.prisms.push(Prism::new(outline, 0.0, heights[0]));
    } else {
        let storey = random.between(2.4, 3.6);
        heights.extend((1..=1 + random.below(3)).map(|floor| storey * floor as f32));
        building.prisms.extend(heights.iter().map(|&top| Prism::new(outline.clone(), top - SLAB, top)));
        building.prisms.extend(posts(half, 0.0, heights[heights.len() - 1] - SLAB));
    }
    for &height in &heights {
        building.sights.push(Vec3::Y * height);
        for _ in 0..random.below(3) {
            let at = Vec3::new(random.about(half.x - 1.0), height, random.about(half.y - 1.0));
            building
                .add(clutter::furniture(random, Form::Solids).placed(Vec2::from_angle(random.angle()), at));
        }
    }
    let first = random.below(SIDES.len());
    for index in 0..heights.len() + random.below(2) {
        let side = SIDES[(first + index) % SIDES.len()];
        let edge = side * half + side.perp() * random.about(side.perp().dot(half).abs() - 1.5);
        let way = way_down(random, heights[index % heights.len()]);
        building.add(way.placed(side, Vec3::new(edge.x, 0.0, edge.y)));
    }
    building
}

fn way_down(random: &mut Random, height: f32) -> Level {
    match random.below(10) {
        0 | 1 if height > TURNING_FROM => stairs::dog_leg(random, height),
        2 | 3 if height > TURNING_FROM => stairs::spiral(random, height),
        4..=6 => stairs::ramp(random, height),
        7 => {
            let foot = Vec3::new(random.between(1.3, 4.0), 0.0, random.about(1.0));
            Level { links: vec![link(random, Vec3::new(-1.2, height, 0.0), foot)], ..Level::default() }
        }
        _ => stairs::straight(random, height),
    }
}
