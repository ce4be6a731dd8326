//! From the start to each frame: reading the scene, ticking and signalling.

pub mod backstage;
pub mod behaviors;
pub mod clock;
pub mod playback;
pub mod preview;
pub mod signals;
pub mod start;
pub mod ticker;
pub mod watch;
