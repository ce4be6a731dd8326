//! What shows of someone's state: what they do while they stand, and their face.

use super::task::{Stage, Task};

/// Seconds of being held up after which it shows.
const VEXED_AFTER: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stance {
    #[default]
    Idle,
    Talk,
    Sit,
    Wave,
    Cheer,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mood {
    #[default]
    Calm,
    Happy,
    Annoyed,
    Afraid,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Demeanour {
    pub stance: Stance,
    pub mood: Mood,
}

impl Demeanour {
    /// `stalled` is the seconds for which they have wanted to get on and could not.
    pub(crate) fn of(task: &Task, stalled: f32) -> Self {
        let mood = match task {
            Task::Visit { stage: Stage::Staying(_), .. } => Mood::Happy,
            Task::Visit { stage: Stage::Waiting(_), .. } => Mood::Annoyed,
            _ if stalled > VEXED_AFTER => Mood::Annoyed,
            _ => Mood::Calm,
        };
        Self { stance: Stance::Idle, mood }
    }
}
