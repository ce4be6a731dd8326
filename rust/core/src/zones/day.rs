//! The clock of the day, which opens and closes the places.

use super::HOURS_A_DAY;

/// The hour at which a clock begins that was started and never set.
const MORNING: f64 = 8.0;
/// The places follow the clock in steps of so many hours.
const STEP: f64 = 1.0 / 60.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct DayClock {
    hour: Option<f64>,
    day_length: f32,
}

impl DayClock {
    pub fn new(hour: Option<f64>, day_length: f32) -> Self {
        Self {
            hour: hour.filter(|hour| hour.is_finite()).map(|hour| hour.rem_euclid(HOURS_A_DAY.into())),
            day_length,
        }
    }

    /// From 0 to 24. None until it is set or started.
    pub fn hour(self) -> Option<f64> {
        self.hour
    }

    /// The same, or where it is about to begin.
    pub fn running_hour(self) -> Option<f64> {
        self.hour.or((self.day_length > 0.0).then_some(MORNING))
    }

    /// Seconds in an hour. A clock that stands is taken to be set as a real one goes.
    pub fn hour_length(self) -> f64 {
        if self.day_length > 0.0 { f64::from(self.day_length / HOURS_A_DAY) } else { 3600.0 }
    }

    /// Seconds in a day; 0 if it stands.
    pub fn day_length(self) -> f32 {
        self.day_length
    }

    pub fn after(self, seconds: f32) -> Self {
        if self.day_length == 0.0 {
            return self;
        }
        let passed = f64::from(seconds) * f64::from(HOURS_A_DAY) / f64::from(self.day_length);
        Self::new(Some(self.hour.unwrap_or(MORNING) + passed), self.day_length)
    }

    /// The hour as the places know it. Rounding must not take a whole hour for the minute before it.
    pub fn minute(self) -> Option<f32> {
        self.hour.map(|hour| ((hour / STEP + 1e-6).floor() * STEP) as f32)
    }
}
