//! Turns a walk along the walls that it would run into, at no cost in speed.

use glam::Vec2;

use super::Walker;
use crate::nav::ground::{WALL_REACH, Walkable};

/// Metres beyond the margin from which someone begins to turn along a wall.
const APPROACH: f32 = 0.3;
/// The sine of the steepest angle at which someone leaves a wall that they are too near.
const STEEPEST_RETREAT: f32 = 0.4;
/// Between two walls the margin leaves this many metres to either side, or they would turn someone back who fits.
const LEEWAY: f32 = 0.08;
/// The sine of the angle from straight ahead at which a wall is to one side.
const BESIDE: f32 = 0.3;

/// `direction`, a unit vector, less what leads within `margin` metres of a real wall, as a unit
/// vector again. None if nothing is left.
#[inline]
pub(super) fn deflect(ground: Walkable, walker: &mut Walker, direction: Vec2, margin: f32) -> Option<Vec2> {
    let (turned, sides) = turn(ground, walker, direction, margin);
    let between = (sides[0] + sides[1]) / 2.0 - LEEWAY;
    (if between < margin { turn(ground, walker, direction, between).0 } else { turned }).try_normalize()
}

/// With the metres to the nearest real wall that is minded on either side.
#[inline(always)]
fn turn(ground: Walkable, walker: &mut Walker, wanted: Vec2, margin: f32) -> (Vec2, [f32; 2]) {
    let (mut direction, mut free, mut sides) = (wanted, WALL_REACH - APPROACH - margin, [f32::INFINITY; 2]);

    for wall in ground.walls_near(walker.spot) {
        let away = wall.away(walker.spot.at);
        let distance = away.length();
        let room = distance - (margin - wall.inset).max(0.0);
        free = free.min(room - APPROACH);
        if room < APPROACH && wall.faces(ground.point(walker.spot)) {
            let normal = if distance > 1e-3 { away / distance } else { wall.normal() };
            // From round a corner it turns them one way, and the wall that they touch the other. A queue shakes them free.
            if normal.dot(wall.normal()) < -0.5 && !walker.is_queueing() {
                continue;
            }
            let least = (-room / APPROACH).min(STEEPEST_RETREAT);
            direction += normal * (least - direction.dot(normal)).max(0.0);
            let across = wanted.perp_dot(normal);
            if across.abs() > BESIDE {
                let side = &mut sides[usize::from(across > 0.0)];
                *side = side.min(distance + wall.inset);
            }
        }
    }
    walker.wall_free = free;
    (direction, sides)
}
