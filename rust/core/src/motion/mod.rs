//! How bodies move: each walks towards the point that its mind gave it, among the others.

mod columns;
mod grid;
mod legs;
mod manners;
mod meeting;
mod models;
mod neighbours;
mod obstacles;
mod outline;
mod schedule;
mod steering;
mod stride;
mod walker;
mod walls;

use fearless_simd::{Level, dispatch};

use crate::ground::{Ground, Terrain};
use crate::workers::Team;
pub(crate) use columns::LANES;
pub(crate) use grid::{Cells, Grid};
pub(crate) use legs::Legs;
pub use manners::Manners;
use models::Models;
pub use models::Steering;
pub use obstacles::Obstacle;
pub(crate) use obstacles::{Mover, Obstacles};
pub(crate) use outline::Hole;
pub(crate) use schedule::{Slot, Tempo, for_each_where};
use stride::Stride;
pub(crate) use stride::{ALONE, Company, Lead};
pub(crate) use walker::{Gait, Intent, Walker};

/// What bodies move through.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub terrain: &'a Terrain,
    /// One for each set of navigation layers.
    pub grounds: &'a [Ground],
    /// Everyone, as they were after their last step.
    pub grid: &'a Grid,
    pub obstacles: &'a Obstacles,
}

/// What a tick moves people by.
#[derive(Clone, Copy)]
pub(crate) struct Motion<'a> {
    pub scene: Scene<'a>,
    pub tempo: Tempo<'a>,
    pub manners: Manners,
    /// The vector instructions to use.
    pub level: Level,
    /// By slot, and padded as the columns are. Empty if nobody is in a cluster.
    pub company: &'a [Company],
}

impl Motion<'_> {
    /// Steps those of `walkers` who are due. `leads` is scratch, as long as `walkers`.
    pub fn step(&self, team: Team, walkers: &mut [Walker], leads: &mut [Lead]) {
        let stride = Stride { motion: self, models: Models(self.manners) };
        let take_all = |first, batch: &mut [Walker], leads: &mut [Lead]| {
            dispatch!(self.level, simd => stride.take_all(simd, first, batch, leads));
        };
        if self.company.is_empty() {
            return team.each(walkers, |first, batch| take_all(first, batch, &mut []));
        }
        team.each((&mut *walkers, &mut *leads), |first, (batch, leads)| take_all(first, batch, leads));
        team.each(walkers, |first, batch| stride.follow_all(first, batch, leads));
    }
}
