//! How one person differs from another in what they do.

use crate::base::random::{Random, between};

/// Each trait runs from 0 to 1, and a half is the person that the steering model was fitted as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Personality {
    /// How long they wait for room, how long a line they join, and how soon they look annoyed.
    pub patience: f32,
    /// How likely they are to have company, and how much of the talking they do.
    pub sociability: f32,
    /// How closely they follow others, and how little they give way.
    pub assertiveness: f32,
    /// How far afield they look for a place.
    pub curiosity: f32,
}

impl Personality {
    /// In the order of every array of traits.
    pub const NAMES: [&str; 4] = ["patience", "sociability", "assertiveness", "curiosity"];
    pub const USUAL_RANGE: [f32; 2] = [0.2, 0.8];

    pub(crate) fn draw(ranges: [[f32; 2]; 4], fixed: [Option<f32>; 4], random: &mut Random) -> Self {
        let drawn = ranges.map(|[low, high]| between(random, low, high));
        let [patience, sociability, assertiveness, curiosity] =
            std::array::from_fn(|index| fixed[index].unwrap_or(drawn[index]));
        Self { patience, sociability, assertiveness, curiosity }
    }

    pub fn to_array(self) -> [f32; 4] {
        [self.patience, self.sociability, self.assertiveness, self.curiosity]
    }

    /// The factor on the times for which they wait.
    pub(crate) fn endurance(self) -> f32 {
        0.2 + 1.6 * self.patience
    }

    /// The factor on their inertia.
    pub(crate) fn firmness(self) -> f32 {
        0.5 + self.assertiveness
    }

    /// See `Intent::eagerness`.
    pub(crate) fn eagerness(self) -> f32 {
        0.4 * (self.assertiveness - 0.5)
    }

    /// The factor on the distance within which places seem near.
    pub(crate) fn range(self) -> f32 {
        0.3 + 2.8 * self.curiosity * self.curiosity
    }
}
