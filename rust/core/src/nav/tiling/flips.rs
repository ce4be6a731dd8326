//! Turns long thin triangles into well-shaped ones (Lawson's flips), so that each corner is joined to those near it
//! however the level's meshes were cut.

use glam::{DVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::nav::ground::Triangle;

/// Metres by which two triangles may lie off one plane, and the same for their rise per metre.
const FLAT: f32 = 0.005;
const MOST_FLIPS_EACH: usize = 40;

/// A side, by its mesh and its two corners.
type Key = (u32, [u32; 3], [u32; 3]);

fn key(triangle: &Triangle, side: usize) -> Key {
    (triangle.patch, triangle.corner_key(side), triangle.corner_key(side + 1))
}

/// Only those that `may_change` are changed, and the ground stays as it is.
pub(super) fn improve(triangles: &mut [Triangle], may_change: impl Fn(&Triangle) -> bool) {
    let mut owners = FxHashMap::<Key, Option<(usize, usize)>>::default();
    let mut unchecked = Vec::new();
    for (index, triangle) in triangles.iter().enumerate().filter(|it| may_change(it.1)) {
        for (side, key) in (0..3).map(|side| (side, key(triangle, side))) {
            // A side that two have in the same direction is left alone.
            owners.entry(key).and_modify(|it| *it = None).or_insert(Some((index, side)));
            unchecked.extend((key.1 < key.2).then_some(key));
        }
    }
    let mut flips_left = MOST_FLIPS_EACH * triangles.len();
    while let Some((patch, from, to)) = unchecked.pop().filter(|_| flips_left > 0) {
        let [one, other] =
            [(patch, from, to), (patch, to, from)].map(|it| owners.get(&it).copied().flatten());
        let Some((one, other)) = one.zip(other) else { continue };
        let Some(pair) = flipped([one, other].map(|(index, side)| (&triangles[index], side))) else {
            continue;
        };
        owners.remove(&(patch, from, to));
        owners.remove(&(patch, to, from));
        for (index, triangle) in [one.0, other.0].into_iter().zip(pair) {
            for (side, key) in (0..3).map(|side| (side, key(&triangle, side))) {
                let owner = owners.entry(key).or_insert(Some((index, side)));
                *owner = owner.map(|_| (index, side));
                unchecked.push(key);
            }
            triangles[index] = triangle;
        }
        flips_left -= 1;
    }
}

/// The two that cover the same ground with the other diagonal, if those are better. Each has its shared side.
fn flipped([(one, side), (other, its_side)]: [(&Triangle, usize); 2]) -> Option<[Triangle; 2]> {
    let ([a, b, c], d) = ([0, 1, 2].map(|it| one.point(side + it)), other.point(its_side + 2));
    let kind = |it: &Triangle| (it.cost, it.owner, it.headroom, it.rules);
    let is_alike = kind(one) == kind(other)
        && (one.plane_at(d.xz()) - d.y).abs() < FLAT
        && one.slope.distance(other.slope) < FLAT;
    if !is_alike || !is_well_within_circle([a, b, c].map(|it| (it - d).xz().as_dvec2())) {
        return None;
    }
    let with = |corners| {
        Triangle::new(corners).map(|it| Triangle { corners: it.corners, heights: it.heights, ..one.clone() })
    };
    Some([with([c, a, d])?, with([d, b, c])?])
}

/// Whether the origin is, in the circle through these.
fn is_well_within_circle([a, b, c]: [DVec2; 3]) -> bool {
    const ROUNDING: f64 = 1e-5;
    let terms =
        [(a, b, c), (b, c, a), (c, a, b)].map(|(own, next, last)| own.length_squared() * next.perp_dot(last));
    terms.iter().sum::<f64>() > ROUNDING * terms.iter().map(|it| it.abs()).sum::<f64>()
}
