//! Where people have walked.

use gentio_core::Snapshot;

use super::MOST_COUNTED;
use super::density::HeatMap;
use super::paint::{Canvas, Layer, Shown};

/// Seconds of the crowd's time between two counts.
const INTERVAL: f64 = 1.0;
/// All but the busiest share of the ground is under the hottest colour, which is that of so many people a square metre.
const BUSIEST: f32 = 0.02;
const HOTTEST: f32 = 2.0;

#[derive(Default)]
pub struct Footfall {
    map: HeatMap,
    counted_at: f64,
    _shown: Option<Shown>,
}

impl Footfall {
    /// It begins anew with a crowd that has.
    pub fn follow(&mut self, canvas: &Canvas, snapshot: Snapshot) {
        let now = snapshot.time();
        if now < self.counted_at {
            *self = Self::default();
        }
        if now >= self.counted_at + INTERVAL {
            let share = snapshot.people().count().div_ceil(MOST_COUNTED).max(1);
            snapshot.poses().all(1.0).step_by(share).for_each(|pose| self.map.add(pose.position, pose.speed));
            let scale = HOTTEST / self.map.quantile(1.0 - BUSIEST).max(f32::EPSILON);
            (self.counted_at, self._shown) = (now, canvas.show(self.map.paint(scale), Layer::Ground));
        }
    }
}
