//! A bake that is kept, so that only the tiles whose geometry has changed since are baked again.
//!
//! As bytes it is a mark, a version, and the tiles in postcard's format under zlib, which has a checksum.

use std::collections::BTreeMap;

use gentio_core::limits;
use gentio_core::tiles::Tile;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use xxhash_rust::xxh3::xxh3_64;

use crate::convert::Face;

const MARK: &[u8] = b"GENTIO-GROUND";
/// Any change to the layout of the bytes needs a new version, and a reader for the old one.
const VERSION: u8 = 1;
const COMPRESSION: u8 = 6;
const MOST_BYTES: usize = 2 * limits::TRIANGLES * size_of::<Face>();
/// Lengths count in a stamp by steps of this many to a metre.
const STEPS_PER_METRE: f32 = 256.0;

/// The walkable faces of each tile, by the stamp of all that it was baked from.
#[derive(Clone, Default)]
pub struct BakedTiles(pub BTreeMap<u64, Vec<Face>>);

impl BakedTiles {
    pub fn write(&self) -> Vec<u8> {
        let plain = postcard::to_allocvec(&self.0).unwrap_or_default();
        [MARK, &[VERSION], &compress_to_vec_zlib(&plain, COMPRESSION)].concat()
    }

    /// No bytes are no tiles.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        let damaged =
            || "its saved ground is damaged, so the level is baked at each start. Press Bake Ground".into();
        let is_sound = |tiles: &Self| tiles.0.values().flatten().flatten().all(|&at| limits::is_in_range(at));
        match bytes.strip_prefix(MARK) {
            None if bytes.is_empty() => Ok(Self::default()),
            Some([VERSION, packed @ ..]) => decompress_to_vec_zlib_with_limit(packed, MOST_BYTES)
                .ok()
                .and_then(|plain| postcard::from_bytes(&plain).ok().map(Self))
                .filter(is_sound)
                .ok_or_else(damaged),
            Some([version, ..]) => Err(format!(
                "its ground was saved in format {version}, and this Gentío reads {VERSION}, so the level is baked \
                 at each start. Update the addon, or press Bake Ground"
            )),
            _ => Err(damaged()),
        }
    }

    pub fn covers(&self, other: &Self) -> bool {
        other.0.keys().all(|stamp| self.0.contains_key(stamp))
    }
}

/// The same on every machine, whatever the order of the faces. `settings` is all else that shapes the bake.
pub fn stamp(tile: &Tile, settings: &[f32]) -> u64 {
    let bytes = |length: f32| ((length * STEPS_PER_METRE).round() as i32).to_le_bytes();
    let of_face =
        |face: &Face| xxh3_64(face.map(|corner| corner.to_array().map(bytes)).as_flattened().as_flattened());
    let rest: Vec<_> = settings.iter().copied().chain(tile.corner.to_array()).flat_map(bytes).collect();
    tile.triangles.iter().map(of_face).fold(xxh3_64(&rest), u64::wrapping_add)
}
