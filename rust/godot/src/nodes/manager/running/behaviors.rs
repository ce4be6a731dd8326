//! Hands people and messages to the `CrowdBehavior` nodes. Like a signal's handler, their scripts may do anything.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use gentio_core::{Id, Selection};
use godot::prelude::*;

use crate::convert;
use crate::nodes::manager::CrowdManager;
use crate::nodes::{AgentRole, CrowdBehavior};

/// Seconds after which a behaviour is asked again about someone whom it sent to where they stand.
const AGAIN: f64 = 2.0;

pub struct Message {
    pub topic: StringName,
    pub position: Vector3,
    pub radius: f32,
}

#[derive(Default)]
pub struct Behaviors {
    pub messages: VecDeque<Message>,
    /// Those who are free, or have carried out a behaviour's order, and when to offer them.
    pub offers: BTreeMap<Id, f64>,
    /// The behaviour that sent each of those who are on its errand.
    pub senders: BTreeMap<Id, InstanceId>,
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
            self.offers.insert(id, 0.0);
        }
    }
}

/// Returns whether any script ran; one may have freed the manager.
pub fn run(this: &mut Gd<CrowdManager>) -> bool {
    let count = this.bind().behaviors.messages.len();
    for _ in 0..count {
        let Some(message) = this.bind_mut().behaviors.messages.pop_front() else { break };
        deliver(this, &message);
        if !this.is_instance_valid() {
            return true;
        }
    }
    decide(this) || count > 0
}

fn deliver(this: &mut Gd<CrowdManager>, Message { topic, position, radius }: &Message) {
    let ids = this
        .bind()
        .world
        .within_radius(convert::to_core(*position), *radius, &Selection::ALL)
        .unwrap_or_default();
    if !ids.is_empty() {
        this.emit_signal("message_received", vslice![*topic, PackedInt64Array::from(&ids[..])]);
        ask_each(this, ids, false, |behavior, crowd, ids| {
            CrowdBehavior::on_message(behavior, crowd, ids, topic.clone(), *position)
        });
    }
}

fn decide(this: &mut Gd<CrowdManager>) -> bool {
    let is_holding =
        |manager: &CrowdManager, id: Id| manager.world.person(id).is_some_and(|it| it.state == "holding");
    let (ids, done): (Vec<_>, Vec<_>) = {
        let manager = &mut *this.bind_mut();
        let now = manager.world.time();
        let due: Vec<_> =
            manager.behaviors.offers.extract_if(.., |_, time| *time <= now).map(|it| it.0).collect();
        let is_done = |&id: &Id| manager.behaviors.senders.contains_key(&id) && is_holding(manager, id);
        (
            due.iter().copied().filter(|id| manager.world.is_free(*id) || is_done(id)).collect(),
            due.into_iter().filter(is_done).collect(),
        )
    };
    if ids.is_empty() {
        return false;
    }
    this.bind_mut().behaviors.note(&ids, false);
    let unordered = ask_each(this, ids.clone(), true, CrowdBehavior::decide);
    if this.is_instance_valid() {
        let manager = &mut *this.bind_mut();
        let dismissed: Vec<_> = done.into_iter().filter(|id| unordered.binary_search(id).is_ok()).collect();
        manager.world.release(&dismissed);
        let standing: Vec<_> = ids
            .into_iter()
            .filter(|&id| manager.behaviors.senders.contains_key(&id) && is_holding(manager, id))
            .collect();
        let later = manager.world.time() + AGAIN;
        manager.behaviors.offers.extend(standing.into_iter().map(|id| (id, later)));
    }
    true
}

/// Calls `ask` for each behaviour with those of `ids` whom it applies to. With `is_exclusive`, whoever gets an
/// order is kept from the later ones. Returns the rest.
fn ask_each(
    this: &mut Gd<CrowdManager>,
    mut ids: Vec<Id>,
    is_exclusive: bool,
    ask: impl Fn(Gd<CrowdBehavior>, Gd<CrowdManager>, PackedInt64Array),
) -> Vec<Id> {
    if !this.is_instance_valid() {
        return ids;
    }
    let of_roles = AgentRole::under(this.upcast_ref()).into_iter().flat_map(|role| {
        CrowdBehavior::under(role.upcast_ref())
            .into_iter()
            .map(move |behavior| (behavior, Some(convert::key(&role))))
    });
    let all: Vec<_> =
        of_roles.chain(CrowdBehavior::under(this.upcast_ref()).into_iter().map(|it| (it, None))).collect();
    for (behavior, role) in all {
        let is_theirs = |&id: &Id| {
            this.bind().world.person(id).is_some_and(|it| role.is_none_or(|key| it.role.key == key))
        };
        let batch: PackedInt64Array = ids.iter().copied().filter(is_theirs).collect();
        if batch.is_empty() || !behavior.is_instance_valid() {
            continue;
        }
        this.bind_mut().behaviors.running = Some(behavior.instance_id());
        ask(behavior, this.clone(), batch);
        if !this.is_instance_valid() {
            break;
        }
        let behaviors = &mut this.bind_mut().behaviors;
        let ordered = std::mem::take(&mut behaviors.ordered);
        behaviors.running = None;
        ids.retain(|id| !(is_exclusive && ordered.contains(id)));
    }
    ids
}
