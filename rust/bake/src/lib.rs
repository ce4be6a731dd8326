//! Finds the walkable ground in a level's geometry, one square cell at a time.
//!
//! `level` gives each cell its faces. `field` finds the floors in a grid of columns and links them. `areas` groups
//! the floors by relief and headroom. `outline` draws round the areas, along the real walls. `mesh` fills them
//! with triangles.

mod areas;
mod bake;
mod field;
mod grid;
mod heights;
mod level;
mod mesh;
mod outline;
mod scan;

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use bake::{Bake, BakeError};
pub use heights::HeightField;

/// A square of the level's plan, by x and z.
pub type Cell = [i32; 2];

/// The side of a cell, in metres.
pub const CELL_SIZE: f32 = 32.0;
/// Cell `[0, 0]` starts at this x and z, so that a small level is one cell and few walls lie on a border.
pub const CELL_ORIGIN: f32 = -15.625;
/// Metres by which the ground's edges stand back from walls and drops.
pub const INSET: f32 = 0.0625;

/// One mesh instance or one collision shape, in level coordinates.
#[derive(Clone, Debug, Default)]
pub struct Solid {
    /// Clockwise from outside.
    pub faces: Vec<[Vec3; 3]>,
    /// Both sides show or collide, so its winding says nothing.
    pub is_two_sided: bool,
}

/// All that is baked.
#[derive(Clone, Debug, Default)]
pub struct Solids {
    pub meshes: Vec<Solid>,
    /// They are upright.
    pub terrains: Vec<Arc<HeightField>>,
}

impl From<Vec<Solid>> for Solids {
    fn from(meshes: Vec<Solid>) -> Self {
        Self { meshes, terrains: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BakeSettings {
    /// The highest step that is climbed, in metres.
    pub step_height: f32,
    /// The steepest slope that is walked, in degrees.
    pub slope: f32,
    /// The least and the greatest corner of the box that holds the ground. Their y may be infinite.
    pub bounds: Option<[Vec3; 2]>,
}

/// The ground of one cell, in level coordinates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BakedCell {
    /// Clockwise from above. Shared corners are bit-equal, and no corner lies on another's side. Sides on the
    /// cell's border lie exactly on it.
    pub triangles: Vec<[Vec3; 3]>,
    /// Metres for each triangle, the least over it; infinite under the sky.
    pub headroom: Vec<f32>,
}
