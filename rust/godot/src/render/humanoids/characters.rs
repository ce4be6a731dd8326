//! Follows the characters that the roles list, and makes the look of each once.

use std::collections::HashMap;

use gentio_core::Role;
use gentio_figures::Look;
use gentio_view::RoleLooks;
use godot::prelude::*;

use crate::character::{CrowdCharacter, Making, Textures};
use crate::nodes::AgentRole;
use crate::{convert, report};

/// A character and its revision, which together name one look.
type LookId = (InstanceId, u64);

enum State {
    /// For the role with this key, among whose characters it has this index.
    Making(Making, u64, usize),
    /// With its number.
    Made(usize),
    Unreadable,
}

#[derive(Clone, Default)]
struct RoleEntry {
    key: u64,
    is_dog: bool,
    /// Its people keep those that are shown until all that are wanted have been made.
    wanted: Vec<LookId>,
    shown: Vec<LookId>,
}

#[derive(Default)]
pub struct Characters {
    /// By the role's row.
    roles: Vec<RoleEntry>,
    looks: HashMap<LookId, State>,
}

impl Characters {
    /// Reads the roles' nodes. `load` is given a name and each look that is done or, with `waits`, will be, and returns
    /// its number. Returns the numbers of those that no role has any longer.
    pub fn read(
        &mut self,
        roles: &[Role],
        waits: bool,
        mut load: impl FnMut(&str, &Look, &Textures) -> usize,
    ) -> Vec<usize> {
        let former = std::mem::take(&mut self.roles);
        for role in roles {
            let entry = former.iter().find(|entry| entry.key == role.key).cloned();
            let mut entry = entry.unwrap_or_else(|| RoleEntry { key: role.key, ..RoleEntry::default() });
            // The people of a role that has been freed stay as they were.
            if let Some(node) =
                convert::node_of::<AgentRole>(role.key).filter(|_| waits || !self.awaits(&entry.wanted))
            {
                (entry.is_dog, entry.wanted) = (node.bind().is_dog(), self.order(&node));
            }
            self.roles.push(entry);
        }
        let wanted: Vec<_> = self.roles.iter().flat_map(|it| it.wanted.clone()).collect();
        wanted.iter().for_each(|&id| _ = self.looks.entry(id).and_modify(|it| it.take_up(waits, &mut load)));
        for row in 0..self.roles.len() {
            if self.roles[row].shown.is_empty() || !self.awaits(&self.roles[row].wanted) {
                self.roles[row].shown = self.roles[row].wanted.clone();
            }
        }
        let is_used = |id: &LookId| wanted.contains(id) || self.roles.iter().any(|it| it.shown.contains(id));
        let unused = self.looks.extract_if(|id, _| !is_used(id));
        unused.filter_map(|it| if let State::Made(number) = it.1 { Some(number) } else { None }).collect()
    }

    pub fn is_making(&self) -> bool {
        self.roles.iter().any(|it| self.awaits(&it.wanted))
    }

    /// By the role's row.
    pub fn role_looks(&self) -> Vec<RoleLooks> {
        let number = |id: &LookId| match self.looks.get(id)? {
            State::Making(..) => Some(None),
            State::Made(number) => Some(Some(*number)),
            State::Unreadable => None,
        };
        let looks = |it: &RoleEntry| RoleLooks {
            is_dog: it.is_dog,
            characters: it.shown.iter().filter_map(number).collect(),
        };
        self.roles.iter().map(looks).collect()
    }

    fn awaits(&self, looks: &[LookId]) -> bool {
        looks.iter().any(|id| matches!(self.looks.get(id), Some(State::Making(..))))
    }

    fn order(&mut self, role: &Gd<AgentRole>) -> Vec<LookId> {
        let order = |(index, character): (usize, Gd<CrowdCharacter>)| {
            let id = (character.instance_id(), character.bind().revision());
            self.looks
                .entry(id)
                .or_insert_with(|| State::Making(character.bind().make_look(), convert::key(role), index));
            id
        };
        role.bind().listed_characters().map(order).collect()
    }
}

impl State {
    fn take_up(&mut self, waits: bool, load: &mut impl FnMut(&str, &Look, &Textures) -> usize) {
        let Self::Making(making, role, index) = self else { return };
        if !waits && !making.is_done() {
            return;
        }
        let role = convert::node_of::<Node>(*role);
        let warn = |problem: String| role.iter().for_each(|it| report::warning(it, &problem));
        *self = match making.finish() {
            Ok((look, problems)) => {
                problems.into_iter().for_each(|it| warn(format!("characters[{index}]: {it}")));
                let name = role.as_ref().map(|it| it.get_name()).unwrap_or_default();
                Self::Made(load(&format!("{name}_{index}_"), &look, &making.textures))
            }
            Err(problem) => {
                warn(CrowdCharacter::problem(*index, problem));
                Self::Unreadable
            }
        };
    }
}
