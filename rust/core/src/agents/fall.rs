//! Being thrown down, lying there, and getting up or not.

use serde::{Deserialize, Serialize};

/// Metres a second squared.
const GRAVITY: f32 = 9.8;
/// Metres that a corpse sinks before it is gone.
const GRAVE: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Condition {
    #[default]
    Up,
    Fallen,
    Dead,
}

/// Times are seconds since the crowd's start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fall {
    /// When they lost their feet.
    pub at: f64,
    /// When they were last thrown, and the metres a second at which they then rose.
    pub thrown_at: f64,
    pub rise: f32,
    pub end: FallEnd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FallEnd {
    /// They are on their feet again then.
    UpAt(f64),
    DiedAt(f64),
    /// They are dead, and have sunk out of sight by then.
    GoneAt(f64),
}

impl Fall {
    /// Seconds that it takes to go down, to get up, and for a corpse to sink away.
    pub const FALLING: f64 = 0.8;
    pub const GETTING_UP: f64 = 1.2;
    pub(crate) const SINKING: f64 = 0.7;

    pub fn is_deadly(&self) -> bool {
        !matches!(self.end, FallEnd::UpAt(_))
    }

    pub(crate) fn condition(&self) -> Condition {
        if self.is_deadly() { Condition::Dead } else { Condition::Fallen }
    }

    /// How far they have got in getting up at `time`, up to 1. None while they go down or lie.
    pub fn getting_up(&self, time: f64) -> Option<f32> {
        let FallEnd::UpAt(up) = self.end else { return None };
        Some((1.0 - (up - time) / Self::GETTING_UP).min(1.0) as f32).filter(|&it| it > 0.0)
    }

    /// Metres above the ground at `time`.
    pub(crate) fn lift(&self, time: f64) -> f32 {
        let seconds = (time - self.thrown_at).max(0.0) as f32;
        let sunk =
            if let FallEnd::GoneAt(gone) = self.end { 1.0 - (gone - time) / Self::SINKING } else { 0.0 };
        (seconds * (self.rise - GRAVITY / 2.0 * seconds)).max(0.0) - GRAVE * sunk.clamp(0.0, 1.0) as f32
    }

    /// Seconds in the air.
    pub(crate) fn flight(&self) -> f32 {
        2.0 * self.rise / GRAVITY
    }
}
