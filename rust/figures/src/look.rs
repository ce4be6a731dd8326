//! One figure, with all that draws it.

use glam::Vec3;

use crate::clip::{Clip, ClipKind};
use crate::finish::{Finish, Mode};
use crate::impostor::Impostor;
use crate::mesh::Mesh;
use crate::paint::Palette;
use crate::skeleton::Skeleton;

/// The full mesh and the reduced ones.
pub const MESH_TIERS: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// From the fullest to the coarsest.
    pub meshes: [Mesh; MESH_TIERS],
    pub finishes: Vec<Finish>,
    pub clips: Vec<Clip>,
    pub skeleton: Skeleton,
    pub impostor: Impostor,
    pub palette: Palette,
    /// The point about which the head of a built-in figure is scaled. None for any other.
    pub head: Option<Vec3>,
}

impl Look {
    /// That of the surface with the most triangles, without what the impostor's texels already hold.
    pub fn impostor_finish(&self) -> Finish {
        let surfaces =
            self.meshes[0].0.iter().zip(&self.finishes).filter(|it| it.1.solid_from() <= it.1.alpha);
        let largest = surfaces.max_by_key(|(surface, _)| surface.indices.len());
        let Some((_, &Finish { roughness, metallic, specular, ref modes, finish_map, .. })) = largest else {
            return Finish::PLAIN;
        };
        let modes = modes.iter().copied().filter(|&it| it != Mode::TwoSided && !it.blends()).collect();
        // A factor that is meant for a map would be wrong without it.
        let is_mapped = |channel: usize| finish_map.is_some_and(|it| it.1[channel] != [0.0; 4]);
        let roughness = roughness * if is_mapped(1) { Finish::PLAIN.roughness } else { 1.0 };
        let metallic = if is_mapped(2) { 0.0 } else { metallic };
        Finish { roughness, metallic, specular, modes, ..Finish::PLAIN }
    }

    /// The first of its kind.
    pub fn clip(&self, kind: ClipKind) -> &Clip {
        &self.clips[kind.among(&self.clips).start]
    }
}
