//! People who go together: the population's pairs, families and friends, and a script's formations.

mod drill;
mod matchmaking;
mod shapes;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub(crate) use drill::{Drill, Muster};
pub(crate) use matchmaking::{Candidate, Matchmaker};
pub use shapes::Formation;

/// Names one group. It is never used again.
pub type GroupId = i64;

/// The share of their mean speed at which companions walk. Pairs are 7–9% slower than singles in the ETH and
/// UCY recordings.
const COMPANY_PACE: f32 = 0.925;
/// The factor by which the slowest hurries for the others' sake.
const HURRY: f32 = 1.08;
/// The share of their slowest's speed at which a formation marches, which leaves some to close gaps with.
const MARCHING_PACE: f32 = 0.95;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Membership {
    /// Into [`Groups`].
    pub group: u32,
    /// Into its members.
    pub rank: u16,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Group {
    pub id: GroupId,
    /// Rows, the leader first. Empty once the group has ended.
    pub members: SmallVec<[u32; 4]>,
    /// Metres a second.
    pub pace: f32,
    /// Only a script's groups have one.
    pub drill: Option<Box<Drill>>,
}

impl Group {
    /// The drill of a group whose members have places, and do not simply walk abreast.
    pub fn formation(&self) -> Option<&Drill> {
        self.drill.as_deref().filter(|drill| drill.has_places(self.members.len()))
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

#[derive(Default)]
pub(crate) struct Groups {
    pub all: Vec<Group>,
    /// Those of `all` that have a drill, and those that have ended.
    pub drilled: Vec<u32>,
    pub free: Vec<u32>,
    pub by_id: FxHashMap<GroupId, u32>,
    pub last_id: GroupId,
}

impl Groups {
    /// Adds a group with no member yet.
    pub fn add(&mut self) -> u32 {
        self.last_id += 1;
        self.add_with_id(self.last_id)
    }

    /// The same for one that has had its id before.
    pub fn add_with_id(&mut self, id: GroupId) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.all.push(Group::default());
            self.all.len() as u32 - 1
        });
        self.free.reserve(self.all.len() - self.free.len());
        self[index].id = id;
        self.by_id.insert(id, index);
        index
    }

    pub fn remove(&mut self, index: u32) -> Group {
        let group = std::mem::take(&mut self[index]);
        if group.drill.is_some() {
            self.drilled.retain(|&other| other != index);
        }
        self.by_id.remove(&group.id);
        self.free.push(index);
        group
    }

    pub fn set_drill(&mut self, index: u32, drill: Drill) {
        if self[index].drill.replace(Box::new(drill)).is_none() {
            self.drilled.push(index);
        }
    }

    pub fn find(&self, id: GroupId) -> Option<u32> {
        self.by_id.get(&id).copied()
    }
}

impl std::ops::Index<u32> for Groups {
    type Output = Group;

    fn index(&self, index: u32) -> &Group {
        &self.all[index as usize]
    }
}

impl std::ops::IndexMut<u32> for Groups {
    fn index_mut(&mut self, index: u32) -> &mut Group {
        &mut self.all[index as usize]
    }
}
