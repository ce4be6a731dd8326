//! Where the time of the last tick went. Nothing in the simulation reads the times.

use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug)]
pub enum Stage {
    Sort,
    Cluster,
    Think,
    Plan,
    Move,
}

impl Stage {
    pub const ALL: [Self; 5] = [Self::Sort, Self::Cluster, Self::Think, Self::Plan, Self::Move];
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Profile {
    /// In the order of [`Stage::ALL`].
    pub times: [Duration; Stage::ALL.len()],
    /// People who were stepped, and who decided.
    pub steps: usize,
    pub decisions: usize,
    last: Option<Instant>,
}

impl Profile {
    pub(crate) fn begin(&mut self) {
        (self.times, self.last) = (Default::default(), Some(Instant::now()));
    }

    /// Counts the time since the last call for `stage`.
    pub(crate) fn end(&mut self, stage: Stage) {
        let now = Instant::now();
        self.times[stage as usize] += now - self.last.replace(now).unwrap_or(now);
    }
}
