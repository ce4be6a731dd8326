//! Finds the `CrowdManager` that a node belongs to. Managers are known here by name only, as they are built on
//! these nodes.

use godot::prelude::*;

use crate::tree;

/// Holds every manager that is in the tree.
pub const GROUP: &str = "_gentio_managers";

pub fn is_manager(node: &Node) -> bool {
    node.is_class("CrowdManager")
}

/// Whether a `CrowdBehavior` is a child of `node`.
pub fn has_behaviors(node: &Node) -> bool {
    node.get_children().iter_shared().any(|child| child.is_class("CrowdBehavior"))
}

/// The first manager whose level holds `node`.
pub fn serving(node: &Gd<Node>) -> Option<Gd<Node>> {
    let level_of = |manager: &Gd<Node>| manager.get("level").try_to().unwrap_or_else(|_| tree::home(manager));
    tree::members(node, GROUP).into_iter().find(|manager| tree::holds(&level_of(manager), node))
}
