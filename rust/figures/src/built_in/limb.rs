//! The geometry that the legs of people and of dogs share.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3};

/// Turns about `pivot`.
pub fn about(pivot: Vec3, turn: Quat) -> Affine3A {
    carrying(pivot, pivot, turn)
}

/// Turns about `from`, and moves it to `to`.
pub fn carrying(from: Vec3, to: Vec3, turn: Quat) -> Affine3A {
    Affine3A::from_rotation_translation(turn, to - turn * from)
}

/// Nods forwards, turns to the left and leans to the right, by radians.
pub fn angles(pitch: f32, yaw: f32, roll: f32) -> Quat {
    Quat::from_rotation_y(yaw) * Quat::from_rotation_z(roll) * Quat::from_rotation_x(pitch)
}

/// The two bones of a limb with these joints at rest, when it reaches from `root` for `end` and bends towards
/// `bend`; and where its end comes to lie.
pub fn reach([a, b, c]: [Vec3; 3], root: Vec3, end: Vec3, bend: Vec3) -> ([Affine3A; 2], Vec3) {
    let (upper, lower) = (a.distance(b), b.distance(c));
    let (way, span) = ((end - root).normalize(), root.distance(end).min(upper + lower));
    let along = (upper * upper - lower * lower + span * span) / (2.0 * span);
    let out = (upper * upper - along * along).max(0.0).sqrt();
    let (joint, end) = (root + way * along + bend.reject_from(way).normalize() * out, root + way * span);
    let aim = |from: Vec3, to: Vec3| Quat::from_rotation_arc(from.normalize(), to.normalize());
    ([carrying(a, root, aim(b - a, joint - root)), carrying(b, joint, aim(c - b, end - joint))], end)
}

/// A foot's way through the air, `part` of the way from one step to the next. `push` is what the ground moves
/// in that time: the foot leaves and lands with some of its speed.
pub fn swing(from: Vec3, to: Vec3, push: f32, lift: f32, part: f32) -> Vec3 {
    let eased = part * part * (3.0 - 2.0 * part);
    let lag = part * (1.0 - part) * (1.0 - 2.0 * part) * push;
    from.lerp(to, eased) + Vec3::new(0.0, lift * (PI * part).sin(), -lag)
}
