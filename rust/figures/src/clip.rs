//! Clips, and the kinds of clip that every look has.

use std::ops::Range;

use gentio_core::{STANDARD_CLIPS, Stance};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::bone::Bone;

/// Clips in one look, with every variant of the standard kinds.
pub const MOST_CLIPS: usize = 128;
/// The further clips of the built-in people.
pub const GESTURES: [&str; 6] = ["clap", "dance", "phone", "browse", "point", "cower"];

/// The clips of blows and falls, which every look has too. The last two do not loop.
pub const ACTIONS: [&str; 7] = [ATTACK, HIT, DIE, GET_UP, CLIMB, CLIMB_DOWN, JUMP];
pub const ATTACK: &str = "attack";
pub const HIT: &str = "hit";
pub const DIE: &str = "die";
pub const GET_UP: &str = "get_up";
pub const CLIMB: &str = "climb";
pub const CLIMB_DOWN: &str = "climb_down";
pub const JUMP: &str = "jump";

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

    /// Its variants among `clips`: its own, or else those of the nearest kind that has any.
    pub fn among(self, clips: &[Clip]) -> Range<usize> {
        use ClipKind::*;
        let nearest: &[Self] = match self {
            Walk | Run | Turn => &[Walk, Run],
            Wave | Cheer => &[Wave, Cheer, Talk],
            Idle | Talk | Sit => &[],
        };
        [self]
            .iter()
            .chain(nearest)
            .chain(&[Idle])
            .find_map(|it| Clip::named(clips, it.name()))
            .unwrap_or(0..1)
    }

    /// How many pictures an impostor has of its clip.
    pub(crate) fn pictures(self) -> usize {
        [1, 10, 6, 2, 2, 1, 2, 2][self as usize]
    }
}

/// One loop of movement. Those of one name follow one another, and each person keeps to one of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    /// In lower case.
    pub name: String,
    /// The model's name for it. Empty if it has none.
    pub animation: String,
    pub seconds: f32,
    /// Heights of ground that one loop covers; 0 on the spot.
    pub stride: f32,
    /// The phase at even parts of the stride. Empty if the two are the same.
    pub timing: Vec<f32>,
    pub seat: Option<Seat>,
    /// Every bone, at even steps of phase. The last frame ends the loop.
    pub frames: Vec<Vec<Bone>>,
    /// How many pictures the impostor has of it. With 0 it shows those of the clip before.
    pub pictures: usize,
}

/// How a clip rests on a seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    /// Under the hips.
    pub point: Vec3,
    /// Heights from there to the calves.
    pub depth: f32,
}

impl Clip {
    /// The variants of this name.
    pub fn named(clips: &[Self], name: &str) -> Option<Range<usize>> {
        let first = clips.iter().position(|clip| clip.name == name)?;
        Some(first..first + clips[first..].iter().take_while(|clip| clip.name == name).count())
    }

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
        Self { name: name.into(), seconds, frames, pictures, ..Self::default() }
    }

    /// Whether it ends in another pose than it began in.
    pub fn is_one_way(&self) -> bool {
        self.name == DIE || self.name == GET_UP
    }

    /// Every bone at `phase`, from 0 to 1.
    pub fn pose(&self, phase: f32) -> Vec<Bone> {
        (0..self.frames[0].len()).map(|bone| self.bone(bone, phase)).collect()
    }

    pub fn bone(&self, bone: usize, phase: f32) -> Bone {
        let steps = self.frames.len() - 1;
        let at = phase.clamp(0.0, 1.0) * steps as f32;
        let frame = (at as usize).min(steps - 1);
        self.frames[frame][bone].blend(&self.frames[frame + 1][bone], at - frame as f32)
    }
}
