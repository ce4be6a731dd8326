//! What the editor shows: the zones' gizmos, the Bake button, and warnings that keep up with the scene.

mod bake_panel;
mod drawing;
mod gizmo;
mod plugin;
