//! How bodies move: each walks towards the point that its mind gave it, among the others.

mod anticipation;
mod grid;
mod manners;
mod meeting;
mod neighbours;
mod steering;
mod stride;
mod walker;
mod walls;

use fearless_simd::{Level, dispatch};

use crate::ground::{Ground, Terrain};
use crate::workers::Team;
pub(crate) use grid::Grid;
pub use manners::Manners;
use steering::Steering;
use stride::Stride;
pub(crate) use walker::{Gait, Intent, Walker};

/// What bodies move through.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub terrain: &'a Terrain,
    /// One for each set of navigation layers.
    pub grounds: &'a [Ground],
    /// Everyone, as they were before this tick.
    pub grid: &'a Grid,
}

/// A tick, or a part of a long one.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub seconds: f32,
    pub begins_tick: bool,
}

/// Moves `walkers`, which are in the grid's order.
pub(crate) fn step(team: Team, model: &impl Steering, scene: Scene, walkers: &mut [Walker], span: Span) {
    let (level, stride) =
        (Level::new(), Stride { scene, seconds: span.seconds, begins_tick: span.begins_tick });
    team.each(walkers, |first, batch| dispatch!(level, simd => stride.take_all(simd, model, first, batch)));
}
