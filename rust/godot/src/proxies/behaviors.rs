//! What the `CrowdBehavior` nodes are due to hear, and whom they have sent on errands.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use gentio_core::{Command, Id, Order, Snapshot};
use godot::prelude::*;

use crate::runner::Runner;

/// Seconds after which a behaviour is asked again about someone whom it sent to where they stand.
const AGAIN: f64 = 2.0;

pub struct Message {
    pub topic: StringName,
    pub position: Vector3,
    pub radius: f32,
}

/// The people whom the behaviours are asked about at one time, in ascending order.
pub struct Batch {
    pub ids: Vec<Id>,
    /// Those of them who have carried out a behaviour's order.
    done: Vec<Id>,
}

#[derive(Default)]
pub struct Behaviors {
    messages: VecDeque<Message>,
    /// Those who are free, or have carried out a behaviour's order, and when to offer them.
    offers: BTreeMap<Id, f64>,
    /// The behaviour that sent each of those who are on its errand.
    senders: BTreeMap<Id, InstanceId>,
    /// The one whose script is running, and whom it has given an order.
    running: Option<InstanceId>,
    ordered: BTreeSet<Id>,
}

impl Behaviors {
    /// Notes an order to `ids`. An errand comes to an end, of which the behaviour that gave it is to hear.
    pub fn note(&mut self, ids: &[Id], is_errand: bool) {
        if self.running.is_some() {
            self.ordered.extend(ids);
        }
        match self.running.filter(|_| is_errand) {
            Some(sender) => self.senders.extend(ids.iter().map(|&id| (id, sender))),
            None if self.senders.is_empty() => {}
            None => ids.iter().for_each(|id| _ = self.senders.remove(id)),
        }
    }

    /// The same for one that only adds to what they are doing.
    pub fn note_detail(&mut self, ids: &[Id]) {
        if self.running.is_some() {
            self.ordered.extend(ids);
        }
    }

    pub fn note_errand_over(&mut self, id: Id) {
        if self.senders.contains_key(&id) {
            self.offer(id);
        }
    }

    pub fn offer(&mut self, id: Id) {
        self.offers.insert(id, 0.0);
    }

    pub fn forget(&mut self, id: Id) {
        self.senders.remove(&id);
    }

    pub fn broadcast(&mut self, message: Message) {
        self.messages.push_back(message);
    }

    /// Those that nobody has heard yet, the oldest first.
    pub fn messages(&self) -> impl ExactSizeIterator<Item = &Message> {
        self.messages.iter()
    }

    pub fn take_message(&mut self) -> Option<Message> {
        self.messages.pop_front()
    }

    /// Those whose offer is due, if there are any.
    pub fn begin_batch(&mut self, snapshot: Snapshot) -> Option<Batch> {
        let now = snapshot.time();
        let due: Vec<_> = self.offers.extract_if(.., |_, time| *time <= now).map(|it| it.0).collect();
        let ids: Vec<_> = due
            .iter()
            .copied()
            .filter(|&id| snapshot.people().is_free(id) || self.is_done(id, snapshot))
            .collect();
        let done = due.into_iter().filter(|&id| self.is_done(id, snapshot)).collect();
        self.note(&ids, false);
        (!ids.is_empty()).then_some(Batch { ids, done })
    }

    /// Frees those whose errand is over and who are among the `unordered`, which are in ascending order.
    pub fn end_batch(&mut self, Batch { mut ids, mut done }: Batch, unordered: &[Id], runner: &mut Runner) {
        done.retain(|id| unordered.binary_search(id).is_ok());
        runner.submit(Command::Order(done, Order::Release));
        let snapshot = runner.snapshot();
        ids.retain(|&id| self.is_done(id, snapshot));
        self.offers.extend(ids.into_iter().map(|id| (id, snapshot.time() + AGAIN)));
    }

    /// The orders from now on are this behaviour's.
    pub fn begin_call(&mut self, behavior: InstanceId) {
        self.running = Some(behavior);
    }

    /// Returns those to whom it gave one.
    pub fn end_call(&mut self) -> BTreeSet<Id> {
        self.running = None;
        std::mem::take(&mut self.ordered)
    }

    pub fn offers(&self) -> Vec<(Id, f64)> {
        self.offers.clone().into_iter().collect()
    }

    pub fn senders(&self) -> impl Iterator<Item = (Id, InstanceId)> {
        self.senders.iter().map(|(&id, &node)| (id, node))
    }

    /// An order since the load counts for more.
    pub fn set_sender_unless_known(&mut self, id: Id, behavior: InstanceId) {
        self.senders.entry(id).or_insert(behavior);
    }

    /// Takes what a save holds, and forgets the senders.
    pub fn restore(&mut self, messages: VecDeque<Message>, offers: BTreeMap<Id, f64>) {
        (self.messages, self.offers, self.senders) = (messages, offers, BTreeMap::new());
    }

    /// Whether they stand where a behaviour sent them.
    fn is_done(&self, id: Id, snapshot: Snapshot) -> bool {
        self.senders.contains_key(&id) && snapshot.people().get(id).is_some_and(|it| it.state == "holding")
    }
}
