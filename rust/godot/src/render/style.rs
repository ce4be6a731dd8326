//! The manager's drawing properties.

use gentio_view::{Colouring, Settings};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;

use super::layer::LayerSettings;
use crate::scene::Sight;

#[derive(Clone, PartialEq)]
pub struct Style {
    pub is_of_cubes: bool,
    /// Whether cubes that no camera sees are left out. Humanoids always are.
    pub culls: bool,
    pub sight: Sight,
    pub colouring: Colouring,
    pub layer: LayerSettings,
    /// Metres from the nearest camera, perhaps infinite.
    pub draw_distance: f32,
    pub shadow_distance: f32,
    pub camera_fade: f32,
    pub tints: bool,
    pub triangles: usize,
}

impl Style {
    pub(super) fn view_settings(&self) -> Settings {
        Settings {
            shows_bodies: self.layer.shadow != ShadowCastingSetting::SHADOWS_ONLY,
            casts_shadows: self.layer.shadow != ShadowCastingSetting::OFF,
            draw_distance: self.draw_distance,
            shadow_distance: self.shadow_distance,
            culls_cubes: self.culls,
            colouring: self.colouring,
            tints: self.tints,
            triangles: self.triangles,
        }
    }
}
