//! Puts people on the ground.

use glam::Vec3;
use rand::RngExt;

use super::Crowd;
use crate::agents::{RoleTable, Steering};
use crate::base::random::{self, Purpose};
use crate::nav::ground::Spot;
use crate::nav::routes::Progress;
use crate::scenery::Scenery;

/// Stands someone on the part of their role's ground that is nearest to the global `position`. Before the start they
/// stay at `position`.
pub(crate) fn put_down(crowd: &mut Crowd, scenery: &Scenery, row: usize, position: Vec3) {
    crowd.roster[row].mind.progress = Progress::default();
    if scenery.is_started() {
        let ground = scenery.networks().of_role(crowd.roster[row].who.role);
        put_on(crowd, scenery, row, ground, scenery.ground(ground).nearest(position - scenery.origin()));
    } else {
        crowd.roster.walker_mut(row).place(0, Spot::default(), position);
    }
}

pub(crate) fn put_on(crowd: &mut Crowd, scenery: &Scenery, row: usize, ground: u32, spot: Spot) {
    let walker = crowd.roster.stray_mut(row);
    walker.place(ground, spot, scenery.networks().terrain().footing(scenery.ground(ground).point(spot)));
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
