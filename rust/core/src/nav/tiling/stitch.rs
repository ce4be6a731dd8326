//! Finds what lies across each side: a triangle that shares it, others that touch or overlap part
//! of it, or a wall.

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::holes::Holes;
use crate::base::plan::{Rect, clip_range, lift, nearest_on_segment};
use crate::nav::ground::{BoxIndex, CRACK, STEP, Span, Triangle, faced_part, tidy, within};
use crate::nav::level::Paving;

/// How far outside a side other ground must reach to overlap it, in metres.
const OVERHANG: f32 = 0.002;
/// Overlapping meshes whose slopes differ by more than this are a ramp over a floor.
const SAME_SLOPE: f32 = 0.15;

struct Sides<'a> {
    triangles: &'a [Triangle],
    index: &'a BoxIndex,
    pavings: &'a [Paving],
    holes: &'a Holes,
    /// For each side, the triangle that shares it.
    shared: Vec<Option<u32>>,
}

/// Each with the number of its side, three to a triangle. `pavings` has that of each mesh.
pub(super) fn spans(
    triangles: &[Triangle],
    index: &BoxIndex,
    pavings: &[Paving],
    holes: &Holes,
) -> Vec<(u32, Span)> {
    let sides = Sides { triangles, index, pavings, holes, shared: shared_sides(triangles) };
    let mut spans = Vec::with_capacity(sides.shared.len());
    for (number, shared) in (0..).zip(&sides.shared) {
        match *shared {
            Some(beyond) => spans.push((number, Span::whole(beyond))),
            None => spans.extend(
                sides.along(number as usize / 3, number as usize % 3).into_iter().map(|it| (number, it)),
            ),
        }
    }
    spans
}

/// Metres across which two triangles are joined.
pub(super) fn join_margin([one, other]: [&Triangle; 2], pavings: &[Paving]) -> f32 {
    let margin = pavings[one.patch as usize].join_margin.min(pavings[other.patch as usize].join_margin);
    if one.patch == other.patch { CRACK } else { margin.max(CRACK) }
}

fn shared_sides(triangles: &[Triangle]) -> Vec<Option<u32>> {
    let key = |triangle: &Triangle, from: usize, to: usize| {
        (triangle.patch, triangle.corner_key(from), triangle.corner_key(to))
    };
    let mut owners = FxHashMap::with_capacity_and_hasher(3 * triangles.len(), Default::default());
    for (index, triangle) in (0..).zip(triangles) {
        for side in 0..3 {
            owners.entry(key(triangle, side, side + 1)).or_insert(index);
        }
    }
    triangles
        .iter()
        .flat_map(|it| [0, 1, 2].map(|side| owners.get(&key(it, side + 1, side)).copied()))
        .collect()
}

impl Sides<'_> {
    fn along(&self, own: usize, side: usize) -> Vec<Span> {
        let triangle = &self.triangles[own];
        let ends = triangle.side(side);
        let reach = self.pavings[triangle.patch as usize].join_margin.max(CRACK);
        let mut near: Vec<_> = self.index.within(Rect::around(ends).grown(reach)).collect();
        near.sort_unstable();
        let mut found = Vec::new();
        for beyond in near.into_iter().filter(|&it| it as usize != own) {
            let other = &self.triangles[beyond as usize];
            if !reaches_past(ends, other) {
                continue;
            }
            let gap = join_margin([triangle, other], self.pavings);
            let facing =
                (0..3).filter(|&side| self.shared[3 * beyond as usize + side].is_none()).filter_map(|side| {
                    faced_part(ends, other.side(side), gap)
                        .filter(|&part| !self.is_shut(triangle, ends, part, other.side(side)))
                });
            let may_overlap = match other.patch == triangle.patch {
                true => self.pavings[triangle.patch as usize].joins_overlaps,
                false => other.slope.distance(triangle.slope) < SAME_SLOPE,
            };
            let overlapping = may_overlap.then(|| overlapped_part(ends, other));
            let rise = ends.map(|end| other.plane_at(end) - triangle.plane_at(end));
            for part in overlapping.into_iter().chain(facing) {
                let (from, to) = within(part, rise, STEP);
                found.extend((to > from).then_some(Span { from, to, ..Span::whole(beyond) }));
            }
        }
        tidy(found, ends)
    }

    /// Whether an obstacle stands between this part of the side `a`–`b` and the side `c`–`d`.
    fn is_shut(
        &self,
        triangle: &Triangle,
        [a, b]: [Vec2; 2],
        (from, to): (f32, f32),
        [c, d]: [Vec2; 2],
    ) -> bool {
        let here = a.lerp(b, from.midpoint(to));
        let there = nearest_on_segment(here, c, d);
        here.distance(there) > CRACK
            && [0.1, 0.5, 0.9]
                .into_iter()
                .any(|it| self.holes.cover(lift(here.lerp(there, it), triangle.height_at(here))))
    }
}

/// Whether any of `other` lies beyond the side `a`–`b`. In a strip that is thinner than a crack, the far side seems
/// to face this one, and joining them would lead a walker back into the strip for good.
fn reaches_past([a, b]: [Vec2; 2], other: &Triangle) -> bool {
    let outward = -(b - a).normalize().perp();
    other.corners.iter().any(|&corner| outward.dot(corner - a) > OVERHANG / 4.0)
}

/// The part of the side `a`–`b` beyond which `other` carries on.
fn overlapped_part([a, b]: [Vec2; 2], other: &Triangle) -> (f32, f32) {
    let outward = -(b - a).normalize().perp() * OVERHANG;
    (0..3).map(|side| other.side(side)).fold((0.0, 1.0), |range, [c, d]| {
        clip_range(range, (d - c).perp_dot(a - c + outward), (d - c).perp_dot(b - c + outward))
    })
}
