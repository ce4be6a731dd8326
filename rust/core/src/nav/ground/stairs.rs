//! Finds stairs. A navigation mesh shows them as a steep slope, and a kerb as a short one.

use disjoint::DisjointSet;

use super::Ground;

/// Rise per metre from which a slope is climbed like stairs: 22°. Ramps are built far gentler.
const STEEP: f32 = 0.4;
/// Metres that a flight rises at the least.
const LEAST_RISE: f32 = 0.7;

pub(super) fn mark(ground: &mut Ground) {
    let is_steep = |triangle: u32| ground.triangle(triangle).slope.length() > STEEP;
    let steep: Vec<_> = (0..ground.triangles.len() as u32).filter(|&triangle| is_steep(triangle)).collect();
    let mut joined = DisjointSet::with_len(steep.len());
    for (index, &triangle) in steep.iter().enumerate() {
        for other in ground.openings(triangle).filter_map(|(beyond, _)| steep.binary_search(&beyond).ok()) {
            joined.join(index, other);
        }
    }
    for flight in joined.sets() {
        let heights = || flight.iter().flat_map(|&index| ground.triangle(steep[index]).heights);
        let rise = heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min);
        for index in flight {
            ground.triangles[steep[index] as usize].is_stairs = rise >= LEAST_RISE;
        }
    }
}
