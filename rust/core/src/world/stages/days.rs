//! The clock of the day, which opens and closes the places.

use crate::places::HOURS_A_DAY;
use crate::world::refusal::check_number;
use crate::world::{Refusal, World};

/// The hour at which a clock begins that was started and never set.
const MORNING: f64 = 8.0;
/// The places follow the clock in steps of so many hours.
const STEP: f64 = 1.0 / 60.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Clock {
    /// None until it is set or started.
    hour: Option<f64>,
    /// Seconds in a day; 0 if it stands.
    day_length: f32,
    /// The hour that the places know.
    shown: Option<f32>,
}

impl Clock {
    pub fn new(hour: Option<f64>, day_length: f32) -> Self {
        Self { hour, day_length, shown: None }
    }
}

impl World {
    /// From 0 to 24.
    pub fn hour(&self) -> Option<f64> {
        self.clock.hour
    }

    /// Hours past 24 wrap round. With none, every place is open at its plain interests.
    pub fn set_hour(&mut self, hour: Option<f64>) {
        self.clock.hour =
            hour.filter(|hour| hour.is_finite()).map(|hour| hour.rem_euclid(HOURS_A_DAY.into()));
    }

    /// Seconds in a day. 0 stops the clock.
    pub fn set_day_length(&mut self, seconds: f32) -> Result<(), Refusal> {
        if seconds != 0.0 {
            check_number("day_length", seconds, 1.0..=1e9)?;
        }
        self.clock.day_length = seconds;
        Ok(())
    }

    pub fn day_length(&self) -> f32 {
        self.clock.day_length
    }

    pub(crate) fn run_clock(&mut self, seconds: f32) {
        if self.clock.day_length > 0.0 {
            let passed = f64::from(seconds) * f64::from(HOURS_A_DAY) / f64::from(self.clock.day_length);
            self.set_hour(Some(self.clock.hour.unwrap_or(MORNING) + passed));
        }
        // Rounding must not take a whole hour for the minute before it.
        let hour = self.clock.hour.map(|hour| ((hour / STEP + 1e-6).floor() * STEP) as f32);
        if std::mem::replace(&mut self.clock.shown, hour) != hour {
            self.show_hour();
        }
    }

    pub(crate) fn show_hour(&mut self) {
        self.sites.set_hour(self.clock.shown);
    }
}
