//! A level as the engine hands it over, in global coordinates.

use glam::Vec3;

use crate::base::limits;
use crate::base::memory::OutOfMemory;

/// Everything that the ground is made from.
#[derive(Clone, Debug, Default)]
pub struct Level {
    /// The ground itself.
    pub patches: Vec<Patch>,
    /// These are no ground, but give their cost and layers to the ground that they lie on.
    pub marks: Vec<Patch>,
    pub links: Vec<Link>,
    /// The geometry that the patches were baked from, if any. Feet stand on this, as a bake lies
    /// centimetres off it.
    pub solid: Vec<[Vec3; 3]>,
}

/// One navigation mesh. Where two overlap, the smaller one's cost and layers apply.
#[derive(Clone, Debug)]
pub struct Patch {
    /// Triangles of either winding. Slivers, duplicates and overlaps are welcome.
    pub triangles: Vec<[Vec3; 3]>,
    /// Metres by which the mesh's edges already stand back from the real walls.
    pub inset: f32,
    /// What a metre here counts for in a route.
    pub cost: f32,
    /// It is open to the roles that share a bit with this.
    pub layers: u32,
}

impl Default for Patch {
    fn default() -> Self {
        Self { triangles: Vec::new(), inset: 0.0, cost: 1.0, layers: 1 }
    }
}

impl Patch {
    /// Adds a convex polygon.
    pub fn add_polygon(&mut self, corners: &[Vec3]) {
        let fan = corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]]);
        self.triangles.extend(fan);
    }
}

/// A straight way between two points of the ground, with no ground needed in between.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub ends: [Vec3; 2],
    /// If not, it leads from the first end to the second.
    pub is_two_way: bool,
    pub cost: f32,
    pub layers: u32,
}

/// Why a level makes no ground.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum GroundError {
    #[error("the ground has no polygon that can be walked on. Give the level a floor")]
    Empty,
    #[error(
        "the ground has a corner that is not finite, or is over {} m from the origin. Fix that \
         mesh or its transform",
        limits::DISTANCE
    )]
    OutOfRange,
    #[error(
        "the ground has {0} triangles, and the limit is {limit}. Use a coarser navigation mesh",
        limit = limits::TRIANGLES
    )]
    TooManyTriangles(usize),
    #[error("the level has {0} links, and the limit is {limit}. Remove some", limit = limits::LINKS)]
    TooManyLinks(usize),
    #[error("{0}. Use a coarser navigation mesh")]
    OutOfMemory(#[from] OutOfMemory),
}
