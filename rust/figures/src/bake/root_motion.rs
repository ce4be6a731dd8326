//! Keeps a clip on the spot, since the crowd moves and turns its people itself.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::footing::centre;

/// The share of a shape's spread that may be left over, where it is another one turned.
const ALIKE: f32 = 0.05;

/// The radians about +Y by which `from` is turned into `to`, and whether that explains their difference.
pub fn turn_between(from: &[Vec3], to: &[Vec3]) -> (f32, bool) {
    let [start, end] = [from, to].map(|shape| centre(shape.iter().copied()));
    let (mut overlap, mut spread) = (Vec2::ZERO, 0.0);
    for (a, b) in from.iter().zip(to).map(|(a, b)| ((a - start).xz(), (b - end).xz())) {
        overlap += Vec2::new(a.dot(b), b.perp_dot(a));
        spread += (a.length_squared() + b.length_squared()) / 2.0;
    }
    (overlap.to_angle(), overlap.length() > (1.0 - ALIKE) * spread)
}

/// Each point's mean over a loop.
pub fn mean_shape(frames: &[Vec<Affine3A>], shape: impl Fn(&[Affine3A]) -> Vec<Vec3>) -> Vec<Vec3> {
    let add = |sum: Vec<Vec3>, one: Vec<Vec3>| sum.into_iter().zip(one).map(|(a, b)| a + b).collect();
    let shapes = frames[1..].iter().step_by(4).map(|frame| shape(frame));
    let count = shapes.len() as f32;
    shapes.reduce(add).unwrap_or_default().into_iter().map(|it| it / count).collect()
}

/// Takes out the level way from the first frame to the last and, with `straightens`, the turn along it.
pub fn keep_on_the_spot(
    frames: &mut [Vec<Affine3A>],
    shape: impl Fn(&[Affine3A]) -> Vec<Vec3>,
    straightens: bool,
) {
    let steps = frames.len() - 1;
    let [first, last] = [0, steps].map(|frame| shape(&frames[frame]));
    let [start, end] = [&first, &last].map(|shape| centre(shape.iter().copied()).with_y(0.0));
    let (angle, is_turned) = turn_between(&first, &last);
    let angle = if straightens && is_turned && angle.abs() > 0.02 { angle } else { 0.0 };
    for (step, frame) in frames.iter_mut().enumerate() {
        let part = step as f32 / steps as f32;
        // Along an arc, the chord so far is turned and shortened from the whole one.
        let length = if angle == 0.0 { part } else { (angle * part / 2.0).sin() / (angle / 2.0).sin() };
        let way =
            Affine3A::from_rotation_y(angle * (part - 1.0) / 2.0).transform_vector3(end - start) * length;
        let back = Affine3A::from_translation(start)
            * Affine3A::from_rotation_y(-angle * part)
            * Affine3A::from_translation(-start - way);
        frame.iter_mut().for_each(|bone| *bone = back * *bone);
    }
}
