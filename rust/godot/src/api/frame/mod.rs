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

use gentio_core::{SceneChange, Setting, Snapshot};
use godot::classes::Engine;
use godot::classes::node::InternalMode;
use godot::prelude::*;

pub use self::proxies::{demote, promote};
pub use self::schedule::Schedule;
use super::CrowdManager;
use super::manager::NOBODY;
use crate::render::Occasion;
use crate::tree::Look;

/// A frame that has ticked for this long drops the rest, so a slow machine slows the crowd and not the game.
const CATCH_UP: Duration = Duration::from_millis(20);
/// The same on the simulation's thread.
const CATCH_UP_APART: Duration = Duration::from_millis(60);
/// From this many people on, ticks and the filling of buffers have a thread of their own.
const FEWEST_TO_OVERLAP: usize = 1500;

/// One frame of a game, in which `seconds` pass. `may_overlap` says whether ticks may have a thread of their own.
pub fn process(mut this: Gd<CrowdManager>, seconds: f64, may_overlap: bool) {
    // In lockstep the scripts and the scene have their turn after each tick.
    let is_large = may_overlap
        && !this.bind().crowd.runner.is_lockstep()
        && this.bind().crowd.runner.summary().people >= FEWEST_TO_OVERLAP;
    let real_seconds = seconds / Engine::singleton().get_time_scale();
    if this.bind().crowd.startup.is_placing() {
        return;
    }
    if !is_large || seconds == 0.0 {
        let occasion = match (seconds > 0.0, is_large) {
            (true, _) => Occasion::Playing,
            (false, true) => Occasion::Paused,
            (false, false) => Occasion::Exact,
        };
        if simulate(&mut this, seconds, Some(Instant::now() + CATCH_UP)) {
            let is_due = this.bind_mut().schedule.set_drawing_due(false);
            draw(this.clone(), Some(if is_due { Occasion::Exact } else { occasion }));
            tell_clients(this, may_overlap);
        }
    } else if this.bind_mut().crowd.runner.is_busy_in_frame(real_seconds) && !needs_crowd(&mut this) {
        carry_on(this, seconds);
    } else {
        exchange(this, seconds);
    }
}

/// Makes the updates that a synchronizer has asked for, where no ticks are begun that they could follow.
fn tell_clients(mut this: Gd<CrowdManager>, may_overlap: bool) {
    if is_running(&this) {
        let crowd = &mut this.bind_mut().crowd;
        match crowd.to_clients.take_round() {
            Some(round) if may_overlap && crowd.runner.summary().people >= FEWEST_TO_OVERLAP => {
                crowd.runner.begin_reading(round)
            }
            Some(round) => round(crowd.runner.snapshot()),
            None => {}
        }
    }
}

/// Lets `seconds` pass, and drops the ticks that are left at `deadline`. Inside a handler it only ticks: the run
/// that called the handler signals.
pub fn run(mut this: Gd<CrowdManager>, seconds: f64, deadline: Option<Instant>) {
    if !simulate(&mut this, seconds, deadline) {
        return;
    }
    if this.bind().crowd.runner.summary().people < FEWEST_TO_OVERLAP || !this.is_inside_tree() {
        return draw(this, Some(Occasion::Exact));
    }
    // Only the last of a frame's calls is seen.
    let manager = &mut *this.bind_mut();
    let still_stands = manager.schedule.ticket();
    if !manager.schedule.set_drawing_due(true) {
        manager.run_deferred_gd(move |mut this| {
            if still_stands() && this.bind_mut().schedule.set_drawing_due(false) && is_running(&this) {
                draw(this, Some(Occasion::Exact));
            }
        });
    }
}

/// The same without the drawing. Says whether the manager is still there, and has started.
fn simulate(this: &mut Gd<CrowdManager>, seconds: f64, deadline: Option<Instant>) -> bool {
    if !is_running(this) {
        return false;
    }
    let (due, is_outermost, is_lockstep) = {
        let manager = &mut *this.bind_mut();
        let (runner, is_outermost) = (&mut manager.crowd.runner, manager.schedule.begin_run());
        runner.submit(Setting::NeverWaits(deadline.is_some() && !runner.is_lockstep()));
        (runner.clock_mut().pass(seconds), is_outermost, runner.is_lockstep())
    };
    let signal = |this: &mut Gd<CrowdManager>| is_outermost && signals::emit_pending(this);
    // Peers in lockstep share their ticks but not their frames, so each tick has one reading and one round of signals.
    let may_signal_first = !is_lockstep || seconds == 0.0 && deadline.is_none();
    // Only a handler can change the scene between one tick and the next.
    let mut may_have_changed = (may_signal_first && signal(this)) | (due > 0 || deadline.is_none());
    for done in 0..=due {
        may_have_changed |= is_running(this) && proxies::follow_shift(this);
        if !is_running(this) {
            break;
        }
        let is_over = done == due || (done > 0 && deadline.is_some_and(|deadline| Instant::now() > deadline));
        let needs_reading = if is_lockstep { !is_over } else { may_have_changed };
        if needs_reading {
            // A glance is for one tick, and nothing else would look before the last of these.
            let look = if deadline.is_none() && done == 0 && due > 1 { Look::All } else { Look::Glance };
            read_scene(&mut this.bind_mut(), look);
        }
        if is_over {
            break;
        }
        let budget = this.bind().tick_budget(if deadline.is_some() { due } else { 1 });
        this.bind_mut().crowd.runner.tick(budget);
        may_have_changed = signal(this);
    }
    if is_outermost {
        end_run(this);
    }
    this.is_instance_valid()
}

