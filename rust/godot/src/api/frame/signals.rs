//! The core's events as Godot's signals.

use gentio_core::Event;
use godot::prelude::*;

use super::behaviors;
use crate::api::CrowdManager;
use crate::convert;
use crate::nodes::LcpZone;

/// Emits what has happened so far and asks the behaviours. Returns whether any script ran; one may have freed
/// the manager. What the scripts cause waits for the next call, so they cannot keep this one going for ever.
pub fn emit_pending(this: &mut Gd<CrowdManager>) -> bool {
    let mut left = this.bind_mut().crowd.runner.pending_events().len();
    let mut was_heard = false;
    while let Some(event) = next_heard(this, &mut left) {
        let (name, number, zone) = signal_of(event);
        match (number, zone) {
            (Some(id), Some(key)) => this.emit_signal(name, vslice![id, convert::node_of::<LcpZone>(key)]),
            (Some(number), None) => this.emit_signal(name, vslice![number]),
            (None, _) => this.emit_signal(name, &[]),
        };
        if !this.is_instance_valid() {
            return true;
        }
        let crowd = &mut this.bind_mut().crowd;
        crowd.proxies.note_signalled(event, crowd.runner.snapshot());
        was_heard = true;
    }
    behaviors::run(this) || was_heard
}

/// Takes up to `left` events, as far as the first that has a handler.
fn next_heard(this: &mut Gd<CrowdManager>, left: &mut usize) -> Option<Event> {
    let (manager, mut unheard) = (&mut *this.bind_mut(), Vec::new());
    while *left > 0 {
        *left -= 1;
        let event = manager.crowd.runner.take_event()?;
        let name = signal_of(event).0;
        if !name.is_empty() && !unheard.contains(&name) {
            if manager.base().has_connections(name) {
                manager.crowd.proxies.note(event);
                return Some(event);
            }
            unheard.push(name);
        }
        manager.crowd.proxies.note(event);
        manager.crowd.proxies.note_signalled(event, manager.crowd.runner.snapshot());
    }
    None
}

/// Its name, its first argument and the key of its zone.
fn signal_of(event: Event) -> (&'static str, Option<i64>, Option<u64>) {
    match event {
        Event::Spawned(id) => ("agent_spawned", Some(id), None),
        Event::Removed(id) => ("agent_removed", Some(id), None),
        Event::Arrived(id) => ("agent_arrived", Some(id), None),
        Event::OrderFailed(id) => ("agent_order_failed", Some(id), None),
        Event::Entered(id, zone) => ("agent_entered_zone", Some(id), Some(zone)),
        Event::Left(id, zone) => ("agent_left_zone", Some(id), Some(zone)),
        Event::Formed(group) => ("group_formed", Some(group), None),
        Event::GroundChanged => ("ground_changed", None, None),
        Event::Undecided(_) => ("", None, None),
    }
}
