//! Lists every node of one class in a tree, by one search and then by hearing of each node that comes or goes.

use std::collections::HashSet;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use godot::classes::SceneTree;
use godot::init::is_main_thread;
use godot::prelude::*;

use super::holds;
use crate::convert;
use crate::locks::lock;

const SIGNALS: [&str; 2] = ["node_added", "node_removed"];

/// With whether any has come or gone. Shared with the listener, which stays on the main thread when its owner is freed on another.
#[derive(Clone, Default)]
struct Ids(Arc<Mutex<Vec<InstanceId>>>, Arc<AtomicBool>);

impl Ids {
    fn lock(&self) -> MutexGuard<'_, Vec<InstanceId>> {
        lock(&self.0)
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
    /// Whether any has entered or left the tree of `level` since the last call.
    pub fn take_news(&mut self, level: &Gd<Node>) -> bool {
        let is_first = self.listener.is_none();
        if is_first {
            self.listen(level.get_tree());
        }
        self.ids.1.swap(false, Ordering::Relaxed) || is_first
    }

    /// Those in `level`, which is in the tree, and not in a viewport of their own; and all the others in the tree.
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
        let on_news = Callable::from_fn("note_node", move |arguments| {
            if let Some(Ok(node)) = arguments.first().map(|node| node.try_to::<Gd<T>>()) {
                ids.lock().push(node.instance_id());
                ids.1.store(true, Ordering::Relaxed);
            }
        });
        SIGNALS.into_iter().for_each(|signal| convert::connect(&mut tree, signal, &on_news));
        self.listener = Some((tree.instance_id(), on_news));
    }
}

impl<T> Drop for ClassIndex<T> {
    fn drop(&mut self) {
        if let Some((tree, on_news)) = self.listener.take()
            && let Ok(mut tree) = Gd::<SceneTree>::try_from_instance_id(tree)
        {
            for signal in SIGNALS {
                if !is_main_thread() {
                    tree.call_deferred("disconnect", vslice![signal, on_news]);
                } else if tree.is_connected(signal, &on_news) {
                    tree.disconnect(signal, &on_news);
                }
            }
        }
    }
}
