//! A saved crowd: its records, and their bytes in each version of the format. Nothing here knows the simulation.

mod check;
pub(crate) mod city;
mod migration;
pub(crate) mod records;
mod shift;
mod version_1;

use crate::base::envelope::{Envelope, Sections, Unreadable, write_raw_section, write_section};
use crate::base::limits;
use crate::base::memory::{self, OutOfMemory};

/// Bytes of memory that reading takes for each byte of a save, at the most.
const UNPACKED: usize = 4;

/// Why a save changed nothing.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum LoadError {
    #[error("the bytes are not a saved crowd. Pass what save_state returned")]
    NoSave,
    #[error("the save is damaged or cut short. Load another")]
    Damaged,
    #[error("the save was made by a later Gentío. Update the addon")]
    Newer,
    #[error("the save has {0} bytes, and the limit is {limit}. Load another", limit = limits::SAVE)]
    TooLarge(usize),
    #[error("the save is from a level with other ground. Load it in the level where it was made")]
    OtherLevel,
    #[error("{}", crate::base::Refusal::Replica)]
    Replica,
    #[error("{0}. Free some, or load a smaller save")]
    OutOfMemory(#[from] OutOfMemory),
}

impl From<Unreadable> for LoadError {
    fn from(problem: Unreadable) -> Self {
        match problem {
            Unreadable::Empty | Unreadable::Foreign => Self::NoSave,
            Unreadable::Newer => Self::Newer,
            Unreadable::Damaged => Self::Damaged,
        }
    }
}

/// The engine's own part of a save.
#[derive(Clone, Debug, PartialEq)]
pub enum EnginePart {
    /// As version 1 had it: with no envelope, and with the paths of the followed nodes apart.
    Bare {
        bytes: Vec<u8>,
        followed: Vec<String>,
    },
    Sealed(Vec<u8>),
}

/// A crowd, apart from any simulation of it. One that was read is sound.
#[derive(Clone)]
pub struct Save {
    pub(crate) crowd: records::Crowd,
    pub(crate) level: records::Level,
    /// How far the level had been shifted in play. Its record is of where it was before.
    pub(crate) shift: glam::Vec3,
    pub(crate) roles: Vec<records::Role>,
    pub(crate) zones: Vec<records::Zone>,
    /// Where each node is that people follow.
    pub(crate) followed: Vec<glam::Vec3>,
    /// Those who are away come last.
    pub(crate) people: Vec<records::Person>,
    /// Each with the name and the position of their post.
    pub(crate) keepers: Vec<(records::Zone, records::Keeper)>,
    pub(crate) orders: Vec<records::Order>,
    pub(crate) cues: Vec<records::Cue>,
    pub(crate) falls: Vec<records::Fall>,
    /// The names and tags that are hunted, and the clips that signals name.
    pub(crate) prey: Vec<String>,
    pub(crate) clips: Vec<String>,
    pub(crate) signals: Vec<records::Signal>,
    pub(crate) lives: city::Lives,
    /// Each with the name and the position of its node.
    pub(crate) conveyors: Vec<(records::Zone, city::Passage)>,
    pub(crate) carriers: Vec<(records::Zone, city::Voyage)>,
    /// The population that was last asked for.
    pub(crate) population: Option<u32>,
    /// Ticks since the start. Version 1 did not count them.
    pub(crate) tick_count: Option<u64>,
    /// By role.
    pub(crate) habits: Vec<city::Habits>,
    /// What the build that wrote it needs to go on bit for bit. Any other does without.
    pub(crate) checkpoint: Vec<u8>,
    pub engine: EnginePart,
}

impl Save {
    pub const ENVELOPE: Envelope = Envelope { mark: b"GENTIO-CROWD", version: 2, checked_since: 1 };

    pub fn read(bytes: &[u8]) -> Result<Self, LoadError> {
        if bytes.len() > limits::SAVE {
            return Err(LoadError::TooLarge(bytes.len()));
        }
        let (version, body) = Self::ENVELOPE.open(bytes)?;
        memory::check_room(body.len(), UNPACKED)?;
        let save = match version {
            1 => version_1::read(body).and_then(migration::from_version_1).ok_or(LoadError::Damaged)?,
            _ => Self::from_sections(Sections::read(body)?)?,
        };
        if check::is_sound(&save) { Ok(save) } else { Err(LoadError::Damaged) }
    }

