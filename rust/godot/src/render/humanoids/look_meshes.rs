//! One look's meshes: for each tier, and for each prop on its bone.

use std::collections::BTreeMap;

use gentio_core::Prop;
use gentio_figures::{ClipKind, Finish, Look};
use gentio_view::{ClipTable, IMPOSTOR, TIERS};
use godot::classes::ArrayMesh;
use godot::prelude::*;

use super::assets::{self, Uniforms};
use super::materials::Materials;
use super::props::Props;
use crate::character::Textures;

pub struct LookMeshes {
    pub name: String,
    /// The look's in the view.
    number: usize,
    table: ClipTable,
    shared: Uniforms,
    /// As they are seen, and as they cast shadows.
    pub tiers: [[Gd<ArrayMesh>; 2]; TIERS],
    /// None where it has no such bone.
    props: BTreeMap<Prop, Option<Gd<ArrayMesh>>>,
}

impl LookMeshes {
    pub fn new(
        name: &str,
        number: usize,
        look: &Look,
        textures: &Textures,
        materials: &mut Materials,
    ) -> Self {
        let (shared, table) = (assets::uniforms(look), ClipTable::of(look));
        let mut material = |finish: &Finish, more: &Uniforms, has_soft_edges: bool| {
            let uniforms = [shared.clone(), assets::finish_uniforms(finish, textures), more.clone()].concat();
            materials.make((number, None), uniforms, &finish.modes, has_soft_edges)
        };
        let of_surfaces: Vec<_> =
            look.finishes.iter().map(|finish| material(finish, &Vec::new(), false)).collect();
        let (finish, of_card) = (look.impostor_finish(), assets::impostor_uniforms(look));
        let tiers = std::array::from_fn(|tier| match tier {
            IMPOSTOR => [true, false].map(|is_seen| {
                assets::mesh(&assets::card(), &table, &[material(&finish, &of_card, is_seen)])
            }),
            _ => {
                let mesh = assets::mesh(&look.meshes[tier], &table, &of_surfaces);
                [mesh.clone(), mesh]
            }
        });
        Self { name: name.into(), number, table, shared, tiers, props: BTreeMap::new() }
    }

    /// Makes it if need be.
    pub fn prop(&mut self, prop: &Prop, shapes: &Props, materials: &mut Materials) -> Option<Gd<ArrayMesh>> {
        let (shape, ClipTable { skeleton, clips, .. }) = (shapes.0.get(&prop.mesh)?, &self.table);
        let make = || {
            let joint = &skeleton.joints[skeleton.find(&prop.bone)?];
            let scale =
                clips[ClipKind::Idle.among(clips).start].frames[0][usize::from(joint.mark.bone)].scale;
            let own =
                [("gentio_is_prop", true), ("gentio_is_built_in", false)].map(|it| (it.0, it.1.to_variant()));
            let material = |finish: &Finish| {
                let palette = ("gentio_palette", assets::plain_palette());
                let uniforms = [
                    self.shared.clone(),
                    assets::finish_uniforms(finish, &shape.textures),
                    own.to_vec(),
                    vec![palette],
                ];
                materials.make((self.number, Some(prop.mesh)), uniforms.concat(), &finish.modes, false)
            };
            let of_surfaces: Vec<_> = shape.finishes.iter().map(material).collect();
            Some(assets::mesh(
                &shape.on(joint, scale.abs().max_element().max(1e-6)),
                &self.table,
                &of_surfaces,
            ))
        };
        self.props.entry(prop.clone()).or_insert_with(make).clone()
    }

    pub fn keep_props(&mut self, shapes: &Props) {
        self.props.retain(|prop, _| shapes.0.contains_key(&prop.mesh));
    }
}
