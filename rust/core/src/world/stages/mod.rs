//! The stages of a tick that need more of the crowd than one module knows.

pub mod days;
pub mod mustering;
pub mod offers;
pub mod profile;
pub mod sorting;
pub mod sources;
pub mod thinking;
pub mod waking;
