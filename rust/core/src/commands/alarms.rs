//! Raising alarms.

use glam::Vec3;

use crate::base::Refusal;
use crate::crowd::{Crowd, tasks};
use crate::scenery::Scenery;
use crate::snapshot::{Selection, Snapshot};
use crate::stepper::{Stepper, perception};

pub(super) fn raise(
    (position, radius, spread): (Vec3, f32, f32),
    crowd: &mut Crowd,
    scenery: &Scenery,
    stepper: &Stepper,
) -> Result<i64, Refusal> {
    let alarm = crowd.alarms.raise(position, radius, spread)?;
    if scenery.is_started() {
        let near = Snapshot::new(crowd, scenery, stepper).nearby().within_radius(
            position,
            radius,
            &Selection::ALL,
        )?;
        crowd.for_each(&near, |crowd, row| {
            let task = perception(crowd, scenery, stepper.sorting().grid(), 0.0, 0.0)
                .startle(crowd.roster.walker(row), alarm);
            task.into_iter().for_each(|task| tasks::command(crowd, scenery, row, task));
        });
    }
    Ok(alarm.into())
}
