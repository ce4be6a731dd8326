//! A look's clips, without their frames.

use super::{SPECK_WALKS, Sighting};
use crate::{Look, State};

/// Steps of the golden ratio keep those who came together, whose ids are near, far out of step.
pub fn first_phase(id: i64) -> f64 {
    (id as f64 * 0.618_033_988_75).fract().abs()
}

/// What the state machine needs of a look's clips.
pub struct Repertoire {
    /// Name, seconds and stride.
    pub clips: Vec<(String, f32, f32)>,
    pub states: [usize; State::ALL.len()],
    pub run_speed: f32,
}

impl Repertoire {
    pub fn of(look: &Look) -> Self {
        let clips = look.clips.iter().map(|clip| (clip.name.clone(), clip.seconds, clip.stride)).collect();
        Self { clips, states: look.states, run_speed: look.run_speed }
    }

    pub fn clip_of(&self, state: State) -> usize {
        self.states[state as usize]
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let own = || self.clips.iter().position(|clip| clip.0 == name);
        State::named(name).map(|state| self.clip_of(state)).or_else(own)
    }

    /// The playback of someone too small for fades or footfalls to show: one clip, by the clock.
    pub fn sketch(&self, person: &Sighting, rest: usize, time: f64) -> [f32; 4] {
        let clip = match person.speed {
            speed if speed * speed > self.run_speed.powi(2) * person.height => self.clip_of(State::Run),
            speed if speed > SPECK_WALKS => self.clip_of(State::Walk),
            _ => rest,
        };
        let loops = first_phase(person.id) + time.max(0.0) / f64::from(self.clips[clip].1);
        [loops.fract() as f32, 0.0, clip as f32, 0.0]
    }
}
