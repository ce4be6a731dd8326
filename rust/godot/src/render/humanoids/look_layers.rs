//! One look's meshes, and its layers in one sector: for each tier, one that is seen and one that casts shadows.

use gentio_figures::Look;
use gentio_view::{IMPOSTOR, INSTANCE_FLOATS, LookBatches, SectorId, TIERS, WHOLE};
use godot::classes::ArrayMesh;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::prelude::*;

use super::assets;
use super::materials::Materials;
use crate::character::Textures;
use crate::render::layer::{Layer, LayerSettings, NewNodes};

const TIER_NAMES: [&str; TIERS] = ["Full", "Middle", "Coarse", "Impostor"];

pub struct LookMeshes {
    name: String,
    tiers: [Gd<ArrayMesh>; TIERS],
}

impl LookMeshes {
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
        let finish = look.impostor_finish();
        let card = assets::mesh(&assets::card(), &[material(true, &finish)]);
        let mesh = |tier| {
            if tier == IMPOSTOR { card.clone() } else { assets::mesh(&look.meshes[tier], &of_surfaces) }
        };
        Self { name: name.into(), tiers: std::array::from_fn(mesh) }
    }
}

/// In the order of [`LookBatches::all`]. Each is made when it first has someone.
#[derive(Default)]
pub struct LookLayers([Option<Layer<INSTANCE_FLOATS>>; 2 * TIERS]);

impl LookLayers {
    /// Returns the bytes.
    pub fn upload(
        &mut self,
        (meshes, sector): (&LookMeshes, SectorId),
        batches: &mut LookBatches,
        layers: u32,
        new_nodes: &mut NewNodes,
    ) -> usize {
        let mut bytes = 0;
        for (index, (layer, batch)) in self.0.iter_mut().zip(batches.all()).enumerate() {
            let (tier, is_shadow) = (index % TIERS, index >= TIERS);
            if !batch.instances.is_empty() {
                let new = || {
                    let place = if sector == WHOLE { String::new() } else { format!("{sector}_") };
                    let name = format!(
                        "{place}{}{}{}",
                        meshes.name,
                        TIER_NAMES[tier],
                        if is_shadow { "Shadow" } else { "" }
                    );
                    Layer::new(name, Some(&meshes.tiers[tier]))
                };
                let shadow =
                    if is_shadow { ShadowCastingSetting::SHADOWS_ONLY } else { ShadowCastingSetting::OFF };
                layer
                    .get_or_insert_with(new)
                    .configure(&LayerSettings { shadow, layers, material: None }, new_nodes);
            }
            bytes += layer.as_mut().map_or(0, |layer| layer.upload(batch));
        }
        bytes
    }

    pub fn set_age(&mut self, seconds: f32) {
        self.0.iter_mut().flatten().for_each(|layer| layer.set_age(seconds));
    }

    pub fn clear(&mut self) {
        self.0.iter_mut().flatten().for_each(Layer::clear);
    }

    pub fn free(self) {
        self.0.into_iter().flatten().for_each(Layer::free);
    }
}
