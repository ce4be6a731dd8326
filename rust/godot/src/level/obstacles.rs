//! The `NavigationObstacle3D` nodes that move among a crowd.

use std::cell::RefCell;
use std::rc::Rc;

use gentio_core::Obstacle;
use godot::classes::{NavigationObstacle3D, SceneTree};
use godot::prelude::*;

use crate::convert;
use crate::nodes::holds;

/// Knows every obstacle in a tree, by one search and then by hearing of each node that is added.
#[derive(Default)]
pub struct Obstacles {
    known: Rc<RefCell<Vec<InstanceId>>>,
    listener: Option<(InstanceId, Callable)>,
}

impl Obstacles {
    /// Those in `level` that have a radius and avoidance on. It must be in the tree.
    pub fn within(&mut self, level: &Gd<Node>) -> Vec<Obstacle> {
        if self.listener.is_none() {
            self.listen(level.get_tree());
        }
        let mut found = Vec::new();
        self.known.borrow_mut().retain(|&id| {
            let node = Gd::<NavigationObstacle3D>::try_from_instance_id(id).ok();
            let Some(node) = node.filter(|node| node.is_inside_tree()) else { return false };
            if node.get_avoidance_enabled() && holds(level, &node.clone().upcast()) {
                let Transform3D { basis, origin } = node.get_global_transform();
                let radius = node.get_radius() * basis.col_a().length().max(basis.col_c().length());
                found.push(Obstacle { key: convert::key(&node), position: convert::to_core(origin), radius });
            }
            true
        });
        found
    }

    fn listen(&mut self, mut tree: Gd<SceneTree>) {
        if let Some(root) = tree.get_root() {
            let all = root.find_children_ex("").type_("NavigationObstacle3D").owned(false).done();
            self.known.borrow_mut().extend(all.iter_shared().map(|node| node.instance_id()));
        }
        let known = Rc::clone(&self.known);
        let on_added = Callable::from_fn("note_obstacle", move |arguments| {
            if let Some(Ok(node)) = arguments.first().map(|node| node.try_to::<Gd<NavigationObstacle3D>>())
                && !known.borrow().contains(&node.instance_id())
            {
                known.borrow_mut().push(node.instance_id());
            }
        });
        tree.connect("node_added", &on_added);
        self.listener = Some((tree.instance_id(), on_added));
    }
}

impl Drop for Obstacles {
    fn drop(&mut self) {
        if let Some((tree, on_added)) = self.listener.take()
            && let Ok(mut tree) = Gd::<SceneTree>::try_from_instance_id(tree)
            && tree.is_connected("node_added", &on_added)
        {
            tree.disconnect("node_added", &on_added);
        }
    }
}
