//! Convex outlines in plan. Their corners turn from +x towards +z.

use std::f32::consts::TAU;

use glam::Vec2;

/// The outline between two opposite corners.
pub fn rectangle(a: [f32; 2], b: [f32; 2]) -> Vec<Vec2> {
    let (low, high) = (Vec2::from(a).min(b.into()), Vec2::from(a).max(b.into()));
    vec![low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)]
}

/// Its corners lie on the circle.
pub(crate) fn regular(centre: Vec2, radius: f32, corners: usize) -> Vec<Vec2> {
    (0..corners)
        .map(|index| centre + radius * Vec2::from_angle(TAU * index as f32 / corners as f32))
        .collect()
}

pub(crate) fn sides(outline: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

pub(crate) fn bounds(points: impl IntoIterator<Item = Vec2>) -> [Vec2; 2] {
    points.into_iter().fold([Vec2::MAX, Vec2::MIN], |[low, high], it| [low.min(it), high.max(it)])
}

/// The least and the most that `outline` reaches along `axis`.
pub(crate) fn extent(outline: &[Vec2], axis: Vec2) -> [f32; 2] {
    outline
        .iter()
        .fold([f32::MAX, f32::MIN], |[low, high], it| [low.min(it.dot(axis)), high.max(it.dot(axis))])
}

/// Whether a side of either has all of the other over `gap` beyond it.
pub(crate) fn are_apart(a: &[Vec2], b: &[Vec2], gap: f32) -> bool {
    sides(a).chain(sides(b)).any(|(from, to)| {
        let axis = (to - from).perp().normalize_or_zero();
        let (a, b) = (extent(a, axis), extent(b, axis));
        (a[0] - b[1]).max(b[0] - a[1]) > gap
    })
}
