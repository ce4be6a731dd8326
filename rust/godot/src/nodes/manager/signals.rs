//! The core's events as Godot's signals.

use gentio_core::Event;
use godot::prelude::*;

use super::CrowdManager;
use crate::convert;
use crate::nodes::LcpZone;

/// Emits what has happened so far, and returns whether any handler ran; one may have freed the manager.
/// What the handlers cause waits for the next call, so they cannot keep this one going for ever.
pub fn emit_pending(this: &mut Gd<CrowdManager>) -> bool {
    let count = {
        let manager = &mut *this.bind_mut();
        manager.world.take_events(&mut manager.events);
        manager.events.len()
    };
    let mut was_heard = false;
    for _ in 0..count {
        let Some(event) = this.bind_mut().events.pop_front() else { break };
        if let Event::Removed(id) = event {
            this.bind_mut().drawing.humanoids.stage.cues.remove(&id);
        }
        was_heard |= emit(this, event);
        if !this.is_instance_valid() {
            break;
        }
    }
    was_heard
}

fn emit(this: &mut Gd<CrowdManager>, event: Event) -> bool {
    let (name, id, zone) = match event {
        Event::Spawned(id) => ("agent_spawned", id, None),
        Event::Removed(id) => ("agent_removed", id, None),
        Event::Arrived(id) => ("agent_arrived", id, None),
        Event::OrderFailed(id) => ("agent_order_failed", id, None),
        Event::Entered(id, zone) => ("agent_entered_zone", id, Some(zone)),
        Event::Left(id, zone) => ("agent_left_zone", id, Some(zone)),
    };
    let name = StringName::from(name);
    let is_heard = this.has_connections(&name);
    if is_heard {
        match zone {
            Some(key) => this.emit_signal(&name, vslice![id, convert::node_of::<LcpZone>(key)]),
            None => this.emit_signal(&name, vslice![id]),
        };
    }
    is_heard
}
