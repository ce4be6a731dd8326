//! The regions and links that a script opens and closes.

use std::collections::BTreeMap;

use gentio_core::{Crossing, Passage, SceneChange};
use godot::prelude::*;

use crate::runner::Runner;
use crate::scene::ground::{self, Stamp};
use crate::tree::{Look, READ_WHOLE};

#[derive(Default)]
pub struct CrossingNodes {
    /// Each as it was last read, if it has been.
    all: BTreeMap<InstanceId, (bool, Option<(Stamp, Passage)>)>,
    has_changed: bool,
    /// How often they have been looked at.
    looks: usize,
}

impl CrossingNodes {
    pub fn set(&mut self, node: InstanceId, is_open: bool) {
        let entry = self.all.entry(node).or_insert((!is_open, None));
        self.has_changed |= std::mem::replace(&mut entry.0, is_open) != is_open;
    }

    /// What a script has said of it counts for more.
    pub fn set_unless_known(&mut self, node: InstanceId, is_open: bool) {
        if !self.all.contains_key(&node) {
            self.set(node, is_open);
        }
    }

    /// Each with whether it is open.
    pub fn states(&self) -> impl Iterator<Item = (InstanceId, bool)> {
        self.all.iter().map(|(&node, entry)| (node, entry.0))
    }

    /// Has the next reading hand them all on.
    pub fn invalidate(&mut self) {
        self.has_changed = true;
    }

    pub fn is_open(&self, node: InstanceId) -> bool {
        self.all.get(&node).is_none_or(|it| it.0)
    }

    /// Tells the simulation of them, if one has changed.
    pub fn read(&mut self, runner: &mut Runner, look: Look) {
        if let Some(crossings) = self.poll(look) {
            runner.submit(SceneChange::Crossings(crossings));
        }
    }

    /// Tells it of them as they were when the crowd that it has loaded was saved.
    pub fn restore(&mut self, runner: &mut Runner) {
        self.invalidate();
        runner.submit(SceneChange::LoadedCrossings(self.poll(Look::All).unwrap_or_default()));
    }

    /// All of them, if one has changed.
    fn poll(&mut self, look: Look) -> Option<Vec<Crossing>> {
        let turns =
            if look == Look::All || self.has_changed { 1 } else { self.all.len().div_ceil(READ_WHOLE) };
        self.looks = self.looks.wrapping_add(1);
        let mut beat = self.looks;
        self.all.retain(|&id, (_, read)| {
            beat = beat.wrapping_add(1);
            if !beat.is_multiple_of(turns) {
                return true;
            }
            let node = Gd::<Node3D>::try_from_instance_id(id).ok();
            let stamp = node.as_ref().filter(|node| node.is_inside_tree()).and_then(Stamp::of);
            if stamp.as_ref() != read.as_ref().map(|read| &read.0) {
                (*read, self.has_changed) =
                    (stamp.and_then(|stamp| Some((stamp, ground::passage(node.as_ref()?)?))), true);
            }
            node.is_some()
        });
        let crossing = |(is_open, read): &(bool, Option<(Stamp, Passage)>)| {
            Some(Crossing { passage: read.as_ref()?.1.clone(), is_open: *is_open })
        };
        std::mem::take(&mut self.has_changed).then(|| self.all.values().filter_map(crossing).collect())
    }
}
