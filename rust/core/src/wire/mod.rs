//! What a server and its clients send each other, and the bytes of it. Nothing here knows the simulation.
//!
//! All that is read comes from strangers: a reader refuses what is out of range, and allocates no more than the bytes
//! can fill.

mod motion;
mod packet;
mod parts;
mod update;
mod value;

pub(crate) use self::motion::Motion;
pub use self::packet::{Packet, Receipt};
pub(crate) use self::parts::{Body, Clip, Conduct, Cue, Fall, Occupation, Stamp, name_key};
pub use self::update::{BadUpdate, Update};
pub(crate) use self::update::{Change, Entry, Header, Parts, Writer};
pub use self::value::{Value, Values};
