//! What a manager has asked Godot to call later, and whether a run is under way.

use std::sync::Arc;

/// Seconds that one call of `advance` may run.
const LONGEST_ADVANCE: f64 = 3600.0;
/// Seconds that the handlers of one call or frame may advance between them.
const HANDLERS_ALLOWANCE: f64 = 60.0;

#[derive(Default)]
pub struct Schedule {
    /// Replaced to call off what was scheduled.
    token: Arc<()>,
    is_start_step_due: bool,
    is_drawing_due: bool,
    is_reading: bool,
    /// During a run, the seconds that its handlers may still advance.
    allowance: Option<f64>,
}

impl Schedule {
    /// For a call that is put off. It says whether that still stands, without touching the manager.
    pub fn ticket(&self) -> impl Fn() -> bool + use<> {
        let token = Arc::downgrade(&self.token);
        move || token.strong_count() > 0
    }

    /// On leaving the tree, since any thread may free the node from then on.
    pub fn call_off(&mut self) {
        (self.token, self.is_start_step_due, self.is_drawing_due) = Default::default();
    }

    /// Returns whether one was due before.
    pub fn set_start_step_due(&mut self, is_due: bool) -> bool {
        std::mem::replace(&mut self.is_start_step_due, is_due)
    }

    /// The same for a drawing that was put off to the end of the frame.
    pub fn set_drawing_due(&mut self, is_due: bool) -> bool {
        std::mem::replace(&mut self.is_drawing_due, is_due)
    }

    /// Returns whether the level may be read, which it may not while it is being read. If so, that has to be ended.
    pub fn begin_reading(&mut self) -> bool {
        !std::mem::replace(&mut self.is_reading, true)
    }

    pub fn end_reading(&mut self) {
        self.is_reading = false;
    }

    /// Returns whether it is the outermost, which has to be ended.
    pub fn begin_run(&mut self) -> bool {
        let is_outermost = self.allowance.is_none();
        self.allowance.get_or_insert(HANDLERS_ALLOWANCE);
        is_outermost
    }

    pub fn end_run(&mut self) {
        self.allowance = None;
    }

    /// Takes `seconds` from what a script may advance.
    pub fn spend(&mut self, seconds: f64) -> Result<(), String> {
        if !(0.0..=LONGEST_ADVANCE).contains(&seconds) {
            return Err(format!("seconds is {seconds}. Pass a time from 0 to {LONGEST_ADVANCE}"));
        }
        match &mut self.allowance {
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
