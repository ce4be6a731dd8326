//! Raising and clearing alarms.

use glam::Vec3;

use crate::base::Refusal;
use crate::crowd::{Crowd, tasks};
use crate::scenery::Scenery;
use crate::snapshot::{Selection, Snapshot};
use crate::stepper::Stepper;

pub(super) fn raise(
    position: Vec3,
    radius: f32,
    crowd: &mut Crowd,
    scenery: &Scenery,
    stepper: &Stepper,
) -> Result<i64, Refusal> {
    let alarm = crowd.alarms.raise(position, radius)?;
    if scenery.is_started() {
        let near = Snapshot::new(crowd, scenery, stepper).nearby().within_radius(
            position,
            radius,
            &Selection::ALL,
        )?;
        crowd.for_each(&near, |crowd, row| tasks::alarm(crowd, scenery, row, alarm));
    }
    Ok(alarm.into())
}

pub(super) fn clear(alarm: i64, crowd: &mut Crowd, scenery: &Scenery) {
    let Some(alarm) = crowd.alarms.clear(alarm) else { return };
    for row in 0..crowd.roster.count() {
        if crowd.roster[row].mind.task.flight().is_some_and(|flight| flight.alarm == alarm.id) {
            tasks::set_free(crowd, scenery, row);
        }
    }
}
