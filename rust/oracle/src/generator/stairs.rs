//! Ways down from a floor `height` up, whose edge runs along z through the origin. They lead away towards +x.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::level::Level;
use crate::outline::{rectangle, regular};
use crate::prism::Prism;
use crate::random::Random;

/// Metres through a landing.
const SLAB: f32 = 0.15;

fn of(prisms: Vec<Prism>) -> Level {
    Level { prisms, ..Level::default() }
}

/// The steps of one flight.
#[derive(Clone, Copy)]
struct Flight {
    risers: usize,
    riser: f32,
    tread: f32,
    width: f32,
    /// Whether it is filled down to its foot.
    is_solid: bool,
}

impl Flight {
    fn draw(random: &mut Random, height: f32) -> Self {
        let risers = (height / random.between(0.15, 0.2)).ceil();
        let width = if random.chance(0.75) { random.between(0.9, 1.7) } else { random.between(1.7, 3.2) };
        let tread = random.between(0.26, 0.34);
        Self { risers: risers as usize, riser: height / risers, tread, width, is_solid: random.chance(0.5) }
    }

    fn length(self) -> f32 {
        self.tread * (self.risers - 1) as f32
    }

    fn build(self) -> Level {
        let step = |index: usize| {
            let (x, top) = (self.tread * index as f32, self.riser * (self.risers - 1 - index) as f32);
            let outline = rectangle([x, -self.width / 2.0], [x + self.tread, self.width / 2.0]);
            Prism::new(outline, if self.is_solid { 0.0 } else { top - self.riser }, top)
                .tread(self.riser / self.tread)
        };
        of((0..self.risers - 1).map(step).collect())
    }
}

pub(super) fn straight(random: &mut Random, height: f32) -> Level {
    Flight::draw(random, height).build()
}

/// Flights that double back round a thin wall, at the end of a gangway.
pub(super) fn dog_leg(random: &mut Random, height: f32) -> Level {
    let flights = if height > 5.0 { 4 } else { 2 };
    let drop = height / flights as f32;
    let flight = Flight { is_solid: false, ..Flight::draw(random, drop) };
    let (width, wall) = (flight.width, random.between(0.05, 0.3));
    let (near, far) = (width + 0.5, width + 0.5 + flight.length());
    let [left, right] = [-width / 2.0, 1.5 * width + wall];
    let mut stairs = of(vec![
        Prism::new(rectangle([0.0, left], [near, -left]), height - SLAB, height),
        Prism::new(rectangle([near, -left], [far, wall - left]), 0.0, height + 1.0),
    ]);
    for index in 0..flights {
        let foot = drop * (flights - 1 - index) as f32;
        let (turn, head, landing) = match index % 2 {
            0 => (Vec2::X, Vec3::new(near, foot, 0.0), [far, far + width]),
            _ => (Vec2::NEG_X, Vec3::new(far, foot, width + wall), [near - width, near]),
        };
        stairs.add(flight.build().placed(turn, head));
        if index + 1 < flights {
            stairs.prisms.push(Prism::new(
                rectangle([landing[0], left], [landing[1], right]),
                foot - SLAB,
                foot,
            ));
        }
    }
    stairs
}

/// Open wedges round a post, at the end of a gangway.
pub(super) fn spiral(random: &mut Random, height: f32) -> Level {
    let (radius, post) = (random.between(1.6, 2.8), random.between(0.1, 0.35));
    let (risers, wedge) = ((height / random.between(0.17, 0.2)).ceil(), TAU / random.between(18.0, 24.0));
    let (centre, riser) = (Vec2::new(radius + 1.0, -radius / 2.0), height / risers);
    let thickness = random.between(0.05, riser);
    let mut prisms = vec![
        Prism::new(rectangle([0.0, centre.y], [centre.x, -centre.y]), height - thickness, height),
        Prism::new(regular(centre, post, 12), 0.0, height + 1.0),
    ];
    for index in 1..risers as usize {
        let rim = |steps: f32| centre + radius * Vec2::from_angle(TAU / 4.0 - wedge * steps);
        let (outline, top) =
            (vec![centre, rim(index as f32), rim(index as f32 - 1.1)], height - riser * index as f32);
        prisms.push(Prism::new(outline, top - thickness, top).tread(riser / (wedge * radius / 2.0)));
    }
    of(prisms)
}

/// It is gentle, or as steep as stairs, or too steep to walk on.
pub(super) fn ramp(random: &mut Random, height: f32) -> Level {
    let [least, most] = [[10.0, 19.0], [26.0, 38.0], [53.0, 70.0]][random.below(3)];
    let (grade, half) = (random.between(least, most).to_radians().tan(), random.between(0.5, 2.0));
    of(vec![
        Prism::new(rectangle([0.0, -half], [height / grade, half]), 0.0, height).sloped(Vec2::NEG_X * grade),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Body, Oracle, Solids, Verdict};

    #[test]
    fn every_kind_of_stairs_takes_an_adult_up() {
        let body = Body { height: 1.75, width: 0.48 };
        for (kind, draw) in [straight, dog_leg, spiral].into_iter().enumerate() {
            for seed in 0..8 {
                let height = 2.4 + 0.6 * seed as f32;
                let mut level = draw(&mut Random::new(seed), height);
                level.prisms.push(Prism::new(rectangle([-4.0, -7.0], [18.0, 9.0]), -1.0, 0.0));
                level.prisms.push(Prism::new(rectangle([-4.0, -3.0], [0.0, 3.0]), 0.0, height));
                let solids = Solids::of(&level);
                let walk = Oracle::new(&solids, &[]).judge(body, Vec3::Z * 7.0, Vec3::new(-2.0, height, 0.0));
                assert_eq!(walk.map(|it| it.verdict), Some(Verdict::Way), "kind {kind}, seed {seed}");
            }
        }
    }
}
