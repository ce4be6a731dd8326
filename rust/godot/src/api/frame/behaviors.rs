//! Hands people and messages to the `CrowdBehavior` nodes.

use gentio_core::{Id, Selection};
use godot::prelude::*;

use crate::api::CrowdManager;
use crate::api::behavior::CrowdBehavior;
use crate::convert;
use crate::nodes::AgentRole;
use crate::proxies::Message;

/// Returns whether any script ran; one may have freed the manager.
pub fn run(this: &mut Gd<CrowdManager>) -> bool {
    let count = this.bind().crowd.proxies.behaviors.messages().len();
    for _ in 0..count {
        let Some(message) = this.bind_mut().crowd.proxies.behaviors.take_message() else { break };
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
        .crowd
        .runner
        .snapshot()
        .nearby()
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
    let batch = {
        let crowd = &mut this.bind_mut().crowd;
        crowd.proxies.behaviors.begin_batch(crowd.runner.snapshot())
    };
    let Some(batch) = batch else { return false };
    let unordered = ask_each(this, batch.ids.clone(), true, CrowdBehavior::decide);
    if this.is_instance_valid() {
        let crowd = &mut this.bind_mut().crowd;
        crowd.proxies.behaviors.end_batch(batch, &unordered, &mut crowd.runner);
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
            this.bind()
                .crowd
                .runner
                .snapshot()
                .people()
                .get(id)
                .is_some_and(|it| role.is_none_or(|key| it.role.key == key))
        };
        let batch: PackedInt64Array = ids.iter().copied().filter(is_theirs).collect();
        if batch.is_empty() || !behavior.is_instance_valid() {
            continue;
        }
        this.bind_mut().crowd.proxies.behaviors.begin_call(behavior.instance_id());
        ask(behavior, this.clone(), batch);
        if !this.is_instance_valid() {
            break;
        }
        let ordered = this.bind_mut().crowd.proxies.behaviors.end_call();
        ids.retain(|id| !(is_exclusive && ordered.contains(id)));
    }
    ids
}
