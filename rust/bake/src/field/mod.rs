//! The floors in each column of the grid, and which of them a walker passes between.

mod column;
mod cracks;
mod facet;
mod links;
mod open;
mod raster;

use std::ops::Range;

use glam::{I16Vec2, IVec2, Vec2};

pub use self::facet::{Facet, facets};
pub use self::open::open_ground;
use crate::grid::{self, COLUMN, SIDE};
use crate::level::Site;

/// Metres of room that the smallest body needs.
pub const LEAST_HEADROOM: f32 = 0.5;
/// A rise of up to so many metres is roughness, and no step.
pub const SMALLEST_STEP: f32 = 0.04;
/// Metres by which a step may pass the limit, so that one built at the limit is climbed.
const STEP_SLACK: f32 = 0.01;
/// In place of an index.
pub const NONE: u32 = u32::MAX;

/// The site's settings, on the grid.
pub struct Rules {
    /// The highest step, in metres.
    pub climb: f32,
    /// The heights between which there may be ground.
    pub heights: [f32; 2],
    /// The columns within the bounds, along x and along z.
    pub bounds: [Range<i32>; 2],
}

/// Somewhere to stand in a column.
#[derive(Clone, Copy)]
pub struct Floor {
    column: I16Vec2,
    /// At the column's middle.
    pub height: f32,
    /// The lowest point of all that is over it in the column.
    pub ceiling: f32,
    /// Metres of rise for each column. Zero if it is steep.
    pub gradient: Vec2,
    /// The floor that one walks to in each way.
    pub links: [u32; 4],
    /// If it is too steep to walk far on, the way along which it rises or falls most.
    pub steep_way: Option<u8>,
    /// Whether it is ground. Only those that are have links.
    pub is_live: bool,
}

pub struct Field {
    pub rules: Rules,
    pub facets: Vec<Facet>,
    /// By column, and in each from the top down.
    pub floors: Vec<Floor>,
    /// Where each column's floors start, and where the last one's end.
    floor_starts: Vec<u32>,
    /// The facets that touch each column, and where each column's start.
    touching: Vec<u32>,
    touching_starts: Vec<u32>,
}

impl Rules {
    pub fn new(site: &Site) -> Self {
        let column = |at: Vec2| {
            let place = (at.as_dvec2() - grid::origin(site.cell)) / f64::from(COLUMN);
            place.round().as_ivec2().clamp(IVec2::ZERO, IVec2::splat(SIDE))
        };
        let (min, max) = (column(site.bounds.min), column(site.bounds.max));
        Self {
            climb: site.step_height + STEP_SLACK,
            heights: site.heights,
            bounds: [min.x..max.x, min.y..max.y],
        }
    }

    pub fn is_within(&self, column: IVec2) -> bool {
        self.bounds[0].contains(&column.x) && self.bounds[1].contains(&column.y)
    }

    /// The heights between which anything is in the way of the smallest body on a floor.
    pub fn body(&self, height: f32, gradient: Vec2) -> [f32; 2] {
        let knee = height + self.climb + gradient.abs().element_sum() / 2.0;
        [knee, (height + LEAST_HEADROOM).max(knee + SMALLEST_STEP)]
    }
}

impl Floor {
    pub fn column(&self) -> IVec2 {
        self.column.as_ivec2()
    }

    pub fn middle(&self) -> Vec2 {
        self.column.as_vec2() + 0.5
    }

    pub fn headroom(&self) -> f32 {
        self.ceiling - self.height
    }

    pub fn neighbours(&self) -> impl Iterator<Item = usize> + use<> {
        self.links.into_iter().filter(|&link| link != NONE).map(|link| link as usize)
    }

    pub fn link(&self, way: usize) -> Option<usize> {
        (self.links[way] != NONE).then_some(self.links[way] as usize)
    }

    /// Metres by which the rise to the next floor in a way passes what their slopes explain.
    pub fn step_to(&self, next: &Self, way: usize) -> f32 {
        let slopes = [self, next].map(|floor| floor.gradient.dot(grid::WAYS[way].as_vec2()));
        let rise = next.height - self.height;
        (rise - slopes[0].max(slopes[1])).max(slopes[0].min(slopes[1]) - rise)
    }
}

impl Field {
    pub fn new(facets: Vec<Facet>, rules: Rules) -> Self {
        let mut field = raster::rasterise(facets, rules);
        cracks::fill(&mut field);
        links::join(&mut field);
        links::drop_steep_slopes(&mut field);
        links::cut_coils(&mut field);
        links::close_slits(&mut field);
        links::drop_small_islands(&mut field);
        field
    }

    /// The floors of a column. There are none off the grid.
    fn floors_in(&self, column: IVec2) -> Range<usize> {
        span(&self.floor_starts, column)
    }

    pub fn facets_in(&self, column: IVec2) -> impl Iterator<Item = &Facet> {
        self.touching[span(&self.touching_starts, column)].iter().map(|&facet| &self.facets[facet as usize])
    }

    /// The floors that are ground.
    pub fn live(&self) -> impl Iterator<Item = usize> {
        (0..self.floors.len()).filter(|&floor| self.floors[floor].is_live)
    }

    /// Fills `group` with `seed` and all that links reach from it through floors that `take` accepts. It must
    /// accept each only once.
    pub fn flood(&self, seed: usize, group: &mut Vec<usize>, mut take: impl FnMut(usize) -> bool) {
        group.clear();
        group.extend(take(seed).then_some(seed));
        let mut next = 0;
        while let Some(&floor) = group.get(next) {
            for link in self.floors[floor].links {
                if link != NONE && take(link as usize) {
                    group.push(link as usize);
                }
            }
            next += 1;
        }
    }
}

fn span(starts: &[u32], column: IVec2) -> Range<usize> {
    match grid::contains(column) {
        true => starts[grid::index(column)] as usize..starts[grid::index(column) + 1] as usize,
        false => 0..0,
    }
}
