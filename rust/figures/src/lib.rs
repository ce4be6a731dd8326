//! What one person looks like: figures, their clips and their impostors.
//!
//! A [`Look`] is one figure with all that draws it. It is one unit tall, stands on the origin and faces +Z.
//! Its left is +X.
//!
//! Each module uses only those before it:
//!
//! - `bone`: where one bone is in one frame
//! - `clip`: loops of movement, and the kinds that every look has
//! - `mesh`: skinned triangles and their finishes
//! - `paint`: the columns of a palette
//! - `impostor`: pictures that stand in for a mesh far off
//! - `look`: one figure, with all of the above
//! - `built_in`: the eight people and the dog
//! - `bake`: a look from a user's model
//! - `store`: a look as bytes

pub mod bake;
mod bone;
pub mod built_in;
mod clip;
pub mod impostor;
mod look;
mod mesh;
mod paint;
pub mod store;

pub use bone::Bone;
pub use clip::{Clip, ClipKind, MOST_CLIPS};
pub use look::{Look, MESH_TIERS};
pub use mesh::{Finish, Mesh, Surface, Vertex};
pub use paint::PAINTS;
