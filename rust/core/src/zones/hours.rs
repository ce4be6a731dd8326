//! When a place is open, and how much it draws at each hour.

use crate::base::validate::Validator;

pub const HOURS_A_DAY: f32 = 24.0;

/// The default is always open, at its plain interests.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hours {
    /// The hours at which it opens and closes, perhaps after midnight. If they are equal it never closes.
    pub open: [f32; 2],
    /// Factors from 0 to 1 on its interests, at even steps from midnight. With none, the factor is 1.
    pub factors: Vec<f32>,
}

impl Hours {
    pub fn is_open(&self, hour: f32) -> bool {
        let [since, length] = [hour, self.open[1]].map(|end| (end - self.open[0]).rem_euclid(HOURS_A_DAY));
        length == 0.0 || since < length
    }

    pub fn factor(&self, hour: f32) -> f32 {
        let count = self.factors.len();
        if count == 0 {
            return 1.0;
        }
        let step = hour / HOURS_A_DAY * count as f32;
        let [before, after] = [0, 1].map(|next| self.factors[(step as usize + next) % count]);
        before + (after - before) * step.fract()
    }

    pub(super) fn validated(&self, validator: &mut Validator) -> Self {
        let mut hour = |name, value| validator.number(name, value, 0.0..=HOURS_A_DAY, 0.0);
        let usable = |factor: &f32| if factor.is_nan() { 1.0 } else { factor.clamp(0.0, 1.0) };
        Self {
            open: [hour("opens_at", self.open[0]), hour("closes_at", self.open[1])],
            factors: self.factors.iter().map(usable).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hours_and_factors_wrap_round_midnight() {
        let bar = Hours { open: [18.0, 2.0], factors: vec![1.0, 0.0, 0.0, 0.5] };
        assert_eq!([17.9, 18.0, 1.9, 2.0].map(|hour| bar.is_open(hour)), [false, true, true, false]);
        assert_eq!([0.0, 3.0, 12.0, 21.0].map(|hour| bar.factor(hour)), [1.0, 0.5, 0.0, 0.75]);
        assert!(Hours { open: [0.0, 24.0], ..bar }.is_open(5.0));
    }
}
