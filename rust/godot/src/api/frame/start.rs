//! From entering the tree to `started`.
//!
//! The steps follow the tree's `process_frame`, which also comes while the game is paused, so a crowd
//! can start behind a loading screen.

use godot::classes::Engine;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use crate::api::CrowdManager;
use crate::{convert, report};

/// Asks for the next step, unless the start is over or one is due.
pub fn schedule(manager: &mut CrowdManager) {
    let Some(mut tree) = manager.base().get_tree_or_null() else { return };
    if manager.crowd.startup.is_over()
        || Engine::singleton().is_editor_hint()
        || manager.schedule.set_start_step_due(true)
    {
        return;
    }
    let (key, still_stands) = (convert::key(&manager.to_gd()), manager.schedule.ticket());
    let next = Callable::from_fn("start_crowd", move |_| {
        if still_stands()
            && let Some(this) = convert::node_of(key)
        {
            step(this);
        }
    });
    tree.connect_flags("process_frame", &next, ConnectFlags::ONE_SHOT);
}

fn step(mut this: Gd<CrowdManager>) {
    let outcome = try_to_start(&mut this.bind_mut());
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
fn try_to_start(manager: &mut CrowdManager) -> Option<Result<(), String>> {
    manager.schedule.set_start_step_due(false);
    let (host, ground, settings) = (manager.host(), manager.ground_settings(), manager.start_settings());
    let crowd = &mut manager.crowd;
    if !host.node.is_inside_tree() {
        crowd.startup.interrupt();
        return None;
    }
    let level = crowd.startup.step(&host, &ground, crowd.scene.ground())?;
    Some(level.and_then(|level| crowd.start(&host, level, settings, &mut manager.population)))
}
