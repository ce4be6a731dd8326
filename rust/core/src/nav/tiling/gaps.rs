//! Finds the gaps that some body does not pass, such as that between a lamp and a wall.
//!
//! A round body has a way exactly if a point has one that crosses no line shorter than the body from a jutting corner
//! to another wall. Of those lines, one is not needed if a third wall enters the circle on it, since shorter ones then
//! close the same way. So those that are kept never cross.

use glam::{Vec2, Vec3Swizzles};

use super::draft::Draft;
use crate::base::plan::{Rect, lift, nearest_on_segment};
use crate::nav::ground::{CRACK, Gap, Ground, Spot, Wall};
use crate::nav::size::{Clearance, Headroom, Size, WIDEST_GAP};

/// Metres above or below a gap's line within which the ground is that of the gap.
pub(super) const OWN_FLOOR: f32 = 0.45;
/// The sine of the least turn that makes a corner, and of the angle by which a gap may lean back over its wall.
const LEAST_TURN: f32 = 0.003;
const LEANING: f32 = 0.05;
/// Metres from a corner at which lines start, and below which a gap is too short to trace.
const STAND_OFF: f32 = 0.02;
const SHORTEST: f32 = 3.0 * STAND_OFF;
/// The search round a corner keeps within so many metres of its height, and ends after so many triangles.
const STOREY: f32 = 1.6;
const MOST_TRIANGLES: usize = 300;

/// Where one wall ends and the next turns away from the ground.
struct Corner {
    at: Vec2,
    height: f32,
    /// The unit vectors along the two walls, and away from them.
    along: [Vec2; 2],
    outward: Vec2,
    /// Just off it.
    start: Spot,
    inset: f32,
    headroom: Headroom,
}

/// Those that may reach into `area`.
pub(super) fn find(draft: &Draft, area: Rect) -> Vec<Gap> {
    let (ground, area, mut gaps) = (&draft.ground, area.grown(WIDEST_GAP), Vec::new());
    for (triangle, _) in draft.triangles() {
        for wall in draft.walls[triangle].iter().filter(|wall| area.holds(wall.ends[1])) {
            for corner in corners(ground, triangle, wall) {
                let near = walls_round(draft, &corner);
                gaps.extend(
                    near.iter().filter_map(|&(owner, other)| gap(ground, &corner, owner, &other, &near)),
                );
            }
        }
    }
    let key = |gap: &Gap| (gap.ends.map(|end| end.to_array().map(f32::to_bits)), gap.clearance);
    gaps.sort_unstable_by_key(key);
    gaps.dedup_by_key(|gap| key(gap));
    gaps
}

fn direction(wall: &Wall) -> Vec2 {
    (wall.ends[1] - wall.ends[0]).normalize_or_zero()
}

/// At the end of `wall`, which bounds `triangle`: one for each wall that goes on from there.
fn corners(ground: &Ground, triangle: u32, wall: &Wall) -> Vec<Corner> {
    let (at, sight) = (wall.ends[1], ground.walkable(Size::POINT));
    let goes_on =
        |it: &Wall| it.ends[0].distance(at) < CRACK && (it.heights[0] - wall.heights[1]).abs() < OWN_FLOOR;
    let mut following: Vec<_> =
        ground.walls_of(triangle).iter().filter(|it| goes_on(it) && it.ends != wall.ends).copied().collect();
    if !following.iter().any(|it| it.headroom <= wall.headroom) {
        following.push(Wall { ends: [at, wall.ends[0]], ..*wall });
    }
    let corner = |next: Wall| {
        let along = [direction(wall), direction(&next)];
        let juts = along[0].perp_dot(along[1]) < -LEAST_TURN || along[0].dot(along[1]) < -0.9999;
        juts.then(|| {
            let outward = (wall.normal() + next.normal() + along[0] - along[1]).normalize_or(along[0]);
            let own = ground.triangle(triangle);
            let inside = Spot { at: at.move_towards(own.centre(), STAND_OFF / 4.0), triangle };
            let clear = sight.trace(inside, at + wall.normal() * STAND_OFF).end;
            Corner {
                at,
                height: own.height_at(at),
                along,
                outward,
                start: sight.trace(clear, at + outward * STAND_OFF).end,
                inset: wall.inset.min(next.inset),
                headroom: wall.headroom.max(next.headroom),
            }
        })
    };
    following.into_iter().filter_map(corner).collect()
}

/// Each with the triangle that it bounds.
fn walls_round(draft: &Draft, corner: &Corner) -> Vec<(u32, Wall)> {
    let is_near = |[a, b]: [Vec2; 2]| nearest_on_segment(corner.at, a, b).distance(corner.at) < WIDEST_GAP;
    let (mut reached, mut next, mut walls) = (vec![corner.start.triangle], 0, Vec::new());
    while let Some(&triangle) = reached.get(next).filter(|_| next < MOST_TRIANGLES) {
        next += 1;
        walls
            .extend(draft.walls[triangle].iter().filter(|it| is_near(it.ends)).map(|wall| (triangle, *wall)));
        for (span, [a, b]) in draft.ground.openings(triangle).filter(|it| is_near(it.1)) {
            let height = draft.ground.triangle(triangle).height_at(nearest_on_segment(corner.at, a, b));
            if (height - corner.height).abs() < STOREY && !reached.contains(&span.beyond) {
                reached.push(span.beyond);
            }
        }
    }
    walls
}

/// That from `corner` to `wall`, which bounds the triangle `owner`.
fn gap(ground: &Ground, corner: &Corner, owner: u32, wall: &Wall, near: &[(u32, Wall)]) -> Option<Gap> {
    let foot = nearest_on_segment(corner.at, wall.ends[0], wall.ends[1]);
    let (across, length) = (foot - corner.at).normalize_and_length();
    let (width, headroom) = (length + corner.inset + wall.inset, corner.headroom.max(wall.headroom));
    let is_opposite = across.dot(corner.along[0]) > -LEANING
        && across.dot(corner.along[1]) < LEANING
        && across.dot(corner.outward) > 0.0
        && across.dot(wall.normal()) < 0.0;
    let clearance = Clearance::gap(width, headroom);
    if length < CRACK / 40.0 || !is_opposite || clearance == Clearance::OPEN {
        return None;
    }
    let end = lift(foot, ground.triangle(owner).height_at(foot));
    let is_needed = if length < SHORTEST {
        (end.y - corner.height).abs() < OWN_FLOOR
    } else {
        let (body, radius) = (ground.walkable(Size::above(headroom)), length / 2.0);
        let middle = body.trace(corner.start, corner.at.midpoint(foot));
        let is_stopped = |to: Vec2| body.trace(middle.end, to).wall.is_some();
        let enters_circle = |(_, other): &(u32, Wall)| {
            let (away, distance) = other.away(middle.end.at).normalize_and_length();
            let limit = 0.98 * radius - CRACK / 2.0;
            other.headroom <= headroom && distance < limit && is_stopped(middle.end.at - away * limit)
        };
        let last = body.trace(middle.end, foot - across * STAND_OFF / 2.0);
        middle.wall.is_none()
            && last.wall.is_none()
            && (ground.point(last.end).y - end.y).abs() < OWN_FLOOR
            && !near.iter().any(enters_circle)
    };
    let mut ends = [lift(corner.at, corner.height), end];
    ends.sort_by(|a, b| {
        a.xz().to_array().partial_cmp(&b.xz().to_array()).unwrap_or(std::cmp::Ordering::Equal)
    });
    is_needed.then_some(Gap { ends, width, clearance })
}
