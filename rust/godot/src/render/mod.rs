//! Draws the crowd.

mod colouring;
mod cube_mesh;
mod cubes;

pub use self::colouring::Colouring;
pub use self::cubes::Cubes;
