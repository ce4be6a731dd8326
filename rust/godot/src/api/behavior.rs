//! `CrowdBehavior`: a script that decides for people, in batches.

use godot::classes::INode;
use godot::prelude::*;

use super::CrowdManager;
use crate::nodes::AgentRole;
use crate::{report, tree};

/// A script's own way of life for some of a crowd.
///
/// Under an [AgentRole] it applies to that role, and under a [CrowdManager] to everyone. Extend it, and override
/// [method _decide], [method _on_message] or both. A role's behaviours come before the manager's, and each gets
/// those to whom the ones before gave no order.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct CrowdBehavior {
    base: Base<Node>,
}

#[godot_api]
impl CrowdBehavior {
    /// Gets those who are free to choose what to do next, from their first tick on and about every 2 s, and those
    /// who have just carried out its last order. Give orders to those that you want: the rest go on with their
    /// own life.
    #[func(virtual, gd_self)]
    #[allow(unused_variables)]
    pub fn decide(this: Gd<Self>, crowd: Gd<CrowdManager>, ids: PackedInt64Array) {}

    /// Gets those who heard a [method CrowdManager.broadcast] from `position`.
    #[func(virtual, gd_self)]
    #[allow(unused_variables)]
    pub fn on_message(
        this: Gd<Self>,
        crowd: Gd<CrowdManager>,
        ids: PackedInt64Array,
        topic: StringName,
        position: Vector3,
    ) {
    }
}

#[godot_api]
impl INode for CrowdBehavior {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        let node = self.to_gd().upcast::<Node>();
        let is_at_home = |parent: Gd<Node>| {
            parent.clone().try_cast::<CrowdManager>().is_ok() || parent.try_cast::<AgentRole>().is_ok()
        };
        let mut problems = Vec::new();
        if !node.get_parent().is_some_and(is_at_home) && tree::home(&node) != node {
            problems.push(
                "a behaviour has no effect here. Make it a child of an AgentRole or a CrowdManager".into(),
            );
        }
        if node.get_script().is_none() {
            problems.push(
                "it has no script, so it does nothing. Attach one that overrides _decide or _on_message"
                    .into(),
            );
        }
        report::configuration_warnings(node.instance_id(), problems)
    }
}

impl CrowdBehavior {
    pub fn under(node: &Node) -> Vec<Gd<Self>> {
        tree::children(node)
    }
}
