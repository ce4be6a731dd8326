//! The core's events as Godot's signals.

use gentio_core::Event;
use godot::prelude::*;

use super::behaviors;
use crate::convert;
use crate::nodes::LcpZone;
use crate::nodes::manager::CrowdManager;

/// Emits what has happened so far and asks the behaviours. Returns whether any script ran; one may have freed
/// the manager. What the scripts cause waits for the next call, so they cannot keep this one going for ever.
pub fn emit_pending(this: &mut Gd<CrowdManager>) -> bool {
    let mut left = {
        let manager = &mut *this.bind_mut();
        manager.world.take_events(&mut manager.events);
        manager.events.len()
    };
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
        this.bind_mut().note_after(event);
        was_heard = true;
    }
    behaviors::run(this) || was_heard
}

/// Takes up to `left` events, as far as the first that has a handler.
fn next_heard(this: &mut Gd<CrowdManager>, left: &mut usize) -> Option<Event> {
    let (manager, mut unheard) = (&mut *this.bind_mut(), Vec::new());
    while *left > 0 {
        *left -= 1;
        let event = manager.events.pop_front()?;
        let name = signal_of(event).0;
        if !name.is_empty() && !unheard.contains(&name) {
            if manager.base().has_connections(name) {
                manager.note_before(event);
                return Some(event);
            }
            unheard.push(name);
        }
        manager.note_before(event);
        manager.note_after(event);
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

impl CrowdManager {
    /// Keeps its own books, so that a save made by a handler of `event` has them.
    fn note_before(&mut self, event: Event) {
        match event {
            Event::Removed(id) => self.data.begin_removal(id),
            Event::Arrived(id) | Event::OrderFailed(id) => self.behaviors.note_errand_over(id),
            Event::Undecided(id) => _ = self.behaviors.offers.insert(id, 0.0),
            _ => {}
        }
    }

    /// Forgets someone who has gone, once any handlers have heard of it.
    fn note_after(&mut self, event: Event) {
        let Event::Removed(id) = event else { return };
        let is_back = self.world.position(id).is_some();
        self.data.end_removal(id, is_back);
        if !is_back {
            self.drawing.cues_mut().remove(&id);
            self.behaviors.senders.remove(&id);
        }
    }
}
