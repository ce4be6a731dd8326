//! Where the ground lies in the world, and what feet stand on.

use std::sync::Arc;

use glam::Vec3;

use super::Surface;

#[derive(Default)]
pub(crate) struct Terrain {
    /// The global position of the ground's own (0, 0, 0).
    pub origin: Vec3,
    /// The same in the level's coordinates, and how far those have been shifted.
    anchor: Vec3,
    shift: Vec3,
    surface: Option<Arc<Surface>>,
}

impl Terrain {
    pub fn anchor(&self) -> Vec3 {
        self.anchor
    }

    pub fn shift(&self) -> Vec3 {
        self.shift
    }

    pub fn set_anchor(&mut self, anchor: Vec3) {
        (self.anchor, self.origin) = (anchor, anchor + self.shift);
    }

    pub fn shift_by(&mut self, by: Vec3) {
        self.shift += by;
        self.set_anchor(self.anchor);
    }

    pub fn set_surface(&mut self, surface: Option<Arc<Surface>>) {
        self.surface = surface;
    }

    /// Where feet stand, given a point of the navigation mesh.
    #[inline]
    pub fn footing(&self, point: Vec3) -> Vec3 {
        point.with_y(self.surface_near(point).unwrap_or(point.y))
    }

    /// Whether the level has a roof over `point`.
    pub fn is_roofed(&self, point: Vec3) -> bool {
        self.surface.as_ref().is_some_and(|it| it.covers(point, self.anchor))
    }

    /// Whether the level has a floor under `feet`, and nothing between `point` and what is so many metres above them.
    pub fn is_clear(&self, feet: Vec3, above: f32, point: Vec3) -> bool {
        self.surface_near(feet).is_some()
            && self.surface.as_ref().is_some_and(|it| it.is_clear(feet + Vec3::Y * above, point, self.anchor))
    }

    /// The height of the level's own geometry, a little above or below `point`.
    #[inline]
    pub fn surface_near(&self, point: Vec3) -> Option<f32> {
        self.surface.as_ref()?.height_near(point, self.anchor)
    }
}
