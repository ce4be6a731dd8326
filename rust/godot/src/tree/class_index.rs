//! Lists every node of one class in a tree, by one search and then by hearing of each node that is added.

use std::collections::HashSet;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::classes::SceneTree;
use godot::init::is_main_thread;
use godot::prelude::*;

use super::holds;
use crate::convert;

/// Shared with the listener, which stays on the main thread when its owner is freed on another.
#[derive(Clone, Default)]
struct Ids(Arc<Mutex<Vec<InstanceId>>>);

impl Ids {
    fn lock(&self) -> MutexGuard<'_, Vec<InstanceId>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct ClassIndex<T> {
    /// In the order in which they came, some more than once.
    ids: Ids,
    listener: Option<(InstanceId, Callable)>,
    class: PhantomData<T>,
}

impl<T> Default for ClassIndex<T> {
    fn default() -> Self {
        Self { ids: Ids::default(), listener: None, class: PhantomData }
    }
}

impl<T: Inherits<Node>> ClassIndex<T> {
    /// Those in `level`, which is in the tree, and not in a viewport of their own.
    pub fn within(&mut self, level: &Gd<Node>) -> Vec<Gd<T>> {
        self.within_and_without(level).0
    }

    /// The same, and all the others in the tree.
    pub fn within_and_without(&mut self, level: &Gd<Node>) -> (Vec<Gd<T>>, Vec<Gd<T>>) {
        if self.listener.is_none() {
            self.listen(level.get_tree());
        }
        let (mut found, mut others, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        let viewport = level.get_viewport();
        self.ids.lock().retain(|&id| {
            let node = Gd::<Node>::try_from_instance_id(id).ok();
            let Some(node) = node.filter(|node| node.is_inside_tree() && seen.insert(id)) else {
                return false;
            };
            let is_within =
                holds(level, &node) && !node.is_queued_for_deletion() && node.get_viewport() == viewport;
            if is_within { &mut found } else { &mut others }.extend(node.try_cast().ok());
            true
        });
        (found, others)
    }

    fn listen(&mut self, mut tree: Gd<SceneTree>) {
        if let Some(root) = tree.get_root() {
            let all = root.find_children_ex("").type_(&T::class_id().to_gstring()).owned(false).done();
            self.ids.lock().extend(all.iter_shared().map(|node| node.instance_id()));
        }
        let ids = self.ids.clone();
        let on_added = Callable::from_fn("note_node", move |arguments| {
            if let Some(Ok(node)) = arguments.first().map(|node| node.try_to::<Gd<T>>()) {
                ids.lock().push(node.instance_id());
            }
        });
        convert::connect(&mut tree, "node_added", &on_added);
        self.listener = Some((tree.instance_id(), on_added));
    }
}

impl<T> Drop for ClassIndex<T> {
    fn drop(&mut self) {
        if let Some((tree, on_added)) = self.listener.take()
            && let Ok(mut tree) = Gd::<SceneTree>::try_from_instance_id(tree)
        {
            if !is_main_thread() {
                tree.call_deferred("disconnect", vslice!["node_added", on_added]);
            } else if tree.is_connected("node_added", &on_added) {
                tree.disconnect("node_added", &on_added);
            }
        }
    }
}
