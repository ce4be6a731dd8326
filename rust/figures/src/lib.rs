//! What one person looks like: figures, their clips and their impostors.
//!
//! A [`Look`] is one figure with all that draws it. It is one unit tall, stands on the origin and faces +Z.
//! Its left is +X.
//!
//! Each module uses only those before it:
//!
//! - `words`: what a name tells
//! - `bone`: where one bone is in one frame
//! - `clip`: loops of movement, and the kinds that every look has
//! - `finish`: how a surface takes the light
//! - `mesh`: skinned triangles
//! - `skeleton`: the joints by name, and which bones are the head and the legs
//! - `paint`: the columns of a palette
//! - `impostor`: pictures that stand in for a mesh far off
//! - `look`: one figure, with all of the above
//! - `built_in`: the eight people and the dog
//! - `character`: what is kept of a user's model
//! - `falls`: blows and falls for a character that has none of its own
//! - `variety`: a look from a character, with its palettes and optional parts
//! - `bake`: a character from a user's model
//! - `store`: a character as bytes

pub mod bake;
mod bone;
pub mod built_in;
mod character;
mod clip;
mod falls;
mod finish;
pub mod impostor;
mod look;
mod mesh;
mod paint;
mod skeleton;
pub mod store;
mod variety;
mod words;

pub use bone::{Bone, transforms};
pub use character::{Character, Piece};
pub use clip::{ACTIONS, ATTACK, Clip, ClipKind, DIE, GESTURES, GET_UP, HIT, MOST_CLIPS, Seat};
pub use finish::{Finish, Mode};
pub use look::{Look, MESH_TIERS};
pub use mesh::{Mesh, Surface, Vertex};
pub use paint::{OUTFITS, PAINTS, Palette};
pub use skeleton::{Joint, Limb, Mark, Skeleton};
pub use variety::{PartGroup, Variety};
pub use words::{is_held, plain_bone_name, side_of};
