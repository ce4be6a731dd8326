//! The meshes that people carry, read once each.

use std::collections::BTreeMap;

use gentio_figures::{Finish, Joint, Mesh, Surface, Vertex};
use gentio_view::PropSize;
use godot::prelude::*;

use crate::character::{self, Omissions, Textures};

/// In metres, with a surface for each finish.
pub struct PropShape {
    mesh: Mesh,
    pub finishes: Vec<Finish>,
    pub textures: Textures,
}

/// By their keys.
#[derive(Default)]
pub struct Props(pub BTreeMap<u64, PropShape>);

impl Props {
    /// Says whether they have changed.
    pub fn read(&mut self, meshes: &BTreeMap<u64, Gd<godot::classes::Mesh>>) -> bool {
        let have_changed = !self.0.keys().eq(meshes.keys());
        if have_changed {
            self.0.retain(|key, _| meshes.contains_key(key));
            meshes
                .iter()
                .for_each(|(&key, mesh)| _ = self.0.entry(key).or_insert_with(|| PropShape::of(mesh)));
        }
        have_changed
    }
}

impl PropShape {
    fn of(mesh: &Gd<godot::classes::Mesh>) -> Self {
        let (mut textures, mut surfaces, mut finishes) = (Textures::new(), Vec::new(), Vec::new());
        for mut pass in character::passes(mesh, None, &mut textures, &mut Omissions::default()) {
            pass.surface.vertices.iter_mut().for_each(|it| it.color *= pass.piece.albedo);
            surfaces.push(pass.surface);
            finishes.push(pass.piece.finish);
        }
        Self { mesh: Mesh(surfaces), finishes, textures }
    }

    pub fn size(&self) -> PropSize {
        let reach = self.mesh.vertices().map(|it| it.position.length()).fold(0.0, f32::max);
        PropSize { triangles: self.mesh.triangles().min(1 << 24) as u32, reach }
    }

    /// As the shader wants it: all of it at `joint`, whose bone has this `scale`, with its shape as the swell.
    pub fn on(&self, joint: &Joint, scale: f32) -> Mesh {
        let vertex = |it: &Vertex| Vertex {
            position: joint.mark.point,
            normal: joint.turn * it.normal,
            swell: joint.turn * it.position / scale,
            bones: [joint.mark.bone; 4],
            weights: [1.0, 0.0, 0.0, 0.0],
            ..*it
        };
        let surface = |it: &Surface| Surface {
            vertices: it.vertices.iter().map(vertex).collect(),
            indices: it.indices.clone(),
        };
        Mesh(self.mesh.0.iter().map(surface).collect())
    }
}
