//! Reads the scene into the simulation, when something in it changes.

mod eyes;
pub mod generator;
pub mod ground;
mod host;
mod obstacles;
pub mod problems;
mod reader;
mod startup;

pub use self::eyes::{players, read_eyes};
pub use self::host::Host;
pub use self::reader::{SceneReader, read_followed};
pub use self::startup::Startup;
