//! Follows the regions, links and navigation tiles of a level as they come, go and move.

mod area;
mod crossing;
mod grid;
mod links;
mod map;
mod watch;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use gentio_core::{Link, Patch};
use godot::classes::{GridMap, NavigationLink3D, NavigationRegion3D};
use godot::prelude::*;

pub use self::area::Area;
pub use self::crossing::{Stamp, passage};
use self::grid::GridTiles;
use self::links::Links;
pub use self::map::NavigationMap;
pub use self::watch::NavigationWatch;
use super::shift::{Anchor, Offset};

/// Those of one level, enabled or not. They are in the tree.
#[derive(Default)]
pub struct NavigationNodes {
    pub regions: Vec<Gd<NavigationRegion3D>>,
    pub links: Vec<Gd<NavigationLink3D>>,
    pub grids: Vec<Gd<GridMap>>,
    /// The only regions and links that may have changed since the last reading, if that is known.
    pub changed: Option<HashSet<InstanceId>>,
}

impl NavigationNodes {
    fn is_unchanged(&self, node: InstanceId) -> bool {
        self.changed.as_ref().is_some_and(|changed| !changed.contains(&node))
    }
}

/// What was last read, in the level's coordinates.
#[derive(Clone, Default)]
pub struct Navigation {
    map: NavigationMap,
    regions: Vec<(InstanceId, Area)>,
    grids: Vec<GridTiles>,
    links: Links,
}

impl Navigation {
    /// Returns whether anything has changed. It reads no polygons.
    pub fn read(&mut self, nodes: &NavigationNodes, map: NavigationMap, offset: Offset) -> bool {
        let has_changed = std::mem::replace(&mut self.map, map) != map;
        let (mut former, mut is_same): (HashMap<_, _>, _) = (self.regions.drain(..).collect(), true);
        for region in &nodes.regions {
            let id = region.instance_id_unchecked();
            if nodes.is_unchanged(id) {
                self.regions.extend(former.remove_entry(&id));
                continue;
            }
            if !region.is_enabled() || region.get_navigation_map() != map.rid {
                continue;
            }
            let Some(area) = Area::of_region(region, &map, offset) else { continue };
            let kept = former.remove(&region.instance_id()).filter(|known| known.is_like(&area, offset));
            is_same &= kept.is_some();
            self.regions.push((region.instance_id(), kept.unwrap_or(area)));
        }
        has_changed
            | !(is_same && former.is_empty())
            | GridTiles::read_all(&mut self.grids, &nodes.grids, &map, offset)
            | self.links.read(nodes, &map, offset)
    }

    /// The regions, then the tiles of the GridMaps.
    pub fn areas(&self) -> impl Iterator<Item = &Area> + Clone {
        self.regions.iter().map(|it| &it.1).chain(self.grids.iter().flat_map(GridTiles::areas))
    }

    /// An area that has not changed gives the same one again.
    pub fn patches(&self) -> Vec<Arc<Patch>> {
        self.areas().map(Area::patch).filter(|patch| !patch.triangles.is_empty()).collect()
    }

    pub fn links(&self) -> Vec<Link> {
        self.links.all()
    }

    pub fn has_server_links(&self) -> bool {
        self.links.has_any_of_server
    }

    /// Metres from the ground within which a link's end is on it.
    pub fn link_reach(&self) -> f32 {
        self.map.link_reach
    }

    /// The nodes that hold the areas.
    pub fn anchors(&self) -> impl Iterator<Item = Anchor> {
        let of_regions =
            self.regions.iter().map(|(node, area)| Anchor::new(*node, area.transform, area.size()));
        of_regions.chain(self.grids.iter().filter_map(GridTiles::anchor))
    }
}
