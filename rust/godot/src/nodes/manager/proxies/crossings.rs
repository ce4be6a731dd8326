//! The regions and links that a script opens and closes.

use gentio_core::{Crossing, Passage};
use godot::prelude::*;

use crate::level::{self, Stamp};
use crate::nodes::manager::*;

#[derive(Default)]
pub struct Crossings {
    /// Each as it was last read, if it has been.
    all: BTreeMap<InstanceId, (bool, Option<(Stamp, Passage)>)>,
    has_changed: bool,
}

impl Crossings {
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

    /// Has the next poll give them all.
    pub fn invalidate(&mut self) {
        self.has_changed = true;
    }

    /// All of them, if one has changed.
    pub fn poll(&mut self) -> Option<Vec<Crossing>> {
        self.all.retain(|&id, (_, read)| {
            let node = Gd::<Node3D>::try_from_instance_id(id).ok();
            let stamp = node.as_ref().filter(|node| node.is_inside_tree()).map(Stamp::of);
            if stamp.as_ref() != read.as_ref().map(|read| &read.0) {
                (*read, self.has_changed) =
                    (stamp.and_then(|stamp| Some((stamp, level::passage(node.as_ref()?)?))), true);
            }
            node.is_some()
        });
        let crossing = |(is_open, read): &(bool, Option<(Stamp, Passage)>)| {
            Some(Crossing { passage: read.as_ref()?.1.clone(), is_open: *is_open })
        };
        std::mem::take(&mut self.has_changed).then(|| self.all.values().filter_map(crossing).collect())
    }
}

#[godot_api(secondary)]
impl CrowdManager {
    /// Opens or closes a [NavigationRegion3D] or a [NavigationLink3D], as a traffic light does. While it is closed
    /// people gather at its edge, and those who are on it finish crossing. A region that is disabled is no ground
    /// of its own, and so can mark a crossing on any other.
    #[func]
    fn set_crossing_open(&mut self, crossing: Variant, open: bool) {
        if let Some(node) = self.crossing("set_crossing_open", &crossing) {
            self.first_paths.note(&self.level_node(), &node.clone().upcast());
            self.crossings.set(node.instance_id(), open);
        }
    }

    /// False after [method set_crossing_open] has closed it.
    #[func]
    fn is_crossing_open(&self, crossing: Variant) -> bool {
        self.crossing("is_crossing_open", &crossing)
            .is_some_and(|node| self.crossings.all.get(&node.instance_id()).is_none_or(|it| it.0))
    }

    /// Those who are on a [NavigationRegion3D] or a [NavigationLink3D], in ascending order.
    #[func]
    fn get_agents_on_crossing(&self, crossing: Variant) -> PackedInt64Array {
        let passage =
            self.crossing("get_agents_on_crossing", &crossing).and_then(|node| level::passage(&node));
        passage.map(|passage| self.world.on_passage(&passage).into()).unwrap_or_default()
    }
}

impl CrowdManager {
    fn crossing(&self, call: &str, node: &Variant) -> Option<Gd<Node3D>> {
        let node = self.present::<Node3D>(call, "crossing", node)?;
        let is_one = node.is_class("NavigationRegion3D") || node.is_class("NavigationLink3D");
        let problem = || {
            format!(
                "\"{}\" is a {}. Pass a NavigationRegion3D or a NavigationLink3D",
                node.get_name(),
                node.get_class()
            )
        };
        self.checked(call, is_one.then(|| node.clone()).ok_or_else(problem))
    }
}
