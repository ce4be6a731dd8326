//! Turns a walk along the walls that it would run into, at no cost in speed.

use glam::Vec2;

use super::Walker;
use crate::nav::ground::{Ground, WALL_REACH};

/// Metres beyond the margin from which someone begins to turn along a wall.
const APPROACH: f32 = 0.3;
/// The sine of the steepest angle at which someone leaves a wall that they are too near.
const STEEPEST_RETREAT: f32 = 0.4;

/// `direction`, a unit vector, less what leads within `margin` metres of a real wall, as a unit
/// vector again. None if nothing is left.
#[inline]
pub(super) fn deflect(
    ground: &Ground,
    walker: &mut Walker,
    mut direction: Vec2,
    margin: f32,
) -> Option<Vec2> {
    let mut free = WALL_REACH - APPROACH - margin;
    for wall in ground.walls_near(walker.spot) {
        let away = wall.away(walker.spot.at);
        let distance = away.length();
        let room = distance - (margin - wall.inset).max(0.0);
        free = free.min(room - APPROACH);
        if room < APPROACH {
            let normal = if distance > 1e-3 { away / distance } else { wall.normal() };
            let least = (-room / APPROACH).min(STEEPEST_RETREAT);
            direction += normal * (least - direction.dot(normal)).max(0.0);
        }
    }
    walker.wall_free = free;
    direction.try_normalize()
}
