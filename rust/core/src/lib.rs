//! A crowd of different people who walk over a level and gather at its places.
//!
//! [`World`] is the whole crowd: give it roles, places and a [`Level`], call [`World::tick`], and
//! read positions and events back. Units are metres, seconds, kilograms and years; y is up.

mod detail;
pub mod envelope;
mod ground;
mod groups;
pub mod limits;
mod lists;
mod math;
pub mod memory;
mod mend;
mod minds;
mod motion;
mod people;
mod places;
mod plan;
mod random;
mod recording;
mod routes;
mod save;
mod workers;
mod world;

pub use detail::{COARSEST, Clustering, Detail, Eye, Grade};
pub use ground::{BakedTiles, GroundError, Level, Link, Patch, tiles};
pub use groups::{Formation, GroupId};
pub use minds::{Demeanour, Mood, Stance};
pub use motion::{Manners, Obstacle, Steering};
pub use people::{
    Body, Companionship, Forecast, Personality, Role, Sex, SpeedModel, Traits, is_same_word, unknown_role,
};
pub use places::{Activity, Crossing, Diagram, HOURS_A_DAY, Hours, Passage, Place, Preset, Seat, Shape};
pub use plan::Rect;
pub use recording::Recording;
pub use save::{EnginePart, LoadError, Save};
pub use world::{
    COMPANY_SHARE, Census, Event, Floors, Id, Notice, Person, Pose, Profile, Refusal, Selection, Source,
    Stage, Start, World,
};
