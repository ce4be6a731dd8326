//! Makes a user's numbers usable, and says what was wrong with them.

use std::ops::RangeInclusive;

/// Collects a sentence for each value that had to be changed.
#[derive(Default)]
pub(crate) struct Validator {
    pub problems: Vec<String>,
}

impl Validator {
    /// `value` within `limits`, or `fallback` if it is no number.
    pub fn number(&mut self, name: &str, value: f32, limits: RangeInclusive<f32>, fallback: f32) -> f32 {
        let (low, high) = limits.into_inner();
        let validated = if value.is_nan() { fallback } else { value.clamp(low, high) };
        if validated != value {
            self.problems
                .push(format!("{name} is {value}, so {validated} is used. Set it from {low} to {high}."));
        }
        validated
    }

    /// The properties `name_min` and `name_max`, in order and within `limits`.
    pub fn range(
        &mut self,
        name: &str,
        range: [f32; 2],
        limits: RangeInclusive<f32>,
        fallback: [f32; 2],
    ) -> [f32; 2] {
        let low = self.number(&format!("{name}_min"), range[0], limits.clone(), fallback[0]);
        let high = self.number(&format!("{name}_max"), range[1], limits, fallback[1]);
        if low > high {
            let problem = format!(
                "{name}_min ({low}) is above {name}_max ({high}), so they are read the other way round."
            );
            self.problems.push(problem + " Swap them.");
        }
        [low.min(high), low.max(high)]
    }
}
