//! One look's layers in one sector: for each tier and each prop, one that is seen and one that casts shadows.

use std::collections::BTreeMap;

use gentio_core::Prop;
use gentio_view::{Batch, INSTANCE_FLOATS, LookBatches, SectorId, TIERS, WHOLE};
use godot::classes::ArrayMesh;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::prelude::*;

use super::look_meshes::LookMeshes;
use super::materials::Materials;
use super::props::Props;
use crate::render::layer::{Layer, LayerSettings, NewNodes};

const TIER_NAMES: [&str; TIERS] = ["Full", "Middle", "Coarse", "Impostor"];

/// Each is made when it first has someone.
type Pair = [Option<Layer<INSTANCE_FLOATS>>; 2];

#[derive(Default)]
pub struct LookLayers {
    tiers: [Pair; TIERS],
    props: BTreeMap<Prop, Pair>,
}

/// What one upload needs, and what comes of it.
pub struct Upload<'a> {
    pub render_layers: u32,
    pub props: &'a Props,
    pub materials: &'a mut Materials,
    pub new_nodes: &'a mut NewNodes,
    pub bytes: usize,
}

impl Upload<'_> {
    fn of_pair(
        &mut self,
        pair: &mut Pair,
        batches: [&mut Batch<INSTANCE_FLOATS>; 2],
        meshes: [&Gd<ArrayMesh>; 2],
        name: impl Fn() -> String,
    ) {
        let kinds = [("", ShadowCastingSetting::OFF), ("Shadow", ShadowCastingSetting::SHADOWS_ONLY)];
        for (((layer, batch), mesh), (ending, shadow)) in pair.iter_mut().zip(batches).zip(meshes).zip(kinds)
        {
            if !batch.instances.is_empty() {
                let settings = LayerSettings { shadow, layers: self.render_layers, material: None };
                layer
                    .get_or_insert_with(|| Layer::new(name() + ending, Some(mesh)))
                    .configure(&settings, self.new_nodes);
            }
            self.bytes += layer.as_mut().map_or(0, |layer| layer.upload(batch));
        }
    }
}

impl LookLayers {
    pub fn upload(
        &mut self,
        meshes: &mut LookMeshes,
        sector: SectorId,
        batches: &mut LookBatches,
        upload: &mut Upload,
    ) {
        let name = |meshes: &LookMeshes, part: &str| match sector {
            WHOLE => format!("{}{part}", meshes.name),
            _ => format!("{sector}_{}{part}", meshes.name),
        };
        let LookBatches { seen, shadows, props } = batches;
        for (tier, (seen, shadows)) in seen.iter_mut().zip(shadows).enumerate() {
            upload.of_pair(&mut self.tiers[tier], [seen, shadows], meshes.tiers[tier].each_ref(), || {
                name(meshes, TIER_NAMES[tier])
            });
        }
        let dropped = self.props.extract_if(.., |prop, _| !props.contains_key(prop));
        dropped.flat_map(|it| it.1).flatten().for_each(Layer::free);
        for (prop, both) in props {
            if let Some(mesh) = meshes.prop(prop, upload.props, upload.materials) {
                let own = || name(meshes, &format!("{:x}{}Prop", prop.mesh as u16, prop.bone));
                upload.of_pair(self.props.entry(prop.clone()).or_default(), both.each_mut(), [&mesh; 2], own);
            }
        }
    }

    fn all(&mut self) -> impl Iterator<Item = &mut Layer<INSTANCE_FLOATS>> {
        self.tiers.iter_mut().chain(self.props.values_mut()).flatten().flatten()
    }

    pub fn set_age(&mut self, seconds: f32) {
        self.all().for_each(|layer| layer.set_age(seconds));
    }

    pub fn clear(&mut self) {
        self.all().for_each(Layer::clear);
    }

    pub fn free(self) {
        self.tiers.into_iter().chain(self.props.into_values()).flatten().flatten().for_each(Layer::free);
    }
}
