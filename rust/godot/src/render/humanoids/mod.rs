//! Uploads the crowd as animated figures: a few `MultiMesh` nodes for each look, and no skeleton.

mod assets;
mod characters;
mod look_layers;
mod materials;

use std::collections::BTreeMap;

use gentio_core::{Role, Snapshot};
use gentio_view::{Humanoids, NewFigure, tint_palette};

use self::characters::Characters;
use self::look_layers::LookLayers;
use self::materials::Materials;
use super::layer::NewNodes;
use super::style::Style;
use crate::character::Textures;

#[derive(Default)]
pub struct HumanoidRenderer {
    view: Humanoids,
    characters: Characters,
    materials: Materials,
    /// By the look's number.
    layers: BTreeMap<usize, LookLayers>,
    /// What has gone wrong and is not yet reported.
    pub problem: Option<&'static str>,
    is_override_unusable: bool,
}

impl HumanoidRenderer {
    pub fn clear(&mut self) {
        self.layers.values_mut().for_each(LookLayers::clear);
    }

    /// With `is_shown`, nothing of the world or the style has changed since the last call.
    pub fn draw(
        &mut self,
        snapshot: Snapshot,
        blend: f32,
        style: &Style,
        is_shown: bool,
        new_nodes: &mut NewNodes,
    ) {
        if !snapshot.poses().has_camera() {
            return self.clear();
        }
        let is_unusable = !self.materials.set_override(style.layer.material.as_ref());
        if !std::mem::replace(&mut self.is_override_unusable, is_unusable) && is_unusable {
            self.problem = Some(materials::UNUSABLE_SHADER);
        }
        if is_shown && self.view.instancer.is_settled() {
            return;
        }
        self.read_roles(snapshot.role_rows());
        self.view.fill(snapshot, blend, &style.view_settings());
        for NewFigure { number, figure, look } in self.view.take_new_figures() {
            let name = format!("{figure:?}");
            let layers = LookLayers::new(&name, number, &look, &Textures::new(), &mut self.materials);
            self.layers.insert(number, layers);
        }
        for (&number, layers) in &mut self.layers {
            layers.upload(self.view.instancer.batches(number), &style.layer, new_nodes);
        }
    }

    fn read_roles(&mut self, roles: &[Role]) {
        let unused = self.characters.read(roles, |name, look, textures| {
            let number = self.view.add_look(look);
            self.layers.insert(number, LookLayers::new(name, number, look, textures, &mut self.materials));
            number
        });
        for number in unused {
            self.view.remove_look(number);
            self.layers.remove(&number).into_iter().for_each(LookLayers::free);
            self.materials.forget(number);
        }
        self.view.set_roles(roles, self.characters.role_looks());
        self.materials.set_tints(&tint_palette(roles));
    }
}
