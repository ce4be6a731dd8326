//! What the editor shows: the zones' gizmos, and warnings that keep up with the scene.

mod drawing;
mod gizmo;
mod plugin;
