//! What does not change about a person.

use super::{Body, Personality};
use crate::base::Id;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Identity {
    pub id: Id,
    /// Counts the people of this crowd, and keys their randomness.
    pub number: u64,
    /// A row of the role table.
    pub role: u32,
    pub body: Body,
    pub personality: Personality,
    /// Whether they are of the population, and not spawned.
    pub is_resident: bool,
    pub is_pet: bool,
}
