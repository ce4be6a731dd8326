//! Reads the level for a start, a step in each frame.

use std::time::Duration;

use super::ground::{Loading, Reading};

/// How long the frame that has read a level waits for one that needs no bake, so that it starts at once.
const PATIENCE: Duration = Duration::from_millis(250);

#[derive(Default)]
enum Phase {
    /// A whole frame passes first, since CSG is built late.
    #[default]
    Waiting,
    Ready,
    Loading(Box<Loading>),
    /// The level was read, or could not be.
    Over,
}

#[derive(Default)]
pub struct Startup {
    phase: Phase,
}

impl Startup {
    /// For a level that is read elsewhere.
    pub fn skip(&mut self) {
        self.phase = Phase::Over;
    }

    pub fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over)
    }

    /// Whether this frame's step is to read the level.
    pub fn is_ready(&self) -> bool {
        matches!(self.phase, Phase::Ready)
    }

    /// One that is under way begins anew.
    pub fn interrupt(&mut self) {
        if !self.is_over() {
            self.phase = Phase::Waiting;
        }
    }

    /// Takes one frame's step, and returns the outcome if it was the last. `begun` is what this frame has read.
    pub fn step(&mut self, begun: Option<Result<Box<Loading>, String>>) -> Option<Result<Reading, String>> {
        let (mut loading, patience) = match (std::mem::replace(&mut self.phase, Phase::Over), begun) {
            (Phase::Over, _) => return None,
            (Phase::Waiting, _) | (Phase::Ready, None) => {
                self.phase = Phase::Ready;
                return None;
            }
            (Phase::Ready, Some(Err(problem))) => return Some(Err(problem)),
            (Phase::Ready, Some(Ok(loading))) => {
                let patience = loading.is_brief.then_some(PATIENCE);
                (loading, patience)
            }
            (Phase::Loading(loading), _) => (loading, Some(Duration::ZERO)),
        };
        let outcome = patience.and_then(|patience| loading.wait(patience));
        if outcome.is_none() {
            self.phase = Phase::Loading(loading);
        }
        outcome
    }
}
