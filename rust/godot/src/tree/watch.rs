//! Notices changes to the nodes of one class, at a cost that does not grow with those at rest.
//!
//! Godot tells when a node comes or goes, but not when a property or a dictionary changes, and of a move only at the
//! end of the frame. So nodes are looked at: those that have changed lately every time, and the others in turn.

use std::collections::HashMap;

use godot::prelude::*;

use super::ClassIndex;

/// In one glance, so many at rest are read whole, and so many more have their transforms read.
pub const READ_WHOLE: usize = 128;
const READ_PLACE: usize = 512;
/// Glances after a change in which a node is read every time.
const LATELY: u32 = 150;

/// How closely nodes are looked at.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Look {
    Glance,
    All,
}

/// What a look has found.
pub enum Changes {
    /// The indices of those whose reading has changed.
    Of(Vec<usize>),
    /// Any may have changed, come or gone.
    Any,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Of(changed) if changed.is_empty())
    }
}

pub struct Watched<T: GodotClass, R> {
    pub node: Gd<T>,
    pub reading: R,
    transform: Transform3D,
    /// The glance in which it was last read.
    read_in: u64,
}

/// `R` is what is read of each node.
pub struct Watch<T: GodotClass, R> {
    index: ClassIndex<T>,
    /// That in which `all` was listed.
    level: Option<InstanceId>,
    all: Vec<Watched<T, R>>,
    /// Those that have changed lately, with the glances that they have left.
    lively: Vec<(usize, u32)>,
    glances: u64,
}

impl<T: GodotClass, R> Default for Watch<T, R> {
    fn default() -> Self {
        Self { index: ClassIndex::default(), level: None, all: Vec::new(), lively: Vec::new(), glances: 0 }
    }
}

impl<T: Inherits<Node3D> + Inherits<Node>, R: PartialEq> Watch<T, R> {
    pub fn all(&self) -> &[Watched<T, R>] {
        &self.all
    }

    pub fn has_lively(&self) -> bool {
        !self.lively.is_empty()
    }

    /// Has the next look find that any may have changed.
    pub fn forget(&mut self) {
        self.level = None;
    }

    /// `level` is in the tree. When nodes have come or gone, `list` is given those of the level that are in its
    /// viewport and the others of the tree, and returns those to watch.
    pub fn look(
        &mut self,
        level: &Gd<Node>,
        look: Look,
        list: impl FnOnce(Vec<Gd<T>>, Vec<Gd<T>>) -> Vec<Gd<T>>,
        read: impl Fn(&Gd<T>) -> R,
    ) -> Changes {
        self.glances += 1;
        let is_listed = !self.index.take_news(level) & (self.level == Some(level.instance_id()));
        if let Some(changed) = is_listed.then(|| self.find_changes(look, &read)).flatten() {
            return Changes::Of(changed);
        }
        let (lively, (within, others)) = (self.take_lively(), self.index.within_and_without(level));
        let watched =
            |node: Gd<T>| Watched { reading: read(&node), transform: transform_of(&node), node, read_in: 0 };
        (self.level, self.all) =
            (Some(level.instance_id()), list(within, others).into_iter().map(watched).collect());
        let still_lively =
            |(index, it): (usize, &Watched<T, R>)| Some((index, *lively.get(&it.node.instance_id())?));
        self.lively = self.all.iter().enumerate().filter_map(still_lively).collect();
        Changes::Any
    }

    fn take_lively(&mut self) -> HashMap<InstanceId, u32> {
        self.lively
            .drain(..)
            .map(|(index, left)| (self.all[index].node.instance_id_unchecked(), left))
            .collect()
    }

    /// None if one is about to be freed.
    fn find_changes(&mut self, look: Look, read: &impl Fn(&Gd<T>) -> R) -> Option<Vec<usize>> {
        let (count, glance, mut changed) = (self.all.len(), self.glances, Vec::new());
        let mut reread = |it: &mut Watched<T, R>, index: usize| {
            if std::mem::replace(&mut it.read_in, glance) == glance {
                return Some(false);
            }
            let node = Some(&it.node)
                .filter(|it| it.is_instance_valid() && it.upcast_ref::<Node>().is_inside_tree())?;
            let reading = (!node.upcast_ref::<Node>().is_queued_for_deletion()).then(|| read(node))?;
            let has_changed = reading != it.reading;
            it.transform = transform_of(node);
            if has_changed {
                it.reading = reading;
                changed.push(index);
            }
            Some(has_changed)
        };
        for (index, left) in &mut self.lively {
            *left = if reread(&mut self.all[*index], *index)? { LATELY } else { *left - 1 };
        }
        self.lively.retain(|it| it.1 > 0);
        let turn = |most: usize| (0..most.min(count)).map(move |it| (glance as usize * most + it) % count);
        let has_moved = |&index: &usize| {
            self.all[index].node.is_instance_valid()
                && transform_of(&self.all[index].node) != self.all[index].transform
        };
        let mut is_any_woken = look == Look::All
            || count > READ_WHOLE
                && turn(READ_PLACE).filter(|it| self.all[*it].read_in != glance).any(|it| has_moved(&it));
        // Whatever has changed one may have changed many.
        for is_second in [false, true] {
            for index in turn(if is_second { count * usize::from(is_any_woken) } else { READ_WHOLE }) {
                if reread(&mut self.all[index], index)? {
                    self.lively.push((index, LATELY));
                    is_any_woken = true;
                }
            }
        }
        changed.sort_unstable();
        Some(changed)
    }
}

fn transform_of<T: Inherits<Node3D>>(node: &Gd<T>) -> Transform3D {
    node.upcast_ref::<Node3D>().get_global_transform()
}
