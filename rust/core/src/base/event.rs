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
    /// At the conveyor with this key.
    Link(u64, LinkEvent),
    /// The carrier with this key has gone, and so many people had to be put down.
    CarrierLost(u64, u32),
}

/// An end is 0 for the start of the link, and else 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkEvent {
    /// Someone has come up to it while nobody was there, and the last has left.
    Occupied,
    Vacated,
    Entered(Id),
    Left(Id),
    /// Its cabin is bound for this end, and takes so many seconds.
    LiftDeparted(u8, f32),
    LiftArrived(u8),
}
