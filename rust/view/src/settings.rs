//! What the game has asked of the drawing.

use glam::Vec3;

use crate::colouring::Colouring;

/// An omni or a spot light.
#[derive(Clone, Copy, PartialEq)]
pub struct Lamp {
    pub position: Vec3,
    /// Metres.
    pub range: f32,
    pub is_spot: bool,
}

#[derive(Clone, Copy)]
pub struct Settings {
    /// False when only shadows are drawn.
    pub shows_bodies: bool,
    pub casts_shadows: bool,
    /// Metres from the nearest camera, perhaps infinite.
    pub draw_distance: f32,
    pub shadow_distance: f32,
    /// Whether cubes that no camera sees are left out. Humanoids always are.
    pub culls_cubes: bool,
    pub colouring: Colouring,
    /// Whether humanoids wear their role's colour.
    pub tints: bool,
    /// The most that the humanoids' meshes take, with their shadows.
    pub triangles: usize,
}
