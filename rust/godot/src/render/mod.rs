//! Draws the crowd.

mod cube_mesh;
mod cubes;

pub use self::cubes::Cubes;
