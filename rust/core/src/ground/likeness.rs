//! Tells a level that was touched up since a save from another level.

use std::collections::BTreeSet;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Level;

/// Corners that stand for a level, and the steps to a metre by which they count.
const SAMPLE: usize = 256;
const STEPS_PER_METRE: f32 = 4.0;
/// Of all the corners that either of two levels has, the share that both have if they are one.
const SHARED: f32 = 0.8;

/// The smallest hashes of a level's corners (Broder's MinHash). Their order and their triangles do not count.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Likeness(BTreeSet<u32>);

impl Likeness {
    pub fn of(level: &Level) -> Self {
        let patches =
            level.patches.iter().filter(|_| level.solid.is_empty()).flat_map(|patch| &patch.triangles);
        let faces = patches.chain(level.solid.iter().rev().skip(level.incidental));
        let hash = |at: &Vec3| {
            xxh3_64((at * STEPS_PER_METRE).round().as_ivec3().to_array().map(i32::to_le_bytes).as_flattened())
                as u32
        };
        let (mut smallest, mut bound) = (BTreeSet::new(), u32::MAX);
        for hash in faces.flatten().map(hash) {
            if hash < bound && smallest.insert(hash) && smallest.len() > SAMPLE {
                bound = smallest.pop_last().unwrap_or(bound);
            }
        }
        Self(smallest)
    }

    pub fn resembles(&self, other: &Self) -> bool {
        let sample = || self.0.union(&other.0).take(SAMPLE);
        let shared = sample().filter(|hash| self.0.contains(hash) && other.0.contains(hash)).count();
        shared as f32 >= SHARED * sample().count() as f32
    }
}
