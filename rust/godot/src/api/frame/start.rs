//! From entering the tree to `started`.
//!
//! The steps follow the tree's `process_frame`, which also comes while the game is paused, so a crowd
//! can start behind a loading screen.

use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

use godot::classes::Engine;
use godot::prelude::*;

use super::ground::{call_at, load};
use crate::api::CrowdManager;
use crate::scene::ground::{self, Loading};
use crate::scene::{Startup, Tiling};
use crate::{render, report};

/// More people than this are placed on the simulation's thread.
const PLACED_AT_ONCE: i64 = 4000;

/// What has to be done in the frame in which the manager enters the tree, once the rest of the scene has too.
pub fn enter(manager: &mut CrowdManager) {
    schedule(manager);
    manager.run_deferred_gd(|this| {
        if this.is_instance_valid() {
            render::prime_lightmap_shaders(this.upcast());
        }
    });
}

/// Asks for the next step, unless the start is over or one is due.
pub fn schedule(manager: &mut CrowdManager) {
    if !manager.base().is_inside_tree()
        || matches!(manager.crowd.startup, Startup::Over)
        || Engine::singleton().is_editor_hint()
        || manager.schedule.set_start_step_due(true)
    {
        return;
    }
    let needs_physics = matches!(manager.crowd.startup, Startup::Ready) && ground::needs_physics_frame();
    call_at(manager, if needs_physics { "physics_frame" } else { "process_frame" }, step);
}

fn step(mut this: Gd<CrowdManager>) {
    let is_ready = this.is_inside_tree() && matches!(this.bind().crowd.startup, Startup::Ready);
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

/// Goes as far as it can without a wait. None if there is more to do.
fn try_to_start(
    manager: &mut CrowdManager,
    mut begun: Option<Result<Box<Loading>, String>>,
) -> Option<Result<(), String>> {
    manager.schedule.set_start_step_due(false);
    let (host, settings, style) = (manager.host(), manager.start_settings(), manager.style());
    if !host.node.is_inside_tree() {
        manager.crowd.startup.interrupt();
        return None;
    }
    if !manager.crowd.startup.is_placing() {
        super::meet_neighbours(manager);
    }
    let crowd = &mut manager.crowd;
    let has_figures = crowd.startup.is_placing() || crowd.prepare_figures(&host, &style);
    let mut patience = Duration::ZERO;
    loop {
        let next = match std::mem::replace(&mut crowd.startup, Startup::Over) {
            Startup::Over => return None,
            Startup::Waiting => Break(Startup::Ready),
            Startup::Ready => match begun.take().transpose() {
                Err(problem) => return Some(Err(problem)),
                Ok(loading) => {
                    patience = loading.as_ref().map_or(patience, |it| it.patience);
                    loading.map_or(Break(Startup::Ready), |it| Continue(Startup::Baking(it)))
                }
            },
            Startup::Baking(mut loading) => match loading.wait(patience) {
                None => Break(Startup::Baking(loading)),
                Some(reading) => match reading
                    .and_then(|it| Tiling::begin(crowd.prepare_start(&host, it, settings.seed)))
                {
                    Ok(tiling) => Continue(Startup::Tiling(tiling)),
                    Err(problem) => return Some(Err(problem)),
                },
            },
            Startup::Tiling(mut tiling) => match tiling.wait(patience) {
                None => Break(Startup::Tiling(tiling)),
                Some(Ok(ground)) => Continue(Startup::Tiled(ground)),
                Some(Err(problem)) => return Some(Err(problem)),
            },
            Startup::Tiled(ground) if ground.is_ok() && !has_figures => Break(Startup::Tiled(ground)),
            Startup::Tiled(ground) => match crowd.start(&host, ground, settings, &mut manager.population) {
                Ok(true) if manager.population > PLACED_AT_ONCE => {
                    Break(Startup::Placing(crowd.begin_populating(manager.population)))
                }
                outcome => {
                    return Some(
                        outcome.map(|is_empty| _ = is_empty && crowd.populate(&host, manager.population)),
                    );
                }
            },
            Startup::Placing(outcome) if crowd.runner.is_busy() => Break(Startup::Placing(outcome)),
            Startup::Placing(outcome) => {
                outcome
                    .try_recv()
                    .into_iter()
                    .for_each(|it| _ = report::checked(&host.node, "population", it));
                return Some(Ok(()));
            }
        };
        let waits = next.is_break();
        let (Continue(phase) | Break(phase)) = next;
        crowd.startup = phase;
        if waits {
            return None;
        }
    }
}
