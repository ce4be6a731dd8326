//! A server's end of the lines to its clients.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use gentio_core::{Id, Interest, Publisher, Refusal, Snapshot, Values};
use godot::prelude::*;

use super::{Sharing, Warnings, names, values};
use crate::locks::lock;
use crate::proxies::Proxies;
use crate::scene::Host;

/// What the publisher is yet to be told. The game's thread only adds to it, and so never waits for a round.
#[derive(Default)]
struct Tidings {
    forgotten: Vec<i64>,
    acknowledged: Vec<(i64, i64)>,
    /// Whether the values replace all others.
    has_all_values: bool,
    values: HashMap<Id, Option<Values>>,
    names: Option<Vec<(u64, String)>>,
}

/// Each with its peer.
type Updates = Vec<(i64, Vec<u8>)>;

#[derive(Default)]
pub struct ToClients {
    publisher: Arc<Mutex<Publisher>>,
    tidings: Tidings,
    /// The round that has been asked for, and the updates of those that are over.
    round: Vec<Interest>,
    outbox: Arc<Mutex<Updates>>,
    /// Those of the values that the publisher has.
    keys: PackedStringArray,
    warnings: Warnings,
}

impl ToClients {
    /// Notes the values, the meshes and the nodes that clients may be told of.
    pub fn share(&mut self, host: &Host, sharing: &Sharing, proxies: &mut Proxies) {
        let mut problems = Vec::new();
        let changed = proxies.data.take_changed().filter(|_| self.keys == sharing.keys);
        if changed.is_none() {
            (self.tidings.has_all_values, self.keys) = (true, sharing.keys.clone());
            self.tidings.values.clear();
        }
        if !sharing.keys.is_empty() {
            for id in changed.unwrap_or_else(|| proxies.data.all().map(|it| it.0).collect()) {
                self.tidings
                    .values
                    .insert(id, values::of(&sharing.keys, |key| proxies.data.get(id, key), &mut problems));
            }
        }
        self.tidings.names = Some(names::of(&proxies.cued, &host.level, &sharing.props, &mut problems));
        problems.into_iter().for_each(|it| self.warnings.print(&host.node, it));
    }

    /// One, here and now.
    pub fn update(&mut self, snapshot: Snapshot, interest: Interest) -> Result<Vec<u8>, Refusal> {
        interest.check()?;
        let updates =
            if snapshot.is_started() { self.publisher().updates(snapshot, &[interest])? } else { Vec::new() };
        Ok(updates.into_iter().flatten().next().unwrap_or_default())
    }

    /// With many, it waits for a round that is under way.
    pub fn acknowledge(&mut self, peer: i64, number: i64) {
        const MANY: usize = 1 << 16;
        self.tidings.acknowledged.push((peer, number));
        if self.tidings.acknowledged.len() > MANY {
            drop(self.publisher());
        }
    }

    pub fn forget(&mut self, peer: i64) {
        self.round.retain(|it| it.peer != peer);
        match self.publisher.try_lock() {
            Ok(mut publisher) => publisher.forget(peer),
            Err(_) => self.tidings.forgotten.push(peer),
        }
    }

    /// In place of one that has not begun. Its interests have passed their check.
    pub fn ask_for_round(&mut self, interests: Vec<Interest>) {
        self.round = interests;
    }

    /// The work of the round that has been asked for, for any thread.
    pub fn take_round(&mut self) -> Option<impl FnOnce(Snapshot) + Send + use<>> {
        let interests = Some(std::mem::take(&mut self.round)).filter(|it| !it.is_empty())?;
        let (tidings, publisher, outbox) =
            (std::mem::take(&mut self.tidings), self.publisher.clone(), self.outbox.clone());
        Some(move |snapshot: Snapshot| {
            let updates = tidings.tell(lock(&publisher)).updates(snapshot, &interests).unwrap_or_default();
            let addressed = interests
                .iter()
                .zip(updates)
                .flat_map(|(it, all)| all.into_iter().map(|bytes| (it.peer, bytes)));
            lock(&outbox).extend(addressed);
        })
    }

    pub fn take_updates(&mut self) -> Updates {
        std::mem::take(&mut lock(&self.outbox))
    }

    fn publisher(&mut self) -> MutexGuard<'_, Publisher> {
        std::mem::take(&mut self.tidings).tell(lock(&self.publisher))
    }
}

impl Tidings {
    fn tell(self, mut publisher: MutexGuard<'_, Publisher>) -> MutexGuard<'_, Publisher> {
        self.forgotten.into_iter().for_each(|peer| publisher.forget(peer));
        self.acknowledged.into_iter().for_each(|(peer, number)| publisher.acknowledge(peer, number));
        if self.has_all_values {
            publisher.clear_values();
        }
        self.values.into_iter().for_each(|(id, values)| publisher.set_values(id, values));
        self.names.into_iter().for_each(|names| publisher.set_names(names));
        publisher
    }
}
