//! Where people can walk, and the ways there.
//!
//! A `level` is cut into tiles by `tiling`, one cell of a grid at a time. The tiles make a `ground`, over which
//! `routes` are searched.

pub(crate) mod ground;
pub(crate) mod level;
mod networks;
pub(crate) mod routes;
mod routing;
pub(crate) mod size;
pub(crate) mod tiling;

pub(crate) use level::{Hole, Terrain};
pub(crate) use networks::{Heritage, Job, Networks, Stepwise, Tiled};
pub(crate) use routing::Routing;
pub(crate) use size::Size;
