//! The first version of the format, which never changes.

use glam::{UVec2, UVec3, Vec2, Vec3};
use serde::Deserialize;

use crate::bone::Bone;
use crate::character::{Character, Piece};
use crate::finish::Mode;
use crate::impostor::{Reel, texel};
use crate::mesh::Mesh;
use crate::skeleton::Skeleton;

#[derive(Deserialize)]
pub struct Look {
    meshes: [Mesh; 3],
    finishes: Vec<Finish>,
    clips: Vec<Clip>,
    _kinds: [usize; 8],
    impostor: Impostor,
}

#[derive(Deserialize)]
struct Finish {
    texture: Option<usize>,
    normal_map: Option<usize>,
    roughness: f32,
    metallic: f32,
    emission: Vec3,
    cutoff: f32,
    is_two_sided: bool,
}

#[derive(Deserialize)]
struct Clip {
    name: String,
    seconds: f32,
    stride: f32,
    frames: Vec<Vec<Bone>>,
    pictures: u16,
}

#[derive(Deserialize)]
struct Impostor {
    size: UVec2,
    cell: UVec2,
    density: f32,
    middle: f32,
    /// Four bytes each: a colour in 5, 6 and 5 bits, which is 0 where there is nothing, and the normal's right and up.
    texels: Vec<u8>,
}

impl From<Look> for Character {
    fn from(Look { meshes, finishes, clips, impostor, .. }: Look) -> Self {
        let Impostor { size, cell, density, middle, texels } = impostor;
        let reel = |clip: &Clip| Reel { start: 0, phases: clip.pictures.into(), cell, density, middle };
        let reels = Reel::in_a_row(clips.iter().map(reel));
        let texels = texels.as_chunks().0.iter().copied().map(texel_of).collect();
        let clip = |Clip { name, seconds, stride, frames, pictures }| crate::clip::Clip {
            name,
            seconds,
            stride,
            frames,
            pictures: pictures.into(),
            ..Default::default()
        };
        Self {
            meshes,
            pieces: finishes.into_iter().map(piece).collect(),
            clips: clips.into_iter().map(clip).collect(),
            skeleton: Skeleton::default(),
            pictures: Vec::new(),
            omissions: vec![
                "names, bones and limbs, which an earlier Gentío did not bake. Bake it again".into(),
            ],
            impostor: Some(crate::impostor::Impostor { size, shelf: cell.y, reels, texels }),
        }
    }
}

fn piece(
    Finish { texture, normal_map, roughness, metallic, emission, cutoff, is_two_sided }: Finish,
) -> Piece {
    let modes = Vec::from_iter(is_two_sided.then_some(Mode::TwoSided));
    let finish = crate::finish::Finish {
        texture,
        normal_map,
        roughness,
        metallic,
        emission,
        cutoff,
        modes,
        ..crate::finish::Finish::PLAIN
    };
    Piece { nodes: Vec::new(), material: String::new(), is_shown: true, albedo: Vec3::ONE, finish }
}

fn texel_of([high, low, right, up]: [u8; 4]) -> u32 {
    let bits = u32::from(u16::from_be_bytes([high, low]));
    let color = UVec3::new(bits >> 11, bits >> 5 & 63, bits & 31).as_vec3() / Vec3::new(31.0, 63.0, 31.0);
    let slant = (Vec2::new(right.into(), up.into()) - 127.5) / 127.0;
    if bits == 0 { texel::EMPTY } else { texel::surface(color, false, slant, 0) }
}
