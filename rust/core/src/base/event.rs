//! What the crowd tells its user.

use super::{GroupId, Id};

/// Something that happened to a person. A `u64` is a place's key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Spawned(Id),
    Removed(Id),
    /// An order that has an end gets one of these two.
    Arrived(Id),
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
