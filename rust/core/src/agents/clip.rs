//! What someone's body and face show. It follows from the simulation alone, whoever looks.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The clips that every look has. Any other is one of the user's own.
pub const STANDARD_CLIPS: [&str; 8] = ["idle", "walk", "run", "turn", "talk", "sit", "wave", "cheer"];

/// What they do while they stand.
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

impl Mood {
    pub const ALL: [Self; 4] = [Self::Calm, Self::Happy, Self::Annoyed, Self::Afraid];
}

/// What a script has asked of one person.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cue {
    pub clip: Option<CuedClip>,
    pub mood: Option<Mood>,
}

/// A clip that is played whenever they stand, between two of the crowd's times.
#[derive(Clone, Debug, PartialEq)]
pub struct CuedClip {
    pub name: Arc<str>,
    pub from: f64,
    pub until: f64,
}

impl CuedClip {
    /// Such a clip starts at its beginning, where the standard ones start anywhere.
    pub(crate) fn is_own(&self) -> bool {
        !STANDARD_CLIPS.contains(&&*self.name)
    }
}

impl Cue {
    /// Its clip, unless that has ended by the time `now`.
    #[inline]
    pub(crate) fn clip_at(&self, now: f64) -> Option<&CuedClip> {
        self.clip.as_ref().filter(|clip| now < clip.until)
    }

    /// A clip that is playing already goes on from where it is.
    pub(crate) fn set_clip(&mut self, clip: Option<&CuedClip>) {
        self.clip = clip.map(|clip| {
            let playing = self.clip_at(clip.from).filter(|playing| playing.name == clip.name);
            CuedClip { from: playing.unwrap_or(clip).from, ..clip.clone() }
        });
    }
}
