//! The role tables that `AgentRole` nodes make.

use gentio_core::Role;
use godot::prelude::*;

use super::{AgentRole, managers};
use crate::{convert, tree};

impl AgentRole {
    /// The roles that are children of `manager`.
    pub fn under(manager: &Node) -> Vec<Gd<Self>> {
        tree::children(manager)
    }

    /// The table of a manager, or those of all whose level holds `node`. With none, the default table.
    pub fn serving(node: &Gd<Node>) -> Vec<Role> {
        Self::tables(if managers::is_manager(node) {
            vec![node.clone()]
        } else {
            managers::all_serving(node).collect()
        })
    }

    /// Those of `managers` as one, which has each name once.
    pub fn tables(managers: Vec<Gd<Node>>) -> Vec<Role> {
        let mut tables = managers.iter().map(|it| Self::table(&Self::under(it)));
        let mut all = tables.next().unwrap_or_else(Role::defaults);
        for role in tables.flatten() {
            all.extend((!all.iter().any(|it| it.is_named(&role.name))).then_some(role));
        }
        all
    }

    /// The table that `nodes` make: with none, the default one.
    pub fn table(nodes: &[Gd<Self>]) -> Vec<Role> {
        let mut roles: Vec<_> = nodes.iter().map(|node| node.bind().to_role()).collect();
        Role::yield_names(&mut roles);
        if roles.is_empty() { Role::defaults() } else { roles }
    }

    /// None for a default role.
    pub fn node_of(role: &Role) -> Option<Gd<Self>> {
        convert::node_of(role.key).filter(|node: &Gd<Self>| node.get_name() == role.name.as_str())
    }
}
