//! A bake that is kept, so that only the tiles whose geometry has changed since are baked again.

use std::collections::BTreeMap;

use glam::Vec3;
use xxhash_rust::xxh3::xxh3_64;

use super::tiles::Tile;
use crate::base::envelope::{Envelope, Packed, Unreadable};
use crate::base::limits;

type Face = [Vec3; 3];

/// Lengths count in a stamp by steps of this many to a metre.
const STEPS_PER_METRE: f32 = 256.0;

/// The walkable faces of each tile, by the stamp of all that it was baked from.
#[derive(Clone, Default)]
pub struct BakedTiles(pub BTreeMap<u64, Vec<Face>>);

impl BakedTiles {
    pub const FORMAT: Packed = Packed {
        envelope: Envelope { mark: b"GENTIO-GROUND", version: 2, checked_since: 2 },
        most_bytes: 2 * limits::TRIANGLES * size_of::<Face>(),
    };

    pub fn write(&self) -> Vec<u8> {
        Self::FORMAT.write(&self.0)
    }

    /// No bytes are no tiles.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        match Self::FORMAT.read(bytes).map(Self) {
            Ok(tiles) if tiles.0.values().flatten().flatten().all(|&at| limits::is_in_range(at)) => Ok(tiles),
            Err(Unreadable::Empty) => Ok(Self::default()),
            Err(Unreadable::Newer) => {
                Err("its ground was saved by a later Gentío, so the level is baked at each \
                 start. Update the addon, or press Bake Ground"
                    .into())
            }
            _ => {
                Err("its saved ground is damaged, so the level is baked at each start. Press Bake Ground"
                    .into())
            }
        }
    }

    pub fn covers(&self, other: &Self) -> bool {
        other.0.keys().all(|stamp| self.0.contains_key(stamp))
    }
}

impl Tile {
    /// The same on every machine, whatever the order of the faces. `settings` is all else that shapes the bake.
    pub fn stamp(&self, settings: &[f32]) -> u64 {
        let bytes = |length: f32| ((length * STEPS_PER_METRE).round() as i32).to_le_bytes();
        let of_face = |face: &Face| {
            xxh3_64(face.map(|corner| corner.to_array().map(bytes)).as_flattened().as_flattened())
        };
        let rest: Vec<_> = settings.iter().copied().chain(self.corner.to_array()).flat_map(bytes).collect();
        self.triangles.iter().map(of_face).fold(xxh3_64(&rest), u64::wrapping_add)
    }
}
