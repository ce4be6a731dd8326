//! A look as bytes.

use gentio_core::packing::{Packing, Unpackable};

use crate::bake::{MOST_BONES, MOST_FINISHES, MOST_STEPS};
use crate::{Clip, Look, MOST_CLIPS, Surface};

pub const PACKING: Packing = Packing { mark: b"GENTIO-LOOK", version: 1, most_bytes: 1 << 30 };

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error("it has not been baked. Choose its model and press Bake, or use CrowdCharacter.bake")]
    Empty,
    #[error(
        "it was baked in format {0}, and this Gentío reads {own}. Update the addon, or bake it again",
        own = PACKING.version
    )]
    Version(u8),
    #[error("its baked data is damaged. Bake it again")]
    Damaged,
}

pub fn write(look: &Look) -> Vec<u8> {
    PACKING.write(look)
}

pub fn read(bytes: &[u8]) -> Result<Look, Unreadable> {
    match PACKING.read(bytes) {
        Ok(look) if is_sound(&look) => Ok(look),
        Err(Unpackable::Empty) => Err(Unreadable::Empty),
        Err(Unpackable::Version(version)) => Err(Unreadable::Version(version)),
        _ => Err(Unreadable::Damaged),
    }
}

/// A checksum finds accidents. This sees to it that no look at all can make the drawing fail.
fn is_sound(look: &Look) -> bool {
    let bones = look.clips.first().and_then(|clip| clip.frames.first()).map_or(0, Vec::len);
    let is_clip_sound = |clip: &Clip| {
        (2..=MOST_STEPS + 1).contains(&clip.frames.len())
            && clip.frames.iter().all(|frame| frame.len() == bones)
    };
    let is_surface_sound =
        |surface: &Surface| surface.indices.iter().all(|&at| (at as usize) < surface.vertices.len());
    (1..=MOST_BONES).contains(&bones)
        && look.clips.len() <= MOST_CLIPS
        && look.finishes.len() <= MOST_FINISHES
        && look.states.iter().all(|&clip| clip < look.clips.len())
        && look.impostor.texels.len() as u64
            == 4 * u64::from(look.impostor.size.x) * u64::from(look.impostor.size.y)
        && look.palette.is_empty()
        && look.clips.iter().all(is_clip_sound)
        && look
            .meshes
            .iter()
            .all(|mesh| mesh.0.len() == look.finishes.len() && mesh.0.iter().all(is_surface_sound))
}
