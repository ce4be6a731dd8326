//! Runs ticks, signals what happened in each, moves the proxies and draws.
//!
//! This folder is where the game's scripts are called, and a script may call any method or free any node. So the
//! functions here take a `Gd`, hold no borrow while a script runs, and look afterwards whether the manager is
//! still there.

mod behaviors;
pub mod ground;
mod proxies;
mod schedule;
mod signals;
pub mod start;

use std::time::{Duration, Instant};

use gentio_core::Setting;
use godot::classes::node::InternalMode;
use godot::prelude::*;

pub use self::proxies::{demote, promote};
pub use self::schedule::Schedule;
use super::CrowdManager;
use super::manager::NOBODY;

/// A frame that has ticked for this long drops the rest, so a slow machine slows the crowd and not the game.
const CATCH_UP: Duration = Duration::from_millis(20);
/// From this many people on, the ticks of a frame run while Godot draws it.
const FEWEST_TO_OVERLAP: usize = 1500;

/// One frame of a game, in which `seconds` pass. `may_overlap` says whether ticks may have a thread of their own.
pub fn process(this: Gd<CrowdManager>, seconds: f64, may_overlap: bool) {
    if may_overlap && seconds > 0.0 && this.bind().snapshot().people().count() >= FEWEST_TO_OVERLAP {
        run_overlapped(this, seconds);
    } else {
        run(this, seconds, Some(Instant::now() + CATCH_UP));
    }
}

/// Lets `seconds` pass, and drops the ticks that are left at `deadline`. Inside a handler it only ticks: the run
/// that called the handler signals.
pub fn run(mut this: Gd<CrowdManager>, seconds: f64, deadline: Option<Instant>) {
    if !is_running(&this) {
        return;
    }
    let (due, is_outermost) = {
        let manager = &mut *this.bind_mut();
        manager.crowd.runner.submit(Setting::NeverWaits(deadline.is_some()));
        (manager.crowd.runner.clock_mut().pass(seconds), manager.schedule.begin_run())
    };
    let signal = |this: &mut Gd<CrowdManager>| is_outermost && signals::emit_pending(this);

    // Only a handler can change the scene between one tick and the next.
    let mut may_have_changed = signal(&mut this) | (due > 0 || deadline.is_none());
    for done in 0..=due {
        may_have_changed |= is_running(&this) && proxies::follow_shift(&mut this);
        if !is_running(&this) {
            break;
        }
        if may_have_changed {
            read_scene(&mut this.bind_mut());
        }
        if done == due || (done > 0 && deadline.is_some_and(|deadline| Instant::now() > deadline)) {
            break;
        }
        let budget = this.bind().tick_budget(if deadline.is_some() { due } else { 1 });
        this.bind_mut().crowd.runner.tick(budget);
        may_have_changed = signal(&mut this);
    }
    for update in [proxies::update_promotions, proxies::update_bodies] {
        // A preview adds no node to the scene.
        if is_outermost
            && this.is_instance_valid()
            && this.is_inside_tree()
            && !this.is_part_of_edited_scene()
        {
            update(this.clone());
        }
    }
    if this.is_instance_valid() {
        if is_outermost {
            this.bind_mut().schedule.end_run();
        }
        draw(this);
    }
}

/// Signals and draws what the last frame's ticks brought, and begins this one's.
fn run_overlapped(mut this: Gd<CrowdManager>, seconds: f64) {
    run(this.clone(), 0.0, Some(Instant::now()));
    if !is_running(&this) {
        return;
    }
    // A promoted node's script may have shifted the level.
    proxies::follow_shift(&mut this);
    if !is_running(&this) {
        return;
    }
    let manager = &mut *this.bind_mut();
    let due = manager.crowd.runner.clock_mut().pass(seconds);
    if due > 0 {
        read_scene(manager);
        manager.crowd.runner.submit(Setting::NeverWaits(true));
        manager.crowd.runner.begin_ticks(due, manager.tick_budget(due), Instant::now() + CATCH_UP);
    }
}

fn is_running(this: &Gd<CrowdManager>) -> bool {
    this.is_instance_valid() && this.bind().snapshot().is_started()
}

fn read_scene(manager: &mut CrowdManager) {
    manager.crowd.read_for_ticks(&manager.host(), manager.detail(), manager.render_layers as u32);
}

fn draw(mut this: Gd<CrowdManager>) {
    let node = this.clone().upcast::<Node3D>();
    let new_nodes = {
        let manager = &mut *this.bind_mut();
        let (style, settings, crowd) = (manager.style(), manager.overlay_settings(), &mut manager.crowd);
        let new_nodes = crowd.draw(&node, style);
        manager.debug_agent = crowd.overlay.show(&node, crowd.runner.snapshot(), settings, NOBODY);
        new_nodes
    };
    for child in new_nodes {
        match this.is_instance_valid() {
            true => adopt(&this, &child),
            false => child.free(),
        }
    }
}

/// Adding a node may run a script.
fn adopt<T: Inherits<Node>>(this: &Gd<CrowdManager>, child: &Gd<T>) {
    let (mut parent, child) = (this.clone().upcast::<Node>(), child.clone().upcast::<Node>());
    parent.add_child_ex(&child).internal(InternalMode::BACK).done();
}
