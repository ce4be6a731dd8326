//! Uploads the crowd as boxes.

use gentio_view::{CUBE_FLOATS, Cubes};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;

use super::cube_mesh;
use super::layer::{Layer, LayerSettings, NewNodes};

pub struct CubeRenderer {
    /// Those within the shadow distance, and those past it.
    layers: [Layer<CUBE_FLOATS>; 2],
}

impl CubeRenderer {
    pub fn new() -> Self {
        let mesh = cube_mesh::build();
        Self { layers: ["Cubes", "FarCubes"].map(|name| Layer::new(name.into(), mesh.as_ref())) }
    }

    pub fn clear(&mut self) {
        self.layers.iter_mut().for_each(Layer::clear);
    }

    /// Returns the bytes.
    pub fn upload(&mut self, view: &mut Cubes, settings: &LayerSettings, new_nodes: &mut NewNodes) -> usize {
        self.layers[0].configure(settings, new_nodes);
        if !view.batches[1].instances.is_empty() {
            let shadowless = LayerSettings { shadow: ShadowCastingSetting::OFF, ..settings.clone() };
            self.layers[1].configure(&shadowless, new_nodes);
        }
        self.layers.iter_mut().zip(&mut view.batches).map(|(layer, batch)| layer.upload(batch)).sum()
    }
}
