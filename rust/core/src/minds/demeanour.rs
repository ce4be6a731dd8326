//! What shows of someone's state: what they do while they stand, and their face.

use serde::{Deserialize, Serialize};

use super::Record;

/// Seconds of being held up after which it shows.
const VEXED_AFTER: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    pub(crate) fn of(Record { who, mind }: &Record, stalled: f32) -> Self {
        let mood = match mind.task.behaviour().mood() {
            Mood::Calm if stalled > VEXED_AFTER * who.personality.endurance() => Mood::Annoyed,
            mood => mood,
        };
        Self { stance: mind.stance, mood }
    }
}
