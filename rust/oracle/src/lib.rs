//! Levels drawn at random, and a judge of walks that shares no code with the core or the baker.
//!
//! The [`Oracle`] lays a lattice of 0.1 m over every floor of a [`Terrain`], finds the walls between its nodes on
//! the exact geometry, and measures how far each node is from them. It asks twice: for a body that is a little too
//! large, and for one that is a little too small. What lies between is [`Verdict::Unsure`].
//!
//! Units are metres, and y is up. A `Vec2` is an x and a z.

mod body;
mod buckets;
mod clearance;
mod generator;
mod lattice;
mod level;
mod mesh;
mod oracle;
mod outline;
mod prism;
mod random;
mod search;
mod terrain;
mod trail;
mod walks;

pub use body::Body;
pub use generator::generate;
pub use level::{Level, Link, Obstacle, Solids};
pub use mesh::Mesh;
pub use oracle::{GOAL_RADIUS, OUT_OF_REACH, Oracle, Verdict, Walk};
pub use outline::rectangle;
pub use prism::Prism;
pub use search::Route;
pub use terrain::{Floor, SLOPE, STEP_HEIGHT, Terrain};
pub use trail::{Referee, Trespass};
