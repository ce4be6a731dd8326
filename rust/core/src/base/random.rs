//! Randomness keyed by seed, person and purpose, so that no draw depends on the order of others.

use glam::Vec2;
use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;

/// The generator of every draw. Its stream is fixed by its published definition.
pub(crate) type Random = SplitMix64;

/// What a stream is for. The numbers are part of what a seed means.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Role = 1,
    Body = 2,
    Start = 3,
    Habits = 4,
    Decision = 5,
    Heading = 6,
    Interest = 7,
    Aversion = 8,
    Pushiness = 9,
    Personality = 10,
    Posts = 11,
    Company = 12,
    Formation = 13,
    Gesture = 14,
    Source = 15,
    Reaction = 16,
    Pastime = 17,
    WarmStart = 18,
    Fall = 19,
    Schedule = 20,
    Need = 21,
    Address = 22,
    Door = 23,
    Turnover = 24,
    Layout = 100,
}

/// The stream of one person for one purpose. `occasion` tells repeated draws apart.
pub(crate) fn keyed(seed: u64, person: u64, purpose: Purpose, occasion: u64) -> Random {
    let mix = |key: u64, word: u64| Random::seed_from_u64(key).next_u64() ^ word;
    Random::seed_from_u64(mix(mix(mix(seed, person), purpose as u64), occasion))
}

/// A number from `low` to `high`, which may be equal.
pub(crate) fn between(random: &mut Random, low: f32, high: f32) -> f32 {
    (low + (high - low) * random.random::<f32>()).min(high)
}

/// A unit vector at any angle.
pub(crate) fn direction(random: &mut Random) -> Vec2 {
    Vec2::from(random.sample::<[f32; 2], _>(rand_distr::UnitCircle))
}
