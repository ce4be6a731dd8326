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
    all_serving(node).next()
}

pub fn all_serving(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    tree::members(node, GROUP).into_iter().filter(|manager| tree::holds(&level_of(manager), node))
}

/// Those whose level holds the `level` of `own`, or lies in it. `own` is among them, and may be in use.
pub fn all_with(own: &Gd<Node>, level: &Gd<Node>) -> Vec<Gd<Node>> {
    let all = tree::members::<Node>(level, GROUP).into_iter();
    let mut all: Vec<_> = all
        .filter(|it| {
            it == own || {
                let theirs = level_of(it);
                tree::holds(&theirs, level) || tree::holds(level, &theirs)
            }
        })
        .collect();
    all.extend((!all.contains(own)).then(|| own.clone()));
    all
}

pub fn level_of(manager: &Gd<Node>) -> Gd<Node> {
    manager.get("level").try_to().unwrap_or_else(|_| tree::home(manager))
}
