//! Runs ticks, signals what happened in each, and draws.
//!
//! A signal's handler may call any method or free any node. So the functions here take a `Gd`, hold no
//! borrow while they emit, and look afterwards whether the manager is still there.

use std::time::{Duration, Instant};

use godot::classes::node::InternalMode;
use godot::prelude::*;

use super::signals;
use crate::nodes::manager::CrowdManager;
use crate::nodes::manager::running::ticker::Ticker;

/// Seconds that one call of `advance` may run.
const LONGEST_ADVANCE: f64 = 3600.0;
/// Seconds that the handlers of one call or frame may advance between them.
const HANDLERS_ALLOWANCE: f64 = 60.0;
/// A frame that has ticked for this long drops the rest, so a slow machine slows the crowd and not the game.
const CATCH_UP: Duration = Duration::from_millis(20);
/// From this many people on, the ticks of a frame run while Godot draws it.
const FEWEST_TO_OVERLAP: usize = 1500;

impl CrowdManager {
    /// A notification holds the borrow, so the frame runs once the tree's nodes have been processed.
    pub(crate) fn schedule_frame(&mut self) {
        let delta = self.base().get_process_delta_time();
        let seconds = if self.playing && delta.is_finite() { delta.max(0.0) } else { 0.0 };
        let stay = std::sync::Arc::downgrade(&self.stay);
        self.run_deferred_gd(move |this| {
            if stay.strong_count() == 0 {
                return;
            }
            let overlaps = {
                let manager = this.bind();
                seconds > 0.0 && manager.thread_count != 1 && manager.world.count() >= FEWEST_TO_OVERLAP
            };
            match overlaps {
                true => Self::run_behind(this, seconds),
                false => Self::run(this, seconds, Some(Instant::now() + CATCH_UP)),
            }
        });
    }

    /// Signals and draws what the last frame's ticks brought, and begins this one's.
    fn run_behind(mut this: Gd<Self>, seconds: f64) {
        Self::run(this.clone(), 0.0, Some(Instant::now()));
        if !this.is_instance_valid() || !this.bind().world.is_started() {
            return;
        }
        let manager = &mut *this.bind_mut();
        let due = manager.clock.pass(seconds, manager.tick_rate);
        if due > 0 {
            manager.read_for_ticks();
            manager.drawing.invalidate();
            manager.world.set_never_waits(true);
            let (ticker, deadline) = (manager.ticker(due), Instant::now() + CATCH_UP);
            manager.world.begin(move |world| {
                (0..due)
                    .take_while(|&done| done == 0 || Instant::now() < deadline)
                    .for_each(|_| ticker.tick(world));
            });
        }
    }

    pub(crate) fn advance_by(mut this: Gd<Self>, seconds: f64) {
        let is_allowed = {
            let mut manager = this.bind_mut();
            let outcome = manager.spend(seconds);
            manager.checked("advance", outcome).is_some()
        };
        if is_allowed {
            Self::run(this, seconds, None);
        }
    }

    /// Lets `seconds` pass. Inside a handler it only ticks: the run that called the handler signals.
    pub(crate) fn run(mut this: Gd<Self>, seconds: f64, deadline: Option<Instant>) {
        let (due, is_outermost) = {
            let mut manager = this.bind_mut();
            if !manager.world.is_started() {
                return;
            }
            let (rate, is_outermost) = (manager.tick_rate, manager.clock.allowance.is_none());
            manager.world.set_never_waits(deadline.is_some());
            manager.clock.allowance.get_or_insert(HANDLERS_ALLOWANCE);
            (manager.clock.pass(seconds, rate), is_outermost)
        };
        let signal = |this: &mut Gd<Self>| is_outermost && signals::emit_pending(this);
        let is_running = |this: &Gd<Self>| this.is_instance_valid() && this.bind().world.is_started();

        // Only a handler can change the scene between one tick and the next.
        let mut may_have_changed = signal(&mut this) | (due > 0 || deadline.is_none());
        for done in 0..=due {
            if !is_running(&this) {
                break;
            }
            if may_have_changed {
                this.bind_mut().read_for_ticks();
            }
            if done == due || (done > 0 && deadline.is_some_and(|deadline| Instant::now() > deadline)) {
                break;
            }
            this.bind_mut().tick(if deadline.is_some() { due } else { 1 });
            may_have_changed = signal(&mut this);
        }
        for follow_up in [Self::direct_cast, Self::place_bodies] {
            // A preview adds no node to the scene.
            if is_outermost
                && this.is_instance_valid()
                && this.is_inside_tree()
                && !this.is_part_of_edited_scene()
            {
                follow_up(this.clone());
            }
        }
        if this.is_instance_valid() {
            if is_outermost {
                this.bind_mut().clock.allowance = None;
            }
            Self::draw(this);
        }
    }

    pub(crate) fn draw(mut this: Gd<Self>) {
        let orphans = this.bind_mut().fill_buffers();
        this.bind_mut().draw_debugging();
        for orphan in orphans {
            match this.is_instance_valid() {
                true => {
                    this.clone().upcast::<Node>().add_child_ex(&orphan).internal(InternalMode::BACK).done()
                }
                false => orphan.free(),
            }
        }
    }

    /// Runs one of a frame's `due` ticks.
    fn tick(&mut self, due: u64) {
        self.ticker(due).tick(&mut self.world);
        self.drawing.invalidate();
    }

    fn ticker(&mut self, due: u64) -> Ticker {
        self.ticker.seconds = 1.0 / self.tick_rate as f32;
        self.ticker.budget = if self.lod_enabled { self.frame_budget_ms / due as f32 } else { 0.0 };
        self.ticker.clone()
    }

    fn spend(&mut self, seconds: f64) -> Result<(), String> {
        if !(0.0..=LONGEST_ADVANCE).contains(&seconds) {
            return Err(format!("seconds is {seconds}. Pass a time from 0 to {LONGEST_ADVANCE}"));
        }
        match &mut self.clock.allowance {
            Some(left) if seconds > *left => Err(format!(
                "signal handlers have asked for more than {HANDLERS_ALLOWANCE} s in one frame or call. \
                 Call advance outside the handler"
            )),
            Some(left) => {
                *left -= seconds;
                Ok(())
            }
            None => Ok(()),
        }
    }
}
