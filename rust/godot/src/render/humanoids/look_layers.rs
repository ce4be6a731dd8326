//! One look's layers: for each tier, one that is seen and one that casts shadows.

use gentio_figures::Look;
use gentio_view::{IMPOSTOR, INSTANCE_FLOATS, LookBatches, TIERS};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::prelude::*;

use super::assets;
use super::materials::Materials;
use crate::character::Textures;
use crate::render::layer::{Layer, LayerSettings, NewNodes};

const TIER_NAMES: [&str; TIERS] = ["Full", "Middle", "Coarse", "Impostor"];

pub struct LookLayers {
    seen: [Layer<INSTANCE_FLOATS>; TIERS],
    shadows: [Layer<INSTANCE_FLOATS>; TIERS],
}

impl LookLayers {
    /// `number` is the look's in the view.
    pub fn new(
        name: &str,
        number: usize,
        look: &Look,
        textures: &Textures,
        materials: &mut Materials,
    ) -> Self {
        let shared = assets::uniforms(look);
        let mut material = |is_impostor: bool, finish| {
            let mut uniforms = [shared.clone(), assets::finish_uniforms(finish, textures)].concat();
            uniforms.push(("gentio_is_impostor", is_impostor.to_variant()));
            materials.make(number, uniforms, finish.is_two_sided)
        };
        let of_surfaces: Vec<_> = look.finishes.iter().map(|finish| material(false, finish)).collect();
        let meshes = look.meshes.each_ref().map(|mesh| assets::mesh(mesh, &of_surfaces));
        let finish = look.impostor_finish();
        let card = assets::mesh(&assets::card(), &[material(true, &finish)]);
        let layers = |suffix: &str| {
            std::array::from_fn(|tier| {
                let mesh = if tier == IMPOSTOR { &card } else { &meshes[tier] };
                Layer::new(format!("{name}{}{suffix}", TIER_NAMES[tier]), Some(mesh))
            })
        };
        Self { seen: layers(""), shadows: layers("Shadow") }
    }

    pub fn upload(&mut self, look: &LookBatches, settings: &LayerSettings, new_nodes: &mut NewNodes) {
        for (layers, batches, shadow) in [
            (&mut self.seen, &look.seen, ShadowCastingSetting::OFF),
            (&mut self.shadows, &look.shadows, ShadowCastingSetting::SHADOWS_ONLY),
        ] {
            let settings = LayerSettings { shadow, layers: settings.layers, material: None };
            for (layer, batch) in layers.iter_mut().zip(batches) {
                if !batch.instances.is_empty() {
                    layer.configure(&settings, new_nodes);
                }
                layer.upload(batch);
            }
        }
    }

    pub fn clear(&mut self) {
        self.seen.iter_mut().chain(&mut self.shadows).for_each(Layer::clear);
    }

    pub fn free(self) {
        self.seen.into_iter().chain(self.shadows).for_each(Layer::free);
    }
}
