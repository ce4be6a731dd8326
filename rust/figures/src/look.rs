//! One figure, with all that draws it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::clip::{Clip, ClipKind};
use crate::impostor::Impostor;
use crate::mesh::{Finish, Mesh};

/// The full mesh and the reduced ones.
pub const MESH_TIERS: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Look {
    /// From the fullest to the coarsest.
    pub meshes: [Mesh; MESH_TIERS],
    pub finishes: Vec<Finish>,
    pub clips: Vec<Clip>,
    /// The clip of each kind.
    pub kinds: [usize; ClipKind::ALL.len()],
    pub impostor: Impostor,
    /// Rows of sRGB paints, one row for each outfit. A paint with no alpha is a part that is not worn.
    pub palette: Vec<[u8; 4]>,
    /// The point about which the head is scaled.
    pub head: Vec3,
    /// The stored format has it, and nothing reads it: a role decides when its people run.
    pub run_speed: f32,
}

impl Look {
    /// That of the surface with the most triangles, without what the impostor's texels already hold.
    pub fn impostor_finish(&self) -> Finish {
        let largest =
            self.meshes[0].0.iter().zip(&self.finishes).max_by_key(|(surface, _)| surface.indices.len());
        let &Finish { roughness, metallic, .. } = largest.map_or(&Finish::PLAIN, |(_, finish)| finish);
        Finish { roughness, metallic, ..Finish::PLAIN }
    }

    pub fn clip(&self, kind: ClipKind) -> &Clip {
        &self.clips[self.kinds[kind as usize]]
    }
}
