//! The ground in force.

use glam::Vec3;

use crate::base::limits;
use crate::base::plan::lift;
use crate::base::validate::Validator;
use crate::crowd::sending::OUT_OF_REACH;
use crate::nav::Size;
use crate::scenery::Area;
use crate::scenery::{Floors, Scenery, Source};

#[derive(Clone, Copy)]
pub struct GroundView<'a> {
    pub(super) scenery: &'a Scenery,
}

impl<'a> GroundView<'a> {
    /// None before the start.
    pub fn floors(self) -> Option<Floors<'a>> {
        Floors::of(self.scenery)
    }

    /// Whether a new ground is wanted, or on its way.
    pub fn is_behind(self) -> bool {
        self.scenery.builder().is_behind()
    }

    /// Whether some of it is baked only when it is needed.
    pub fn has_further(self) -> bool {
        self.scenery.has_further_ground()
    }

    /// The point nearest to `point` on which any role can stand. None while there is no ground.
    pub fn closest(self, point: Vec3) -> Option<Vec3> {
        let (networks, local) = (self.scenery.networks(), point - self.scenery.origin());
        let grounds = networks.grounds().iter().filter(|it| limits::is_in_range(point) && !it.is_empty());
        let nearest = grounds
            .map(|it| it.point(it.walkable(Size::ORDINARY).fitting(it.nearest(local))))
            .min_by(|a, b| a.distance(local).total_cmp(&b.distance(local)))?;
        Some(networks.terrain().footing(nearest) + self.scenery.origin())
    }

    /// Whether one of a sample of `positions` lies well off the ground of a started crowd.
    pub fn misses(self, positions: &[Vec3]) -> bool {
        const FEW: usize = 16;
        let mut some = positions
            .iter()
            .step_by(positions.len().div_ceil(FEW).max(1))
            .filter(|&&it| limits::is_in_range(it));
        self.scenery.is_started()
            && (self.scenery.has_no_ground()
                || some.any(|&it| !self.scenery.networks().has_ground_near(it, OUT_OF_REACH)))
    }

    /// Whether any lies within so many `metres` of `point`. Only once started.
    pub fn is_near(self, point: Vec3, metres: f32) -> bool {
        self.scenery.networks().has_ground_near(point, metres)
    }

    /// Whether any lies in the box of `area`, or that is no box at all.
    pub fn is_in(self, area: &Area) -> bool {
        let Some(tract) = area.tract(self.scenery.origin(), &mut Validator::default()) else { return true };
        let grounds = self.scenery.networks().grounds().iter();
        let mut near = grounds.flat_map(|ground| ground.triangles_within(tract.bounds()));
        near.any(|(_, triangle)| {
            let at = triangle.nearest(tract.bounds().centre());
            tract.covers(lift(at, triangle.height_at(at)))
        })
    }

    /// Whether there is any for the people of `source`. Only once started.
    pub fn serves(self, source: &Source) -> bool {
        self.scenery.networks().has_ground_near(source.position, source.reach())
    }
}
