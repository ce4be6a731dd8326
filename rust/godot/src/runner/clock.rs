//! Turns the time that passes into whole ticks.

/// The part of a tick by which rounding may leave a sum of times short of it.
const ROUNDING: f64 = 1e-3;
/// Seconds.
const MOST_OWED: f64 = 0.15;

pub struct TickClock {
    /// Ticks in a second.
    rate: i64,
    /// The part of a tick that has passed since the last one.
    carry: f64,
    /// Ticks that fell due while others were under way.
    owed: u64,
}

impl Default for TickClock {
    fn default() -> Self {
        Self { rate: 30, carry: 0.0, owed: 0 }
    }
}

impl TickClock {
    pub fn rate(&self) -> i64 {
        self.rate
    }

    pub fn set_rate(&mut self, rate: i64) {
        self.rate = rate;
    }

    /// Lets `seconds` pass, and returns how many ticks fall due.
    pub fn pass(&mut self, seconds: f64) -> u64 {
        let owed = self.carry + seconds * self.rate as f64;
        let due = (owed + ROUNDING).floor();
        self.carry = owed - due;
        due as u64 + std::mem::take(&mut self.owed)
    }

    /// The same, where they are run with the next. Too many are dropped, so a slow machine slows only the crowd.
    pub fn put_off(&mut self, seconds: f64) {
        self.owed = self.pass(seconds).min((MOST_OWED * self.rate as f64).ceil() as u64);
    }

    /// Seconds by which drawing is ahead of the last tick that was begun. It is below 0 unless some are owed.
    pub fn lead(&self) -> f64 {
        (self.owed as f64 + f64::from(self.blend()) - 1.0) / self.rate as f64
    }

    /// How far drawing is from the last tick but one (0) to the last (1).
    pub fn blend(&self) -> f32 {
        self.carry.clamp(0.0, 1.0) as f32
    }

    pub fn carry(&self) -> f64 {
        self.carry
    }

    /// One that is no part of a tick counts as 0.
    pub fn set_carry(&mut self, carry: f64) {
        self.carry = if carry.abs() <= 1.0 { carry } else { 0.0 };
        self.owed = 0;
    }
}
