//! All that people change. The modules here keep its parts in balance with each other, and only read the scenery.

mod addresses;
pub(crate) mod admit;
mod alarms;
mod away;
pub(crate) mod capture;
mod cues;
pub(crate) mod falling;
mod falls;
pub(crate) mod indoors;
mod keepers;
mod lives;
pub(crate) mod matching;
pub(crate) mod membership;
pub(crate) mod mirror;
pub(crate) mod placing;
pub(crate) mod plans;
pub(crate) mod presence;
mod roster;
pub(crate) mod sending;
mod strays;
mod targets;
pub(crate) mod tasks;
pub(crate) mod visits;

pub(crate) use self::addresses::Addresses;
pub(crate) use self::alarms::Alarms;
pub(crate) use self::away::Away;
pub(crate) use self::cues::Cues;
pub use self::falls::Corpses;
pub(crate) use self::falls::Falls;
pub(crate) use self::keepers::Keepers;
pub(crate) use self::lives::Lives;
pub(crate) use self::roster::Roster;
pub(crate) use self::targets::FollowTargets;
use crate::base::{Event, Id, Time};
use crate::behavior::{Prey, PreyKinds};
use crate::groups::{Group, Groups};
use crate::nav::Routing;
use crate::orders::Orders;
use crate::zones::{Attendance, Transit};

/// Keeps the population round the viewpoints.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OpenWorld {
    /// Metres. With 0 the population is all over the level.
    pub radius: f32,
    /// Metres beyond which a camera shows nobody. With 0 only its far plane counts.
    pub sight: f32,
}

/// The parts, side by side, so that a stage can borrow just those that it needs.
#[derive(Default)]
pub(crate) struct Crowd {
    pub seed: u64,
    pub time: Time,
    pub roster: Roster,
    pub away: Away,
    pub groups: Groups,
    pub orders: Orders,
    pub routing: Routing,
    pub attendance: Attendance,
    pub alarms: Alarms,
    pub targets: FollowTargets,
    pub prey: PreyKinds,
    pub falls: Falls,
    pub corpses: Corpses,
    pub cues: Cues,
    pub keepers: Keepers,
    pub addresses: Addresses,
    pub lives: Lives,
    pub transit: Transit,
    pub open_world: OpenWorld,
    /// The population that was last asked for.
    pub population: Option<usize>,
    /// Those whom the game cares about, so that an open world keeps them.
    pub kept: rustc_hash::FxHashSet<Id>,
    /// Oldest first.
    pub events: Vec<Event>,
    /// Those who have reached an exit, and leave at the end of the tick.
    pub departures: Vec<Id>,
    /// Those who have gone in at a door, and are soon taken out of the simulation.
    pub entrants: Vec<Id>,
    pub company_share: f32,
    /// Whether the first population starts in the middle of its day.
    pub starts_warm: bool,
    /// Whether a script decides for everyone, and not only for scripted roles.
    pub offers_all: bool,
    /// Ticks since the start.
    pub tick_count: u64,
    /// Whether a load takes up the ids of its save as they are, so that all peers give out the same.
    pub is_lockstep: bool,
    /// That of a replica.
    pub mirror: Option<Box<mirror::Mirror>>,
}

impl Crowd {
    /// With those who are away.
    pub fn count(&self) -> usize {
        self.roster.count() + self.away.count()
    }

    pub fn has(&self, id: Id) -> bool {
        self.roster.find(id).is_some() || self.away.get(id).is_some()
    }

    /// What a replica has been told of someone.
    #[inline]
    pub fn mirrored(&self, id: Id) -> Option<&mirror::Mirrored> {
        self.mirror.as_ref()?.people.get(&id)
    }

    /// That of the person in `row`. A company of one lasts only while others of it are indoors.
    pub fn group_of(&self, row: usize) -> Option<&Group> {
        let group = &self.groups[self.roster[row].mind.membership?.group];
        (group.members.len() > 1 || group.frame.is_some() || self.away.has_any_indoors(group.id))
            .then_some(group)
    }

    /// The key of the door whose visitor they are.
    pub fn door_of(&self, person: &crate::save::records::Person) -> Option<u64> {
        self.addresses.key(person.stay.filter(|it| it.is_visitor)?.address)
    }

    /// Those of `ids` who are not dead.
    pub fn living(&self, ids: &[Id]) -> Vec<Id> {
        ids.iter().copied().filter(|&id| !self.falls.is_dead(id)).collect()
    }

    /// One more, or one fewer, goes after it.
    pub fn count_pursuers(&mut self, prey: Option<Prey>, change: i32) {
        match prey {
            Some(Prey::Thing(number)) => self.targets.count_followers(number, change),
            Some(Prey::Kind(number)) => {
                let hunters = &mut self.prey.0[number as usize].hunters;
                *hunters = hunters.saturating_add_signed(change);
            }
            None => {}
        }
    }

    /// Calls `act` with the row of each of `ids` who is in the simulation.
    pub fn for_each(&mut self, ids: &[Id], mut act: impl FnMut(&mut Self, usize)) {
        for &id in ids {
            if let Some(row) = self.roster.find(id) {
                act(self, row);
            }
        }
    }
}
