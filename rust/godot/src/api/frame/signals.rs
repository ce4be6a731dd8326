//! The core's events as Godot's signals.

use gentio_core::{Event, Id, LinkEvent};
use godot::prelude::*;

use super::behaviors;
use crate::api::{CrowdManager, NOBODY};
use crate::nodes::LcpZone;
use crate::runner::Runner;
use crate::{convert, report, scene};

/// Emits what has happened so far and asks the behaviours. Returns whether any script ran; one may have freed
/// the manager. What the scripts cause waits for the next call, so they cannot keep this one going for ever.
pub fn emit_pending(this: &mut Gd<CrowdManager>) -> bool {
    let mut left = this.bind_mut().crowd.runner.pending_events().len();
    let mut was_heard = false;
    while let Some(event) = next_heard(this, &mut left) {
        let arguments = arguments_of(event, &mut this.bind_mut(), &mut left);
        let emitter = match event {
            Event::Link(key, _) => convert::node_of::<Node>(key),
            _ => Some(this.clone().upcast()),
        };
        emitter
            .into_iter()
            .zip(arguments)
            .for_each(|(mut node, it)| _ = node.emit_signal(signal_of(event), &it));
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
        let name = signal_of(event);
        if let Event::CarrierLost(key, count) = event {
            report::warning(&manager.base(), manager.crowd.scene.carriers().loss(key, count));
        } else if let Event::Link(key, _) = event {
            if convert::node_of::<Node>(key).is_some_and(|link| link.has_connections(name)) {
                return Some(event);
            }
        } else if !name.is_empty() && !unheard.contains(&name) {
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

fn signal_of(event: Event) -> &'static str {
    match event {
        Event::Spawned(_) => "agent_spawned",
        Event::Removed(_) => "agent_removed",
        Event::Arrived(_) => "agent_arrived",
        Event::OrderFailed(_) => "agent_order_failed",
        Event::Entered(..) => "agent_entered_zone",
        Event::Left(..) => "agent_left_zone",
        Event::Formed(_) => "group_formed",
        Event::GroundChanged => "ground_changed",
        Event::ClipFinished(..) => "clip_finished",
        Event::InReach(..) => "agents_in_reach",
        Event::Hit { .. } => "agent_hit",
        Event::Bumped(..) => "agent_bumped",
        Event::Link(_, LinkEvent::Occupied) => "occupied",
        Event::Link(_, LinkEvent::Vacated) => "vacated",
        Event::Link(_, LinkEvent::Entered(_)) => "agent_entered",
        Event::Link(_, LinkEvent::Left(_)) => "agent_left",
        Event::Link(_, LinkEvent::LiftDeparted(..)) => "lift_departed",
        Event::Link(_, LinkEvent::LiftArrived(_)) => "lift_arrived",
        Event::Undecided(_) | Event::CarrierLost(..) => "",
    }
}

/// None if there is no longer anything to tell.
fn arguments_of(event: Event, manager: &mut CrowdManager, left: &mut usize) -> Option<Vec<Variant>> {
    Some(match event {
        Event::Spawned(id)
        | Event::Removed(id)
        | Event::Arrived(id)
        | Event::OrderFailed(id)
        | Event::Formed(id) => vslice![id].into(),
        Event::Entered(id, zone) | Event::Left(id, zone) => {
            vslice![id, convert::node_of::<LcpZone>(zone)].into()
        }
        Event::ClipFinished(id, clip) => {
            vslice![id, StringName::from(manager.snapshot().poses().clip_name(clip)?)].into()
        }
        Event::InReach(id, target) => return blows((id, target), &mut manager.crowd.runner, left),
        Event::Hit { id, by, speed, .. } => vslice![id, scene::player_of(by), speed].into(),
        Event::Bumped(id, by) => vslice![id, scene::player_of(by)].into(),
        Event::Link(_, LinkEvent::Entered(id) | LinkEvent::Left(id)) => vslice![id].into(),
        Event::Link(_, LinkEvent::LiftDeparted(end, seconds)) => vslice![end, seconds].into(),
        Event::Link(_, LinkEvent::LiftArrived(end)) => vslice![end].into(),
        Event::GroundChanged | Event::Undecided(_) | Event::Link(..) | Event::CarrierLost(..) => Vec::new(),
    })
}

/// The `first` blow and those that follow it among the events that are `left`. A handler may have killed either side since.
fn blows(first: (Id, Option<Id>), runner: &mut Runner, left: &mut usize) -> Option<Vec<Variant>> {
    let mut all = vec![first];
    while let Some(Event::InReach(id, target)) = runner.next_event().filter(|_| *left > 0) {
        all.push((id, target));
        runner.take_event();
        *left -= 1;
    }
    let people = runner.snapshot().people();
    all.retain(|&(id, target)| people.is_alive(id) && target.is_none_or(|it| people.is_alive(it)));
    let (ids, targets): (Vec<_>, Vec<_>) = all.into_iter().map(|it| (it.0, it.1.unwrap_or(NOBODY))).unzip();
    (!ids.is_empty()).then(|| [ids, targets].map(|it| PackedInt64Array::from(it).to_variant()).into())
}
