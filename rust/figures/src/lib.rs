//! What a crowd looks like: figures, their clips and impostors, and who is drawn how.
//!
//! A [`Look`] is one figure with all that draws it. It is [built in](built_in) or [baked](bake) from a
//! model. A [`stage::Stage`] turns the people in view into instances of looks.
//!
//! A look is one unit tall, stands on the origin and faces +Z. Its left is +X.

pub mod bake;
mod bone;
pub mod built_in;
mod clip;
pub mod impostor;
mod look;
pub mod stage;
pub mod store;

pub use bone::Bone;
pub use clip::{Clip, MOST_CLIPS, State};
pub use look::{Finish, Look, MESH_TIERS, Mesh, Surface, Vertex};
