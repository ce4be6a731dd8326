//! Turns a crowd and its cameras into instance buffers, which an engine only has to upload.
//!
//! Each module uses only those before it:
//!
//! - `variation`: what a person's id decides, such as their outfit
//! - `colouring`: what a cube's colour tells
//! - `settings`: what the game has asked of the drawing
//! - `batch`: the instances of one mesh
//! - `cubes`: the crowd as boxes
//! - `person`: one person in one frame, as the humanoids need them
//! - `clip_table`: a look's clips, without their frames
//! - `animator`: the cross-fades of one person
//! - `face`: moods, blinks and speech
//! - `tiers`: which mesh or impostor draws someone
//! - `instancer`: people in, batches out
//! - `look_table`: which look each person has
//! - `humanoids`: the crowd as animated figures

mod animator;
mod batch;
mod clip_table;
mod colouring;
mod cubes;
mod face;
mod humanoids;
mod instancer;
mod look_table;
mod person;
mod settings;
mod tiers;
mod variation;

pub use batch::Batch;
pub use colouring::Colouring;
pub use cubes::{CUBE_FLOATS, Cubes};
pub use humanoids::Humanoids;
pub use instancer::{Cue, Cues, INSTANCE_FLOATS, Instance, Instancer, LookBatches};
pub use look_table::{NewFigure, RoleLooks, figure_of, tint_palette};
pub use person::{Demeanour, TINY, VisiblePerson};
pub use settings::Settings;
pub use tiers::{IMPOSTOR, TIERS};
pub use variation::{character_of, outfit_of};
