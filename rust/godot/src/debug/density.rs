//! Heat maps: of people a square metre, and of where they have walked.

use std::collections::HashMap;

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::paint::Paint;

/// Metres over which one person is spread. The lattice has a point at each whole metre.
const REACH: f32 = 2.0;
/// Metres of height that tell two floors apart.
const FLOOR: f32 = 1.5;

/// One floor at one point of the lattice.
#[derive(Clone, Copy)]
struct Sample {
    height: f32,
    density: f32,
}

#[derive(Default)]
pub struct HeatMap(HashMap<IVec2, Vec<Sample>>);

impl HeatMap {
    /// Spreads so many `people` round `position`.
    pub fn add(&mut self, position: Vec3, people: f32) {
        let square = position.xz().floor().as_ivec2();
        // One more row and column on the low sides, since each point draws the square above it.
        for point in (-2..=2).flat_map(|x| (-2..=2).map(move |z| square + IVec2::new(x, z))) {
            let near = (1.0 - point.as_vec2().distance_squared(position.xz()) / (REACH * REACH)).max(0.0);
            // The quartic kernel, which sums to one person.
            let density = people * 3.0 / (std::f32::consts::PI * REACH * REACH) * near * near;
            let floors = self.0.entry(point).or_default();
            match floors.iter_mut().find(|floor| (floor.height - position.y).abs() < FLOOR) {
                None => floors.push(Sample { height: position.y, density }),
                Some(floor) => {
                    floor.density += density;
                    floor.height += (position.y - floor.height) * density / floor.density.max(f32::EPSILON);
                }
            }
        }
    }

    /// The density that this `share` of its points are under.
    pub fn quantile(&self, share: f32) -> f32 {
        let mut all: Vec<_> = self.0.values().flatten().map(|it| it.density).collect();
        let rank = (share * all.len() as f32) as usize;
        if rank < all.len() { *all.select_nth_unstable_by(rank, f32::total_cmp).1 } else { 0.0 }
    }

    /// Its densities, times `scale`.
    pub fn paint(&self, scale: f32) -> Paint {
        let lattice = &self.0;
        let mut paint = Paint::default();
        for (&point, &Sample { height, .. }) in
            lattice.iter().flat_map(|(at, all)| all.iter().map(move |it| (at, it)))
        {
            let quad = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|step| {
                let (at, mut floors) = (point + step, lattice.get(&(point + step)).into_iter().flatten());
                let sample = floors.find(|floor| (floor.height - height).abs() < FLOOR).copied();
                let Sample { height, density } = sample.unwrap_or(Sample { height, density: 0.0 });
                (Vec3::new(at.x as f32, height, at.y as f32), density * scale)
            });
            if quad.iter().any(|corner| corner.1 > 0.0) {
                paint.heat(quad);
            }
        }
        paint
    }
}
