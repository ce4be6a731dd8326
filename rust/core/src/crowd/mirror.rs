//! What a replica has been told. Its roster only shows that.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::base::id_map::IdMap;
use crate::base::{Id, math};
use crate::wire::{Body, Conduct, Cue, Motion, Values};

/// Radians a second of the spring that takes someone from where they are shown to where they are.
const STIFFNESS: f32 = 6.0;
/// Metres of error above which someone is put in their place.
const JUMP: f32 = 4.0;

#[derive(Default)]
pub(crate) struct Mirror {
    pub people: IdMap<Mirrored>,
    pub clock: ServerClock,
    /// Of the meshes and nodes that cues name, by their keys.
    pub names: BTreeMap<u32, Arc<str>>,
    /// That of the last update, and the own time at which it began.
    pub stream: (u32, f64),
    pub last_id: Id,
}

pub(crate) struct Mirrored {
    pub body: Body,
    pub track: Track,
    pub conduct: Conduct,
    pub cue: Option<Arc<Cue>>,
    pub values: Option<Values>,
    /// The last that has told of them.
    pub stream: u32,
    /// From 0 to 1, as they fade in; and whether they fade out.
    pub presence: f32,
    pub is_leaving: bool,
}

/// The server's time that is shown. It runs a little faster or slower to follow the updates, and comes to rest without them.
#[derive(Default)]
pub(crate) struct ServerClock {
    now: f64,
    /// That of the last update, and the seconds since it came.
    heard: Option<(f64, f64)>,
}

impl ServerClock {
    /// Seconds by which an update may be ahead and behind before the clock is set to it.
    const LEEWAY: [f64; 2] = [0.4, 2.0];
    /// Seconds of silence for which it keeps its pace.
    const PATIENCE: f64 = 0.5;
    /// The change of its pace for each second that it is off.
    const GAIN: f64 = 1.5;

    pub fn now(&self) -> f64 {
        self.now
    }

    pub fn hear(&mut self, time: f64) {
        let is_near =
            self.heard.is_some() && (-Self::LEEWAY[1]..Self::LEEWAY[0]).contains(&(time - self.now));
        (self.now, self.heard) = (if is_near { self.now } else { time }, Some((time, 0.0)));
    }

    pub fn pass(&mut self, seconds: f64) {
        if let Some((time, silence)) = &mut self.heard {
            let behind = *time + silence.min(Self::PATIENCE) - self.now;
            self.now += seconds * (1.0 + Self::GAIN * behind).clamp(0.0, 1.5);
            *silence += seconds;
        }
    }
}

/// Someone's path as it is shown: where their last motion leads, and an error that dies away. News changes the error, and so
/// neither their position nor their velocity.
pub(crate) struct Track {
    pub motion: Motion,
    error: Vec3,
    drift: Vec3,
    pub heading: Vec2,
}

impl Track {
    pub fn new(motion: Motion) -> Self {
        Self { motion, error: Vec3::ZERO, drift: Vec3::ZERO, heading: motion.heading() }
    }

    pub fn position(&self, time: f64) -> Vec3 {
        self.motion.position_at(time) + self.error
    }

    /// Goes on by `motion` from the server's `time` on. `shown` is where they are, in its coordinates. Says whether that is
    /// near enough to walk from.
    pub fn correct(&mut self, motion: Motion, shown: Vec3, time: f64) -> bool {
        let error = shown - motion.position_at(time);
        if error.length() > JUMP || !error.is_finite() {
            *self = Self::new(motion);
            return false;
        }
        if motion.carrier == self.motion.carrier {
            self.drift += self.motion.velocity() - motion.velocity();
        } else {
            (self.drift, self.heading) = (Vec3::ZERO, motion.heading());
        }
        (self.motion, self.error) = (motion, error);
        true
    }

    pub fn pass(&mut self, seconds: f32) {
        /// The rate at which their heading follows, a second.
        const TURNING: f32 = 9.0;
        let (left, pull) = (math::exp(-STIFFNESS * seconds), self.drift + STIFFNESS * self.error);
        self.error = (self.error + pull * seconds) * left;
        self.drift = (self.drift - pull * (STIFFNESS * seconds)) * left;
        let wanted = self.motion.heading();
        let angle = libm::atan2f(self.heading.perp_dot(wanted), self.heading.dot(wanted));
        self.heading =
            self.heading.rotate(math::unit_at(angle * (1.0 - math::exp(-TURNING * seconds)))).normalize();
    }
}
