//! Why a call changed nothing.

use std::ops::RangeInclusive;

use glam::Vec3;

use crate::base::limits;
use crate::base::memory::OutOfMemory;

/// Each message names the argument, the cause and the fix.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    UnknownRole(String),
    #[error("{name} is {point}. Pass a finite point within {} m of the origin", limits::DISTANCE)]
    BadPoint { name: &'static str, point: Vec3 },
    #[error("{name} is {value}. Pass a number from {} to {}", .limits.start(), .limits.end())]
    BadNumber { name: &'static str, value: f32, limits: RangeInclusive<f32> },
    #[error("there are {ids} ids and {targets} targets. Pass one target for each id")]
    UnequalLengths { ids: usize, targets: usize },
    #[error("that makes {0} people, and the limit is {limit}. Ask for fewer", limit = limits::PEOPLE)]
    TooManyPeople(usize),
    #[error("the level has {0} zones, and the limit is {limit}. Remove some", limit = limits::PLACES)]
    TooManyPlaces(usize),
    #[error("the level has {0} areas, and the limit is {limit}. Remove some", limit = limits::AREAS)]
    TooManyAreas(usize),
    #[error(
        "the level's areas have {0} different lists of roles, and the limit is {limit}. Give more of them the same list",
        limit = limits::AUDIENCES
    )]
    TooManyAudiences(usize),
    #[error("the level has {0} posts, and the limit is {limit}. Remove some", limit = limits::STATIONS)]
    TooManyStations(usize),
    #[error("the level has {0} carriers, and the limit is {limit}. Remove some", limit = limits::CARRIERS)]
    TooManyCarriers(usize),
    #[error("no role has the need \"{0}\". Add it to the needs of an AgentRole")]
    UnknownNeed(String),
    #[error("that makes a group of {0}, and the limit is {limit}. Form several", limit = limits::GROUP)]
    GroupTooLarge(usize),
    #[error("none of the ids names anyone. Pass the ids of people who are in the crowd")]
    Nobody,
    #[error("the same group is given twice. Pass two different groups")]
    SameGroup,
    #[error("{limit} alarms stand, which is the limit. Clear some", limit = limits::ALARMS)]
    TooManyAlarms,
    #[error("{limit} different names and tags have been hunted, which is the limit. Use one of those", limit = limits::PREY)]
    TooMuchPrey,
    #[error("that zone is not in this crowd's level. Add it to the level first")]
    UnknownPlace,
    #[error("the level has no ground just now. Add a region first")]
    NoGround,
    #[error("every role's share is 0, so nobody is placed. Give a role a share above 0")]
    NoShares,
    #[error("the save has {0} bytes, and the limit is {limit}. Keep less in set_agent_data", limit = limits::SAVE)]
    SaveTooLarge(usize),
    #[error("this crowd is a replica, which only shows what its server tells it. Call this on the server")]
    Replica,
    #[error("{limit} peers get updates, which is the limit. Call forget_peer for those who have left", limit = limits::PEERS)]
    TooManyPeers,
    #[error("the bytes are no history of this Gentío. Pass what get_state_history returned")]
    NoHistory,
    #[error("the two histories have no tick in common. Raise debug_history_ticks on both peers")]
    HistoriesApart,
    #[error("the crowd has no ground yet. Start it first")]
    NotStarted,
    #[error("{0}. Ask for fewer people")]
    OutOfMemory(#[from] OutOfMemory),
}

pub(crate) fn check_points(name: &'static str, points: &[Vec3]) -> Result<(), Refusal> {
    match points.iter().find(|&&point| !limits::is_in_range(point)) {
        Some(&point) => Err(Refusal::BadPoint { name, point }),
        None => Ok(()),
    }
}

pub(crate) fn check_number(
    name: &'static str,
    value: f32,
    limits: RangeInclusive<f32>,
) -> Result<(), Refusal> {
    if limits.contains(&value) { Ok(()) } else { Err(Refusal::BadNumber { name, value, limits }) }
}
