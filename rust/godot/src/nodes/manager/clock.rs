//! Turns the time that passes into whole ticks.

use std::time::Duration;

/// The part of a tick by which rounding may leave a sum of times short of it.
const ROUNDING: f64 = 1e-3;
/// The weight of the latest tick in the running cost.
const COST_SMOOTHING: f64 = 0.1;

#[derive(Default)]
pub struct Clock {
    /// The part of a tick that has passed since the last one.
    carry: f64,
    /// Milliseconds.
    cost: Option<f64>,
    /// While signals are being emitted, the seconds that their handlers may still advance.
    pub allowance: Option<f64>,
}

impl Clock {
    /// Lets `seconds` pass, and returns how many ticks fall due.
    pub fn pass(&mut self, seconds: f64, rate: i64) -> u64 {
        let owed = self.carry + seconds * rate as f64;
        let due = (owed + ROUNDING).floor();
        self.carry = owed - due;
        due as u64
    }

    /// How far drawing is from the last tick but one (0) to the last (1).
    pub fn blend(&self) -> f32 {
        self.carry.clamp(0.0, 1.0) as f32
    }

    pub fn record(&mut self, tick: Duration) {
        let latest = tick.as_secs_f64() * 1000.0;
        self.cost = Some(self.cost.map_or(latest, |cost| cost + (latest - cost) * COST_SMOOTHING));
    }

    /// Milliseconds that the recent ticks took, on average.
    pub fn cost(&self) -> f64 {
        self.cost.unwrap_or_default()
    }

    pub fn reset(&mut self) {
        *self = Self { allowance: self.allowance, ..Self::default() };
    }
}
