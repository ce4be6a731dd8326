//! The overlay of a running game. The editor has its own.

use gentio_core::{Id, Snapshot};
use godot::classes::{Engine, Input};
use godot::global::MouseButton;
use godot::prelude::*;

use super::{Overlay, OverlaySettings, Subject, flags, pick};

#[derive(Default)]
pub struct GameOverlay {
    overlay: Option<Overlay>,
    was_pressed: bool,
}

impl GameOverlay {
    pub fn hide(&mut self) {
        self.overlay = None;
    }

    /// Returns who is picked, which a click may have changed. `nobody` is the id that stands for none.
    pub fn show(
        &mut self,
        node: &Node3D,
        snapshot: Snapshot,
        mut settings: OverlaySettings,
        nobody: Id,
    ) -> Id {
        let is_wanted =
            (settings.flags != 0 || settings.picked != nobody) && !Engine::singleton().is_editor_hint();
        if !is_wanted || !node.is_visible_in_tree() || !node.is_inside_tree() {
            self.hide();
            return settings.picked;
        }
        let is_pressed = Input::singleton().is_mouse_button_pressed(MouseButton::LEFT);
        if !std::mem::replace(&mut self.was_pressed, is_pressed)
            && is_pressed
            && settings.has(flags::PICKING)
            && let Some(viewport) = node.get_viewport()
            && let Some(camera) = viewport.get_camera_3d()
        {
            settings.picked = pick(snapshot, &camera, viewport.get_mouse_position()).unwrap_or(nobody);
        }
        self.overlay.get_or_insert_default().show(node, &Subject::of(snapshot), settings);
        settings.picked
    }
}
