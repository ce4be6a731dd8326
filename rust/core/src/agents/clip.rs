//! What someone's body and face show. It follows from the simulation alone, whoever looks.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Metres a second, for someone one metre tall, above which they walk and run. Both grow as the root of height.
const WALKS: f32 = 0.2;
const RUNS: f32 = 1.6;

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clip<'a> {
    Walk,
    Run,
    Stance(Stance),
    Cued(&'a CuedClip),
}

impl<'a> Clip<'a> {
    /// The gait of someone who is `height` metres tall and moves at `speed` metres a second, unless they stand.
    #[inline]
    pub fn gait(speed: f32, height: f32) -> Option<Self> {
        let exceeds = |least: f32| speed * speed > least * least * height;
        exceeds(WALKS).then_some(if exceeds(RUNS) { Self::Run } else { Self::Walk })
    }

    /// That of someone who stands, at the time `now`.
    #[inline]
    pub(crate) fn at_rest(stance: Stance, cue: Option<&'a Cue>, now: f64) -> Self {
        let cued = cue.and_then(|cue| cue.clip.as_ref()).filter(|clip| now < clip.until);
        cued.map_or(Self::Stance(stance), Self::Cued)
    }
}
