//! Follows the regions and links of a level as they come, go and move in play.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use gentio_core::{Level, Passage, Patch};
use godot::classes::{NavigationLink3D, NavigationRegion3D};
use godot::prelude::*;

use super::regions;
use crate::convert;
use crate::tree::ClassIndex;

/// Changes with all that is read of a region or a link. It holds on to a region's vertices: Godot then has to
/// put any others at another address, so that they need not be read.
#[derive(Clone, Default)]
pub struct Stamp(u64, #[allow(dead_code)] PackedVector3Array);

impl PartialEq for Stamp {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Stamp {
    /// `node` is a region or a link, in the tree.
    pub fn of(node: &Gd<Node3D>) -> Self {
        let (Transform3D { basis: Basis { rows: [x, y, z] }, origin }, mut hasher) =
            (node.get_global_transform(), DefaultHasher::new());
        let mut feed = |vectors: &[Vector3], whole: [usize; 3]| {
            vectors.iter().for_each(|vector| vector.to_array().map(f32::to_bits).hash(&mut hasher));
            whole.hash(&mut hasher);
        };
        feed(&[x, y, z, origin], [0; 3]);
        let mut vertices = PackedVector3Array::new();
        if let Ok(link) = node.clone().try_cast::<NavigationLink3D>() {
            let whole = [link.get_navigation_layers() as usize, link.is_bidirectional().into(), 0];
            feed(
                &[link.get_start_position(), link.get_end_position(), Vector3::splat(link.get_travel_cost())],
                whole,
            );
        } else if let Ok(region) = node.clone().try_cast::<NavigationRegion3D>()
            && let Some(mesh) = region.get_navigation_mesh()
        {
            vertices = mesh.get_vertices();
            let address = if vertices.is_empty() { 0 } else { vertices.as_slice().as_ptr().addr() };
            let whole = [region.get_navigation_layers() as usize, mesh.get_polygon_count() as usize, address];
            feed(&[Vector3::new(region.get_travel_cost(), mesh.get_agent_radius(), 0.0)], whole);
        }
        Self(hasher.finish(), vertices)
    }
}

/// What a region or a link covers, enabled or not. None for any other node.
pub fn passage(node: &Gd<Node3D>) -> Option<Passage> {
    match node.clone().try_cast::<NavigationLink3D>() {
        Ok(link) => Some(Passage::Link(
            [link.get_global_start_position(), link.get_global_end_position()].map(convert::to_core),
        )),
        Err(other) => {
            Some(Passage::Area(regions::patch(&other.try_cast().ok()?).unwrap_or_default().triangles))
        }
    }
}

#[derive(Default)]
pub struct Changes {
    regions: ClassIndex<NavigationRegion3D>,
    links: ClassIndex<NavigationLink3D>,
    /// As they were last read.
    stamps: Vec<(InstanceId, Stamp)>,
    patches: HashMap<InstanceId, (Stamp, Patch)>,
    /// The patches and the solid faces of a bake.
    baked: Option<Level>,
}

impl Changes {
    /// Notes the nodes of `root` as a level is read from them.
    pub fn begin(&mut self, root: &Gd<Node>) {
        self.stamps = self.survey(root).0;
    }

    /// Notes the level that came of that.
    pub fn keep(&mut self, level: &Level) {
        self.baked = (!level.solid.is_empty()).then(|| Level {
            marks: Vec::new(),
            links: Vec::new(),
            ..level.clone()
        });
    }

    /// The level as it is now, if a region or a link has changed. `root` is in the tree.
    pub fn poll(&mut self, root: &Gd<Node>) -> Option<Level> {
        let (stamps, regions, links) = self.survey(root);
        if std::mem::replace(&mut self.stamps, stamps) == self.stamps {
            return None;
        }
        let (mut former, mut patches) = (std::mem::take(&mut self.patches), Vec::new());
        for (region, (id, stamp)) in regions.iter().zip(&self.stamps) {
            let known = former.remove(id).filter(|known| known.0 == *stamp);
            let entry = known.unwrap_or_else(|| (stamp.clone(), regions::patch(region).unwrap_or_default()));
            patches.extend((!entry.1.triangles.is_empty()).then(|| entry.1.clone()));
            self.patches.insert(*id, entry);
        }
        let links = links.iter().filter_map(regions::link).collect();
        Some(match &self.baked {
            Some(baked) => Level { marks: patches, links, ..baked.clone() },
            None => Level { patches, links, ..Level::default() },
        })
    }

    /// Those that are enabled. The stamps are the regions', then the links'.
    #[allow(clippy::type_complexity)]
    fn survey(
        &mut self,
        root: &Gd<Node>,
    ) -> (Vec<(InstanceId, Stamp)>, Vec<Gd<NavigationRegion3D>>, Vec<Gd<NavigationLink3D>>) {
        let (mut regions, mut links) = (self.regions.within(root), self.links.within(root));
        regions.retain(|region| region.is_enabled());
        links.retain(|link| link.is_enabled());
        let nodes =
            regions.iter().map(|it| it.clone().upcast()).chain(links.iter().map(|it| it.clone().upcast()));
        (nodes.map(|node: Gd<Node3D>| (node.instance_id(), Stamp::of(&node))).collect(), regions, links)
    }
}
