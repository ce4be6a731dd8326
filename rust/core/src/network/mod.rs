//! One crowd on several machines: what a server tells each client, which updates a client takes, and where two peers in
//! lockstep have parted.

mod history;
mod known;
mod peer;
mod publisher;
mod sighting;
mod subscriber;

pub use self::history::{Difference, History, PersonState};
pub use self::publisher::{Interest, Publisher};
pub use self::subscriber::Subscriber;
