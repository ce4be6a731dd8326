//! The navigation meshes of a GridMap's items. With `bake_navigation`, Godot makes a region of each cell's.

use std::collections::{BTreeMap, HashMap};

use godot::classes::{GridMap, MeshLibrary};
use godot::prelude::*;

use super::NavigationMap;
use super::area::{Area, MeshState, Terms};
use crate::scene::ground::geometry::cell_transform;
use crate::scene::ground::shift::{Anchor, Offset};

/// Each item that has a mesh, with that mesh's transform and layers.
type Items = BTreeMap<i32, (MeshState, Transform3D, u32)>;

#[derive(Clone)]
pub struct GridTiles {
    node: InstanceId,
    /// Into the level's coordinates.
    transform: Transform3D,
    items: Items,
    /// Of the cells, and of all else that places them.
    fingerprint: u32,
    tiles: BTreeMap<[i32; 3], Area>,
    /// Square metres.
    size: f32,
}

impl GridTiles {
    /// Brings `known` up to date, and returns whether that has changed it.
    pub fn read_all(
        known: &mut Vec<Self>,
        nodes: &[Gd<GridMap>],
        map: &NavigationMap,
        offset: Offset,
    ) -> bool {
        let (mut former, mut has_changed): (HashMap<_, _>, _) =
            (known.drain(..).map(|it| (it.node, it)).collect(), false);
        for node in nodes.iter().filter(|it| it.is_baking_navigation() && it.get_navigation_map() == map.rid)
        {
            let items = node.get_mesh_library().map(|library| items(&library)).unwrap_or_default();
            if items.is_empty() {
                continue;
            }
            let (transform, fingerprint) =
                (offset.place(node.get_global_transform()), fingerprint(node, map));
            let mut now = Self {
                node: node.instance_id(),
                transform,
                items,
                fingerprint,
                tiles: BTreeMap::new(),
                size: 0.0,
            };
            match former.remove(&now.node) {
                Some(was) if was.is_like(&now, offset) => now = was,
                was => {
                    now.read_tiles(node, was.map(|it| it.tiles).unwrap_or_default(), map, offset);
                    has_changed = true;
                }
            }
            known.push(now);
        }
        has_changed || !former.is_empty()
    }

    pub fn areas(&self) -> impl Iterator<Item = &Area> + Clone {
        self.tiles.values()
    }

    pub fn anchor(&self) -> Option<Anchor> {
        (!self.tiles.is_empty()).then(|| Anchor::new(self.node, self.transform, self.size))
    }

    fn is_like(&self, other: &Self, offset: Offset) -> bool {
        (self.fingerprint, &self.items) == (other.fingerprint, &other.items)
            && offset.is_same_place(self.transform, other.transform)
    }

    /// Keeps those of `former` that are as they were.
    fn read_tiles(
        &mut self,
        node: &GridMap,
        mut former: BTreeMap<[i32; 3], Area>,
        map: &NavigationMap,
        offset: Offset,
    ) {
        for cell in node.get_used_cells().iter_shared() {
            let Some((mesh, local, layers)) = self.items.get(&node.get_cell_item(cell)).cloned() else {
                continue;
            };
            let transform = self.transform * cell_transform(node, cell) * local;
            let area = Area::new(
                self.node,
                mesh,
                transform,
                Terms { layers, ..Terms::PLAIN },
                map.join_margin(true),
            );
            let area =
                former.remove(&cell.to_array()).filter(|was| was.is_like(&area, offset)).unwrap_or(area);
            self.size += area.size();
            self.tiles.insert(cell.to_array(), area);
        }
    }
}

fn items(library: &MeshLibrary) -> Items {
    let read = |&item: &i32| {
        let mesh = MeshState::of(library.get_item_navigation_mesh(item)?)?;
        let local = Some(library.get_item_navigation_mesh_transform(item)).filter(Transform3D::is_finite)?;
        Some((item, (mesh, local, library.get_item_navigation_layers(item))))
    };
    library.get_item_list().as_slice().iter().filter_map(read).collect()
}

/// Nothing signals a change of cells. `data` is all of them in one array, as a scene stores them.
fn fingerprint(node: &GridMap, map: &NavigationMap) -> u32 {
    let (cells, first) = (node.get("data"), node.map_to_local(Vector3i::ZERO));
    varray![&cells, first, node.get_cell_size(), node.get_cell_scale(), map.join_margin(true)].hash_u32()
}
