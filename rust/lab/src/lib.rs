//! Experiments on the core, shared by `cargo lab` and the tests.

pub mod battles;
mod calls;
pub mod churn;
pub mod cities;
pub mod dense;
pub mod ground_costs;
pub mod judged;
pub mod levels;
pub mod lines;
pub mod outdoors;
pub mod recording;
pub mod rides;
mod run;
pub mod scenes;
pub mod trials;

pub use calls::{Calls, Reads};
pub use run::{Run, TICK};
