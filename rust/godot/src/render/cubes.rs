//! Uploads the crowd as boxes.

use gentio_core::Snapshot;
use gentio_view::CUBE_FLOATS;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;

use super::cube_mesh;
use super::layer::{Layer, LayerSettings, NewNodes};
use super::style::Style;

pub struct CubeRenderer {
    view: gentio_view::Cubes,
    /// Those within the shadow distance, and those past it.
    layers: [Layer<CUBE_FLOATS>; 2],
}

impl CubeRenderer {
    pub fn new() -> Self {
        let mesh = cube_mesh::build();
        let layers = ["Cubes", "FarCubes"].map(|name| Layer::new(name.into(), mesh.as_ref()));
        Self { view: Default::default(), layers }
    }

    pub fn clear(&mut self) {
        self.layers.iter_mut().for_each(Layer::clear);
    }

    pub fn draw(&mut self, snapshot: Snapshot, blend: f32, style: &Style, new_nodes: &mut NewNodes) {
        self.view.fill(snapshot, blend, &style.view_settings());
        self.layers[0].configure(&style.layer, new_nodes);
        if !self.view.batches[1].instances.is_empty() {
            let shadowless = LayerSettings { shadow: ShadowCastingSetting::OFF, ..style.layer.clone() };
            self.layers[1].configure(&shadowless, new_nodes);
        }
        self.layers.iter_mut().zip(&self.view.batches).for_each(|(layer, batch)| layer.upload(batch));
    }
}
