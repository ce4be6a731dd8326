//! How height and body mass index are spread at each age.
//!
//! Children: the CDC 2000 growth charts. Adults: NHANES 2009–2012. Both are US federal surveys.

use super::Sex;
use crate::base::math;

/// A skewed distribution, as the growth charts give it: power L, median M and variation S.
#[derive(Clone, Copy)]
pub(super) struct Spread([f32; 3]);

impl Spread {
    /// The value that lies `deviations` standard deviations from the median.
    pub fn at(self, deviations: f32) -> f32 {
        // The charts' tails run off to infinity beyond what was measured.
        const WIDEST: f32 = 1.9;
        let [power, median, variation] = self.0;
        let ratio = match power.abs() < 1e-3 {
            true => math::exp(variation * deviations),
            false => math::power((1.0 + power * variation * deviations).max(1e-3), 1.0 / power),
        };
        median * ratio.min(WIDEST)
    }
}

/// The spreads of height, in metres, and of body mass index, in kg/m².
pub(super) fn spreads(sex: Sex, age: f32) -> [Spread; 2] {
    let (children, adults) = match sex {
        Sex::Male => (&BOYS, &MEN),
        Sex::Female => (&GIRLS, &WOMEN),
    };
    if age >= ADULT_AGE {
        let [height, deviation, mass_index, variation] =
            adults[(((age - ADULT_AGE) / 10.0) as usize).min(adults.len() - 1)];
        return [Spread([1.0, height, deviation / height]), Spread([0.0, mass_index, variation])];
    }
    let years = (age - FIRST_AGE).max(0.0);
    let (younger, older) = (children[years as usize], children[years as usize + 1]);
    let between = |column: usize| younger[column] + (older[column] - younger[column]) * years.fract();
    [Spread([0, 1, 2].map(between)), Spread([3, 4, 5].map(between))]
}

const FIRST_AGE: f32 = 2.0;
const ADULT_AGE: f32 = 20.0;

/// For each year from 2 to 20: L, M and S of height, then of body mass index.
const BOYS: [[f32; 6]; 19] = [
    [0.94, 0.865, 0.0403, -2.01, 16.58, 0.081],
    [-0.35, 0.95, 0.0406, -1.43, 16.02, 0.073],
    [0.79, 1.022, 0.0413, -1.68, 15.64, 0.072],
    [1.26, 1.089, 0.0425, -2.58, 15.42, 0.076],
    [1.15, 1.154, 0.0436, -3.2, 15.38, 0.083],
    [0.77, 1.218, 0.0444, -3.33, 15.5, 0.092],
    [0.46, 1.279, 0.0451, -3.19, 15.77, 0.102],
    [0.41, 1.335, 0.0462, -2.98, 16.15, 0.111],
    [0.5, 1.386, 0.0476, -2.77, 16.62, 0.12],
    [0.49, 1.435, 0.0489, -2.6, 17.18, 0.127],
    [0.42, 1.491, 0.0499, -2.45, 17.79, 0.131],
    [0.79, 1.561, 0.0503, -2.33, 18.44, 0.134],
    [1.64, 1.638, 0.0491, -2.23, 19.13, 0.135],
    [2.2, 1.699, 0.046, -2.14, 19.83, 0.135],
    [2.13, 1.735, 0.0432, -2.04, 20.53, 0.134],
    [1.74, 1.753, 0.0415, -1.95, 21.21, 0.133],
    [1.41, 1.762, 0.0407, -1.88, 21.87, 0.132],
    [1.23, 1.766, 0.0404, -1.84, 22.48, 0.133],
    [1.17, 1.768, 0.0404, -1.84, 23.02, 0.135],
];

const GIRLS: [[f32; 6]; 19] = [
    [1.07, 0.85, 0.0408, -0.99, 16.42, 0.085],
    [0.56, 0.939, 0.042, -2.05, 15.72, 0.079],
    [0.24, 1.008, 0.0432, -2.99, 15.31, 0.079],
    [-0.05, 1.077, 0.0442, -3.35, 15.15, 0.084],
    [-0.22, 1.147, 0.0449, -3.24, 15.21, 0.093],
    [-0.21, 1.215, 0.0454, -2.94, 15.44, 0.105],
    [-0.09, 1.276, 0.0459, -2.63, 15.81, 0.117],
    [0.08, 1.329, 0.0468, -2.37, 16.28, 0.128],
    [0.27, 1.38, 0.0486, -2.18, 16.84, 0.137],
    [0.72, 1.44, 0.0505, -2.05, 17.44, 0.144],
    [1.29, 1.512, 0.0488, -1.98, 18.07, 0.148],
    [1.26, 1.572, 0.044, -1.95, 18.71, 0.151],
    [0.96, 1.604, 0.0411, -1.98, 19.33, 0.151],
    [0.9, 1.619, 0.0401, -2.03, 19.91, 0.151],
    [0.94, 1.625, 0.0398, -2.12, 20.43, 0.149],
    [1.0, 1.629, 0.0397, -2.21, 20.89, 0.148],
    [1.05, 1.631, 0.0397, -2.3, 21.26, 0.147],
    [1.08, 1.633, 0.0397, -2.35, 21.54, 0.149],
    [1.11, 1.633, 0.0396, -2.34, 21.72, 0.153],
];

/// For each decade from 20: mean height and its deviation, median body mass index and the
/// deviation of its logarithm.
const MEN: [[f32; 4]; 7] = [
    [1.764, 0.076, 26.4, 0.202],
    [1.766, 0.076, 28.3, 0.199],
    [1.766, 0.075, 28.8, 0.183],
    [1.761, 0.074, 28.8, 0.189],
    [1.751, 0.079, 28.5, 0.196],
    [1.727, 0.073, 28.2, 0.161],
    [1.712, 0.071, 26.7, 0.166],
];

const WOMEN: [[f32; 4]; 7] = [
    [1.63, 0.069, 26.3, 0.244],
    [1.636, 0.073, 27.9, 0.243],
    [1.629, 0.07, 28.2, 0.249],
    [1.619, 0.07, 28.6, 0.234],
    [1.611, 0.065, 29.1, 0.22],
    [1.594, 0.069, 29.4, 0.235],
    [1.557, 0.065, 25.9, 0.192],
];
