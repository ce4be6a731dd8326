//! The meshes that people carry and the nodes that they watch, by the keys that their cues have.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use gentio_core::Snapshot;
use gentio_view::Sights;
use godot::classes::Mesh;
use godot::prelude::*;

use super::node_of;
use crate::runner::Runner;
use crate::{convert, scene};

/// So many more than twice those in use may be kept.
const SLACK: usize = 16;

#[derive(Default)]
pub struct CuedObjects {
    pub meshes: BTreeMap<u64, Gd<Mesh>>,
    pub nodes: BTreeMap<u64, InstanceId>,
    /// With it, a key from another run of the game names nothing of this one.
    hasher: RandomState,
    in_use: usize,
}

impl CuedObjects {
    pub fn add_mesh(&mut self, mesh: Gd<Mesh>, runner: &Runner) -> u64 {
        let known = self.meshes.iter().find(|it| *it.1 == mesh).map(|it| *it.0);
        let key = known.unwrap_or_else(|| self.new_key(mesh.instance_id(), runner));
        self.meshes.insert(key, mesh);
        key
    }

    pub fn add_node(&mut self, node: InstanceId, runner: &Runner) -> u64 {
        let key = self.new_key(node, runner);
        self.nodes.insert(key, node);
        key
    }

    fn new_key(&mut self, object: InstanceId, runner: &Runner) -> u64 {
        if self.meshes.len() + self.nodes.len() > 2 * self.in_use + SLACK {
            let used = Self::used(runner.snapshot());
            self.meshes.retain(|key, _| used.contains(key));
            self.nodes.retain(|key, _| used.contains(key));
            self.in_use = used.len();
        }
        self.hasher.hash_one(object)
    }

    /// The keys that anyone's cue has.
    pub fn used(snapshot: Snapshot) -> HashSet<u64> {
        snapshot.poses().cues().flat_map(|it| it.props.iter().map(|it| it.mesh).chain(it.watched)).collect()
    }

    /// The players in the world of `manager`, and the nodes with these `keys`.
    pub fn sights(&self, manager: &Node3D, keys: impl IntoIterator<Item = u64>) -> Sights {
        let locate = |key: u64| {
            let node = node_of(*self.nodes.get(&key)?).filter(|it| it.is_inside_tree())?;
            Some((key, convert::to_core(node.get_global_position())))
        };
        let players = if manager.is_inside_tree() { scene::players(manager) } else { Vec::new() };
        Sights { players, watched: keys.into_iter().filter_map(locate).collect() }
    }
}
