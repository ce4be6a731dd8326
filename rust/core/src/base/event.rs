//! What the crowd tells its user.

use super::{GroupId, Id};

/// Something that happened to a person. A `u64` is a place's key.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    /// A clip that was played once is over. [`crate::Poses::clip_name`] tells its name by this number.
    ClipFinished(Id, u32),
    /// An attacker is within reach of this person or, with none, of what they chase.
    InReach(Id, Option<Id>),
    /// The player with the key `by` has run someone down at `speed` metres a second, and loses `impulse` newton seconds.
    Hit {
        id: Id,
        by: u64,
        speed: f32,
        impulse: f32,
    },
    /// The player with this key has jostled someone.
    Bumped(Id, u64),
}
