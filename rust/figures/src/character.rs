//! What is kept of a user's model.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::clip::Clip;
use crate::finish::Finish;
use crate::impostor::{Impostor, Picture};
use crate::look::MESH_TIERS;
use crate::mesh::Mesh;
use crate::skeleton::Skeleton;

/// A stored format. It is in the space of a look, and a [`Variety`](crate::Variety) makes one of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Character {
    /// From the fullest to the coarsest.
    pub meshes: [Mesh; MESH_TIERS],
    pub pieces: Vec<Piece>,
    pub clips: Vec<Clip>,
    pub skeleton: Skeleton,
    /// One for each texture.
    pub pictures: Vec<Option<Picture>>,
    /// What the bake has left out, in words.
    pub omissions: Vec<String>,
    /// That of the first version, which has no pictures to draw one from.
    #[serde(skip)]
    pub impostor: Option<Impostor>,
}

/// One material of one of the model's meshes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// The name of its node, and of each above that.
    pub nodes: Vec<String>,
    pub material: String,
    /// If not, it is worn only as an optional part.
    pub is_shown: bool,
    /// In sRGB.
    pub albedo: Vec3,
    pub finish: Finish,
}
