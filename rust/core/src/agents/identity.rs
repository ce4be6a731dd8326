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

impl Identity {
    /// Whether they are too young to be left by those whom they are with.
    pub fn is_small_child(&self) -> bool {
        /// Years.
        const OLD_ENOUGH: f32 = 12.0;
        self.body.age < OLD_ENOUGH && !self.is_pet
    }

    pub fn needs_a_grown_up(&self) -> bool {
        self.is_pet || self.is_small_child()
    }
}
