//! Turns the time that passes into whole ticks.

/// The part of a tick by which rounding may leave a sum of times short of it.
const ROUNDING: f64 = 1e-3;

#[derive(Default)]
pub struct Clock {
    /// The part of a tick that has passed since the last one.
    pub carry: f64,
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

    pub fn reset(&mut self) {
        *self = Self { allowance: self.allowance, ..Self::default() };
    }
}
