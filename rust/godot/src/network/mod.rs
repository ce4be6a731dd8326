//! A crowd's ends of the lines to its clients and to its server.

mod from_server;
mod names;
mod to_clients;
mod values;

use std::collections::BTreeSet;

use godot::classes::Mesh;
use godot::prelude::*;

pub use self::from_server::FromServer;
pub use self::to_clients::ToClients;
pub use self::values::variant_of;
use crate::report;

/// The properties that say what a server shares besides its people.
pub struct Sharing {
    pub keys: PackedStringArray,
    pub props: Array<Option<Gd<Mesh>>>,
}

/// Each is printed once, as it may come with every update.
#[derive(Default)]
struct Warnings(BTreeSet<String>);

impl Warnings {
    fn print(&mut self, manager: &Node, problem: String) {
        const MOST: usize = 16;
        if self.0.len() < MOST && self.0.insert(problem.clone()) {
            report::warning(manager, problem);
        }
    }
}
