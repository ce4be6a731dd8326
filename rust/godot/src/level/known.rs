//! Knows every node of one class in a tree, by one search and then by hearing of each node that is added.

use std::cell::RefCell;
use std::collections::HashSet;
use std::marker::PhantomData;
use std::rc::Rc;

use godot::classes::SceneTree;
use godot::prelude::*;

use crate::convert;
use crate::nodes::holds;

pub struct Known<T> {
    /// In the order in which they came, some more than once.
    ids: Rc<RefCell<Vec<InstanceId>>>,
    listener: Option<(InstanceId, Callable)>,
    class: PhantomData<T>,
}

impl<T> Default for Known<T> {
    fn default() -> Self {
        Self { ids: Rc::default(), listener: None, class: PhantomData }
    }
}

impl<T: Inherits<Node>> Known<T> {
    /// Those in `level`, which is in the tree, and not in a viewport of their own.
    pub fn within(&mut self, level: &Gd<Node>) -> Vec<Gd<T>> {
        if self.listener.is_none() {
            self.listen(level.get_tree());
        }
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        self.ids.borrow_mut().retain(|&id| {
            let node = Gd::<Node>::try_from_instance_id(id).ok();
            let Some(node) = node.filter(|node| node.is_inside_tree() && seen.insert(id)) else {
                return false;
            };
            if holds(level, &node)
                && !node.is_queued_for_deletion()
                && node.get_viewport() == level.get_viewport()
            {
                found.extend(node.try_cast().ok());
            }
            true
        });
        found
    }

    fn listen(&mut self, mut tree: Gd<SceneTree>) {
        if let Some(root) = tree.get_root() {
            let all = root.find_children_ex("").type_(&T::class_id().to_gstring()).owned(false).done();
            self.ids.borrow_mut().extend(all.iter_shared().map(|node| node.instance_id()));
        }
        let ids = Rc::clone(&self.ids);
        let on_added = Callable::from_fn("note_node", move |arguments| {
            if let Some(Ok(node)) = arguments.first().map(|node| node.try_to::<Gd<T>>()) {
                ids.borrow_mut().push(node.instance_id());
            }
        });
        convert::connect(&mut tree, "node_added", &on_added);
        self.listener = Some((tree.instance_id(), on_added));
    }
}

impl<T> Drop for Known<T> {
    fn drop(&mut self) {
        if let Some((tree, on_added)) = self.listener.take()
            && let Ok(mut tree) = Gd::<SceneTree>::try_from_instance_id(tree)
            && tree.is_connected("node_added", &on_added)
        {
            tree.disconnect("node_added", &on_added);
        }
    }
}
