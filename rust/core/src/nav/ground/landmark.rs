//! A point that need not lie on the ground, and who has a clear line to it.

use glam::{Vec3, Vec3Swizzles};

use super::{Ground, Spot};
use crate::nav::Size;

/// Metres by which two floors differ.
const STOREY: f32 = 1.5;
/// A line may end short of a point that is off the ground, as one in a parked car is: by the metres that it is off, as
/// many again up to the first, and the second.
const BULK: f32 = 1.5;
const LEEWAY: f32 = 0.1;

#[derive(Clone, Copy)]
pub(crate) struct Landmark {
    pub point: Vec3,
    /// The ground nearest to it.
    pub spot: Spot,
}

impl Landmark {
    /// Metres in plan by which it is off the ground.
    pub fn offside(&self) -> f32 {
        self.spot.at.distance(self.point.xz())
    }
}

impl Ground {
    pub(crate) fn landmark(&self, point: Vec3) -> Landmark {
        Landmark { point, spot: self.nearest(point) }
    }

    /// Whether neither a wall nor a floor is between. Every edge of the ground counts as a wall.
    pub(crate) fn is_in_sight(&self, from: Spot, mark: Landmark) -> bool {
        let (end, offside) = (self.walkable(Size::POINT).trace(from, mark.point.xz()).end, mark.offside());
        end.at.distance(mark.point.xz()) <= offside + offside.min(BULK) + LEEWAY
            && (self.point(end).y - self.point(mark.spot).y).abs() < STOREY
    }
}
