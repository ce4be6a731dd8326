//! Skinned triangles.

use glam::{Affine3A, Vec2, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// In sRGB. It multiplies the paint and the texture.
    pub color: Vec3,
    /// The heaviest first.
    pub bones: [u16; 4],
    pub weights: [f32; 4],
    /// A column of the palette. That of 0 is always worn, and changes no colour.
    pub paint: u8,
    /// How far it moves in the stoutest build.
    pub swell: Vec3,
    pub is_of_head: bool,
}

impl Vertex {
    /// The blend of its bones in `pose`.
    pub fn carrier(&self, pose: &[Affine3A]) -> Affine3A {
        let mut sum = Affine3A::ZERO;
        for (bone, weight) in self.bones.into_iter().zip(self.weights).filter(|(_, weight)| *weight > 0.0) {
            sum.matrix3 += pose[bone as usize].matrix3 * weight;
            sum.translation += pose[bone as usize].translation * weight;
        }
        sum
    }

    pub fn posed(&self, pose: &[Affine3A]) -> Vec3 {
        self.carrier(pose).transform_point3(self.position)
    }
}

/// The triangles that share a finish. Their corners run clockwise, seen from outside.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Surface {
    pub fn append(&mut self, vertices: impl IntoIterator<Item = Vertex>, indices: &[u32]) {
        let first = self.vertices.len() as u32;
        self.indices.extend(indices.iter().map(|index| first + index));
        self.vertices.extend(vertices);
    }
}

/// One surface for each of a look's finishes, or of a character's pieces. Some may be empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mesh(pub Vec<Surface>);

impl Mesh {
    pub fn triangles(&self) -> usize {
        self.0.iter().map(|surface| surface.indices.len() / 3).sum()
    }

    pub fn vertices(&self) -> impl Iterator<Item = &Vertex> + Clone {
        self.0.iter().flat_map(|surface| &surface.vertices)
    }
}
