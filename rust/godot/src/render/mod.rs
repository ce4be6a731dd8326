//! Draws the crowd.

mod colouring;
mod cube_mesh;
mod cubes;
mod humanoids;
mod layer;

use gentio_core::World;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;

pub use self::colouring::Colouring;
use self::cubes::Cubes;
pub use self::humanoids::{Humanoids, pick_of};
pub use self::layer::{Manner, Orphans};

/// The manager's drawing properties.
#[derive(Clone, PartialEq)]
pub struct Style {
    pub is_of_cubes: bool,
    /// Whether cubes that no camera sees are left out. Humanoids always are.
    pub culls: bool,
    pub colouring: Colouring,
    pub manner: Manner,
    /// Metres from the nearest camera, perhaps infinite.
    pub draw_distance: f32,
    pub shadow_distance: f32,
    pub tints: bool,
    pub triangles: usize,
}

impl Style {
    fn shows_bodies(&self) -> bool {
        self.manner.shadow != ShadowCastingSetting::SHADOWS_ONLY
    }
}

#[derive(Default)]
pub struct Drawing {
    cubes: Option<Cubes>,
    pub humanoids: Humanoids,
    /// The blend and the style that are shown, unless the crowd or a camera has changed since.
    shown: Option<(f32, Style)>,
}

impl Drawing {
    /// Notes that the crowd has changed.
    pub fn invalidate(&mut self) {
        self.shown = None;
    }

    pub fn clear(&mut self) {
        self.invalidate();
        self.cubes.iter_mut().for_each(Cubes::clear);
        self.humanoids.clear();
    }

    /// Returns the nodes that the manager has to adopt.
    pub fn draw(&mut self, world: &World, blend: f32, style: Style) -> Orphans {
        let mut orphans = Orphans::new();
        let is_shown = self.shown.as_ref().is_some_and(|shown| shown.0 == blend && shown.1 == style);
        if style.is_of_cubes {
            if !is_shown {
                self.humanoids.clear();
                self.cubes.get_or_insert_with(Cubes::new).draw(world, blend, &style, &mut orphans);
            }
        } else {
            self.cubes.iter_mut().for_each(Cubes::clear);
            self.humanoids.draw(world, blend, &style, is_shown, &mut orphans);
        }
        self.shown = Some((blend, style));
        orphans
    }
}
