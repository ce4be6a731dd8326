//! Places: what the user describes, the Voronoi diagram, and who is inside each.

mod admission;
mod carrier;
mod conveyor;
mod crossings;
mod day;
mod deck;
mod diagram;
pub(crate) mod generator;
mod hours;
mod links;
mod place;
mod posts;
mod preset;
mod rows;
mod seat_block;
mod site;
mod sites;
mod transit;
mod vacancies;

pub(crate) use admission::{Admission, Attendance};
pub use carrier::Carrier;
pub(crate) use conveyor::Conveyors;
pub use conveyor::{Conveyor, LinkKind};
pub use crossings::{Crossing, Passage};
pub(crate) use crossings::{Crossings, Extent};
pub(crate) use day::DayClock;
pub use deck::{Deck, DeckError};
pub use diagram::Diagram;
pub use hours::{HOURS_A_DAY, Hours};
pub use place::{Activity, Place, Seat, Shape};
pub(crate) use posts::Post;
pub use preset::Preset;
pub use seat_block::SeatBlock;
pub(crate) use site::Site;
pub(crate) use sites::Sites;
pub(crate) use transit::{Tracked, Transit};
