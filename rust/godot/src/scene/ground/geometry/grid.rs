//! The cells of a `GridMap`.

use std::collections::HashMap;

use godot::classes::{GridMap, MeshLibrary};
use godot::prelude::*;

use super::Piece;
use super::shapes::Shapes;

/// From a cell's item to its map.
pub fn cell_transform(map: &GridMap, cell: Vector3i) -> Transform3D {
    let basis = map.get_cell_item_basis(cell).scaled(Vector3::splat(map.get_cell_scale()));
    Transform3D::new(basis, map.map_to_local(cell))
}

pub fn add_shapes(pieces: &mut Vec<Piece>, map: &Gd<GridMap>, shapes: &mut Shapes) {
    add(pieces, map, |library, item| {
        // Shapes and their transforms alternate.
        let list = library.get_item_shapes(item);
        let mut shape = |index| {
            Some(
                shapes
                    .of_resource(&list.get(index)?.try_to().ok()?)?
                    .placed(None, list.get(index + 1)?.try_to().ok()?),
            )
        };
        (0..list.len()).step_by(2).filter_map(&mut shape).collect()
    });
}

/// Adds for each cell what `of_item` gives for its item.
pub fn add(
    pieces: &mut Vec<Piece>,
    map: &Gd<GridMap>,
    mut of_item: impl FnMut(&MeshLibrary, i32) -> Vec<Piece>,
) {
    let Some(library) = map.get_mesh_library() else { return };
    let mut items: HashMap<_, _> = library.get_item_list().as_slice().iter().map(|&it| (it, None)).collect();
    let (node, global) = (Some(map.instance_id()), map.get_global_transform());
    for cell in map.get_used_cells().iter_shared() {
        let item = map.get_cell_item(cell);
        let Some(parts) = items.get_mut(&item) else { continue };
        let transform = global * cell_transform(map, cell);
        let parts = parts.get_or_insert_with(|| of_item(&library, item));
        pieces.extend(
            parts
                .iter()
                .map(|part| Piece { item: Some(item), ..part.placed(node, transform * part.transform) }),
        );
    }
}
