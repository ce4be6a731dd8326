//! A zone's seats, its queue, and the arrows to where it leads.

use gentio_core::{Place, Seat, limits};
use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::prelude::*;

use super::paint::{Paint, Pattern};

/// Metres: the side of a seat, the width of a line, and the distance between a queue's arrows.
const SEAT: f32 = 0.45;
const WIDTH: f32 = 0.07;
const STEP: f32 = 0.8;
/// For one leg of a queue.
const MOST_ARROWS: usize = 200;

pub fn paint(paint: &mut Paint, place: &Place, color: Color) {
    for &Seat { position, facing } in place.seats.iter().filter(|seat| limits::is_in_range(seat.position)) {
        let ahead = facing.normalize_or(Vec2::Y).extend(0.0).xzy() * SEAT / 2.0;
        let across = ahead.cross(Vec3::Y);
        let corners =
            [-ahead - across, -ahead + across, ahead + across, ahead - across].map(|it| position + it);
        paint.fill(&corners, color, Pattern::Plain);
        paint.line(corners[0], corners[1], 2.0 * WIDTH, color.darkened(0.5));
        arrow(paint, position + 3.0 * ahead, ahead.normalize(), color);
    }

    // The head of a queue is its end nearer to the zone.
    let mut queue: Vec<_> = place.queue.iter().copied().filter(|&at| limits::is_in_range(at)).collect();
    let distance = |end: Option<&Vec3>| end.map(|end| end.distance(place.position));
    if distance(queue.last()) < distance(queue.first()) {
        queue.reverse();
    }
    let mut next = 0.0;
    for leg in queue.windows(2) {
        let (ahead, length) = (leg[0] - leg[1]).normalize_and_length();
        paint.line(leg[0], leg[1], WIDTH, color);
        for _ in 0..MOST_ARROWS {
            if next < length {
                arrow(paint, leg[0] - ahead * next, ahead, color);
                next += STEP;
            }
        }
        next = (next - length).max(0.0);
    }
}

/// From one zone to the next, short of their middles.
pub fn link(place: &Place, next: &Place) -> [Vec3; 2] {
    let inset = |own: &Place, toward: Vec3| {
        let way = (toward - own.position).xz();
        let along = own.outline().into_iter().map(|at| (at - own.position.xz()).dot(way.normalize_or_zero()));
        own.position.move_towards(toward, along.fold(0.0, f32::max).min(0.15 * way.length()))
    };
    [inset(place, next.position), inset(next, place.position)]
}

/// It has a head halfway too, as its end may lie under a stand or a label.
pub fn paint_link(paint: &mut Paint, [from, to]: [Vec3; 2]) {
    let back = (from - to).clamp_length_max(4.0) * 0.3;
    for (width, color) in [(4.0 * WIDTH, Color::BLACK.with_alpha(0.5)), (2.0 * WIDTH, Color::WHITE)] {
        paint.line(from, to, width, color);
        for (tip, side) in [to, from.midpoint(to)].into_iter().flat_map(|tip| [(tip, 0.5), (tip, -0.5)]) {
            paint.line(tip, tip + back + back.cross(Vec3::Y) * side, width, color);
        }
    }
}

fn arrow(paint: &mut Paint, tip: Vec3, ahead: Vec3, color: Color) {
    let back = -ahead * SEAT * 0.6;
    for side in [1.0, -1.0] {
        paint.line(tip, tip + back + back.cross(Vec3::Y) * side, WIDTH, color);
    }
}
