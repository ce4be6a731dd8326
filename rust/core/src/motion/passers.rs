//! The people of one crowd, as those of another in the same level see them.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use glam::{Vec3, Vec3Swizzles};

use super::{Grid, Walker};
use crate::base::plan::Rect;
use crate::base::workers::Team;
use crate::zones::Claims;

/// A copy of where they were, how they moved and what they held, which any thread may read.
pub struct Passers {
    pub(super) grid: Grid,
    /// The global position of the grid's own (0, 0, 0).
    pub(super) origin: Vec3,
    pub(crate) claims: Arc<Claims>,
}

impl Passers {
    /// `grid` has everyone in their cell.
    pub(crate) fn copied(grid: &Grid, origin: Vec3, claims: Claims) -> Self {
        Self { grid: grid.copy(), origin, claims: Arc::new(claims) }
    }

    pub(crate) fn sorted(walkers: &[Walker], origin: Vec3, claims: Claims) -> Self {
        let mut walkers: Vec<_> = walkers.iter().map(|&it| Walker { row: 0, ..it }).collect();
        let (mut grid, bounds) = (Grid::default(), Rect::around(walkers.iter().map(|it| it.position.xz())));
        grid.restore(Default::default(), &walkers);
        grid.sort(Team::Alone, &mut walkers, &mut [AtomicU32::new(0)], bounds);
        Self::copied(&grid, origin, claims)
    }
}

impl std::fmt::Debug for Passers {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Passers").finish_non_exhaustive()
    }
}
