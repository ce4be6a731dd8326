//! Walks of the core's people, judged by `gentio-oracle`.

mod attempt;
pub mod drawing;
mod gltf;
pub mod samples;
mod tally;
mod trial;

pub use attempt::{Attempt, Fault};
pub use tally::Tally;
pub use trial::Trial;