    fn from_sections(mut sections: Sections) -> Result<Self, Unreadable> {
        let mut save = Self {
            crowd: sections.take("crowd")?,
            level: sections.take("level")?,
            shift: sections.take("shift")?,
            roles: sections.take("roles")?,
            zones: sections.take("zones")?,
            followed: sections.take("followed")?,
            people: sections.take("people")?,
            keepers: sections.take("keepers")?,
            orders: sections.take("orders")?,
            cues: sections.take("cues")?,
            falls: sections.take("falls")?,
            prey: sections.take("prey")?,
            clips: sections.take("clips")?,
            signals: sections.take("signals")?,
            lives: sections.take("lives")?,
            conveyors: sections.take("conveyors")?,
            carriers: sections.take("carriers")?,
            population: sections.take("population")?,
            habits: sections.take("habits")?,
            tick_count: sections.take("tick count")?,
            checkpoint: sections.take_raw("checkpoint").to_vec(),
            engine: EnginePart::Sealed(sections.take_raw("engine").to_vec()),
        };
        let steps: Vec<records::Steps> = sections.take("steps")?;
        save.people.iter_mut().zip(steps).for_each(|(person, steps)| person.steps = steps);
        let onward: Vec<records::Onward> = sections.take("onward")?;
        save.people.iter_mut().zip(onward).for_each(|(person, onward)| person.onward = onward);
        let looks: Vec<records::Looks> = sections.take("looks")?;
        save.cues.iter_mut().zip(looks).for_each(|(cue, looks)| cue.looks = looks);
        let actions: Vec<records::Action> = sections.take("actions")?;
        save.people.iter_mut().zip(actions).for_each(|(person, action)| person.action = action);
        let absences: Vec<(Option<city::Stay>, city::Riding)> = sections.take("absences")?;
        save.people.iter_mut().zip(absences).for_each(|(person, it)| (person.stay, person.riding) = it);
        let acting: Vec<records::Acting> = sections.take("acting")?;
        save.cues.iter_mut().zip(acting).for_each(|(cue, acting)| cue.acting = acting);
        let spreads: Vec<Option<f32>> = sections.take("spreads")?;
        save.crowd.alarms.iter_mut().zip(spreads).for_each(|(alarm, spread)| alarm.spread = spread);
        save.crowd.cleared_alarms = sections.take("cleared alarms")?;
        sections.finish().map(|()| save)
    }

    /// `engine` comes back as [`EnginePart::Sealed`].
    pub fn write(&self, engine: &[u8]) -> Vec<u8> {
        let mut body = Vec::new();
        write_section(&mut body, "crowd", &self.crowd);
        write_section(&mut body, "level", &self.level);
        write_section(&mut body, "shift", &self.shift);
        write_section(&mut body, "roles", &self.roles);
        write_section(&mut body, "zones", &self.zones);
        write_section(&mut body, "followed", &self.followed);
        write_section(&mut body, "people", &self.people);
        write_section(&mut body, "steps", &self.people.iter().map(|it| it.steps).collect::<Vec<_>>());
        write_section(&mut body, "onward", &self.people.iter().map(|it| it.onward).collect::<Vec<_>>());
        write_section(&mut body, "keepers", &self.keepers);
        write_section(&mut body, "orders", &self.orders);
        write_section(&mut body, "cues", &self.cues);
        write_section(&mut body, "looks", &self.cues.iter().map(|it| &it.looks).collect::<Vec<_>>());
        write_section(&mut body, "actions", &self.people.iter().map(|it| it.action).collect::<Vec<_>>());
        write_section(&mut body, "acting", &self.cues.iter().map(|it| &it.acting).collect::<Vec<_>>());
        write_section(
            &mut body,
            "spreads",
            &self.crowd.alarms.iter().map(|it| it.spread).collect::<Vec<_>>(),
        );
        write_section(&mut body, "cleared alarms", &self.crowd.cleared_alarms);
        write_section(&mut body, "falls", &self.falls);
        write_section(&mut body, "prey", &self.prey);
        write_section(&mut body, "clips", &self.clips);
        write_section(&mut body, "signals", &self.signals);
        write_section(
            &mut body,
            "absences",
            &self.people.iter().map(|it| (it.stay, it.riding)).collect::<Vec<_>>(),
        );
        write_section(&mut body, "lives", &self.lives);
        write_section(&mut body, "conveyors", &self.conveyors);
        write_section(&mut body, "carriers", &self.carriers);
        write_section(&mut body, "population", &self.population);
        write_section(&mut body, "habits", &self.habits);
        write_section(&mut body, "tick count", &self.tick_count);
        write_raw_section(&mut body, "checkpoint", &self.checkpoint);
        write_raw_section(&mut body, "engine", engine);
        Self::ENVELOPE.seal(&body)
    }
}
