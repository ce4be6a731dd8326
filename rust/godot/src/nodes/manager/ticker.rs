//! Runs ticks and keeps count of what they cost. It holds nothing of Godot's, so it can go to another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use gentio_core::World;

/// The weight of the latest tick in the running cost.
const SMOOTHING: f32 = 0.1;

#[derive(Clone, Default)]
pub struct Ticker {
    /// Seconds in a tick.
    pub seconds: f32,
    /// Milliseconds that a tick may take, or 0.
    pub budget: f32,
    /// The bits of the running cost.
    cost: Arc<AtomicU32>,
}

impl Ticker {
    pub fn tick(&self, world: &mut World) {
        let began = Instant::now();
        world.tick(self.seconds);
        let (latest, cost) = (began.elapsed().as_secs_f32() * 1000.0, self.cost());
        let cost = if cost == 0.0 { latest } else { cost + (latest - cost) * SMOOTHING };
        self.cost.store(cost.to_bits(), Ordering::Relaxed);
        world.report_load((self.budget > 0.0).then(|| latest / self.budget));
    }

    /// Milliseconds that the recent ticks took, on average.
    pub fn cost(&self) -> f32 {
        f32::from_bits(self.cost.load(Ordering::Relaxed))
    }
}
