//! One look's layers: for each tier, one that is seen and one that casts shadows.

use gentio_figures::Look;
use gentio_figures::stage::{IMPOSTOR, Instance, TIERS, Troupe};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::prelude::*;

use super::assets;
use super::materials::Materials;
use crate::character::Textures;
use crate::render::layer::{Layer, Manner, Orphans};

const FLOATS: usize = size_of::<Instance>() / size_of::<f32>();
const TIER_NAMES: [&str; TIERS] = ["Full", "Middle", "Coarse", "Impostor"];

pub struct Costume {
    seen: [Layer<FLOATS>; TIERS],
    shadows: [Layer<FLOATS>; TIERS],
}

impl Costume {
    /// `number` is the look's on the stage.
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

    pub fn show(&mut self, troupe: &Troupe, manner: &Manner, orphans: &mut Orphans) {
        for (layers, batches, shadow) in [
            (&mut self.seen, &troupe.seen, ShadowCastingSetting::OFF),
            (&mut self.shadows, &troupe.shadows, ShadowCastingSetting::SHADOWS_ONLY),
        ] {
            let manner = Manner { shadow, layers: manner.layers, material: None };
            for (layer, batch) in layers.iter_mut().zip(batches) {
                if !batch.instances.is_empty() {
                    layer.dress(&manner, orphans);
                }
                layer.fill(&batch.instances, [batch.low, batch.high]);
            }
        }
    }

    pub fn clear(&mut self) {
        self.seen.iter_mut().chain(&mut self.shadows).for_each(Layer::clear);
    }

    pub fn retire(self) {
        self.seen.into_iter().chain(self.shadows).for_each(Layer::retire);
    }
}
