//! What the crowd tells its user.

use super::Id;
use crate::groups::GroupId;

/// Something that happened to a person. A `u64` is a place's key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Spawned(Id),
    Removed(Id),
    Arrived(Id),
    /// There is no way to where they were sent.
    OrderFailed(Id),
    Entered(Id, u64),
    Left(Id, u64),
    /// Someone of a scripted role is free to choose what to do next.
    Undecided(Id),
    /// All of a group are in their places.
    Formed(GroupId),
    /// A new ground has taken over.
    GroundChanged,
}

/// Something in the level that cannot work as it was meant to. Each holds a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    PlaceOffGround(u64),
    /// The place lies on an island, such as the inside of a closed house, where nobody starts.
    PlaceCutOff(u64),
    /// No ground is on the role's layers, so it walks on all of it.
    RoleWithoutGround(u64),
    /// So many of the place's seats have no ground near them.
    SeatsOutOfReach(u64, usize),
}
