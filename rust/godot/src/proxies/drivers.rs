//! The nodes that move the people who were taken over.

use std::collections::BTreeMap;

use gentio_core::{Command, Id, Order, PeopleChange};
use godot::prelude::*;

use super::node_of;
use crate::convert;
use crate::runner::Runner;

#[derive(Default)]
pub struct Drivers {
    nodes: BTreeMap<Id, InstanceId>,
    /// The time of the crowd when they were last read.
    read_at: f64,
}

impl Drivers {
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    pub fn all(&self) -> impl Iterator<Item = (Id, InstanceId)> {
        self.nodes.iter().map(|(&id, &node)| (id, node))
    }

    pub fn node_of(&self, id: Id) -> Option<InstanceId> {
        self.nodes.get(&id).copied()
    }

    pub fn set(&mut self, id: Id, node: InstanceId) {
        self.nodes.insert(id, node);
    }

    /// What a script has said of them counts for more.
    pub fn set_unless_known(&mut self, id: Id, node: InstanceId) {
        self.nodes.entry(id).or_insert(node);
    }

    pub fn read_at(&self) -> f64 {
        self.read_at
    }

    /// Forgets all nodes, for a load.
    pub fn restore(&mut self, read_at: f64) {
        *self = Self { nodes: BTreeMap::new(), read_at };
    }

    /// Moves the people to where their nodes are.
    pub fn read(&mut self, runner: &mut Runner) {
        let (now, tick) = (runner.snapshot().time(), 1.0 / runner.clock().rate() as f64);
        let seconds = (now - std::mem::replace(&mut self.read_at, now)).clamp(tick, 8.0 * tick);
        self.nodes.retain(|&id, &mut node| {
            let node = node_of(node).filter(|node| node.is_inside_tree());
            match node.map(|node| node.get_global_transform()) {
                _ if !runner.snapshot().people().is_taken_over(id) => {}
                Some(Transform3D { basis, origin }) => {
                    let (position, heading) = (convert::to_core(origin), convert::to_plan(basis.col_c()));
                    runner.submit(PeopleChange::Drive { id, position, heading, seconds: seconds as f32 });
                }
                None => runner.submit(Command::Order(vec![id], Order::Release)),
            }
            runner.snapshot().people().is_taken_over(id)
        });
    }
}
