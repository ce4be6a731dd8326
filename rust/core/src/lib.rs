//! A crowd of different people who walk over a level and gather at its places.
//!
//! Data flows one way: [`World::apply`] takes a [`Command`], [`World::tick`] lets time pass, and the outcome is read
//! from [`World::snapshot`] and [`World::take_events`]. Units are metres, seconds, kilograms and years; y is up.
//!
//! Each module uses only those above it:
//!
//! - `base`: ids, events, limits, keyed randomness, portable maths, threads and the envelope of stored formats
//! - `save`: the records of a save, and a reader for each version
//! - `nav`: the ground, and routes over it
//! - `agents`: roles, bodies, the hot record of a walker, and the clip
//! - `wire`: what a server and its clients send each other
//! - `zones`: places, their Voronoi cells, seats and queues; crossings, conveyors and carriers
//! - `groups`: company and formations
//! - `lod`: how important someone is
//! - `motion`: the neighbour grid, the steering models and obstacles
//! - `clusters`: people who are simulated as one
//! - `orders`: the life of an order, from its start to its one outcome
//! - `behavior`: what people mean to do, one module for each behaviour
//! - `scenery`: all that the scene gives, which people only read
//! - `crowd`: all that people change, and the books that keep it in balance
//! - `stepper`: the stages of a tick
//! - `snapshot`: what a game can read
//! - `network`: what each client lacks, and where peers in lockstep have parted
//! - `commands`: what a game can ask for, and what that does
//! - `saving`: from the crowd to a save, and back
//! - `world`: the one entrance
//! - `recording`: tracks and visitors as files

mod agents;
mod base;
mod behavior;
mod clusters;
mod commands;
mod crowd;
mod groups;
mod lod;
mod motion;
mod nav;
mod network;
mod orders;
mod recording;
mod save;
mod saving;
mod scenery;
mod snapshot;
mod stepper;
mod wire;
mod world;
mod zones;

pub use agents::{
    AlarmResponse, Body, COARSEST, Companionship, Cue, CuedClip, Fall, FallEnd, Forecast, Grade, Mood,
    Movement, Odometer, Personality, Prop, RUN_SPEED, Role, Routine, STANDARD_CLIPS, STILL_SPEED, Sex,
    SpeedModel, Stance, Steering, Traits, full_stride_speed, is_same_word, unknown_role,
};
pub use base::plan::Rect;
pub use base::{Event, GroupId, Id, LinkEvent, Refusal, envelope, limits, memory, threads};
pub use commands::{
    Adjustment, Blow, Command, GroupChange, Order, PeopleChange, Reply, SceneChange, Setting,
};
pub use crowd::{Corpses, OpenWorld};
pub use gentio_bake::{
    Bake, BakeError, BakeSettings, BakedCell, CELL_ORIGIN, CELL_SIZE, Cell, HeightField, INSET, Solid, Solids,
};
pub use groups::Formation;
pub use lod::{Clustering, Detail, Viewpoint};
pub use motion::{Obstacle, Passers, SteeringParams, WalkingSide};
pub use nav::level::{BakedTiles, Coat, GroundError, Level, Link, Paint, Patch, Screens, Surface, Usage};
pub use network::{Difference, History, Interest, PersonState, Publisher, Subscriber};
pub use orders::{OrderStatus, Outcome};
pub use recording::Recording;
pub use save::{EnginePart, LoadError, Save};
pub use saving::Start;
pub use scenery::{Area, COMPANY_SHARE, Face, FirstGround, Floors, Notice, Player, Source, Station};
pub use snapshot::{
    Appointment, Census, Days, GroundView, Nearby, People, Person, Places, Portrait, Pose, Poses, Reason,
    Search, Selection, Snapshot, Vicinity,
};
pub use stepper::{Profile, Stage};
pub use wire::{BadUpdate, Packet, Receipt, Update, Value, Values};
pub use world::World;
pub use zones::{
    Activity, Carrier, Conveyor, Crossing, Deck, DeckError, Diagram, HOURS_A_DAY, Hours, LinkKind, Passage,
    Place, Preset, Seat, SeatBlock, Shape,
};
