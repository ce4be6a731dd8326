//! Keeps only the corners that an outline needs, by Douglas and Peucker's method.

use super::{Corner, Outlines, Ring};

pub fn simplify(Outlines { corners, rings }: &mut Outlines) {
    // A stretch between two areas is simplified once, for both.
    let mut is_settled = vec![false; corners.len()];
    for ring in rings.iter().flatten() {
        if ring.kept(corners).next().is_none() {
            let outermost = ring.corners.iter().min_by_key(|&&corner| corners[corner].place.element_sum());
            outermost.into_iter().for_each(|&corner| corners[corner].is_kept = true);
        }
        for [start, end] in ring.spans(corners) {
            if start + 1 < end && !is_settled[ring.at(start + 1)] {
                for position in needed(ring, corners, [start, end]) {
                    corners[ring.at(position)].is_kept = true;
                }
            }
        }
        ring.corners.iter().for_each(|&corner| is_settled[corner] = true);
    }
}

/// The positions along a stretch that keep it within its tolerances.
fn needed(ring: &Ring, corners: &[Corner], [start, end]: [usize; 2]) -> Vec<usize> {
    let missed = |span| worst(ring, corners, span).filter(|worst| worst.1 > 1.0).map(|worst| worst.0);
    let (mut kept, mut ahead) = (vec![start], vec![end]);
    while let Some(&next) = ahead.last() {
        if let Some(position) = missed([kept[kept.len() - 1], next]) {
            ahead.push(position);
            continue;
        }
        // A split along a side that runs parallel to the chord may prove needless.
        while kept.len() > 1 && missed([kept[kept.len() - 2], next]).is_none() {
            kept.pop();
        }
        kept.extend(ahead.pop());
    }
    kept
}

/// The position between two that a straight side misses most, and by how many times its tolerance, squared.
pub fn worst(ring: &Ring, corners: &[Corner], [start, end]: [usize; 2]) -> Option<(usize, f32)> {
    let (from, to) = (&corners[ring.at(start)], &corners[ring.at(end)]);
    let along = (to.place - from.place).as_vec2();
    let miss = |position: usize| {
        let corner = &corners[ring.at(position)];
        let offset = (corner.place - from.place).as_vec2();
        let share = (offset.dot(along) / along.length_squared().max(1.0)).clamp(0.0, 1.0);
        let aside = (offset - along * share) / corner.tolerance[0];
        let above = (corner.height - from.height - (to.height - from.height) * share) / corner.tolerance[1];
        (position, aside.length_squared().max(above * above))
    };
    (start + 1..end).map(miss).max_by(|a, b| a.1.total_cmp(&b.1))
}
