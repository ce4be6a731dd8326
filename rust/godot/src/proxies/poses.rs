//! Where the people with a node are shown, also in a frame in which the simulation's thread is busy.

use std::collections::HashMap;

use gentio_core::{Id, Pose};

use crate::runner::Runner;

/// Seconds for which someone is carried on from where they were.
const LONGEST: f64 = 0.1;

/// Each as they were last read, with the crowd's time then.
#[derive(Default)]
pub struct ShownPoses(HashMap<Id, (Pose, f64)>);

impl ShownPoses {
    /// Only those who are asked for from now on are kept.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn of(&mut self, id: Id, runner: &Runner) -> Option<Pose> {
        if !runner.is_busy() {
            let (snapshot, blend) = (runner.snapshot(), runner.clock().blend());
            self.0.insert(id, (snapshot.poses().of(id, blend)?, snapshot.time_at(blend)));
        }
        let (mut pose, time) = *self.0.get(&id)?;
        pose.position += pose.velocity * (runner.shown_time() - time).clamp(0.0, LONGEST) as f32;
        Some(pose)
    }
}
