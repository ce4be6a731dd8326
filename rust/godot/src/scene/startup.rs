//! Reads the level for a start, a step in each frame.

use gentio_core::Level;

use super::Host;
use super::ground::{GroundReader, GroundSettings, Loading};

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

    /// One that is under way begins anew.
    pub fn interrupt(&mut self) {
        if !self.is_over() {
            self.phase = Phase::Waiting;
        }
    }

    /// Takes one frame's step, and returns the outcome if it was the last.
    pub fn step(
        &mut self,
        host: &Host,
        settings: &GroundSettings,
        ground: &mut GroundReader,
    ) -> Option<Result<Level, String>> {
        let mut loading = match std::mem::replace(&mut self.phase, Phase::Over) {
            Phase::Over => return None,
            Phase::Waiting => {
                self.phase = Phase::Ready;
                return None;
            }
            Phase::Ready => match Loading::of(host, settings).inspect(|_| ground.begin(&host.level)) {
                Ok(loading) => loading,
                Err(problem) => return Some(Err(problem)),
            },
            Phase::Loading(loading) => loading,
        };
        let outcome = loading.poll();
        if outcome.is_none() {
            self.phase = Phase::Loading(loading);
        }
        outcome
    }
}
