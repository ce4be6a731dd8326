//! What scripts call, by topic.

pub mod generator;
pub mod groups;
pub mod messages;
pub mod nearby;
pub mod orders;
pub mod queries;
pub mod recorder;
pub mod saves;
pub mod traits;
