//! A smooth shape through a few oval rings: a trunk, a limb, a shoe, a plait.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec2, Vec3};

use super::sculptor::{Point, Sculptor, Ties};
use crate::paint::Paint;

/// Rings that are tried between two given ones.
const STEPS: usize = 4;

#[derive(Clone, Copy)]
pub struct Ring {
    pub centre: Vec3,
    /// Sideways, and from front to back.
    pub radii: Vec2,
    /// The part by which the radii grow in the stoutest build.
    pub swell: f32,
    /// From here to the next ring.
    pub paint: Paint,
}

pub fn ring(centre: [f32; 3], radii: [f32; 2], swell: f32, paint: Paint) -> Ring {
    Ring { centre: centre.into(), radii: radii.into(), swell, paint }
}

impl Ring {
    fn numbers(&self) -> [f32; 6] {
        [self.centre.x, self.centre.y, self.centre.z, self.radii.x, self.radii.y, self.swell]
    }
}

pub struct Tube {
    rings: Vec<Ring>,
    /// Turns +Y into the way that the rings follow one another.
    turn: Quat,
    /// Under 1, rings are squarer than an ellipse.
    roundness: f32,
    /// How far all of it moves in the stoutest build.
    shift: Vec3,
}

impl Tube {
    pub fn along(axis: Vec3, rings: impl Into<Vec<Ring>>) -> Self {
        let turn = Quat::from_rotation_arc(Vec3::Y, axis.normalize());
        Self { rings: rings.into(), turn, roundness: 1.0, shift: Vec3::ZERO }
    }

    pub fn upright(rings: impl Into<Vec<Ring>>) -> Self {
        Self::along(Vec3::Y, rings)
    }

    pub fn squared(self, roundness: f32) -> Self {
        Self { roundness, ..self }
    }

    pub fn shifting(self, shift: Vec3) -> Self {
        Self { shift, ..self }
    }

    /// Closes each end with a dome of this height, unless it is 0.
    pub fn domed(mut self, start: f32, end: f32) -> Self {
        const RINGS: usize = 3;
        let axis = self.turn * Vec3::Y;
        let dome = |base: Ring, height: f32| {
            (1..=RINGS).filter(move |_| height != 0.0).map(move |step| {
                let arc = Vec2::from_angle(FRAC_PI_2 * step as f32 / RINGS as f32);
                Ring {
                    centre: base.centre + axis * height * arc.y,
                    radii: base.radii * arc.x.max(0.0),
                    ..base
                }
            })
        };
        let (first, last) = (self.rings[0], self.rings[self.rings.len() - 1]);
        self.rings = dome(first, -start).rev().chain(self.rings).chain(dome(last, end)).collect();
        self
    }

    pub fn sculpt(&self, sculptor: &mut Sculptor, ties: impl Fn(Vec3) -> Ties) {
        let widest = self.rings.iter().map(|ring| ring.radii.max_element()).fold(0.0, f32::max);
        if !sculptor.shows(1.5 * widest) {
            return;
        }
        let rings = self.needed(sculptor.tolerance, &ties);
        let sides = sculptor.sides(widest);
        // A polygon inside its circle would be thinner than the shape.
        let fullness = 2.0 / (1.0 + (TAU / 2.0 / sides as f32).cos());
        let point = |row: usize, side: usize| {
            let ring = Ring { radii: rings[row].radii * fullness, ..rings[row] };
            self.point(&ring, TAU * side as f32 / sides as f32, 0.0)
        };
        sculptor.grid([rings.len(), sides], true, point, ties);
    }

    /// The point of an upright tube at this height, `round` radians from the front and `lift` off it.
    pub fn at(&self, height: f32, round: f32, lift: f32) -> Point {
        const HALVINGS: usize = 16;
        let (mut low, mut high) = (0.0, (self.rings.len() - 1) as f32);
        for _ in 0..HALVINGS {
            let middle = (low + high) / 2.0;
            *(if self.between(middle).centre.y < height { &mut low } else { &mut high }) = middle;
        }
        self.point(&self.between(low), round, lift)
    }

    fn point(&self, ring: &Ring, round: f32, lift: f32) -> Point {
        let square = |part: f32| part.abs().powf(self.roundness).copysign(part);
        let way = Vec2::new(square(round.sin()), square(round.cos()));
        let out = |by: Vec2| self.turn * Vec3::new(way.x * by.x, 0.0, way.y * by.y);
        let swell = out(ring.radii) * ring.swell + self.shift;
        Point { swell, ..Point::new(ring.centre + out(ring.radii + lift), ring.paint) }
    }

    /// A monotone cubic through the rings, which never overshoots a hem.
    fn between(&self, along: f32) -> Ring {
        let last = self.rings.len() - 1;
        let index = (along as usize).min(last - 1);
        let part = along - index as f32;
        let [a, b, c, d] = [index.saturating_sub(1), index, index + 1, (index + 2).min(last)]
            .map(|at| self.rings[at].numbers());
        let slope = |one: f32, two: f32| if one * two > 0.0 { 2.0 * one * two / (one + two) } else { 0.0 };
        let [x, y, z, wide, deep, swell] = std::array::from_fn(|n| {
            let rise = c[n] - b[n];
            let from = if index == 0 { rise } else { slope(b[n] - a[n], rise) };
            let to = if index + 1 == last { rise } else { slope(rise, d[n] - c[n]) };
            b[n] + part * (from + part * (3.0 * rise - 2.0 * from - to + part * (from + to - 2.0 * rise)))
        });
        ring([x, y, z], [wide, deep], swell, self.rings[index].paint)
    }

    /// The fewest rings that keep its shape, its paints and its joints.
    fn needed(&self, tolerance: f32, ties: impl Fn(Vec3) -> Ties) -> Vec<Ring> {
        let count = (self.rings.len() - 1) * STEPS;
        let all: Vec<_> = (0..=count).map(|step| self.between(step as f32 / STEPS as f32)).collect();
        let axis = self.turn * Vec3::Y;
        let strays = |from: &Ring, ring: &Ring, to: &Ring| {
            let outline = |ring: &Ring| Vec3::new(ring.centre.dot(axis), ring.radii.x, ring.radii.y);
            let (span, off) = (outline(to) - outline(from), outline(ring) - outline(from));
            let part = (off.dot(span) / span.length_squared().max(1e-12)).clamp(0.0, 1.0);
            let aside = (from.centre.lerp(to.centre, part) - ring.centre).reject_from_normalized(axis);
            let [a, b, c] = [from, ring, to].map(|ring| ties(ring.centre));
            let bend = (0..4).map(|n| (a[n].1 + (c[n].1 - a[n].1) * part - b[n].1).abs()).fold(0.0, f32::max);
            (off - span * part).length().max(aside.length()).max(0.4 * bend * ring.radii.min_element())
        };
        let mut kept = vec![all[0]];
        let mut from = 0;
        for at in 1..count {
            let is_straight =
                all[from + 1..=at].iter().all(|ring| strays(&all[from], ring, &all[at + 1]) < tolerance);
            if !is_straight || all[at].paint != all[from].paint {
                kept.push(all[at]);
                from = at;
            }
        }
        kept.push(all[count]);
        kept
    }
}