/// Moves the proxies, which may run scripts too.
fn end_run(this: &mut Gd<CrowdManager>) {
    if this.is_instance_valid() && !this.bind().crowd.runner.is_busy() {
        this.bind_mut().crowd.proxies.poses.clear();
    }
    for update in [proxies::update_promotions, proxies::update_bodies] {
        // A preview adds no node to the scene.
        if this.is_instance_valid() && this.is_inside_tree() && !this.is_part_of_edited_scene() {
            update(this.clone());
        }
    }
    if this.is_instance_valid() {
        this.bind_mut().schedule.end_run();
    }
}

/// Whether this frame would be wrong without the crowd, as after a shift or a camera's cut, and has to wait for it.
fn needs_crowd(this: &mut Gd<CrowdManager>) -> bool {
    let node = this.clone().upcast::<Node3D>();
    let manager = &mut *this.bind_mut();
    let style = manager.style();
    manager.crowd.follow_shift()
        || manager.crowd.proxies.is_behind()
        || manager.crowd.is_drawing_urgent(&node, &style)
}

/// A frame in which the simulation's thread is still busy: people go on as they were going.
fn carry_on(mut this: Gd<CrowdManager>, seconds: f64) {
    this.bind_mut().schedule.begin_run();
    end_run(&mut this);
    if this.is_instance_valid() {
        let crowd = &mut this.bind_mut().crowd;
        crowd.drawing.show(crowd.runner.shown_time());
        crowd.runner.clock_mut().put_off(seconds);
    }
}

/// Signals and uploads what the simulation's thread has made, and gives it the ticks that are due.
fn exchange(mut this: Gd<CrowdManager>, seconds: f64) {
    this.bind_mut().schedule.begin_run();
    signals::emit_pending(&mut this);
    if is_running(&this) {
        proxies::follow_shift(&mut this);
    }
    end_run(&mut this);
    // A promoted node's script may have shifted the level.
    if is_running(&this) {
        proxies::follow_shift(&mut this);
    }
    if is_running(&this) {
        draw(this.clone(), None);
    }
    if !is_running(&this) {
        return;
    }
    let (node, manager) = (this.clone().upcast::<Node3D>(), &mut *this.bind_mut());
    let due = manager.crowd.runner.clock_mut().pass(seconds);
    if due > 0 {
        read_scene(manager, Look::Glance);
        manager.crowd.runner.submit(Setting::NeverWaits(true));
    }
    let (style, budget) = (manager.style(), manager.tick_budget(due.max(1)));
    let filling = manager.crowd.plan_filling(&node, style, Occasion::Playing, due > 0);
    let round = manager.crowd.to_clients.take_round();
    if due > 0 || filling.is_some() || round.is_some() {
        let then = |snapshot: Snapshot| {
            round.into_iter().for_each(|it| it(snapshot));
            filling.into_iter().for_each(|it| it.run(snapshot));
        };
        manager.crowd.runner.begin_ticks(due, budget, Instant::now() + CATCH_UP_APART, then);
    }
}

fn is_running(this: &Gd<CrowdManager>) -> bool {
    this.is_instance_valid() && this.bind().crowd.runner.summary().is_started
}

fn read_scene(manager: &mut CrowdManager, look: Look) {
    manager.crowd.read_for_ticks(&manager.host(), manager.detail(), manager.sight(), look);
    if manager.crowd.runner.is_replica() {
        let (host, sharing, crowd) = (manager.host(), manager.sharing(), &mut manager.crowd);
        crowd.from_server.find_named(&host, &sharing, crowd.runner.snapshot(), &mut crowd.proxies.cued);
    }

    let node = manager.host().node;
    manager.crowd.proxies.players.read(&node, manager.physics_hit_speed, &mut manager.crowd.runner);
    if manager.population_radius > 0.0 {
        manager.crowd.runner.submit(SceneChange::Kept(manager.crowd.proxies.in_use()));
    }
    meet_neighbours(manager);
}

/// Tells the crowd of the level's others: where their people are, and what they hold of the zones.
fn meet_neighbours(manager: &mut CrowdManager) {
    let mut neighbours = manager.neighbours();
    if !neighbours.is_empty() {
        // They will ask while this crowd's thread is busy.
        manager.crowd.runner.passers();
    }
    let passers = neighbours.iter_mut().filter_map(|it| it.bind_mut().crowd.runner.passers()).collect();
    manager.crowd.runner.submit(SceneChange::Passers(passers));
}

/// With no `occasion` it fills nothing that can wait.
fn draw(mut this: Gd<CrowdManager>, occasion: Option<Occasion>) {
    let node = this.clone().upcast::<Node3D>();
    let new_nodes = {
        let manager = &mut *this.bind_mut();
        let (style, settings, crowd) = (manager.style(), manager.overlay_settings(), &mut manager.crowd);
        let new_nodes = crowd.draw(&node, style, occasion);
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
