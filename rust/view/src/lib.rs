//! Turns a crowd and its cameras into instance buffers, which an engine only has to upload.
//!
//! Each module uses only those before it:
//!
//! - `variation`: what a person's id decides, such as their outfit
//! - `colouring`: what a cube's colour tells
//! - `settings`: what the game has asked of the drawing
//! - `batch`: the instances of one mesh
//! - `cubes`: the crowd as boxes
//! - `clip_table`: which clip someone plays and its phase, from the simulation alone
//! - `person`: one person in one frame, as the humanoids need them
//! - `animator`: the cross-fades of one person
//! - `face`: moods, blinks and speech
//! - `surroundings`: the floor under someone, what they look at and what they carry
//! - `gaze`: the turn of one head
//! - `footing`: one person's feet on stairs and slopes
//! - `incline`: those who lie on them
//! - `posture`: all of those together, and where that puts a joint
//! - `tiers`: which mesh or impostor draws someone
//! - `instance`: one person as the shader's numbers
//! - `instancer`: people in, batches out
//! - `sectors`: the parts of the plan that have batches of their own
//! - `look_table`: which look each person has
//! - `humanoids`: the crowd as animated figures

mod animator;
mod batch;
mod clip_table;
mod colouring;
mod cubes;
mod face;
mod footing;
mod gaze;
mod humanoids;
mod incline;
mod instance;
mod instancer;
mod look_table;
mod person;
mod posture;
mod sectors;
mod settings;
mod surroundings;
mod tiers;
mod variation;

pub use animator::{Blend, Playback};
pub use batch::Batch;
pub use clip_table::{ClipTable, Playing};
pub use colouring::Colouring;
pub use cubes::{CUBE_FLOATS, Cubes};
pub use humanoids::{Humanoids, Request};
pub use instance::{CLOCK_UNIT, INSTANCE_FLOATS, Instance, PACKED_UNIT, bits};
pub use instancer::{Instancer, LookBatches, LookInfo, Moment};
pub use look_table::{RoleLooks, figure_of};
pub use person::{TINY, Tint, VisiblePerson};
pub use posture::Posture;
pub use sectors::{Sector, SectorId, Sectors, WHOLE};
pub use settings::{Lamp, Settings};
pub use surroundings::{Level, PropSize, Sights, Surroundings};
pub use tiers::{IMPOSTOR, TIERS, TriangleBudget};
pub use variation::{character_of, look_seed_of, outfit_of};
