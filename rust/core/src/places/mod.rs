//! Places: what the user describes, the Voronoi diagram, and who is inside each.

mod admission;
mod diagram;
mod place;
mod site;
mod sites;

pub use diagram::Diagram;
pub use place::{Place, Shape};
pub(crate) use site::Site;
pub(crate) use sites::Sites;
