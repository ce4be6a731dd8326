//! The names by which `ground_costs` knows a piece: its GridMap item, its materials and its groups.

use std::collections::HashMap;
use std::rc::Rc;

use godot::classes::{GeometryInstance3D, GridMap, Material, Mesh, MeshInstance3D};
use godot::prelude::*;

use super::{Form, Piece};

#[derive(Default)]
pub struct Names {
    /// One for each surface of a mesh. That of an unnamed material is empty.
    pub materials: Vec<GString>,
    pub item: GString,
    /// Those of its node first, and then of the nodes above.
    pub groups: Vec<GString>,
}

impl Names {
    /// Those that apply to one `surface`, each with its kind. The more particular come first.
    pub fn of_surface(&self, surface: usize) -> impl Iterator<Item = (&GString, &'static str)> {
        let own =
            self.materials.get(surface).map(|it| (it, "material")).into_iter().chain([(&self.item, "item")]);
        own.chain(self.groups.iter().map(|it| (it, "group"))).filter(|it| !it.0.is_empty())
    }

    pub fn surfaces(&self) -> std::ops::Range<usize> {
        0..self.materials.len().max(1)
    }

    fn of(piece: &Piece) -> Self {
        let Some(node) = piece.node.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok()) else {
            return Self::default();
        };
        let item =
            || Some(node.clone().try_cast::<GridMap>().ok()?.get_mesh_library()?.get_item_name(piece.item?));
        let above = std::iter::successors(Some(node.clone()), |it| it.get_parent());
        let groups = above
            .flat_map(|it| it.get_groups().iter_shared().map(|it| GString::from(&it)).collect::<Vec<_>>());
        Self {
            materials: match &*piece.form {
                Form::Mesh(mesh) => {
                    (0..mesh.get_surface_count()).map(|it| material_name(&node, mesh, it)).collect()
                }
                _ => Vec::new(),
            },
            item: item().unwrap_or_default(),
            groups: groups.filter(|group| !group.begins_with("_")).collect(),
        }
    }
}

/// Those of each of `pieces`. Copies of one thing share theirs.
pub fn of(pieces: &[Piece]) -> impl Iterator<Item = (&Piece, Rc<Names>)> {
    let mut known = HashMap::new();
    pieces.iter().map(move |piece| {
        let names = known.entry((piece.node, piece.item, Rc::as_ptr(&piece.form)));
        (piece, Rc::clone(names.or_insert_with(|| Rc::new(Names::of(piece)))))
    })
}

/// Its resource name or else, if it has a file of its own, the name of that.
fn material_name(node: &Gd<Node>, mesh: &Gd<Mesh>, surface: i32) -> GString {
    let shown: Option<Gd<Material>> = match_class! { node.clone(),
        it @ MeshInstance3D => it.get_active_material(surface),
        it @ GeometryInstance3D => it.get_material_override(),
        _ => None,
    };
    match shown.or_else(|| mesh.surface_get_material(surface)) {
        Some(it) if it.get_name().is_empty() && !it.is_built_in() => it.get_path().get_file().get_basename(),
        material => material.map(|it| it.get_name()).unwrap_or_default(),
    }
}
