//! A look as bytes.

use std::ops::Range;

use gentio_core::envelope::{self, Envelope, Packed};

use crate::bake::{MOST_BONES, MOST_FINISHES, MOST_STEPS};
use crate::clip::{Clip, MOST_CLIPS};
use crate::impostor::Impostor;
use crate::look::Look;
use crate::mesh::{Mesh, Surface, Vertex};

pub const FORMAT: Packed =
    Packed { envelope: Envelope { mark: b"GENTIO-LOOK", version: 2, checked_since: 2 }, most_bytes: 1 << 30 };

/// Far beyond any length in heights or time in seconds, and far from where products overflow.
const LARGEST: f32 = 1e6;
const POSITIVE: Range<f32> = 1.0 / LARGEST..LARGEST;
/// Texels along a side.
const WIDEST_TEXTURE: u32 = 16_384;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error("it has not been baked. Choose its model and press Bake, or use CrowdCharacter.bake")]
    Empty,
    #[error("it was baked by a later Gentío. Update the addon, or bake it again")]
    Newer,
    #[error("its baked data is damaged. Bake it again")]
    Damaged,
}

pub fn write(look: &Look) -> Vec<u8> {
    FORMAT.write(look)
}

pub fn read(bytes: &[u8]) -> Result<Look, Unreadable> {
    match FORMAT.read(bytes) {
        Ok(look) if is_sound(&look) => Ok(look),
        Err(envelope::Unreadable::Empty) => Err(Unreadable::Empty),
        Err(envelope::Unreadable::Newer) => Err(Unreadable::Newer),
        _ => Err(Unreadable::Damaged),
    }
}

/// A checksum finds accidents. This sees to it that no look at all can make the drawing fail.
pub fn is_sound(look: &Look) -> bool {
    let bones = look.clips.first().and_then(|clip| clip.frames.first()).map_or(0, Vec::len);
    let is_mesh_sound = |mesh: &Mesh| {
        mesh.0.len() == look.finishes.len() && mesh.0.iter().all(|surface| is_surface_sound(surface, bones))
    };
    (1..=MOST_BONES).contains(&bones)
        && look.clips.len() <= MOST_CLIPS
        && look.finishes.len() <= MOST_FINISHES
        && look.kinds.iter().all(|&clip| clip < look.clips.len())
        && look.palette.is_empty()
        && POSITIVE.contains(&look.run_speed)
        && is_impostor_sound(&look.impostor)
        && look.clips.iter().all(|clip| is_clip_sound(clip, bones))
        && look.meshes.iter().all(is_mesh_sound)
}

fn is_clip_sound(clip: &Clip, bones: usize) -> bool {
    (2..=MOST_STEPS + 1).contains(&clip.frames.len())
        && clip.frames.iter().all(|frame| frame.len() == bones)
        && POSITIVE.contains(&clip.seconds)
        && (0.0..LARGEST).contains(&clip.stride)
}

fn is_surface_sound(surface: &Surface, bones: usize) -> bool {
    let is_vertex_sound = |vertex: &Vertex| {
        vertex.position.length() < LARGEST
            && vertex.bones.iter().all(|&bone| usize::from(bone) < bones)
            && vertex.weights.iter().all(|weight| (0.0..=1.0).contains(weight))
    };
    surface.indices.len().is_multiple_of(3)
        && surface.indices.iter().all(|&at| (at as usize) < surface.vertices.len())
        && surface.vertices.iter().all(is_vertex_sound)
}

fn is_impostor_sound(impostor: &Impostor) -> bool {
    impostor.cell.min_element() > 0
        && impostor.cell.cmple(impostor.size).all()
        && impostor.size.max_element() <= WIDEST_TEXTURE
        && impostor.texels.len() == 4 * impostor.size.element_product() as usize
        && POSITIVE.contains(&impostor.density)
        && impostor.middle.abs() < LARGEST
}
