//! A client's end of the line to its server.

use gentio_core::{Command, Snapshot, Subscriber};
use godot::prelude::*;

use super::{Sharing, Warnings, names};
use crate::proxies::CuedObjects;
use crate::runner::Runner;
use crate::scene::Host;

#[derive(Default)]
pub struct FromServer {
    subscriber: Subscriber,
    /// The own time at which the server's names were last looked for, and how many there were.
    searched: (f64, usize),
    warnings: Warnings,
}

impl FromServer {
    /// Returns the number to acknowledge. It does not wait for the crowd.
    pub fn receive(&mut self, bytes: &[u8], manager: &Node, runner: &mut Runner) -> Option<i64> {
        let (number, update) =
            self.subscriber.receive(bytes).map_err(|it| self.warnings.print(manager, it.to_string())).ok()?;
        update.into_iter().for_each(|it| runner.submit(Command::Update(it.into())));
        Some(number)
    }

    pub fn forget(&mut self) {
        (self.subscriber, self.searched) = Default::default();
    }

    /// Finds the meshes and the nodes that the server has named: at once, and again now and then, as nodes come and go.
    pub fn find_named(&mut self, host: &Host, sharing: &Sharing, snapshot: Snapshot, cued: &mut CuedObjects) {
        /// Seconds.
        const AGAIN: f64 = 1.0;
        let now = (snapshot.time(), snapshot.poses().names().count());
        if now.1 != self.searched.1 || now.0 > self.searched.0 + AGAIN {
            self.searched = now;
            let problems = names::find(snapshot.poses().names(), &host.level, &sharing.props, cued);
            problems.into_iter().for_each(|it| self.warnings.print(&host.node, it));
        }
    }
}
