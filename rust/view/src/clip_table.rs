//! A look's clips, without their frames.

use gentio_figures::{ClipKind, Look};

use crate::person::{TINY_WALKS, VisiblePerson};
use crate::variation::first_phase;

/// What the animator needs of a look's clips.
pub struct ClipTable {
    /// Name, seconds and stride.
    pub clips: Vec<(String, f32, f32)>,
    pub kinds: [usize; ClipKind::ALL.len()],
    pub run_speed: f32,
}

impl ClipTable {
    pub fn of(look: &Look) -> Self {
        let clips = look.clips.iter().map(|clip| (clip.name.clone(), clip.seconds, clip.stride)).collect();
        Self { clips, kinds: look.kinds, run_speed: look.run_speed }
    }

    pub fn clip_of(&self, kind: ClipKind) -> usize {
        self.kinds[kind as usize]
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let own = || self.clips.iter().position(|clip| clip.0 == name);
        ClipKind::named(name).map(|kind| self.clip_of(kind)).or_else(own)
    }

    /// The playback of someone too small for fades or footfalls to show: one clip, by the clock.
    pub fn tiny_playback(&self, person: &VisiblePerson, rest: usize, time: f64) -> [f32; 4] {
        let clip = match person.speed {
            speed if speed * speed > self.run_speed.powi(2) * person.height => self.clip_of(ClipKind::Run),
            speed if speed > TINY_WALKS => self.clip_of(ClipKind::Walk),
            _ => rest,
        };
        let loops = first_phase(person.id) + time.max(0.0) / f64::from(self.clips[clip].1);
        [loops.fract() as f32, 0.0, clip as f32, 0.0]
    }
}
