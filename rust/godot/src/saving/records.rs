//! What the extension's part of a save holds, and its bytes in each version.

use gentio_core::envelope::{Envelope, Sections, Unreadable, write_section};
use gentio_core::{Command, EnginePart, Id, LoadError};
use glam::Vec3;

use super::nodes::NodeRecord;
use super::values::Token;
use super::version_1;

const ENVELOPE: Envelope = Envelope { mark: b"GENTIO-GODOT", version: 2, checked_since: 2 };

/// Whose it is, and its key.
pub type ValueRecord = (Id, String, Vec<Token>);

/// Each field is a section. One that has been released never changes: see [`Sections`].
#[derive(Default)]
pub struct Records {
    /// The part of a tick that has passed, and the crowd's time when the nodes that move people were last read.
    pub clock: (f64, f64),
    pub values: Vec<ValueRecord>,
    /// Each with whether it is open.
    pub crossings: Vec<(NodeRecord, bool)>,
    /// By the numbers that the core's part gives them.
    pub followed: Vec<Option<NodeRecord>>,
    /// The nodes that move those who were taken over, and the behaviours that sent people on errands.
    pub drivers: Vec<(Id, NodeRecord)>,
    pub senders: Vec<(Id, NodeRecord)>,
    /// When the behaviours are next asked about each person.
    pub offers: Vec<(Id, f64)>,
    /// Those that nobody has heard yet: a topic, a position and a radius.
    pub broadcasts: Vec<(String, Vec3, f32)>,
    /// By the keys that the core's part has: the paths of the meshes that people carry, and the nodes that they watch.
    pub props: Vec<(u64, String)>,
    pub watched: Vec<(u64, NodeRecord)>,
    /// The meshes that have no file, as `props::describe` gives them.
    pub prop_shapes: Vec<(u64, Vec<Token>)>,
    /// Where the players were last read, and the crowd's time then.
    pub players: (Vec<Vec3>, f64),
}

impl Records {
    /// With the commands that give the crowd what the core's part of an earlier version lacks.
    /// `warn` hears of what an earlier version had already lost.
    pub fn read(part: &EnginePart, warn: impl FnMut(String)) -> Result<(Self, Vec<Command>), LoadError> {
        match part {
            EnginePart::Bare { bytes, followed } => {
                version_1::read(bytes, followed, warn).ok_or(LoadError::Damaged)
            }
            EnginePart::Sealed(bytes) => {
                Self::from_sections(bytes).map(|it| (it, Vec::new())).map_err(|problem| match problem {
                    Unreadable::Newer => LoadError::Newer,
                    _ => LoadError::Damaged,
                })
            }
        }
    }

    fn from_sections(bytes: &[u8]) -> Result<Self, Unreadable> {
        let (2.., body) = ENVELOPE.open(bytes)? else { return Err(Unreadable::Damaged) };
        let mut sections = Sections::read(body)?;
        let records = Self {
            clock: sections.take("clock")?,
            values: sections.take("values")?,
            crossings: sections.take("crossings")?,
            followed: sections.take("followed")?,
            drivers: sections.take("drivers")?,
            senders: sections.take("senders")?,
            offers: sections.take("offers")?,
            broadcasts: sections.take("broadcasts")?,
            props: sections.take("props")?,
            watched: sections.take("watched")?,
            players: sections.take("players")?,
            prop_shapes: sections.take("prop_shapes")?,
        };
        sections.finish().map(|()| records)
    }

    pub fn write(&self) -> Vec<u8> {
        let mut body = Vec::new();
        write_section(&mut body, "clock", &self.clock);
        write_section(&mut body, "values", &self.values);
        write_section(&mut body, "crossings", &self.crossings);
        write_section(&mut body, "followed", &self.followed);
        write_section(&mut body, "drivers", &self.drivers);
        write_section(&mut body, "senders", &self.senders);
        write_section(&mut body, "offers", &self.offers);
        write_section(&mut body, "broadcasts", &self.broadcasts);
        write_section(&mut body, "props", &self.props);
        write_section(&mut body, "watched", &self.watched);
        write_section(&mut body, "players", &self.players);
        write_section(&mut body, "prop_shapes", &self.prop_shapes);
        ENVELOPE.seal(&body)
    }
}
