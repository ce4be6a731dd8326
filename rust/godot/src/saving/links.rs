//! Ties the nodes that a save names to the nodes of the level.

use gentio_core::{Command, Id, Order, SceneChange};
use godot::prelude::*;

use super::nodes::{FirstPaths, NodeRecord, Search};
use super::{Records, values, warn};
use crate::convert;
use crate::proxies::Proxies;
use crate::runner::Runner;
use crate::scene::Host;

#[derive(Default)]
pub struct NodeLinks {
    first_paths: FirstPaths,
    /// What the last save that was loaded says of nodes that have not been found yet.
    unlinked: Records,
    /// Whether no tick has followed that load.
    is_fresh: bool,
}

impl NodeLinks {
    /// Notes where `node` lies, as the crowd is given it.
    pub fn note<T: Inherits<Node>>(&mut self, level: &Gd<Node>, node: &Gd<T>) {
        self.first_paths.note(level, &node.clone().upcast());
    }

    /// A script has given someone's value of this key anew.
    pub fn forget_value(&mut self, id: Id, key: &StringName) {
        self.unlinked.values.retain(|it| it.0 != id || *key != it.1.as_str());
    }

    pub fn forget_load(&mut self) {
        (self.unlinked, self.is_fresh) = Default::default();
    }

    /// Finds the nodes of a save that the level has by now.
    pub fn link(&mut self, level: &Gd<Node>, runner: &mut Runner, proxies: &mut Proxies) {
        let Records { followed, crossings, drivers, senders, watched, .. } = &mut self.unlinked;
        let mut keys = vec![None; followed.len()];
        for (number, _) in runner.snapshot().people().followed().filter(|it| it.1 == 0) {
            if let Some(Some(record)) = followed.get(number as usize) {
                keys[number as usize] = record.find(level, Search::Anywhere).as_ref().map(convert::key);
            }
        }
        runner.submit(SceneChange::FollowedKeys(keys));
        crossings.retain(|(node, is_open)| {
            let found = node.find(level, Search::InPlace).filter(|it| it.is_class("Node3D"));
            found.inspect(|it| proxies.crossings.set_unless_known(it.instance_id(), *is_open)).is_none()
        });
        let find = |node: &NodeRecord| node.find(level, Search::Anywhere).map(|it| it.instance_id());
        drivers.retain(|(id, node)| {
            find(node).inspect(|&it| proxies.drivers.set_unless_known(*id, it)).is_none()
        });
        watched.retain(|(key, node)| find(node).map(|it| proxies.cued.nodes.insert(*key, it)).is_none());
        senders.retain(|(id, node)| {
            find(node).inspect(|&it| proxies.behaviors.set_sender_unless_known(*id, it)).is_none()
        });
    }

    /// Before the first tick after a load, by when the game has had time to add its nodes. Those who follow one that
    /// is still missing, or are moved by one, are free again. A crossing may come with later ground.
    pub fn finish_load(&mut self, host: &Host, runner: &mut Runner, proxies: &mut Proxies) {
        if !std::mem::take(&mut self.is_fresh) {
            return;
        }
        self.link(&host.level, runner, proxies);
        let crossings = std::mem::take(&mut self.unlinked.crossings);
        let unlinked = std::mem::replace(&mut self.unlinked, Records { crossings, ..Records::default() });
        let mut warnings = Vec::new();
        for (id, key, tokens) in unlinked.values {
            let restored = values::restore(&tokens, &host.level);
            let Some(restored) = restored.filter(|_| runner.snapshot().people().has(id)) else {
                continue;
            };
            proxies.data.set(id, &StringName::from(&key), &restored.value);
            warnings.extend(restored.missing.map(|path| {
                format!(
                    "the value \"{key}\" of person {id} held \"{path}\", which is not there, so it holds null. \
                     Add that before the next tick after a load"
                )
            }));
        }
        let people = runner.snapshot().people();
        let mut unattended = people.ids();
        unattended.retain(|&id| people.is_taken_over(id) && proxies.drivers.node_of(id).is_none());
        runner.submit(Command::Order(unattended, Order::Release));
        warn(&host.node, "load_state", &warnings);
    }

    pub(super) fn record(&self, level: &Gd<Node>, node: &Gd<Node>) -> NodeRecord {
        self.first_paths.record(level, node)
    }

    pub(super) fn unlinked(&self) -> &Records {
        &self.unlinked
    }

    pub(super) fn begin_load(&mut self, unlinked: Records) {
        (self.unlinked, self.is_fresh) = (unlinked, true);
    }
}
