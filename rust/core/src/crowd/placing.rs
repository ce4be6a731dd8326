//! Puts people on the ground.

use glam::Vec3;
use rand::RngExt;

use super::Crowd;
use crate::agents::{RoleTable, Steering};
use crate::base::random::{self, Purpose};
use crate::nav::ground::Spot;
use crate::nav::routes::Progress;
use crate::scenery::Scenery;

/// Metres in plan by which ground may lie off someone's feet, and they stay where they are.
pub(crate) const UNMOVED: f32 = 0.02;

/// Stands someone on the part of their role's ground that is nearest to the global `position`. Before the start they
/// stay at `position`.
pub(crate) fn put_down(crowd: &mut Crowd, scenery: &Scenery, row: usize, position: Vec3) {
    crowd.roster[row].mind.progress = Progress::default();
    if scenery.is_started() {
        let ground = scenery.networks().of_role(crowd.roster[row].who.role);
        put_on(crowd, scenery, row, ground, scenery.ground(ground).nearest(position - scenery.origin()));
    } else {
        crowd.roster.walker_mut(row).place(0, Spot::default(), position - scenery.origin());
    }
}

/// Where they do not fit, they are put beside it or else stoop.
pub(crate) fn put_on(crowd: &mut Crowd, scenery: &Scenery, row: usize, number: u32, spot: Spot) {
    let ground = scenery.ground(number).walkable(crowd.roster[row].who.body.passing_size());
    let (spot, walker) = (ground.fitting(spot), crowd.roster.stray_mut(row));
    walker.place(number, spot, scenery.networks().terrain().footing(ground.point(spot)));
    walker.size = ground.size.stooped(ground.triangle(spot.triangle).headroom);
    (walker.span, walker.due) = (1, crowd.time.ticks);
}

/// Makes someone steer and run as their role says.
pub(crate) fn give_steering(crowd: &mut Crowd, roles: &RoleTable, row: usize) {
    let who = crowd.roster[row].who;
    let (role, walker) = (roles.row(who.role), crowd.roster.walker_mut(row));
    let draw = || random::keyed(crowd.seed, who.number, Purpose::Pushiness, 0).random::<f32>();
    (walker.steering, walker.kin) = (role.steering, who.role as u16);
    walker.legs.fit(who.body.height, role.run_speed);
    walker.is_pushy = role.steering == Steering::Elastic && draw() < role.pushy_share;
}
