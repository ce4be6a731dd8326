//! A look as bytes: a mark, a version, and the look in postcard's format under zlib, which has a checksum.

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use crate::bake::{MOST_BONES, MOST_STEPS};
use crate::{Look, MOST_CLIPS};

const MARK: &[u8] = b"GENTIO-LOOK";
/// Any change to the fields of a [`Look`] needs a new version, and a reader for the old one.
const VERSION: u8 = 1;
const COMPRESSION: u8 = 3;
const MOST_BYTES: usize = 1 << 30;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error("it has not been baked. Choose its model and press Bake, or use CrowdCharacter.bake")]
    Empty,
    #[error(
        "it was baked in format {0}, and this Gentío reads {VERSION}. Update the addon, or bake it again"
    )]
    Version(u8),
    #[error("its baked data is damaged. Bake it again")]
    Damaged,
}

pub fn write(look: &Look) -> Vec<u8> {
    let plain = postcard::to_allocvec(look).unwrap_or_default();
    [MARK, &[VERSION], &compress_to_vec_zlib(&plain, COMPRESSION)].concat()
}

pub fn read(bytes: &[u8]) -> Result<Look, Unreadable> {
    match bytes.strip_prefix(MARK) {
        None if bytes.is_empty() => Err(Unreadable::Empty),
        Some([VERSION, packed @ ..]) => decompress_to_vec_zlib_with_limit(packed, MOST_BYTES)
            .ok()
            .and_then(|plain| postcard::from_bytes(&plain).ok())
            .filter(is_sound)
            .ok_or(Unreadable::Damaged),
        Some([version, ..]) => Err(Unreadable::Version(*version)),
        _ => Err(Unreadable::Damaged),
    }
}

/// Whether every number that points into a list does so.
fn is_sound(look: &Look) -> bool {
    let bones = look.clips.first().and_then(|clip| clip.frames.first()).map_or(0, Vec::len);
    let are_clips_sound = look.clips.iter().all(|clip| {
        (2..=MOST_STEPS + 1).contains(&clip.frames.len())
            && clip.frames.iter().all(|frame| frame.len() == bones)
    });
    let are_meshes_sound = look.meshes.iter().all(|mesh| {
        mesh.0.len() == look.finishes.len()
            && mesh.0.iter().all(|part| part.indices.iter().all(|&at| (at as usize) < part.vertices.len()))
    });
    (1..=MOST_BONES).contains(&bones)
        && look.clips.len() <= MOST_CLIPS
        && look.states.iter().all(|&clip| clip < look.clips.len())
        && look.impostor.texels.len() as u64
            == 4 * u64::from(look.impostor.size.x) * u64::from(look.impostor.size.y)
        && look.palette.is_empty()
        && are_clips_sound
        && are_meshes_sound
}
