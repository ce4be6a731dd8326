//! Adapts the detail to hold a cost.

/// The factors on importance between which it moves. The highest gives everyone full detail.
const LOWEST: f32 = 1.0 / 8.0;
const HIGHEST: f32 = 1.0 / super::LEAST_IMPORTANCE;
/// Below this factor, steps and clusters grow past their settings.
const STRAINED: f32 = 0.3;
/// Detail rises only while the cost is below this share of the budget.
const ROOM: f32 = 0.7;
/// The weight of the latest cost in the running one.
const SMOOTHING: f32 = 0.06;
/// The factors by which the importance changes at each report. A change shows in the cost some
/// ticks later, so they are small.
const FALL: f32 = 0.97;
const RISE: f32 = 1.01;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    boost: f32,
    /// The running cost over the budget.
    load: f32,
}

impl Default for Budget {
    fn default() -> Self {
        Self { boost: 1.0, load: ROOM }
    }
}

impl Budget {
    /// Takes a cost, as a share of what is allowed.
    pub fn report(&mut self, load: f32) {
        const OUTLIER: f32 = 8.0;
        self.load += (load.min(OUTLIER) - self.load) * SMOOTHING;
        let change = match self.load {
            1.0.. => FALL,
            ROOM.. => 1.0,
            _ => RISE,
        };
        self.boost = (self.boost * change).clamp(LOWEST, HIGHEST);
    }

    pub fn boost(self) -> f32 {
        self.boost
    }

    pub fn is_strained(self) -> bool {
        self.boost < STRAINED
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_settles_under_the_budget_from_either_side() {
        for load_at_one in [0.1, 0.5, 2.0, 6.0] {
            let mut budget = Budget::default();
            (0..1000).for_each(|_| budget.report(load_at_one * budget.boost()));
            let load = load_at_one * budget.boost();
            assert!((0.6..=1.0).contains(&load), "{load} from {load_at_one}");
        }
    }
}
