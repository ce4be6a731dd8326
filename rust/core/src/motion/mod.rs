//! How bodies move: each walks towards the point that its mind gave it, among the others.

mod columns;
mod contacts;
mod grid;
mod locomotion;
mod meeting;
mod models;
mod mover;
mod neighbours;
mod obstacles;
mod params;
mod passers;
mod schedule;
mod steering;
mod stride;
mod traffic;
mod walls;

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use crate::agents::{Gait, Walker};
use crate::base::workers::Team;
use crate::nav::ground::Ground;
use crate::nav::level::Terrain;
pub(crate) use columns::LANES;
pub(crate) use grid::{Cells, Grid};
pub(crate) use locomotion::Locomotion;
use models::Models;
pub(crate) use mover::Mover;
pub use obstacles::Obstacle;
pub(crate) use obstacles::Obstacles;
pub use params::{SteeringParams, WalkingSide};
pub use passers::Passers;
pub(crate) use schedule::{Slot, TickTiming, for_each_where};
use stride::Stride;
pub(crate) use stride::{ALONE, ClusterLink, Lead};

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
    pub timing: TickTiming<'a>,
    pub params: SteeringParams,
    /// The vector instructions to use.
    pub level: Level,
    /// By slot, and padded as the columns are. Empty if nobody is in a cluster.
    pub cluster: &'a [ClusterLink],
    /// The other crowds of the level.
    pub passers: &'a [Arc<Passers>],
}

impl Motion<'_> {
    /// Steps those of `walkers` who are due. `leads` is scratch, as long as `walkers`.
    pub fn step(&self, team: Team, walkers: &mut [Walker], leads: &mut [Lead]) {
        let stride = Stride { motion: self, models: Models(self.params) };
        let take_all = |first, batch: &mut [Walker], leads: &mut [Lead]| {
            dispatch!(self.level, simd => stride.take_all(simd, first, batch, leads));
        };
        if self.cluster.is_empty() {
            return team.each(walkers, |first, batch| take_all(first, batch, &mut []));
        }
        team.each((&mut *walkers, &mut *leads), |first, (batch, leads)| take_all(first, batch, leads));
        team.each(walkers, |first, batch| stride.follow_all(first, batch, leads));
    }
}
