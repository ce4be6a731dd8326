//! Whether someone walks or runs, and how far their legs have carried them. The phase of their steps follows from it.

use serde::{Deserialize, Serialize};

use crate::base::plan::greater;

/// Speeds are in m/s for someone one metre tall, and grow as the root of height. Under this one no step is taken.
pub const STILL_SPEED: f32 = 0.05;
/// Above this they walk: their steps are at least half as long as in a full stride, which begins at the second.
const WALK_SPEED: f32 = 0.25;
const FULL_STRIDE_SPEED: f32 = 0.8;
/// People break into a run at a Froude number of 0.5.
pub const RUN_SPEED: f32 = 1.6;
/// A walk or a run goes on down to this part of the speed at which it began.
const HYSTERESIS: f32 = 0.9;
/// The slowest steps come at this part of the rate of those at `FULL_STRIDE_SPEED`.
const SLOWEST_CADENCE: f32 = 0.45;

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
        let units = (metres * Self::UNITS_PER_METRE) as i32;
        let counter = if movement == Movement::Run { &mut self.run } else { &mut self.walked };
        *counter = counter.wrapping_add(units);
    }
}

/// The speed at which full strides would come as often as the steps of someone at `speed`. Slow steps are short, by
/// the ratio of the two. `scale` is the root of their height.
#[inline(always)]
pub fn full_stride_speed(speed: f32, scale: f32) -> f32 {
    greater(speed, SLOWEST_CADENCE * FULL_STRIDE_SPEED * scale + (1.0 - SLOWEST_CADENCE) * speed)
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
        let exceeds = |least: f32, goes_on: bool| speed > if goes_on { HYSTERESIS * least } else { least };
        self.movement =
            if exceeds(f32::from(self.runs_from) * Self::SPEED_STEP, self.movement == Movement::Run) {
                Movement::Run
            } else if exceeds(WALK_SPEED * self.scale(), self.movement != Movement::Stand) {
                Movement::Walk
            } else {
                Movement::Stand
            };
    }

    /// Metres a second that the odometer gains at `speed`.
    #[inline(always)]
    pub fn counted_speed(self, speed: f32) -> f32 {
        if speed > STILL_SPEED * self.scale() { full_stride_speed(speed, self.scale()) } else { 0.0 }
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
