//! Where people can walk, and the ways there.

pub(crate) mod ground;
mod networks;
pub(crate) mod outline;
pub(crate) mod routes;
mod routing;

pub(crate) use networks::Networks;
pub(crate) use outline::Hole;
pub(crate) use routing::Routing;
