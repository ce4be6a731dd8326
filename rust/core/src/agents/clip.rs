//! What someone's body and face show. It follows from the simulation alone, whoever looks.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::{Id, limits};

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

/// What the game has one person show.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cue {
    pub clip: Option<CuedClip>,
    pub mood: Option<Mood>,
    /// In sRGB, with its strength as the alpha.
    pub tint: Option<[u8; 4]>,
    /// The clip that replaces their walk.
    pub gait: Option<Arc<str>>,
    /// The game's key for what their head follows.
    pub watched: Option<u64>,
    pub props: Vec<Prop>,
    /// Played once, over whatever they do.
    pub once: Option<CuedClip>,
    /// When a player last jostled them.
    pub jostled_at: Option<f64>,
    /// It stands for their id where that picks their outfit.
    pub look_seed: Option<Id>,
}

/// Something that is carried on a bone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Prop {
    pub bone: Arc<str>,
    /// The game's key for its mesh.
    pub mesh: u64,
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
    /// Seconds for which someone minds having been jostled.
    pub(crate) const VEXED: f64 = 2.0;

    pub fn is_vexed(&self, now: f64) -> bool {
        self.jostled_at.is_some_and(|at| now < at + Self::VEXED)
    }

    /// Its clip, unless that has ended by the time `now`.
    #[inline]
    pub(crate) fn clip_at(&self, now: f64) -> Option<&CuedClip> {
        self.clip.as_ref().filter(|clip| now < clip.until)
    }

    /// Replaces what `bone` carries. Past [`limits::PROPS`], the oldest is dropped.
    pub(crate) fn set_prop(&mut self, bone: &Arc<str>, mesh: Option<u64>) {
        self.props.retain(|it| it.bone != *bone);
        self.props.extend(mesh.map(|mesh| Prop { bone: bone.clone(), mesh }));
        self.props.drain(..self.props.len().saturating_sub(limits::PROPS));
    }

    /// A clip that is playing already goes on from where it is.
    pub(crate) fn set_clip(&mut self, clip: Option<&CuedClip>) {
        self.clip = clip.map(|clip| {
            let playing = self.clip_at(clip.from).filter(|playing| playing.name == clip.name);
            CuedClip { from: playing.unwrap_or(clip).from, ..clip.clone() }
        });
    }
}
