//! Finding and naming nodes.

mod class_index;
mod watch;

use std::hash::{DefaultHasher, Hasher};

use godot::classes::World3D;
use godot::obj::{Bounds, bounds};
use godot::prelude::*;

use self::class_index::ClassIndex;
pub use self::watch::{Changes, Look, READ_WHOLE, Watch, Watched};

/// A number that changes when `nodes` do, in any way that `feed` tells of.
pub fn fingerprint<T>(nodes: &[Gd<T>], feed: impl Fn(&T, &mut DefaultHasher)) -> u64
where
    T: GodotClass + Bounds<Declarer = bounds::DeclUser>,
{
    let mut hasher = DefaultHasher::new();
    nodes.iter().for_each(|node| feed(&node.bind(), &mut hasher));
    hasher.finish()
}

/// The nodes of one class that are in the same tree as `node`, in tree order.
pub fn members<T: Inherits<Node>>(node: &Node, group: &str) -> Vec<Gd<T>> {
    let Some(tree) = node.get_tree_or_null() else { return Vec::new() };
    tree.get_nodes_in_group(group).iter_shared().filter_map(|member| member.try_cast().ok()).collect()
}

/// The children of `node` that are of one class.
pub fn children<T: Inherits<Node>>(node: &Node) -> Vec<Gd<T>> {
    node.get_children().iter_shared().filter_map(|child| child.try_cast().ok()).collect()
}

/// What tells `node` from the others of `level` from one run to the next. Empty if no path leads to it.
pub fn name_within(level: &Gd<Node>, node: &Gd<Node>) -> String {
    let top = |node: &Gd<Node>| std::iter::successors(Some(node.clone()), |it| it.get_parent()).last();
    if holds(level, node) || top(level) == top(node) {
        level.get_path_to(node).to_string()
    } else {
        String::new()
    }
}

/// The node that [`name_within`] named so.
pub fn named_within<T: Inherits<Node>>(level: &Gd<Node>, name: &str) -> Option<Gd<T>> {
    (!name.is_empty() && !name.starts_with('/'))
        .then(|| level.get_node_or_null(name)?.try_cast().ok())
        .flatten()
}

/// The world that `node` is in, if it is in the tree.
pub fn world_of(node: &Gd<Node>) -> Option<Gd<World3D>> {
    node.get_viewport()?.find_world_3d()
}

/// Whether all of `level` is in the tree. Its last node is the last to enter and the first to leave.
pub fn is_settled(level: &Gd<Node>) -> bool {
    let last_child = |node: &Gd<Node>| (node.get_child_count() > 0).then(|| node.get_child(-1)).flatten();
    std::iter::successors(Some(level.clone()), last_child).all(|node| node.is_inside_tree())
}

/// Whether `node` is `level` or lies under it.
pub fn holds(level: &Gd<Node>, node: &Gd<Node>) -> bool {
    level == node || level.is_ancestor_of(node)
}

/// The scene that owns `node`, else its parent, else the node itself.
pub fn home(node: &Gd<Node>) -> Gd<Node> {
    let is_edited_root =
        node.get_tree_or_null().and_then(|tree| tree.get_edited_scene_root()).as_ref() == Some(node);
    let above = if is_edited_root { None } else { node.get_owner().or_else(|| node.get_parent()) };
    above.unwrap_or_else(|| node.clone())
}
