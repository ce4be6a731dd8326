//! Finds what lies across each side: a triangle that shares it, others that touch or overlap part
//! of it, or a wall.

use std::collections::HashMap;

use glam::Vec2;

use super::index::TriangleIndex;
use super::triangle::{Side, Span, Triangle};
use crate::base::lists::Lists;
use crate::base::plan::{Rect, clip_range};

/// The widest gap between two patches that is stepped over, in metres. Godot's default too.
pub(super) const PATCH_GAP: f32 = 0.25;
/// The same within one patch, where anything wider is a thin wall.
const CRACK: f32 = 0.02;
/// The greatest difference in height across a join, in metres.
const STEP: f32 = 0.5;
/// Cosine of the greatest angle between two sides that face each other.
const FACING: f32 = 0.97;
/// How far outside a side other ground must reach to overlap it, in metres.
const OVERHANG: f32 = 0.002;
/// Overlapping patches whose slopes differ by more than this are a ramp over a floor.
const SAME_SLOPE: f32 = 0.15;

/// Sets the sides of `triangles`, and returns the spans of those that are partly open.
pub(super) fn stitch(triangles: &mut [Triangle], index: &TriangleIndex) -> Lists<Span> {
    join_shared_sides(triangles);
    let mut partial = Vec::new();
    let mut spans = Vec::new();
    for own in 0..triangles.len() {
        for side in (0..3).filter(|&side| triangles[own].sides[side] == Side::Wall) {
            let found = spans_along(triangles, index, own, side);
            if !found.is_empty() {
                spans.extend(found.into_iter().map(|span| (partial.len() as u32, span)));
                partial.push((own, side));
            }
        }
    }
    for (list, &(own, side)) in (0..).zip(&partial) {
        triangles[own].sides[side] = Side::Partial(list);
    }
    Lists::new(partial.len(), spans)
}

fn join_shared_sides(triangles: &mut [Triangle]) {
    let key = |triangle: &Triangle, from: usize, to: usize| {
        // Adding zero makes -0 and 0 one key.
        let bits = |corner| (triangle.point(corner) + 0.0).to_array().map(f32::to_bits);
        (triangle.patch, bits(from), bits(to))
    };
    let mut owners = HashMap::with_capacity(3 * triangles.len());
    for (index, triangle) in (0..).zip(&*triangles) {
        for side in 0..3 {
            owners.entry(key(triangle, side, side + 1)).or_insert(index);
        }
    }
    for triangle in triangles {
        for side in 0..3 {
            if let Some(&beyond) = owners.get(&key(triangle, side + 1, side)) {
                triangle.sides[side] = Side::Open(beyond);
            }
        }
    }
}

fn spans_along(triangles: &[Triangle], index: &TriangleIndex, own: usize, side: usize) -> Vec<Span> {
    let triangle = &triangles[own];
    let ends = triangle.side(side);
    let mut found = Vec::new();
    for beyond in index.within(Rect::around(ends).grown(PATCH_GAP)) {
        let other = &triangles[beyond as usize];
        if !reaches_past(ends, other) {
            continue;
        }
        let one_patch = other.patch == triangle.patch;
        let gap = if one_patch { CRACK } else { PATCH_GAP };
        let facing = (0..3)
            .filter(|&side| other.sides[side] == Side::Wall)
            .filter_map(|side| faced_part(ends, other.side(side), gap));
        let may_overlap = one_patch || other.slope.distance(triangle.slope) < SAME_SLOPE;
        let overlapping = may_overlap.then(|| overlapped_part(ends, other));
        let rise = ends.map(|end| other.plane_at(end) - triangle.plane_at(end));
        for part in overlapping.into_iter().chain(facing) {
            let (from, to) = within(part, rise, STEP);
            if to > from && beyond as usize != own {
                found.push(Span { from, to, beyond });
            }
        }
    }
    tidy(found, CRACK / ends[0].distance(ends[1]))
}

/// Whether any of `other` lies beyond the side `a`–`b`. In a strip that is thinner than a crack, the far side seems
/// to face this one, and joining them would lead a walker back into the strip for good.
fn reaches_past([a, b]: [Vec2; 2], other: &Triangle) -> bool {
    let outward = -(b - a).normalize().perp();
    other.corners.iter().any(|&corner| outward.dot(corner - a) > OVERHANG / 4.0)
}

/// The part of `range` where a quantity, given at 0 and at 1, is no further than `limit` from zero.
fn within(range: (f32, f32), [at_0, at_1]: [f32; 2], limit: f32) -> (f32, f32) {
    clip_range(clip_range(range, limit - at_0, limit - at_1), limit + at_0, limit + at_1)
}

/// The part of the side `a`–`b` that the side `c`–`d` faces from within `gap`.
fn faced_part([a, b]: [Vec2; 2], [c, d]: [Vec2; 2], gap: f32) -> Option<(f32, f32)> {
    let back = (d - c).normalize();
    let share = |point: Vec2| (point - a).dot(b - a) / a.distance_squared(b);
    let range = (share(d).max(0.0), share(c).min(1.0));
    let distances = [a, b].map(|end| back.perp_dot(end - c));
    // A side of the same thin strip is parallel too, but lies behind this one.
    let in_front = clip_range(range, CRACK - distances[0], CRACK - distances[1]);
    (back.dot((b - a).normalize()) < -FACING).then(|| within(in_front, distances, gap))
}

/// The part of the side `a`–`b` beyond which `other` carries on.
fn overlapped_part([a, b]: [Vec2; 2], other: &Triangle) -> (f32, f32) {
    let outward = -(b - a).normalize().perp() * OVERHANG;
    (0..3).map(|side| other.side(side)).fold((0.0, 1.0), |range, [c, d]| {
        clip_range(range, (d - c).perp_dot(a - c + outward), (d - c).perp_dot(b - c + outward))
    })
}

/// Orders spans, trims their overlaps, and closes walls and drops openings shorter than `crack`.
fn tidy(mut spans: Vec<Span>, crack: f32) -> Vec<Span> {
    spans.sort_by(|a, b| a.from.total_cmp(&b.from).then(a.beyond.cmp(&b.beyond)));
    let mut tidied: Vec<Span> = Vec::new();
    let mut reached = 0.0;
    for mut span in spans {
        if span.to - span.from.max(reached) < (crack / 2.0).min(0.25) {
            continue;
        }
        if span.from < reached + crack {
            span.from = reached;
        }
        if span.to > 1.0 - crack {
            span.to = 1.0;
        }
        reached = span.to;
        match tidied.last_mut() {
            Some(last) if last.beyond == span.beyond && last.to == span.from => last.to = span.to,
            _ => tidied.push(span),
        }
    }
    tidied
}
