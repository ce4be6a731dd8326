//! What every other part uses.

pub mod envelope;
mod event;
pub(crate) mod id_map;
pub mod limits;
pub(crate) mod lists;
pub(crate) mod math;
pub mod memory;
pub(crate) mod plan;
pub(crate) mod random;
pub(crate) mod refusal;
pub mod threads;
pub(crate) mod timers;
pub(crate) mod validate;
pub(crate) mod workers;

pub use event::{Event, LinkEvent};
pub use refusal::Refusal;

/// Names one person. It is never used again.
pub type Id = i64;
/// Names one group. It is never used again.
pub type GroupId = i64;

/// How far the simulation has got.
#[derive(Clone, Copy, Default)]
pub(crate) struct Time {
    /// Seconds since the start, and in the last tick.
    pub now: f64,
    pub last_tick: f32,
    /// Counts the finished ticks, and wraps round.
    pub ticks: u8,
}

impl Time {
    /// Seconds since the start, `blend` of the way through the last tick.
    pub fn at(self, blend: f32) -> f64 {
        self.now - f64::from((1.0 - blend) * self.last_tick)
    }
}
