//! All that a client is told of someone but their motion.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::agents::{self, FallEnd, Identity, Mood, Personality, Ride, Sex, Stance};
use crate::base::{Id, limits};

const STATES: [&str; 20] = [
    "wandering",
    "approaching",
    "waiting",
    "entering",
    "visiting",
    "accompanying",
    "sent",
    "holding",
    "following",
    "posted",
    "taken_over",
    "chasing",
    "hunting",
    "fleeing",
    "cowering",
    "watching",
    "responding",
    "riding",
    "fallen",
    "dead",
];
const STANCES: [Stance; 5] = [Stance::Idle, Stance::Talk, Stance::Sit, Stance::Wave, Stance::Cheer];
const RIDES: [Ride; 6] =
    [Ride::None, Ride::Carrier, Ride::Link, Ride::Climbing, Ride::Descending, Ride::Jumping];

/// What stands for the name of a role, a carrier, a mesh or a node.
pub(crate) fn name_key(name: &str) -> u32 {
    xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32
}

/// Milliseconds since the start of the server's crowd.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stamp(u64);

impl Stamp {
    /// It stands for never.
    const LAST: u64 = 1 << 44;

    pub fn of(seconds: f64) -> Self {
        Self(((seconds * 1e3).round() as u64).min(Self::LAST))
    }

    #[inline]
    pub fn seconds(self) -> f64 {
        self.0.min(Self::LAST) as f64 * 1e-3
    }
}

/// Their outfit needs no telling, as it follows from their id or their look's seed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Body {
    /// The key of its name.
    #[serde(with = "postcard::fixint::le")]
    pub role: u32,
    is_female: bool,
    /// In the steps of [`Self::STEPS`]: age, height, weight and preferred speed.
    measures: [u32; 4],
    personality: [u8; 4],
}

impl Body {
    /// To the year, the metre, the kilogram and the metre a second.
    const STEPS: [f32; 4] = [128.0, 2000.0, 100.0, 1000.0];

    #[inline]
    pub fn of(who: &Identity, role: u32) -> Self {
        let agents::Body { sex, age, height, weight, preferred_speed } = who.body;
        // Ages are rounded down, as a figure is chosen by whole years.
        let measures = glam::Vec4::new(age, height, weight, preferred_speed) * glam::Vec4::from(Self::STEPS);
        Self {
            role,
            is_female: sex == Sex::Female,
            measures: (measures + glam::Vec4::new(0.0, 0.5, 0.5, 0.5)).as_uvec4().into(),
            personality: who.personality.to_array().map(|it| (255.0 * it + 0.5) as u8),
        }
    }

    pub fn is_same_person(&self, other: Self) -> bool {
        *self == Self { role: self.role, ..other }
    }

    /// `role` is a row of the client's own table.
    pub fn identity(&self, id: Id, role: u32) -> Identity {
        let ranges = [limits::AGE, limits::HEIGHT, limits::WEIGHT, limits::SPEED];
        let [age, height, weight, preferred_speed] = std::array::from_fn(|at| {
            (self.measures[at] as f32 / Self::STEPS[at]).clamp(*ranges[at].start(), *ranges[at].end())
        });
        let [patience, sociability, assertiveness, curiosity] =
            self.personality.map(|it| f32::from(it) / 255.0);
        let sex = if self.is_female { Sex::Female } else { Sex::Male };
        Identity {
            id,
            number: id.cast_unsigned(),
            role,
            body: agents::Body { sex, age, height, weight, preferred_speed },
            personality: Personality { patience, sociability, assertiveness, curiosity },
            is_resident: false,
            is_pet: false,
        }
    }
}

/// What the simulation has them do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Conduct {
    /// From the lowest bit: state 5, mood 2, stance 3, whether they are off the ground 1, ride 3.
    code: u16,
    pub occupation: Option<Box<Occupation>>,
}

/// The part of it that few have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Occupation {
    pub pastime: Option<Box<str>>,
    /// Centimetres from their feet up to their seat.
    pub seat: Option<u8>,
    /// Decimetres a second at which they walk on what carries them.
    pub pace: u8,
}

