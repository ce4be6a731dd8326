//! A body of the game's that jostles people, or runs them down.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::base::limits;

/// An upright box with rounded corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Player {
    pub key: u64,
    /// The global middle of its bottom.
    pub position: Vec3,
    /// The unit vector along its length, in plan.
    pub axis: Vec2,
    /// Metres: its length, its height and its width.
    pub size: Vec3,
    /// In plan.
    pub velocity: Vec2,
    /// Seconds since it was last given, in which it has come this way.
    pub seconds: f32,
    /// Kilograms.
    pub mass: f32,
    /// It knocks down those whom it would throw at so many metres a second or more.
    pub hit_speed: f32,
}

impl Player {
    /// Metres a second above which nothing is taken to move.
    pub const FASTEST: f32 = 150.0;

    pub(crate) fn is_usable(&self) -> bool {
        limits::is_in_range(self.position)
            && self.axis.is_normalized()
            && self.size.cmpge(Vec3::ZERO).all()
            && self.size.max_element() <= 1000.0
            && self.velocity.length() <= Self::FASTEST
            && (0.0..=1.0).contains(&self.seconds)
            && self.mass > 0.0
    }

    /// The metres a second that both have after it has met someone of so many kilograms, if that knocks them down.
    pub fn throws(&self, weight: f32) -> Option<f32> {
        Some(self.velocity.length() / (1.0 + weight / self.mass)).filter(|&it| it >= self.hit_speed)
    }

    /// Metres from its side to a point that lies `offset` from it in plan. Below 0 within.
    pub(crate) fn gap_to(&self, offset: Vec2) -> f32 {
        /// The most metres of a corner's radius.
        const ROUNDED: f32 = 0.5;
        let half = self.size.xz() / 2.0;
        let radius = half.min_element().min(ROUNDED);
        let beyond = Vec2::new(self.axis.dot(offset), self.axis.perp_dot(offset)).abs() - (half - radius);
        beyond.max(Vec2::ZERO).length() - radius
    }
}
