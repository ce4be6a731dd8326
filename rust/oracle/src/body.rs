//! Bodies, and the room that they need.

use crate::random::Random;

/// For shoulders up to so many metres, the narrowest gap that the crowd promises to pass.
const CLASSES: [(f32, f32); 7] =
    [(0.25, 0.2), (0.4, 0.32), (0.7, 0.45), (0.9, 0.7), (1.15, 0.9), (1.5, 1.2), (2.0, 1.6)];
const WIDEST_GAP: f32 = 2.0;
/// Metres by which a bake may be wrong about a gap.
const GAP_TOLERANCE: f32 = 0.1;
/// Metres above its height at which a body surely fits, and below it at which it surely does not.
const SPARE_HEIGHT: f32 = 0.1;
const STOOP: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub height: f32,
    /// Across the shoulders.
    pub width: f32,
}

impl Body {
    /// An animal, a child, an adult, someone very broad or a giant.
    pub(crate) fn draw(random: &mut Random) -> Self {
        let (heights, shares) = match random.below(10) {
            0 => ([0.6, 0.8], [0.25, 0.45]),
            1 | 2 => ([1.0, 1.5], [0.23, 0.28]),
            3..=6 => ([1.55, 2.0], [0.25, 0.32]),
            7 => ([1.7, 2.4], [0.36, 0.46]),
            _ => ([2.5, 5.0], [0.25, 0.45]),
        };
        let height = random.between(heights[0], heights[1]);
        Self { height, width: height * random.between(shares[0], shares[1]) }
    }

    fn class_gap(self) -> f32 {
        CLASSES.iter().find(|class| self.width <= class.0).map_or(WIDEST_GAP, |class| class.1)
    }

    /// Where this passes, the body must.
    pub(crate) fn at_most(self) -> Self {
        Self { height: self.height + SPARE_HEIGHT, width: self.width.max(self.class_gap()) + GAP_TOLERANCE }
    }

    /// Where this does not pass, the body must not.
    pub(crate) fn at_least(self) -> Self {
        Self { height: self.height - STOOP, width: self.class_gap() - GAP_TOLERANCE }
    }
}
