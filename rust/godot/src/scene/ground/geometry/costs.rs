//! Gives a level's surfaces the costs that `ground_costs` names.

use std::collections::HashMap;
use std::rc::Rc;

use gentio_core::{Coat, Rect, limits};
use glam::Vec3;
use godot::prelude::*;

use super::names::{self, Names};
use super::piece::Purpose;
use super::solids::{self, Extent};
use super::{Form, Piece, meshes};
use crate::convert;

/// Names, each with its cost. One with no wildcard comes before one with, and a longer before a shorter.
#[derive(Clone, Default)]
pub struct GroundCosts {
    all: Vec<(GString, f32)>,
    unusable: Vec<String>,
}

impl GroundCosts {
    pub fn new(given: &VarDictionary) -> Self {
        let read = |entry: &_| convert::named_number(entry).filter(|it| limits::COST.contains(&it.1));
        let mut all: Vec<_> = given.iter_shared().filter_map(|entry| read(&entry)).collect();
        all.sort_by_key(|(name, _)| (name.contains('*'), std::cmp::Reverse(name.len())));
        let (low, high) = limits::COST.into_inner();
        let explain = |(name, cost)| {
            format!(
                "\"{name}\" = {cost} in its ground_costs is ignored. Give a name as the key, and a number from {low} to {high} as the value"
            )
        };
        Self {
            all: all.into_iter().map(|(name, cost)| (GString::from(name.trim()), cost)).collect(),
            unusable: given.iter_shared().filter(|entry| read(entry).is_none()).map(explain).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// That of each surface.
    pub fn of(&self, names: &Names) -> Vec<Option<f32>> {
        let of_name = |name: &GString| Some(self.all.iter().find(|it| name.matchn_glob(&it.0))?.1);
        names.surfaces().map(|surface| names.of_surface(surface).find_map(|it| of_name(it.0))).collect()
    }

    /// A message for each entry that cannot be read, or whose name none of `pieces` has.
    pub fn problems(&self, pieces: &[Piece]) -> Vec<String> {
        let mut left: Vec<_> = self.all.iter().map(|it| &it.0).collect();
        for (_, names) in names::of(if left.is_empty() { &[] } else { pieces }) {
            let all = || names.surfaces().flat_map(|surface| names.of_surface(surface));
            left.retain(|pattern| !all().any(|it| it.0.matchn_glob(*pattern)));
        }
        let explain = |name| {
            format!(
                "no GridMap item, group or material of the level is named \"{name}\", so that entry of ground_costs does nothing. Choose one from its list in the inspector, or remove it"
            )
        };
        left.into_iter().map(explain).chain(self.unusable.clone()).collect()
    }

    /// The surfaces that have a cost, and those that may lie on them, moved back by `offset`.
    pub fn coats(&self, pieces: &[Piece], extent: Extent, offset: Vec3) -> Result<Vec<Coat>, String> {
        let (mut parts, mut surfaces) = (Vec::new(), HashMap::new());
        for (piece, names) in names::of(if self.is_empty() { &[] } else { pieces }) {
            match (&self.of(&names)[..], &*piece.form) {
                (costs @ [first, ..], Form::Mesh(mesh)) if costs.iter().any(|cost| cost != first) => {
                    let forms: &Vec<_> =
                        surfaces.entry(mesh.instance_id()).or_insert_with(|| surfaces_of(mesh));
                    parts.extend(
                        forms
                            .iter()
                            .zip(costs)
                            .map(|(form, &cost)| (Piece { form: Rc::clone(form), ..piece.clone() }, cost)),
                    );
                }
                (costs, _) => parts.push((piece.clone(), costs[0])),
            }
        }
        let painted =
            parts.iter().filter(|it| it.1.is_some()).map(|it| it.0.footprint().unwrap_or(extent.area));
        let area = painted.fold(Rect::EMPTY, Rect::union).intersection(extent.area);
        let (extent, mut coats) = (Extent { area, ..extent }, Vec::new());
        let kind = |(piece, cost): &(Piece, Option<f32>)| {
            (cost.map(f32::to_bits), piece.purpose != Purpose::Collider)
        };
        parts.retain(|it| it.0.purpose != Purpose::Foliage || it.1.is_some());
        parts.sort_by_key(kind);
        for alike in parts.chunk_by(|a, b| kind(a) == kind(b)) {
            let found = solids::read(alike.iter().map(|it| &it.0), extent, offset)?;
            let coat =
                |faces, terrain| Coat { faces, terrain, cost: alike[0].1, is_drawn: kind(&alike[0]).1 };
            coats.extend(found.meshes.iter().map(|solid| coat(solids::upward(solid).collect(), None)));
            coats.extend(found.terrains.into_iter().map(|terrain| coat(Vec::new(), Some(terrain))));
        }
        Ok(coats)
    }
}

/// One form for each.
pub fn surfaces_of(mesh: &Gd<godot::classes::Mesh>) -> Vec<Rc<Form>> {
    let faces = |surface| meshes::surface_faces(&mesh.surface_get_arrays(surface)).unwrap_or_default();
    (0..mesh.get_surface_count()).map(|surface| Rc::new(Form::Faces(faces(surface)))).collect()
}
