//! Everyone's state in the last ticks, to find where two peers in lockstep have parted.

use std::borrow::Cow;
use std::collections::VecDeque;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::envelope::{Envelope, Packed};
use crate::base::{Id, Refusal, limits};
use crate::snapshot::Snapshot;

const FORMAT: Packed = Packed {
    envelope: Envelope { mark: b"GENTIO-HISTORY", version: 1, checked_since: 1 },
    most_bytes: 24 * limits::HISTORY_PEOPLE,
};

/// All that the hash is made of.
#[derive(Clone, Debug, PartialEq)]
pub struct PersonState {
    pub position: Vec3,
    pub state: String,
}

#[derive(Debug, PartialEq)]
pub struct Difference {
    pub tick: u64,
    /// Whether that is the first tick that both have, so that they may have parted before.
    pub is_oldest: bool,
    /// The lowest of those who differ, and how many do.
    pub id: Id,
    pub count: usize,
    /// Here and there. None where that peer has no such person.
    pub states: [Option<PersonState>; 2],
}

/// An id, the bits of a position, and the number of a state. They are in the order of the ids.
type Tick = Vec<(Id, [[u8; 4]; 3], u8)>;

#[derive(Default, Serialize, Deserialize)]
pub struct History {
    #[serde(skip)]
    length: usize,
    states: Vec<Cow<'static, str>>,
    /// They follow each other.
    ticks: VecDeque<(u64, Tick)>,
}

impl History {
    /// Ticks, or 0 for none.
    pub(crate) fn set_length(&mut self, length: usize) {
        self.length = length.min(limits::HISTORY_TICKS);
        self.trim();
    }

    /// With the same length, and nothing in it.
    pub(crate) fn successor(&self) -> Self {
        Self { length: self.length, ..Self::default() }
    }

    /// After a tick.
    pub(crate) fn note(&mut self, snapshot: Snapshot) {
        if self.length == 0 {
            return;
        }
        let people = snapshot.people();
        let record = |id| {
            let state = people.state(id)?;
            let number = self.states.iter().position(|it| it == state).unwrap_or(self.states.len());
            self.states.extend((number == self.states.len()).then(|| state.into()));
            Some((id, people.position(id)?.to_array().map(f32::to_le_bytes), number as u8))
        };
        let tick = people.ids().into_iter().filter_map(record).collect();
        self.ticks.push_back((snapshot.tick_count(), tick));
        self.trim();
    }

    pub fn write(&self) -> Vec<u8> {
        FORMAT.write(self)
    }

    /// With another peer's, as that wrote it. None if they agree in every tick that both have.
    pub fn first_difference(&self, bytes: &[u8]) -> Result<Option<Difference>, Refusal> {
        let other: Self = FORMAT.read(bytes).map_err(|_| Refusal::NoHistory)?;
        let first =
            self.ticks.front().zip(other.ticks.front()).map_or(0, |(own, theirs)| own.0.max(theirs.0));
        let [own, theirs] = [self, &other].map(|it| it.ticks.iter().skip_while(move |it| it.0 < first));
        let mut both = own.zip(theirs).take_while(|(own, theirs)| own.0 == theirs.0).peekable();
        both.peek().ok_or(Refusal::HistoriesApart)?;
        Ok(both.find_map(|((tick, own), (_, theirs))| {
            let find = |id| [(self, own), (&other, theirs)].map(|(history, tick)| history.find(tick, id));
            let mut ids: Vec<_> =
                own.iter().chain(theirs).map(|it| it.0).filter(|&id| find(id)[0] != find(id)[1]).collect();
            ids.sort_unstable();
            ids.dedup();
            let state = |(position, state): ([[u8; 4]; 3], &str)| PersonState {
                position: position.map(f32::from_le_bytes).into(),
                state: state.replace('\0', ""),
            };
            let (id, is_oldest) = (*ids.first()?, *tick == first);
            Some(Difference {
                tick: *tick,
                is_oldest,
                id,
                count: ids.len(),
                states: find(id).map(|it| it.map(state)),
            })
        }))
    }

    fn find(&self, tick: &Tick, id: Id) -> Option<([[u8; 4]; 3], &str)> {
        let (_, position, state) = tick[tick.binary_search_by_key(&id, |it| it.0).ok()?];
        Some((position, self.states.get(usize::from(state))?))
    }

    fn trim(&mut self) {
        let most =
            self.ticks.back().map_or(0, |it| limits::HISTORY_PEOPLE / it.1.len().max(1)).min(self.length);
        self.ticks.drain(..self.ticks.len().saturating_sub(most));
    }
}
