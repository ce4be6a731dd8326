//! Preferred walking speed, from the regressions of Samson et al. 2001 on people aged 19 to 90.

use super::{Body, Sex};

/// Metres a second below which neither a regression nor scatter takes anyone.
pub(super) const SLOWEST: f32 = 0.3;

/// What a role's preferred speed depends on. Each of the first four adds to the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SpeedModel {
    Sex,
    Age,
    Height,
    #[default]
    Weight,
    /// Drawn uniformly from the role's own range.
    Range,
}

impl SpeedModel {
    /// Metres a second; none for [`Self::Range`].
    pub(super) fn speed(self, body: &Body) -> Option<f32> {
        let [base, per_year, per_metre, per_kilogram] = match (self, body.sex) {
            (Self::Sex, Sex::Male) => [1.460, 0.0, 0.0, 0.0],
            (Self::Sex, Sex::Female) => [1.420, 0.0, 0.0, 0.0],
            (Self::Age, Sex::Male) => [1.582, -0.002, 0.0, 0.0],
            (Self::Age, Sex::Female) => [1.552, -0.003, 0.0, 0.0],
            (Self::Height, Sex::Male) => [0.750, -0.002, 0.442, 0.0],
            (Self::Height, Sex::Female) => [0.484, -0.002, 0.618, 0.0],
            (Self::Weight, Sex::Male) => [0.720, -0.001, 0.486, -0.001],
            (Self::Weight, Sex::Female) => [0.316, -0.001, 0.827, -0.003],
            (Self::Range, _) => return None,
        };
        let speed: f32 = base + per_year * body.age + per_metre * body.height + per_kilogram * body.weight;
        Some(speed.max(SLOWEST))
    }
}

/// Metres a second along the level on stairs (Fruin 1971).
pub(super) fn on_stairs(age: f32, is_up: bool) -> f32 {
    let (down, up) = match age {
        ..30.0 => (0.76, 0.55),
        ..=50.0 => (0.65, 0.50),
        _ => (0.55, 0.42),
    };
    if is_up { up } else { down }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_the_eight_formulas_gives_its_speed() {
        let models = [SpeedModel::Sex, SpeedModel::Age, SpeedModel::Height, SpeedModel::Weight];
        let cases =
            [(Sex::Male, [1.46, 1.484, 1.4476, 1.4558]), (Sex::Female, [1.42, 1.405, 1.4984, 1.4856])];
        for (sex, speeds) in cases {
            let body = Body { sex, age: 49.0, height: 1.8, weight: 90.0, preferred_speed: 0.0 };
            for (model, speed) in models.into_iter().zip(speeds) {
                assert!((model.speed(&body).unwrap() - speed).abs() < 1e-5, "{sex:?} {model:?}");
            }
        }
    }
}
