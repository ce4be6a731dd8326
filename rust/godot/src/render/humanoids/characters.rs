//! Follows the characters that the roles list, and loads each bake once.

use gentio_core::Role;
use gentio_figures::Look;
use gentio_view::RoleLooks;
use godot::prelude::*;

use crate::character::{CrowdCharacter, Textures};
use crate::nodes::AgentRole;
use crate::{convert, report};

/// A character and its revision, which together name one bake.
type BakeId = (InstanceId, u64);

#[derive(Clone, Default)]
struct RoleEntry {
    key: u64,
    is_dog: bool,
    /// With the number of each one's look, unless it cannot be read.
    bakes: Vec<(BakeId, Option<usize>)>,
}

#[derive(Default)]
pub struct Characters {
    /// By the role's row.
    roles: Vec<RoleEntry>,
}

impl Characters {
    /// Reads the roles' nodes. `load` is given a name and each look that is new, and returns its number.
    /// Returns the numbers of those that no role has any longer.
    pub fn read(
        &mut self,
        roles: &[Role],
        mut load: impl FnMut(&str, &Look, &Textures) -> usize,
    ) -> Vec<usize> {
        let former = std::mem::take(&mut self.roles);
        for role in roles {
            // The people of a role that has been freed stay as they were.
            let entry = match convert::node_of::<AgentRole>(role.key) {
                Some(node) => self.entry_of(&node, &former, &mut load),
                None => former.iter().find(|entry| entry.key == role.key).cloned().unwrap_or_default(),
            };
            self.roles.push(RoleEntry { key: role.key, ..entry });
        }
        let is_unused = |number: &usize| self.roles.iter().flat_map(RoleEntry::looks).all(|it| it != *number);
        former.iter().flat_map(RoleEntry::looks).filter(is_unused).collect()
    }

    /// By the role's row.
    pub fn role_looks(&self) -> Vec<RoleLooks> {
        let looks =
            |entry: &RoleEntry| RoleLooks { is_dog: entry.is_dog, characters: entry.looks().collect() };
        self.roles.iter().map(looks).collect()
    }

    fn entry_of(
        &self,
        node: &Gd<AgentRole>,
        former: &[RoleEntry],
        load: &mut impl FnMut(&str, &Look, &Textures) -> usize,
    ) -> RoleEntry {
        let role = node.bind();
        let mut entry = RoleEntry { is_dog: role.is_dog(), ..RoleEntry::default() };
        for (index, character) in role.listed_characters() {
            let bake = (character.instance_id(), character.bind().revision());
            let entries = former.iter().chain(&self.roles).chain([&entry]);
            let known = entries.flat_map(|entry| &entry.bakes).find(|known| known.0 == bake).copied();
            let look = known.map(|known| known.1).unwrap_or_else(|| {
                let unreadable =
                    |problem| report::warning(node.upcast_ref(), CrowdCharacter::problem(index, problem));
                let (look, textures) = character.bind().look().map_err(unreadable).ok()?;
                Some(load(&format!("{}_{index}_", node.get_name()), &look, &textures))
            });
            entry.bakes.push((bake, look));
        }
        entry
    }
}

impl RoleEntry {
    fn looks(&self) -> impl Iterator<Item = usize> {
        self.bakes.iter().filter_map(|bake| bake.1)
    }
}
