//! Tells which regions, links and GridMaps have to be read again.

use std::collections::HashSet;

use godot::classes::{GridMap, NavigationLink3D, NavigationRegion3D, NavigationServer3D};
use godot::prelude::*;

use super::{NavigationMap, NavigationNodes, Stamp};
use crate::nodes;
use crate::tree::{Changes, Look, READ_WHOLE, Watch};

/// The map of one that is enabled, and what it covers.
type Reading = Option<(Rid, Option<Stamp>, bool)>;

#[derive(Default)]
pub struct NavigationWatch {
    regions: Watch<NavigationRegion3D, Reading>,
    links: Watch<NavigationLink3D, Reading>,
    /// Those that have navigation are always read.
    grids: Watch<GridMap, bool>,
    /// As of the last look, with how often the server had built it.
    map: Option<(NavigationMap, u32)>,
    /// Glances until the server's links are read again.
    rest: usize,
    /// What is under them is no part of the level's ground.
    carriers: Vec<Gd<Node3D>>,
    /// Godot builds its map again whenever one of these moves.
    carried: (Watch<NavigationRegion3D, Option<Stamp>>, Watch<NavigationLink3D, Option<Stamp>>),
}

impl NavigationWatch {
    pub fn leave_out(&mut self, carriers: &[Gd<Node3D>]) {
        if carriers != self.carriers {
            (self.carriers, self.carried) = (carriers.into(), Default::default());
            self.regions.forget();
            self.links.forget();
            self.grids.forget();
        }
    }

    /// None if nothing has changed. `has_server_links` says that some were made on the server, which are always read.
    pub fn look(
        &mut self,
        level: &Gd<Node>,
        map: NavigationMap,
        look: Look,
        has_server_links: bool,
    ) -> Option<NavigationNodes> {
        let builds =
            if map.exists { NavigationServer3D::singleton().map_get_iteration_id(map.rid) } else { 0 };
        let former = self.map.replace((map, builds));
        let is_carried_along = !self.carriers.is_empty()
            && stirs(&mut self.carried.0, level) | stirs(&mut self.carried.1, level);
        // Godot has seen a change that nothing explains.
        let is_suspect = former.is_none_or(|it| it.1 != builds)
            && !self.regions.has_lively()
            && !self.links.has_lively()
            && !is_carried_along;
        let look = if is_suspect { Look::All } else { look };
        let of_region = |it: &Gd<NavigationRegion3D>| {
            it.is_enabled().then(|| {
                (it.get_navigation_map(), Stamp::of(&it.clone().upcast()), it.get_use_edge_connections())
            })
        };
        let of_link = |it: &Gd<NavigationLink3D>| {
            it.is_enabled().then(|| (it.get_navigation_map(), Stamp::of(&it.clone().upcast()), true))
        };
        let regions = self.regions.look(level, look, |within, _| fixed(level, within), of_region);
        let links = self.links.look(level, look, |within, _| fixed(level, within), of_link);
        let grids =
            self.grids.look(level, look, |within, _| fixed(level, within), |it| it.is_baking_navigation());
        let is_same_map = former.is_some_and(|it| it.0 == map);
        let has_tiles = self.grids.all().iter().any(|it| it.reading);
        self.rest = if look == Look::All || has_server_links { 0 } else { self.rest.saturating_sub(1) };
        if is_same_map
            && [&regions, &links, &grids].into_iter().all(Changes::is_empty)
            && !has_tiles
            && self.rest > 0
        {
            return None;
        }
        self.rest = (self.regions.all().len() + self.links.all().len()) / READ_WHOLE * 4;
        let changed = match (regions, links) {
            (Changes::Of(regions), Changes::Of(links)) if is_same_map => {
                let regions = regions.into_iter().map(|it| self.regions.all()[it].node.instance_id());
                Some(
                    regions
                        .chain(links.into_iter().map(|it| self.links.all()[it].node.instance_id()))
                        .collect::<HashSet<_>>(),
                )
            }
            _ => None,
        };
        Some(NavigationNodes {
            regions: self.regions.all().iter().map(|it| it.node.clone()).collect(),
            links: self.links.all().iter().map(|it| it.node.clone()).collect(),
            grids: self.grids.all().iter().map(|it| it.node.clone()).collect(),
            changed,
        })
    }
}

fn fixed<T: Inherits<Node>>(level: &Gd<Node>, mut all: Vec<Gd<T>>) -> Vec<Gd<T>> {
    all.retain(|it| !nodes::is_carried(level, it.clone().upcast()));
    all
}

/// Whether any such node that a carrier has has changed lately.
fn stirs<T: Inherits<Node3D> + Inherits<Node>>(
    watch: &mut Watch<T, Option<Stamp>>,
    level: &Gd<Node>,
) -> bool {
    let carried = |mut all: Vec<Gd<T>>, _| {
        all.retain(|it| nodes::is_carried(level, it.clone().upcast()));
        all
    };
    watch.look(level, Look::Glance, carried, |it| Stamp::of(&it.clone().upcast()));
    watch.has_lively()
}
