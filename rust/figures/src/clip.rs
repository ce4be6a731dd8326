//! Clips, and the kinds of clip that every look has.

use gentio_core::{STANDARD_CLIPS, Stance};
use serde::{Deserialize, Serialize};

use crate::bone::Bone;

/// Clips in one look, the standard kinds included.
pub const MOST_CLIPS: usize = 24;

/// The clips that every look has, of its own or borrowed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClipKind {
    #[default]
    Idle,
    Walk,
    Run,
    /// Steps on the spot.
    Turn,
    Talk,
    Sit,
    Wave,
    Cheer,
}

impl From<Stance> for ClipKind {
    fn from(stance: Stance) -> Self {
        match stance {
            Stance::Idle => Self::Idle,
            Stance::Talk => Self::Talk,
            Stance::Sit => Self::Sit,
            Stance::Wave => Self::Wave,
            Stance::Cheer => Self::Cheer,
        }
    }
}

impl ClipKind {
    pub const ALL: [Self; 8] =
        [Self::Idle, Self::Walk, Self::Run, Self::Turn, Self::Talk, Self::Sit, Self::Wave, Self::Cheer];

    pub fn name(self) -> &'static str {
        STANDARD_CLIPS[self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// How many pictures an impostor has of its clip.
    pub(crate) fn pictures(self) -> usize {
        [1, 10, 6, 2, 2, 1, 2, 2][self as usize]
    }
}

/// One loop of movement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    /// In lower case.
    pub name: String,
    pub seconds: f32,
    /// Heights of ground that one loop covers; 0 on the spot.
    pub stride: f32,
    /// Every bone, at even steps of phase. The last frame ends the loop.
    pub frames: Vec<Vec<Bone>>,
    /// How many pictures the impostor has of it.
    pub pictures: usize,
}

impl Clip {
    /// Samples `pose` at `steps` + 1 phases from 0 to 1.
    pub(crate) fn sample(name: &str, seconds: f32, steps: usize, pose: impl Fn(f32) -> Vec<Bone>) -> Self {
        const PICTURES: usize = 4;
        let mut frames = vec![pose(0.0)];
        for step in 1..=steps {
            // A texture's filter blends neighbouring frames, and knows nothing of signs.
            let bones = pose(step as f32 / steps as f32).into_iter().zip(&frames[step - 1]);
            frames.push(bones.map(|(bone, before)| bone.nearest_to(before)).collect());
        }
        let pictures = ClipKind::named(name).map_or(PICTURES, ClipKind::pictures);
        Self { name: name.into(), seconds, stride: 0.0, frames, pictures }
    }

    /// Every bone at `phase`, from 0 to 1.
    pub fn pose(&self, phase: f32) -> Vec<Bone> {
        let steps = self.frames.len() - 1;
        let at = phase.clamp(0.0, 1.0) * steps as f32;
        let frame = (at as usize).min(steps - 1);
        let pairs = self.frames[frame].iter().zip(&self.frames[frame + 1]);
        pairs.map(|(from, to)| from.blend(to, at - frame as f32)).collect()
    }
}
