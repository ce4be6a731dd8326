//! From entering the tree to `started`.
//!
//! The steps follow the tree's `process_frame`, which also comes while the game is paused, so a crowd
//! can start behind a loading screen.

use godot::classes::Engine;
use godot::prelude::*;

use super::ground::{call_at, load};
use crate::api::CrowdManager;
use crate::report;
use crate::scene::ground::{self, Loading};

/// Asks for the next step, unless the start is over or one is due.
pub fn schedule(manager: &mut CrowdManager) {
    if !manager.base().is_inside_tree()
        || manager.crowd.startup.is_over()
        || Engine::singleton().is_editor_hint()
        || manager.schedule.set_start_step_due(true)
    {
        return;
    }
    let needs_physics = manager.crowd.startup.is_ready() && ground::needs_physics_frame();
    call_at(manager, if needs_physics { "physics_frame" } else { "process_frame" }, step);
}

fn step(mut this: Gd<CrowdManager>) {
    let is_ready = this.is_inside_tree() && this.bind().crowd.startup.is_ready();
    let begun = is_ready.then(|| load(this.clone()));
    if !this.is_instance_valid() {
        return;
    }
    let outcome = try_to_start(&mut this.bind_mut(), begun);
    match outcome {
        None => schedule(&mut this.bind_mut()),
        Some(Ok(())) => {
            super::run(this.clone(), 0.0, None);
            if super::is_running(&this) {
                this.emit_signal("started", &[]);
            }
        }
        Some(Err(problem)) => {
            report::error(this.upcast_ref(), &problem);
            this.emit_signal("start_failed", vslice![report::sentence(problem)]);
        }
    }
}

/// None while the level is being read.
fn try_to_start(
    manager: &mut CrowdManager,
    begun: Option<Result<Box<Loading>, String>>,
) -> Option<Result<(), String>> {
    manager.schedule.set_start_step_due(false);
    let (host, settings) = (manager.host(), manager.start_settings());
    let crowd = &mut manager.crowd;
    if !host.node.is_inside_tree() {
        crowd.startup.interrupt();
        return None;
    }
    let reading = crowd.startup.step(begun)?;
    Some(reading.and_then(|reading| crowd.start(&host, reading, settings, &mut manager.population)))
}
