//! How wide a way is.

use glam::Vec2;

use super::{Spot, Walkable};
use crate::base::math::unit_at;

/// A cut across a way, from one real wall to the other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Section {
    pub middle: Vec2,
    /// The unit vector along the way.
    pub axis: Vec2,
    /// Metres.
    pub width: f32,
}

impl Section {
    /// Metres along the axis from the middle, and to the right of it.
    pub fn local(&self, at: Vec2) -> Vec2 {
        Vec2::new(self.axis.dot(at - self.middle), self.axis.perp_dot(at - self.middle))
    }

    pub fn point(&self, local: Vec2) -> Vec2 {
        self.middle + self.axis.rotate(local)
    }
}

impl Walkable<'_> {
    /// Of the way along which someone walks in `direction`, if a wall is within `widest` metres on either hand.
    pub fn section(self, spot: Spot, direction: Vec2, widest: f32) -> Option<Section> {
        /// The cosine of the most that two walls part which make one way.
        const PARALLEL: f32 = 0.7;
        let right = self.trace(spot, spot.at + direction.perp() * widest);
        let right_normal = right.wall?;
        let left = self.trace(spot, spot.at - direction.perp() * widest);
        let left_normal = left.wall.filter(|it| it.dot(right_normal) < -PARALLEL)?;
        let across = (left_normal - right_normal).normalize();
        let [from, to] = [left, right].map(|it| across.dot(it.end.at - spot.at));
        let width = to - from + 2.0 * self.triangle(spot.triangle).inset;
        (width <= widest).then(|| Section {
            middle: spot.at + across * (from + to) / 2.0,
            axis: -across.perp(),
            width,
        })
    }

    /// The radius, up to `most`, of the largest circle that touches `spot`, has its centre along `outward`, and holds no
    /// wall or dearer ground, as a few rays find it.
    pub fn free_circle(self, spot: Spot, outward: Vec2, most: f32) -> f32 {
        let cost = self.triangle(spot.triangle).cost;
        let by_ray = |step: i8| {
            let turn = unit_at((f32::from(step) * 15.0).to_radians());
            self.free_run(spot, turn.rotate(outward), 2.0 * most * turn.x, cost) / (2.0 * turn.x)
        };
        (-4..=4).map(by_ray).fold(most, f32::min)
    }

    /// A section from the nearest walls, where those are less than `widest` metres apart, and no more than 2.
    pub fn narrows(self, spot: Spot, direction: Vec2, widest: f32) -> Option<Section> {
        let point = self.point(spot);
        let walls = self.walls_near(spot).filter(|wall| wall.faces(point));
        let walls = walls.map(|wall| (wall.away(spot.at), wall));
        let nearer = |a: &(Vec2, _), b: &(Vec2, _)| a.0.length_squared().total_cmp(&b.0.length_squared());
        let (from_first, first) = walls.clone().min_by(nearer)?;
        let (foot, normal) = (spot.at - from_first, from_first.normalize_or(first.normal()));
        let opposite = walls.filter(|(away, _)| away.normalize_or_zero().dot(normal) < -0.3);
        let (from_second, second) = opposite.min_by(nearer)?;
        let other = spot.at - from_second;
        let (across, metres) = (other - foot).normalize_and_length();
        let (axis, width) =
            (across.perp() * across.perp_dot(direction).signum(), metres + first.inset + second.inset);
        (width < widest).then(|| Section { middle: foot.midpoint(other), axis, width })
    }
}
