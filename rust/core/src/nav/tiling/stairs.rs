//! Finds stairs. A navigation mesh shows them as a steep slope, and a kerb as a short one.

use disjoint::DisjointSet;

use crate::nav::ground::{Span, Triangle};

/// Rise per metre from which a slope is climbed like stairs: 22°. Ramps are built far gentler.
const STEEP: f32 = 0.4;
/// Metres that a flight rises at the least.
const LEAST_RISE: f32 = 0.7;

/// Each of `spans` has the number of its side.
pub(super) fn mark(triangles: &mut [Triangle], spans: &[(u32, Span)]) {
    let is_steep = |triangle: &usize| triangles[*triangle].slope.length() > STEEP;
    let steep: Vec<_> = (0..triangles.len()).filter(is_steep).collect();
    let mut joined = DisjointSet::with_len(steep.len());
    for (side, span) in spans {
        if let [Ok(own), Ok(other)] = [side / 3, span.beyond].map(|it| steep.binary_search(&(it as usize))) {
            joined.join(own, other);
        }
    }
    for flight in joined.sets() {
        let heights = || flight.iter().flat_map(|&index| triangles[steep[index]].heights);
        let rise = heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min);
        flight.iter().for_each(|&index| triangles[steep[index]].is_stairs = rise >= LEAST_RISE);
    }
}
