//! Runs ticks, signals what happened in each, and draws.
//!
//! A signal's handler may call any method or free any node. So the functions here take a `Gd`, hold no
//! borrow while they emit, and look afterwards whether the manager is still there.

use std::time::{Duration, Instant};

use godot::prelude::*;

use super::{CrowdManager, signals};
use crate::render::Cubes;

/// Seconds that one call of `advance` may run.
const LONGEST_ADVANCE: f64 = 3600.0;
/// Seconds that the handlers of one call or frame may advance between them.
const HANDLERS_ALLOWANCE: f64 = 60.0;
/// A frame that has ticked for this long drops the rest, so a slow machine slows the crowd and not the game.
const CATCH_UP: Duration = Duration::from_millis(40);

impl CrowdManager {
    /// A notification holds the borrow, so the frame runs once the tree's nodes have been processed.
    pub(super) fn schedule_frame(&mut self) {
        if self.world.is_started() {
            let delta = self.base().get_process_delta_time();
            let seconds = if self.playing && delta.is_finite() { delta.max(0.0) } else { 0.0 };
            self.run_deferred_gd(move |this| Self::run(this, seconds, Some(Instant::now() + CATCH_UP)));
        }
    }

    pub(super) fn advance_by(mut this: Gd<Self>, seconds: f64) {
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
    pub(super) fn run(mut this: Gd<Self>, seconds: f64, deadline: Option<Instant>) {
        let (due, rate, is_outermost) = {
            let mut manager = this.bind_mut();
            if !manager.world.is_started() {
                return;
            }
            let (rate, is_outermost) = (manager.tick_rate, manager.clock.allowance.is_none());
            manager.clock.allowance.get_or_insert(HANDLERS_ALLOWANCE);
            (manager.clock.pass(seconds, rate), rate, is_outermost)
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
                this.bind_mut().read_scene();
            }
            if done == due || (done > 0 && deadline.is_some_and(|deadline| Instant::now() > deadline)) {
                break;
            }
            this.bind_mut().tick(1.0 / rate as f32);
            may_have_changed = signal(&mut this);
        }
        if this.is_instance_valid() {
            if is_outermost {
                this.bind_mut().clock.allowance = None;
            }
            Self::draw(this);
        }
    }

    pub(super) fn draw(mut this: Gd<Self>) {
        if !this.bind().cubes.has_node() {
            let node = Cubes::add_node(this.clone().upcast());
            if !this.is_instance_valid() {
                return;
            }
            this.bind_mut().cubes = Cubes::new(node);
        }
        let manager = &mut *this.bind_mut();
        manager.cubes.draw(&manager.world, manager.clock.blend());
    }

    fn tick(&mut self, seconds: f32) {
        let began = Instant::now();
        self.world.tick(seconds);
        self.clock.record(began.elapsed());
        self.cubes.invalidate();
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
