//! A character as bytes.

mod version_1;

use std::ops::Range;

use gentio_core::envelope::{self, Envelope, Packed};

use crate::bake::{MOST_BONES, MOST_PIECES, MOST_STEPS};
use crate::character::Character;
use crate::clip::{Clip, MOST_CLIPS};
use crate::impostor::{Impostor, Picture, Reel};
use crate::mesh::{Mesh, Surface, Vertex};
use crate::skeleton::{Mark, Skeleton};

pub const FORMAT: Packed =
    Packed { envelope: Envelope { mark: b"GENTIO-LOOK", version: 2, checked_since: 2 }, most_bytes: 1 << 30 };

/// Far beyond any length in heights or time in seconds, and far from where products overflow.
const LARGEST: f32 = 1e6;
const POSITIVE: Range<f32> = 1.0 / LARGEST..LARGEST;
/// Texels along a side.
const WIDEST_TEXTURE: u32 = 16_384;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error("it has not been baked. Choose its model and press Bake, or use CrowdCharacter.bake")]
    Empty,
    #[error("it was baked by a later Gentío. Update the addon, or bake it again")]
    Newer,
    #[error("its baked data is damaged. Bake it again")]
    Damaged,
}

pub fn write(character: &Character) -> Vec<u8> {
    FORMAT.write(character)
}

pub fn read(bytes: &[u8]) -> Result<Character, Unreadable> {
    let character = FORMAT.envelope.open(bytes).and_then(|(version, _)| match version {
        1 => FORMAT.read::<version_1::Look>(bytes).map(Character::from),
        _ => FORMAT.read(bytes),
    });
    match character {
        Ok(character) if is_sound(&character) => Ok(character),
        Err(envelope::Unreadable::Empty) => Err(Unreadable::Empty),
        Err(envelope::Unreadable::Newer) => Err(Unreadable::Newer),
        _ => Err(Unreadable::Damaged),
    }
}

/// A checksum finds accidents. This sees to it that no character at all can make the drawing fail.
pub fn is_sound(character: &Character) -> bool {
    let Character { meshes, pieces, clips, skeleton, pictures, impostor, .. } = character;
    let bones = clips.first().and_then(|clip| clip.frames.first()).map_or(0, Vec::len);
    let is_mesh_sound = |mesh: &Mesh| {
        mesh.0.len() == pieces.len() && mesh.0.iter().all(|surface| is_surface_sound(surface, bones))
    };
    let is_picture_sound = |it: &Picture| it.size.max_element() <= WIDEST_TEXTURE;
    (1..=MOST_BONES).contains(&bones)
        && clips.len() <= MOST_CLIPS
        && clips[0].pictures > 0
        && pieces.len() <= MOST_PIECES
        && pictures.iter().flatten().all(is_picture_sound)
        && impostor.as_ref().is_none_or(is_impostor_sound)
        && is_skeleton_sound(skeleton, bones)
        && clips.iter().all(|clip| is_clip_sound(clip, bones))
        && meshes.iter().all(is_mesh_sound)
}

fn is_clip_sound(clip: &Clip, bones: usize) -> bool {
    (2..=MOST_STEPS + 1).contains(&clip.frames.len())
        && clip.frames.iter().all(|frame| frame.len() == bones)
        && POSITIVE.contains(&clip.seconds)
        && (0.0..LARGEST).contains(&clip.stride)
        && clip.pictures <= MOST_STEPS
        && clip.timing.len() != 1
        && clip.timing.iter().all(|it| (-0.01..1.01).contains(it))
        && clip.seat.is_none_or(|it| it.point.length() + it.depth.abs() < LARGEST)
}

fn is_skeleton_sound(skeleton: &Skeleton, bones: usize) -> bool {
    let Skeleton { joints, neck, hips, feet, .. } = skeleton;
    let marks = joints.iter().map(|it| it.mark).chain(neck.map(|it| it.0)).chain(*hips);
    let is_sound = |mark: Mark| usize::from(mark.bone) < bones && mark.point.length() < LARGEST;
    marks.chain(feet.iter().flatten().copied()).all(is_sound)
        && joints.iter().all(|it| it.turn.is_normalized())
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
    let is_reel_sound = |reel: &Reel| {
        reel.cell.min_element() > 0
            && reel.cell.cmple(impostor.size).all()
            && POSITIVE.contains(&reel.density)
            && reel.middle.abs() < LARGEST
    };
    impostor.reels.iter().all(is_reel_sound)
        && impostor.size.max_element() <= WIDEST_TEXTURE
        && impostor.texels.len() == impostor.size.element_product() as usize
}
