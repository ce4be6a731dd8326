//! Reads the scene into the simulation, when something in it changes.

mod directions;
pub mod generator;
pub mod ground;
mod host;
mod obstacles;
pub mod problems;
mod reader;
mod startup;
mod viewpoints;

pub use self::host::Host;
pub use self::reader::{SceneReader, Sight, read_followed};
pub use self::startup::{Startup, Tiling};
pub use self::viewpoints::{is_multisampled, marked_nodes, player_nodes, player_of, players};
