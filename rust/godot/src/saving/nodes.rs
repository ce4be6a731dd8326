//! How a save names a node, and finds it again.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use glam::Vec3;
use godot::prelude::*;
use serde::{Deserialize, Serialize};

use crate::convert;
use crate::tree::{holds, name_within, named_within};

/// Tells this run of the game from others, in which the same instance ids are other nodes.
static RUN: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(()));
/// Metres within which a node is where it was.
const SAME_SPOT: f32 = 0.01;

/// A stored format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct NodeRecord {
    /// From the level: as of the save, and as of when the crowd was first given the node.
    paths: [String; 2],
    name: String,
    class: String,
    /// The files of its scene and its script.
    files: [String; 2],
    position: Option<Vec3>,
    run: u64,
    instance: i64,
}

/// How far to go in looking for a node that is at neither of its paths.
#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    /// Only one of the same kind and name, in the same spot, is it.
    InPlace,
    /// The only one of its kind that has its name, its spot, or a scene or script. It is for what moves about.
    Anywhere,
}

impl NodeRecord {
    /// One of which only the path is known.
    pub fn at(path: String) -> Self {
        Self { paths: [path, String::new()], ..Self::default() }
    }

    pub fn path(&self) -> &str {
        self.paths.iter().find(|path| !path.is_empty()).unwrap_or(&self.name)
    }

    pub fn find(&self, level: &Gd<Node>, search: Search) -> Option<Gd<Node>> {
        let id = InstanceId::try_from_i64(self.instance).filter(|_| self.run == *RUN);
        let itself = id.and_then(|id| convert::node_of::<Node>(id.to_i64().cast_unsigned()));
        // A name that the engine made up may be another node's in another run.
        let by_path = |path: &String| {
            named_within::<Node>(level, path)
                .filter(|it| !path.contains('@') || self.class.is_empty() || self.is_of_kind(it))
        };
        (itself.clone().filter(|node| holds(level, node)))
            .or_else(|| self.paths.iter().find_map(by_path))
            .or(itself)
            .or_else(|| self.look_for(level, search))
    }

    fn look_for(&self, level: &Gd<Node>, search: Search) -> Option<Gd<Node>> {
        if self.class.is_empty() {
            return None;
        }
        let all = level.find_children_ex("").type_(&self.class).owned(false).done();
        let kin: Vec<_> = all.iter_shared().filter(|node| self.is_of_kind(node)).collect();
        let only = |is_it: &dyn Fn(&Gd<Node>) -> bool| {
            let mut found = kin.iter().filter(|node| is_it(node));
            found.next().filter(|_| found.next().is_none()).cloned()
        };
        let is_in_place = |node: &Gd<Node>| {
            position_of(node).zip(self.position).is_some_and(|(a, b)| a.distance(b) < SAME_SPOT)
        };
        let has_its_name = |node: &Gd<Node>| node.get_name() == self.name.as_str();
        match search {
            Search::InPlace => only(&|node| has_its_name(node) && is_in_place(node)),
            // Many nodes lie at the origin.
            Search::Anywhere => only(&has_its_name)
                .or_else(|| only(&is_in_place).filter(|_| self.position != Some(Vec3::ZERO)))
                .or_else(|| only(&|_| self.files.iter().any(|file| !file.is_empty()))),
        }
    }

    fn is_of_kind(&self, node: &Gd<Node>) -> bool {
        node.get_class() == self.class.as_str() && files_of(node) == self.files
    }
}

fn files_of(node: &Gd<Node>) -> [String; 2] {
    let script = node.get_script().map(|script| script.get_path()).unwrap_or_default();
    [node.get_scene_file_path().to_string(), script.to_string()]
}

fn position_of(node: &Gd<Node>) -> Option<Vec3> {
    let node = node.clone().try_cast::<Node3D>().ok().filter(|node| node.is_inside_tree())?;
    Some(convert::to_core(node.get_global_position()))
}

/// Where nodes lay when the crowd was first given them. A level that is loaded anew has them there again.
#[derive(Default)]
pub struct FirstPaths(HashMap<InstanceId, String>);

impl FirstPaths {
    pub fn note(&mut self, level: &Gd<Node>, node: &Gd<Node>) {
        if self.0.contains_key(&node.instance_id()) {
            return;
        }
        if self.0.len() == self.0.capacity() {
            self.0.retain(|id, _| id.lookup_validity());
        }
        self.0.insert(node.instance_id(), name_within(level, node));
    }

    pub fn record(&self, level: &Gd<Node>, node: &Gd<Node>) -> NodeRecord {
        NodeRecord {
            paths: [name_within(level, node), self.0.get(&node.instance_id()).cloned().unwrap_or_default()],
            name: node.get_name().to_string(),
            class: node.get_class().to_string(),
            files: files_of(node),
            position: position_of(node),
            run: *RUN,
            instance: node.instance_id().to_i64(),
        }
    }
}
