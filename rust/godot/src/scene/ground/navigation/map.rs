//! The navigation map that a crowd is on.

use godot::classes::NavigationServer3D;
use godot::prelude::*;

use crate::tree;

/// Metres. The core joins no wider gap, and looks no further for a link's ground.
const WIDEST_MARGIN: f32 = 2.0;
const LONGEST_LINK_REACH: f32 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub struct NavigationMap {
    /// It stays that of a map which has been freed, so that nothing else counts as on it.
    pub rid: Rid,
    pub exists: bool,
    /// Metres within which two corners are one, and across which edges are connected.
    merge_distance: f32,
    margin: f32,
    pub link_reach: f32,
}

impl Default for NavigationMap {
    fn default() -> Self {
        Self { rid: Rid::Invalid, exists: false, merge_distance: 0.0, margin: 0.0, link_reach: 0.0 }
    }
}

impl NavigationMap {
    /// The `chosen` one or, if that is not valid, that of the world of `level`.
    pub fn of(level: &Gd<Node>, chosen: Rid) -> Self {
        let server = NavigationServer3D::singleton();
        let usual = || tree::world_of(level).map_or(Rid::Invalid, |world| world.get_navigation_map());
        let rid = if chosen.is_valid() { chosen } else { usual() };
        if !Self::is_map(rid) {
            return Self { rid, ..Self::default() };
        }
        let within = |metres: f32, most: f32| if metres > 0.0 { metres.min(most) } else { 0.0 };
        let cell = server.map_get_cell_size(rid) * server.map_get_merge_rasterizer_cell_scale(rid);
        let margin =
            server.map_get_use_edge_connections(rid).then(|| server.map_get_edge_connection_margin(rid));
        Self {
            rid,
            exists: true,
            merge_distance: within(cell, WIDEST_MARGIN),
            margin: within(margin.unwrap_or(0.0), WIDEST_MARGIN),
            link_reach: within(server.map_get_link_connection_radius(rid), LONGEST_LINK_REACH),
        }
    }

    pub fn is_map(rid: Rid) -> bool {
        NavigationServer3D::singleton().get_maps().contains(rid)
    }

    /// Metres of gap across which a region joins another.
    pub fn join_margin(&self, uses_edge_connections: bool) -> f32 {
        self.merge_distance.max(if uses_edge_connections { self.margin } else { 0.0 })
    }

    /// How many of its regions belong to no node. The server does not give their polygons back.
    pub fn unreadable_regions(&self) -> usize {
        let server = NavigationServer3D::singleton();
        let regions = if self.exists { server.map_get_regions(self.rid) } else { Array::new() };
        regions
            .iter_shared()
            .filter(|&it| server.region_get_owner_id(it) == 0 && server.region_get_enabled(it))
            .count()
    }
}
