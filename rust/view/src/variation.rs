//! What a person's id decides. It is the same in every frame and every run.

use std::ops::Range;

use gentio_core::{Cue, Id};
use gentio_figures::OUTFITS;
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

/// Each has bits of its own.
pub enum Purpose {
    Outfit,
    Timing,
    Blinks,
    Character,
    Variant,
    Notice,
}

pub fn random_bits(id: Id, purpose: Purpose) -> u64 {
    SplitMix64::seed_from_u64(id.cast_unsigned().wrapping_mul(8).wrapping_add(purpose as u64)).next_u64()
}

/// What the next two take.
#[inline]
pub fn look_seed_of(id: Id, cue: Option<&Cue>) -> i64 {
    cue.and_then(|it| it.look_seed).unwrap_or(id)
}

/// Their row of a palette.
pub fn outfit_of(seed: i64) -> usize {
    random_bits(seed, Purpose::Outfit) as usize % OUTFITS
}

/// Which of so many characters they have.
pub fn character_of(seed: i64, characters: usize) -> usize {
    (random_bits(seed, Purpose::Character) % characters.max(1) as u64) as usize
}

/// Which of some clips of one name they keep to.
#[inline]
pub fn variant_of(id: Id, clips: &Range<usize>) -> usize {
    if clips.len() < 2 {
        return clips.start;
    }
    let bits = random_bits(id, Purpose::Variant).rotate_right(7 * clips.start as u32) as u16;
    clips.start + ((usize::from(bits) * clips.len()) >> u16::BITS)
}

/// Steps of the golden ratio keep those who came together, whose ids are near, far out of step.
pub fn first_phase(id: Id) -> f64 {
    /// The ratio's fraction, in 32 bits.
    const GOLDEN: u32 = 0x9E37_79B9;
    f64::from((id as u32).wrapping_mul(GOLDEN)) / (f64::from(u32::MAX) + 1.0)
}
