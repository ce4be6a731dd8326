//! The convex hull of a shape's points. Godot does not hand out its own.

use std::collections::BTreeSet;

use gentio_core::limits;
use glam::Vec3;
use robust::{Coord3D, orient3d};

use crate::convert::Face;

/// Metres of thickness that flat points are given.
const THINNEST: f32 = 0.001;

/// Clockwise from outside. Empty for points on one line.
pub fn faces(points: &[Vec3]) -> Vec<Face> {
    let mut points: Vec<_> = points.iter().copied().filter(|&at| limits::is_in_range(at)).collect();
    let Some([a, b, c, d]) = first_tetrahedron(&mut points) else { return Vec::new() };
    let mut hull = vec![[a, b, c], [b, a, d], [c, b, d], [a, c, d]];
    for (index, &point) in points.iter().enumerate() {
        let mut sides = BTreeSet::new();
        hull.retain(|&[a, b, c]| {
            let is_seen = height_above([a, b, c].map(|at| points[at]), point) > 0.0;
            if is_seen {
                sides.extend([(a, b), (b, c), (c, a)]);
            }
            !is_seen
        });
        let horizon = sides.iter().filter(|&&(from, to)| !sides.contains(&(to, from)));
        hull.extend(horizon.map(|&(from, to)| [from, to, index]));
    }
    hull.into_iter().map(|face| face.map(|at| points[at])).collect()
}

/// Four of `points`, the last of which is behind the face of the first three. Flat ones get one more.
fn first_tetrahedron(points: &mut Vec<Vec3>) -> Option<[usize; 4]> {
    fn most(points: &[Vec3], measure: impl Fn(Vec3) -> f64) -> Option<usize> {
        let best = points.iter().map(|&at| measure(at)).enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
        (best.1 > 0.0).then_some(best.0)
    }
    let first = *points.first()?;
    let second = most(points, |at| at.distance(first).into())?;
    let across = |at: Vec3| (at - first).cross(points[second] - first);
    let third = most(points, |at| across(at).length().into())?;
    let (base, normal) =
        ([first, points[second], points[third]], across(points[third]).normalize_or(Vec3::Y));
    if most(points, |at| height_above(base, at).abs()).is_none() {
        points.push(base.iter().sum::<Vec3>() / 3.0 - normal * normal.y.signum() * THINNEST);
    }
    let fourth = most(points, |at| height_above(base, at).abs())?;
    let is_behind = height_above(base, points[fourth]) < 0.0;
    Some(if is_behind { [0, second, third, fourth] } else { [0, third, second, fourth] })
}

/// Positive on the side from which `face` is clockwise. Its sign is exact.
fn height_above(face: Face, point: Vec3) -> f64 {
    let [a, b, c, d] = [face[0], face[1], face[2], point].map(|at| Coord3D { x: at.x, y: at.y, z: at.z });
    orient3d(a, b, c, d)
}
