//! Uploads the crowd as animated figures: a few `MultiMesh` nodes for each look and sector, and no skeleton.

mod assets;
mod characters;
mod look_layers;
mod look_meshes;
mod materials;
mod parade;
mod props;
mod workshop;

use std::collections::BTreeMap;

use gentio_core::Role;
use gentio_view::{Humanoids, SectorId};
use godot::classes::{Material, Mesh};
use godot::prelude::*;

use self::characters::Characters;
use self::look_layers::{LookLayers, Upload};
use self::look_meshes::LookMeshes;
use self::materials::Materials;
pub use self::materials::Viewing;
pub use self::parade::Parade;
use self::props::Props;
use self::workshop::Workshop;
use super::layer::NewNodes;
use crate::character::Textures;

/// Seconds past which people are not carried on from where they were, as the simulation lags.
const OLDEST: f64 = 0.45;

#[derive(Default)]
pub struct HumanoidRenderer {
    characters: Characters,
    materials: Materials,
    workshop: Workshop,
    props: Props,
    /// By the look's number.
    meshes: BTreeMap<usize, LookMeshes>,
    /// By that and the sector, with the time at which their instances are where they say.
    layers: BTreeMap<(usize, SectorId), (LookLayers, f64)>,
    /// What has gone wrong and is not yet reported.
    pub problem: Option<&'static str>,
    is_override_unusable: bool,
}

impl HumanoidRenderer {
    pub fn clear(&mut self) {
        self.layers.values_mut().for_each(|it| it.0.clear());
    }

    pub fn set_override(&mut self, material: Option<&Gd<Material>>) {
        let is_unusable = !self.materials.set_override(material);
        if !std::mem::replace(&mut self.is_override_unusable, is_unusable) && is_unusable {
            self.problem = Some(materials::UNUSABLE_SHADER);
        }
    }

    pub fn set_viewing(&mut self, viewing: Viewing) {
        self.materials.set_viewing(viewing);
    }

    /// Gives `view` the props that there are, by their keys.
    pub fn read_props(&mut self, meshes: &BTreeMap<u64, Gd<Mesh>>, view: &mut Humanoids) {
        if self.props.read(meshes) {
            view.props = self.props.0.iter().map(|(&key, shape)| (key, shape.size())).collect();
            self.meshes.values_mut().for_each(|it| it.keep_props(&self.props));
            self.materials.retain(|owner| owner.1.is_none_or(|key| meshes.contains_key(&key)));
        }
    }

    /// Whether a character is on its way.
    pub fn is_making(&self) -> bool {
        self.characters.is_making()
    }

    /// Gives `view` the looks of `roles`, and says whether it has them all. Without `waits` it adds at most one
    /// built-in figure, and only if that has been made.
    pub fn read_roles(&mut self, roles: &[Role], view: &mut Humanoids, waits: bool) -> bool {
        let unused = self.characters.read(roles, waits, |name, look, textures| {
            let number = view.add_look(look, None);
            self.meshes.insert(number, LookMeshes::new(name, number, look, textures, &mut self.materials));
            number
        });
        for number in unused {
            view.remove_look(number);
            self.meshes.remove(&number);
            self.layers.extract_if(.., |key, _| key.0 == number).for_each(|(_, it)| it.0.free());
            self.materials.retain(|owner| owner.0 != number);
        }
        view.set_roles(roles, self.characters.role_looks());
        self.workshop.order(view.lacking());
        for _ in 0..view.lacking().len().min(if waits { usize::MAX } else { 1 }) {
            let Some((figure, look)) = self.workshop.take(view.lacking(), waits) else { break };
            let (name, number) = (format!("{figure:?}"), view.add_look(&look, Some(figure)));
            self.meshes
                .insert(number, LookMeshes::new(&name, number, &look, &Textures::new(), &mut self.materials));
        }
        view.lacking().is_empty() && !self.is_making()
    }

    /// Returns the bytes.
    pub fn upload(&mut self, view: &mut Humanoids, render_layers: u32, new_nodes: &mut NewNodes) -> usize {
        let sectors = &mut view.sectors.0;
        let mut upload =
            Upload { render_layers, props: &self.props, materials: &mut self.materials, new_nodes, bytes: 0 };
        self.layers.extract_if(.., |key, _| !sectors.contains_key(&key.1)).for_each(|(_, it)| it.0.free());
        for (&id, sector) in sectors {
            for (&number, meshes) in &mut self.meshes {
                let (layers, time) = self.layers.entry((number, id)).or_default();
                *time = sector.instancer.time();
                match sector.instancer.batches.get_mut(number) {
                    Some(batches) => layers.upload(meshes, id, batches, &mut upload),
                    None => layers.clear(),
                }
            }
        }
        upload.bytes
    }

    /// Has the shader show people as they are at `time`.
    pub fn show(&mut self, time: f64) {
        for (layers, filled) in self.layers.values_mut() {
            layers.set_age((time - *filled).clamp(-2.0, OLDEST) as f32);
        }
    }
}
