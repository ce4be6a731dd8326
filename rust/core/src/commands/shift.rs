//! Takes the crowd along with a level that has moved as a whole.

use glam::{Vec3, Vec3Swizzles};

use crate::base::limits;
use crate::crowd::{Crowd, visits};
use crate::scenery::Scenery;
use crate::stepper::Stepper;

/// Most of the crowd is relative to the ground's origin, and needs no telling. A shift that would take the origin out
/// of range is not followed.
pub(super) fn apply(by: Vec3, crowd: &mut Crowd, scenery: &mut Scenery, stepper: &mut Stepper) {
    if !limits::is_in_range(scenery.origin() + by) {
        return;
    }
    let renumbering = scenery.shift(by);
    stepper.shift_viewpoints(by);
    for row in 0..crowd.roster.count() {
        crowd.roster[row].mind.looks_at.iter_mut().for_each(|point| *point += by.xz());
    }
    crowd.away.shift(by);
    crowd.addresses.shift(by);
    crowd.transit.shift(by);
    crowd.orders.shift(by);
    crowd.alarms.shift(by);
    crowd.targets.shift(by);
    if scenery.is_started() {
        visits::follow_sites(crowd, scenery, &renumbering);
    }
}