impl Conduct {
    pub fn new(
        state: &str,
        (mood, stance): (Mood, Stance),
        is_aloft: bool,
        ride: Ride,
        occupation: Occupation,
    ) -> Self {
        let state = STATES.iter().position(|&it| it == state);
        debug_assert!(state.is_some(), "a state is not listed");
        let code = state.unwrap_or_default() as u16
            | (mood as u16) << 5
            | (stance as u16) << 7
            | u16::from(is_aloft) << 10
            | (ride as u16) << 11;
        Self { code, occupation: (occupation != Occupation::default()).then(|| occupation.into()) }
    }

    pub fn is_sound(&self) -> bool {
        let pastime = self.occupation.as_ref().and_then(|it| it.pastime.as_deref());
        pastime.is_none_or(is_name)
    }

    pub fn state(&self) -> &'static str {
        self.field(0, 5, &STATES)
    }

    pub fn mood(&self) -> Mood {
        self.field(5, 2, &Mood::ALL)
    }

    pub fn stance(&self) -> Stance {
        self.field(7, 3, &STANCES)
    }

    pub fn is_aloft(&self) -> bool {
        self.field(10, 1, &[false, true])
    }

    pub fn ride(&self) -> Ride {
        self.field(11, 3, &RIDES)
    }

    fn field<T: Copy>(&self, lowest: u8, bits: u8, all: &[T]) -> T {
        all[usize::from(self.code >> lowest & ((1 << bits) - 1)).min(all.len() - 1)]
    }
}

/// What the game has them show, and their fall.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cue {
    pub clip: Option<Clip>,
    pub once: Option<Clip>,
    pub mood: Option<u8>,
    pub tint: Option<[u8; 4]>,
    pub gait: Option<Arc<str>>,
    /// These have the keys of names: of a node, and of the mesh on each bone.
    pub watched: Option<u32>,
    pub props: Vec<(Arc<str>, u32)>,
    pub jostled_at: Option<Stamp>,
    pub look_seed: Option<Id>,
    pub fall: Option<Fall>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Clip {
    pub name: Arc<str>,
    /// None while it waits for them to stand.
    pub from: Option<Stamp>,
    pub until: Stamp,
}

impl Cue {
    pub fn names(&self) -> impl Iterator<Item = u32> {
        self.props.iter().map(|it| it.1).chain(self.watched)
    }

    pub fn is_sound(&self) -> bool {
        let clips = self.clip.iter().chain(&self.once).map(|it| &it.name).chain(&self.gait);
        self.props.len() <= limits::PROPS
            && clips.chain(self.props.iter().map(|it| &it.0)).all(|it| is_name(it))
    }
}

/// Godot cuts a text short at a null.
pub(super) fn is_name(name: &str) -> bool {
    name.len() <= limits::SHARED_BYTES && !name.contains('\0')
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fall {
    at: Stamp,
    thrown_at: Stamp,
    /// In steps of [`Self::RISE`].
    rise: u8,
    end: End,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum End {
    Up(Stamp),
    Died(Stamp),
    Gone(Stamp),
}

impl Fall {
    const RISE: f32 = 0.02;

    pub fn of(fall: agents::Fall) -> Self {
        let end = match fall.end {
            FallEnd::UpAt(time) => End::Up(Stamp::of(time)),
            FallEnd::DiedAt(time) => End::Died(Stamp::of(time)),
            FallEnd::GoneAt(time) => End::Gone(Stamp::of(time)),
        };
        Self {
            at: Stamp::of(fall.at),
            thrown_at: Stamp::of(fall.thrown_at),
            rise: (fall.rise / Self::RISE) as u8,
            end,
        }
    }

    /// `own` gives the client's time for one of the server's.
    pub fn at_times(self, own: impl Fn(Stamp) -> f64) -> agents::Fall {
        let end = match self.end {
            End::Up(time) => FallEnd::UpAt(own(time)),
            End::Died(time) => FallEnd::DiedAt(own(time)),
            End::Gone(time) => FallEnd::GoneAt(own(time)),
        };
        agents::Fall {
            at: own(self.at),
            thrown_at: own(self.thrown_at),
            rise: f32::from(self.rise) * Self::RISE,
            end,
        }
    }
}
