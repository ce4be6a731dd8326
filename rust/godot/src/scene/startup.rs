//! How far a start has got. Its long work is done in tasks, and a frame only looks whether they have ended.

use std::sync::mpsc::Receiver;
use std::time::Duration;

use gentio_core::{FirstGround, GroundError, Refusal, Reply};

use super::ground::{Loading, Task};

type Tiled = Result<FirstGround, GroundError>;

#[derive(Default)]
pub enum Startup {
    /// A whole frame passes first, since CSG is built late.
    #[default]
    Waiting,
    /// This frame is to read the level.
    Ready,
    Baking(Box<Loading>),
    Tiling(Tiling),
    /// For the built-in figures.
    Tiled(Tiled),
    /// The simulation's thread places the population.
    Placing(Receiver<Result<Reply, Refusal>>),
    /// It has started, or could not.
    Over,
}

impl Startup {
    pub fn is_placing(&self) -> bool {
        matches!(self, Self::Placing(_))
    }

    /// One that has no ground yet begins anew.
    pub fn interrupt(&mut self) {
        if !matches!(self, Self::Placing(_) | Self::Over) {
            *self = Self::Waiting;
        }
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        match self {
            Self::Waiting | Self::Ready => 0.0,
            Self::Baking(loading) => 0.05 + 0.65 * loading.progress(),
            Self::Tiling(_) => 0.7,
            Self::Tiled(_) => 0.8,
            Self::Placing(_) => 0.9,
            Self::Over => 1.0,
        }
    }
}

pub struct Tiling(Task<Tiled>);

impl Tiling {
    pub fn begin(work: impl FnOnce() -> Tiled + Send + 'static) -> Result<Self, String> {
        let (mut work, mut tiled) = (Some(work), None);
        let step = move || {
            tiled = work.take().map(|work| work()).or(tiled.take());
            tiled.take_if(|it: &mut Tiled| !it.as_mut().is_ok_and(FirstGround::step))
        };
        Task::begin("gentio tiles", step).map(Self)
    }

    /// The outcome, once, if it comes within `patience`.
    pub fn wait(&mut self, patience: Duration) -> Option<Result<Tiled, String>> {
        self.0.wait(patience)
    }
}
