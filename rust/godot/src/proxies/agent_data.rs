//! The game's own values, by person.

use std::collections::{BTreeMap, BTreeSet};

use gentio_core::Id;
use godot::prelude::*;

#[derive(Default)]
pub struct AgentData {
    values: BTreeMap<Id, VarDictionary>,
    /// Of those whom a load has replaced, until their removal has been signalled. Their ids may be in use again.
    replaced: BTreeMap<Id, VarDictionary>,
    /// Whose removal is being signalled.
    leaving: Option<Id>,
    /// Whose values have changed since that was last asked. None stands for everyone.
    changed: Option<BTreeSet<Id>>,
}

impl AgentData {
    /// Null removes it.
    pub fn set(&mut self, id: Id, key: &StringName, value: &Variant) {
        self.note_change(id);
        if !value.is_nil() {
            self.values.entry(id).or_default().set(key, value);
        } else if let Some(values) = self.values.get_mut(&id) {
            values.remove(key);
            if values.is_empty() {
                self.values.remove(&id);
            }
        }
    }

    pub fn get(&self, id: Id, key: &StringName) -> Variant {
        let replaced = self.replaced.get(&id).filter(|_| self.leaving == Some(id));
        replaced.or_else(|| self.values.get(&id)).and_then(|values| values.get(key)).unwrap_or_default()
    }

    pub fn all(&self) -> impl Iterator<Item = (Id, &VarDictionary)> {
        self.values.iter().map(|(&id, values)| (id, values))
    }

    pub fn retain(&mut self, is_kept: impl Fn(Id) -> bool) {
        self.values.retain(|&id, _| is_kept(id));
        self.changed = None;
    }

    /// Drops all values, but for those of the `removed`, whose handlers may still ask.
    pub fn begin_load(&mut self, removed: &[Id]) {
        let (mut values, mut earlier) =
            (std::mem::take(&mut self.values), std::mem::take(&mut self.replaced));
        let mut own = |id: Id| earlier.remove(&id).or_else(|| values.remove(&id)).unwrap_or_default();
        self.changed = None;
        self.replaced = removed.iter().map(|&id| (id, own(id))).collect();
    }

    pub fn begin_removal(&mut self, id: Id) {
        self.leaving = Some(id);
    }

    /// `is_back` says whether a load has put someone under the same id.
    pub fn end_removal(&mut self, id: Id, is_back: bool) {
        self.leaving = None;
        if self.replaced.remove(&id).is_none() && !is_back && self.values.remove(&id).is_some() {
            self.note_change(id);
        }
    }

    /// Whose values have changed since the last call. None stands for everyone.
    pub fn take_changed(&mut self) -> Option<BTreeSet<Id>> {
        self.changed.replace(BTreeSet::new())
    }

    fn note_change(&mut self, id: Id) {
        const SLACK: usize = 1024;
        self.changed.iter_mut().for_each(|all| _ = all.insert(id));
        self.changed.take_if(|all| all.len() > self.values.len() + SLACK);
    }
}
