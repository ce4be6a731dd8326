//! Who has a clear line to a point: along the ground, or else through the level's geometry.

use glam::{Vec3, Vec3Swizzles};

use crate::agents::Walker;
use crate::base::plan::Rect;
use crate::nav::Hole;
use crate::nav::ground::Landmark;
use crate::scenery::Scenery;

/// Metres by which a line ends above its point and short of it, which may lie on a floor or a wall.
const ABOVE: f32 = 0.05;
const SHORT: f32 = 0.1;

pub(crate) struct Sight<'a> {
    scenery: &'a Scenery,
    /// Relative to the ground's origin.
    point: Vec3,
    /// For each ground that there is.
    marks: Vec<Option<Landmark>>,
    holes: Vec<&'a Hole>,
}

impl<'a> Sight<'a> {
    /// For those within `radius` metres of the global `point`.
    pub fn new(scenery: &'a Scenery, point: Vec3, radius: f32) -> Self {
        let point = point - scenery.origin();
        let area = Rect::around([point.xz()]).grown(radius);
        let marks =
            scenery.networks().grounds().iter().map(|it| (!it.is_empty()).then(|| it.landmark(point)));
        let holes = scenery.builder().wanted().holes.iter().filter(|it| it.bounds().meets(area));
        Self { scenery, point, marks: marks.collect(), holes: holes.collect() }
    }

    /// Whether nothing is between the point and what is so many metres `above` someone's feet. Before the start nothing is.
    pub fn reaches(&self, walker: &Walker, above: f32) -> bool {
        let Some(mark) = self.marks.get(walker.ground as usize).copied().flatten() else { return true };
        let feet = walker.position;
        let end = (self.point + Vec3::Y * ABOVE).move_towards(feet + Vec3::Y * above, SHORT);
        self.scenery.ground(walker.ground).is_in_sight(walker.spot, mark)
            || !self.holes.iter().any(|it| it.hides(feet, self.point))
                && self.scenery.networks().terrain().is_clear(feet, above, end)
    }
}
