//! Whether someone walks or runs, and how far their legs have carried them. The phase of their steps follows from it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::base::plan::{greater, lesser};

/// Speeds are in m/s for someone one metre tall, and grow as the root of height. Under this one no step is taken.
pub const STILL_SPEED: f32 = 0.05;
/// Above this they walk: their steps are at least half as long as in a full stride, which they take at the second.
const WALK_SPEED: f32 = 0.25;
const FULL_STRIDE_SPEED: f32 = 0.8;
/// People break into a run at a Froude number of 0.5.
pub const RUN_SPEED: f32 = 1.6;
/// A walk or a run goes on down to this part of the speed at which it began.
const HYSTERESIS: f32 = 0.9;
/// The slowest steps come at this part of the rate of those at `FULL_STRIDE_SPEED`.
const SLOWEST_CADENCE: f32 = 0.45;
/// The most that a brisk walk lengthens a full stride by.
const LONGEST_STRIDE: f32 = 1.2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Movement {
    #[default]
    Stand,
    Walk,
    Run,
}

impl Movement {
    pub const ALL: [Self; 3] = [Self::Stand, Self::Walk, Self::Run];
}

/// The ground that someone's steps would have covered at their full length, less that of steps backwards.
/// Whole units keep it as exact after days as at the start. They wrap round after about 200 km.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Odometer {
    pub walked: i32,
    pub run: i32,
}

impl Odometer {
    pub const UNITS_PER_METRE: f32 = 10_000.0;

    #[inline(always)]
    pub fn add(&mut self, movement: Movement, metres: f32) {
        self.add_units(movement, Self::units(metres));
    }

    /// Up to 400 m. Unlike a cast, this way of rounding is done in vectors.
    #[inline(always)]
    fn units(metres: f32) -> i32 {
        const MOST: f32 = 4e6;
        /// From two thirds of this to four thirds, floats are one apart.
        const WHOLE: f32 = (3 << 22) as f32;
        let units = lesser(greater(metres * Self::UNITS_PER_METRE, -MOST), MOST);
        (units + WHOLE).to_bits().wrapping_sub(WHOLE.to_bits()).cast_signed()
    }

    #[inline(always)]
    fn add_units(&mut self, movement: Movement, units: i32) {
        // Both are written, as a store to an address that is known late holds up the next walker's loads.
        let run = if movement == Movement::Run { units } else { 0 };
        (self.walked, self.run) = (self.walked.wrapping_add(units - run), self.run.wrapping_add(run));
    }
}

/// The speed at which full strides would come as often as the steps of someone who walks at `speed`. Slow steps are
/// short and brisk ones long, by the ratio of the two. `scale` is the root of their height.
#[inline(always)]
pub fn full_stride_speed(speed: f32, scale: f32) -> f32 {
    let by_cadence = SLOWEST_CADENCE * FULL_STRIDE_SPEED * scale + (1.0 - SLOWEST_CADENCE) * speed;
    greater(speed * LONGEST_STRIDE.recip(), by_cadence)
}

/// Someone's movement, and the speeds at which it changes. It is three bytes, as every walker has one.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct MovementState {
    pub movement: Movement,
    /// The root of their height, and the m/s at which they run, in `SCALE_STEP` and `SPEED_STEP`.
    scale: u8,
    runs_from: u8,
}

impl MovementState {
    const SCALE_STEP: f32 = 0.02;
    const SPEED_STEP: f32 = 0.04;

    /// `run_speed` is their role's.
    pub fn fit(&mut self, height: f32, run_speed: f32) {
        self.scale = (height.sqrt() / Self::SCALE_STEP + 0.5) as u8;
        self.runs_from = (run_speed * height.sqrt() / Self::SPEED_STEP + 0.5) as u8;
    }

    #[inline(always)]
    fn scale(self) -> f32 {
        f32::from(self.scale) * Self::SCALE_STEP
    }

    /// Follows a step at `speed`.
    #[inline(always)]
    pub fn update(&mut self, speed: f32) {
        let exceeds = |least: f32, goes_on: bool| speed > least * if goes_on { HYSTERESIS } else { 1.0 };
        let runs = exceeds(f32::from(self.runs_from) * Self::SPEED_STEP, self.movement == Movement::Run);
        let walks = exceeds(WALK_SPEED * self.scale(), self.movement != Movement::Stand);
        let slower = if walks { Movement::Walk } else { Movement::Stand };
        self.movement = if runs { Movement::Run } else { slower };
    }

    /// Metres a second that the odometer gains at `speed`.
    #[inline(always)]
    pub fn counted_speed(self, speed: f32) -> f32 {
        let counted =
            if self.movement == Movement::Run { speed } else { full_stride_speed(speed, self.scale()) };
        if speed > STILL_SPEED * self.scale() { counted } else { 0.0 }
    }
}

/// The steps of up to `N` people, with one array for each number, so that they are measured eight at a time.
pub(crate) struct StepCounter<const N: usize> {
    /// The square of the metres, and below zero for a step backwards.
    squares: [f32; N],
    seconds: [f32; N],
    movements: [Movement; N],
    scales: [u8; N],
    runs_from: [u8; N],
    units: [i32; N],
}

impl<const N: usize> StepCounter<N> {
    #[inline(always)]
    pub fn new() -> Self {
        let (squares, seconds, movements) = ([0.0; N], [1.0; N], [Movement::Stand; N]);
        Self { squares, seconds, movements, scales: [0; N], runs_from: [0; N], units: [0; N] }
    }

    #[inline(always)]
    pub fn set(&mut self, at: usize, legs: MovementState, step: Vec2, heading: Vec2, seconds: f32) {
        (self.squares[at], self.seconds[at]) = (step.length_squared().copysign(step.dot(heading)), seconds);
        (self.movements[at], self.scales[at], self.runs_from[at]) =
            (legs.movement, legs.scale, legs.runs_from);
    }

    /// Works out at least the first `count`.
    #[inline(always)]
    pub fn measure(&mut self, count: usize) {
        for at in 0..count.next_multiple_of(8).min(N) {
            let (movement, scale, runs_from) = (self.movements[at], self.scales[at], self.runs_from[at]);
            let (mut legs, square, seconds) =
                (MovementState { movement, scale, runs_from }, self.squares[at], self.seconds[at]);
            let speed = square.abs().sqrt() / seconds;
            legs.update(speed);
            self.movements[at] = legs.movement;
            self.units[at] = Odometer::units(legs.counted_speed(speed).copysign(square) * seconds);
        }
    }

    #[inline(always)]
    pub fn apply(&self, at: usize, legs: &mut MovementState, odometer: &mut Odometer) {
        legs.movement = self.movements[at];
        odometer.add_units(legs.movement, self.units[at]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_speed_that_wavers_round_a_threshold_changes_the_movement_once() {
        let mut state = MovementState::default();
        state.fit(1.0, RUN_SPEED);
        let movements = [0.24, 0.26, 0.24, 1.55, 1.65, 1.55, 1.4, 0.2].map(|speed| {
            state.update(speed);
            state.movement
        });
        use Movement::*;
        assert_eq!(movements, [Stand, Walk, Walk, Walk, Run, Run, Walk, Stand]);
    }
}
