//! A level as the engine hands it over, and as tiling reads it.
//!
//! The level's coordinates are the global ones at the start. They go along when the level is shifted.

mod atlas;
mod baked;
mod blocks;
pub(crate) mod footprint;
mod grid;
mod hole;
mod paint;
mod screens;
mod surface;
mod terrain;
mod tract;
mod window;

use std::collections::BTreeSet;
use std::sync::Arc;

use gentio_bake::{Bake, BakedCell, Cell};
use glam::{Vec3, Vec3Swizzles};
use serde::Serialize;

pub(crate) use self::atlas::{Atlas, Blueprint};
pub use self::baked::BakedTiles;
use self::grid::Grid;
pub(crate) use self::hole::Hole;
pub use self::paint::{Coat, Paint};
pub use self::screens::Screens;
pub use self::surface::Surface;
pub(crate) use self::terrain::Terrain;
pub(crate) use self::tract::{Access, Tract, Tracts};
pub(crate) use self::window::{Mesh, Paving, Window};
use crate::base::limits;
use crate::base::memory::OutOfMemory;
use crate::base::plan::{Rect, lift};

/// Everything that the ground is made from. A new level costs least if it shares what is unchanged with the last.
#[derive(Clone)]
pub struct Level {
    /// Ground.
    pub patches: Vec<Arc<Patch>>,
    /// These are no ground, but give their costs and layers to the ground that they lie on.
    pub marks: Vec<Arc<Patch>>,
    pub links: Vec<Link>,
    /// Ground too. Its further cells are baked when someone needs them.
    pub bake: Option<Arc<Bake>>,
    /// Feet stand on this, as a navigation mesh lies centimetres off its floor.
    pub surface: Option<Arc<Surface>>,
    /// It gives its costs to the ground that no mark lies on.
    pub paint: Option<Arc<Paint>>,
    /// Metres from the ground within which a link's end is joined to it, up to 4.
    pub link_reach: f32,
}

impl Default for Level {
    fn default() -> Self {
        Self {
            patches: Vec::new(),
            marks: Vec::new(),
            links: Vec::new(),
            bake: None,
            surface: None,
            paint: None,
            link_reach: 1.5,
        }
    }
}

impl std::fmt::Debug for Level {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Level")
            .field("patches", &self.patches)
            .field("links", &self.links)
            .finish_non_exhaustive()
    }
}

impl Level {
    /// Calls `visit` with each triangle of its patches and of the first cells of its bake.
    pub(crate) fn for_each_face(&self, mut visit: impl FnMut(&[Vec3; 3])) {
        self.patches.iter().flat_map(|patch| &patch.triangles).for_each(&mut visit);
        self.first_baked().for_each(|cell| cell.triangles.iter().for_each(&mut visit));
    }

    /// A whole point in the middle.
    pub(crate) fn anchor(&self) -> Vec3 {
        let corners = self.patches.iter().flat_map(|patch| patch.triangles.as_flattened()).map(|at| at.xz());
        let none = BTreeSet::new();
        let baked = self.baked_cells(&none).map(|cell| Grid::default().area(cell).centre());
        let middle = lift(Rect::around(corners.chain(baked)).centre().round(), 0.0);
        if limits::is_in_range(middle) { middle } else { Vec3::ZERO }
    }

    /// Whether its bake has cells besides the first.
    pub(crate) fn has_further_cells(&self) -> bool {
        self.bake.as_ref().is_some_and(|bake| !bake.is_whole())
    }

    /// The cells of its bake that meet `area` and are neither among the first nor the `further`.
    pub(crate) fn unbaked_cells(&self, area: Rect, further: &BTreeSet<Cell>) -> impl Iterator<Item = Cell> {
        let is_unbaked = move |&cell: &Cell| {
            self.bake.as_ref().is_some_and(|it| it.has(cell)) && !self.is_baked(cell, further)
        };
        Grid::default().cells(area).filter(is_unbaked)
    }

    fn is_baked(&self, cell: Cell, further: &BTreeSet<Cell>) -> bool {
        (self.bake.as_ref()).is_some_and(|it| {
            it.first_cells().binary_search(&cell).is_ok() || further.contains(&cell) && it.has(cell)
        })
    }

    fn baked_cells<'a>(&'a self, further: &'a BTreeSet<Cell>) -> impl Iterator<Item = Cell> + 'a {
        self.bake.iter().flat_map(move |bake| {
            bake.first_cells().iter().chain(further).copied().filter(|&it| bake.has(it))
        })
    }

    fn first_baked(&self) -> impl Iterator<Item = Arc<BakedCell>> {
        self.bake.iter().flat_map(|bake| bake.first_cells().iter().map(|&cell| bake.cell(cell)))
    }
}

/// One navigation mesh. Where two overlap, the smaller one's costs apply, and its layers too if it is much the smaller.
#[derive(Clone, Debug)]
pub struct Patch {
    /// Triangles of either winding. Slivers, duplicates and overlaps are welcome.
    pub triangles: Vec<[Vec3; 3]>,
    /// Metres by which the mesh's edges already stand back from the real walls.
    pub inset: f32,
    /// What a metre here counts for in a route, and what coming onto it does.
    pub cost: f32,
    pub enter_cost: f32,
    /// It is open to the roles that share a bit with this.
    pub layers: u32,
    /// Metres of gap, up to 2, across which its edges join another's. The smaller of the two counts.
    pub join_margin: f32,
    /// If so it is no ground, and takes out any that is up to a metre below it.
    pub is_cover: bool,
}

impl Default for Patch {
    fn default() -> Self {
        Self {
            triangles: Vec::new(),
            inset: 0.0,
            cost: 1.0,
            enter_cost: 0.0,
            layers: 1,
            join_margin: 0.25,
            is_cover: false,
        }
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
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Link {
    pub ends: [Vec3; 2],
    /// If not, it leads from the first end to the second.
    pub is_two_way: bool,
    pub cost: f32,
    pub enter_cost: f32,
    pub layers: u32,
    pub usage: Usage,
}

/// How people take a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Usage {
    /// They walk it as they come.
    #[default]
    Free,
    /// As the conveyor between its ends lets them.
    Conveyor,
    /// On a carrier.
    Ride,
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

/// Keeps a cost positive, and the ratio of any two within what `f32` can add up.
fn usable_cost(cost: f32) -> f32 {
    if cost.is_nan() { 1.0 } else { cost.clamp(*limits::COST.start(), *limits::COST.end()) }
}

fn usable_enter_cost(cost: f32) -> f32 {
    limits::up_to(cost, 10_000.0)
}
