//! The game's nodes that stand for a part of the crowd, or govern one.

pub mod bodies;
pub mod crossings;
pub mod promotion;
