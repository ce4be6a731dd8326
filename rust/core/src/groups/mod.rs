//! People who go together: the population's pairs, families and friends, and a script's formations.

mod frame;
mod matchmaking;
mod shapes;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use slotmap::SlotMap;
use smallvec::SmallVec;

use crate::base::GroupId;

pub(crate) use frame::{FormationFrame, GroupState};
pub(crate) use matchmaking::{Candidate, Matchmaker};
pub use shapes::Formation;

slotmap::new_key_type! {
    /// Finds a group at once, for as long as it lasts.
    pub(crate) struct GroupKey;
}

/// The share of their mean speed at which companions walk. Pairs are 7–9% slower than singles in the ETH and
/// UCY recordings.
const COMPANY_PACE: f32 = 0.92;
/// The factor by which the slowest hurries for the others' sake.
const HURRY: f32 = 1.08;
/// The share of their slowest's speed at which a formation marches, which leaves some to close gaps with.
const MARCHING_PACE: f32 = 0.95;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Membership {
    pub group: GroupKey,
    /// Into its members.
    pub rank: u16,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Group {
    pub id: GroupId,
    /// Rows, the leader first.
    pub members: SmallVec<[u32; 4]>,
    /// Metres a second.
    pub pace: f32,
    /// Only a script's groups have one.
    pub frame: Option<Box<FormationFrame>>,
}

impl Group {
    /// The frame of a group whose members have places, and do not simply walk abreast.
    pub fn formation(&self) -> Option<&FormationFrame> {
        self.frame.as_deref().filter(|frame| frame.has_places(self.members.len()))
    }

    /// Sets the pace for members who prefer `speeds`.
    pub fn agree_on_pace(&mut self, speeds: impl Iterator<Item = f32> + Clone) {
        let mean = speeds.clone().sum::<f32>() / speeds.clone().count().max(1) as f32;
        let slowest = speeds.fold(mean, f32::min);
        self.pace = match self.formation() {
            Some(_) => MARCHING_PACE * slowest,
            None => (COMPANY_PACE * mean).min(HURRY * slowest),
        };
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Groups {
    all: SlotMap<GroupKey, Group>,
    /// Those that have a frame.
    scripted: Vec<GroupKey>,
    #[serde(skip)]
    by_id: FxHashMap<GroupId, GroupKey>,
    #[serde(skip)]
    last_id: GroupId,
}

impl Groups {
    /// None, after the one with this id.
    pub fn after(last_id: GroupId) -> Self {
        Self { last_id, ..Self::default() }
    }

    /// For those that were read from bytes.
    pub fn restored(self, last_id: GroupId) -> Self {
        Self { by_id: self.all.iter().map(|(key, group)| (group.id, key)).collect(), last_id, ..self }
    }

    pub fn last_id(&self) -> GroupId {
        self.last_id
    }

    pub fn all(&self) -> impl Iterator<Item = (GroupKey, &Group)> {
        self.all.iter()
    }

    /// Whether those that are listed as scripted are those that have a frame.
    pub fn is_sound(&self) -> bool {
        let mut listed = self.scripted.clone();
        listed.sort_unstable();
        self.all().filter(|it| it.1.frame.is_some()).map(|it| it.0).eq(listed)
    }

    /// Adds a group with no member yet.
    pub fn add(&mut self) -> GroupKey {
        self.last_id += 1;
        self.add_with_id(self.last_id)
    }

    /// The same for one that has had its id before.
    pub fn add_with_id(&mut self, id: GroupId) -> GroupKey {
        let key = self.all.insert(Group { id, ..Group::default() });
        self.by_id.insert(id, key);
        key
    }

    pub fn remove(&mut self, key: GroupKey) -> Group {
        let group = self.all.remove(key).unwrap_or_default();
        if group.frame.is_some() {
            self.scripted.retain(|&other| other != key);
        }
        self.by_id.remove(&group.id);
        group
    }

    pub fn set_frame(&mut self, key: GroupKey, frame: FormationFrame) {
        if self[key].frame.replace(Box::new(frame)).is_none() {
            self.scripted.push(key);
        }
    }

    pub fn find(&self, id: GroupId) -> Option<GroupKey> {
        self.by_id.get(&id).copied()
    }

    pub fn for_each_scripted(&mut self, mut act: impl FnMut(&mut Group)) {
        self.scripted.iter().for_each(|&key| act(&mut self.all[key]));
    }
}

impl std::ops::Index<GroupKey> for Groups {
    type Output = Group;

    #[inline]
    fn index(&self, key: GroupKey) -> &Group {
        &self.all[key]
    }
}

impl std::ops::IndexMut<GroupKey> for Groups {
    fn index_mut(&mut self, key: GroupKey) -> &mut Group {
        &mut self.all[key]
    }
}
