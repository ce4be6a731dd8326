//! The debug drawing of a running game.

use godot::classes::{Engine, Input};
use godot::global::MouseButton;
use godot::prelude::*;

use crate::convert;
use crate::insight::{self, Overlay, Subject, Switches, monitors};
use crate::nodes::manager::*;

#[derive(Default)]
pub struct Debugging {
    overlay: Option<Overlay>,
    was_pressed: bool,
}

#[godot_api(secondary)]
impl CrowdManager {
    /// The way ahead of each person who is going somewhere.
    #[constant]
    pub const DEBUG_DRAW_ROUTES: i32 = 1;
    /// An arrow from each person to where they will be in a second.
    #[constant]
    pub const DEBUG_DRAW_VELOCITIES: i32 = 2;
    /// Each zone's shape, cell, name and number of visitors.
    #[constant]
    pub const DEBUG_DRAW_CELLS: i32 = 4;
    /// A line from each member of a cluster to its stand-in.
    #[constant]
    pub const DEBUG_DRAW_CLUSTERS: i32 = 8;
    /// A heat map: blue where there are few, green at 0.5 people a square metre, yellow at 1 and red from 2.
    #[constant]
    pub const DEBUG_DRAW_DENSITY: i32 = 16;
    /// The ground that the population can reach in turquoise, and islands in magenta.
    #[constant]
    pub const DEBUG_DRAW_GROUND: i32 = 32;
    /// A left click in the game sets [member debug_agent] to the person under the pointer.
    #[constant]
    pub const DEBUG_DRAW_PICKING: i32 = 64;
}

impl CrowdManager {
    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn tick_cost(&self) -> f64 {
        self.ticker.cost().into()
    }

    pub fn switches(&self) -> Switches {
        let has_labels = self.debug_draw & i64::from(Self::DEBUG_DRAW_CELLS) != 0;
        Switches { flags: self.debug_draw, has_labels, picked: self.debug_agent, blend: self.clock.blend() }
    }

    /// Picks whoever is under `pointer`, or nobody, and returns whether it is someone.
    pub fn pick(&mut self, camera: &Gd<godot::classes::Camera3D>, pointer: Vector2) -> bool {
        let ray =
            [camera.project_ray_origin(pointer), camera.project_ray_normal(pointer)].map(convert::to_core);
        self.debug_agent = insight::pick(&self.world, ray[0], ray[1]).unwrap_or(NOBODY);
        self.debug_agent != NOBODY
    }

    /// The editor has an overlay of its own.
    pub(crate) fn draw_debugging(&mut self) {
        let is_wanted =
            (self.debug_draw != 0 || self.debug_agent != NOBODY) && !Engine::singleton().is_editor_hint();
        if !is_wanted || !self.base().is_visible_in_tree() || !self.base().is_inside_tree() {
            self.debugging.overlay = None;
            return;
        }
        let is_pressed = Input::singleton().is_mouse_button_pressed(MouseButton::LEFT);
        if !std::mem::replace(&mut self.debugging.was_pressed, is_pressed)
            && is_pressed
            && self.switches().has(Self::DEBUG_DRAW_PICKING)
            && let Some(viewport) = self.base().get_viewport()
            && let Some(camera) = viewport.get_camera_3d()
        {
            self.pick(&camera, viewport.get_mouse_position());
        }
        let (node, switches) = (self.to_gd().upcast::<Node>(), self.switches());
        self.debugging.overlay.get_or_insert_default().show(&node, &Subject::of(&self.world), switches);
    }

    pub(crate) fn debugging_follows(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE if !Engine::singleton().is_editor_hint() => monitors::add(),
            Node3DNotification::EXIT_TREE => {
                self.debugging.overlay = None;
                if Self::beside(&self.base()).len() <= 1 {
                    monitors::remove();
                }
            }
            _ => {}
        }
    }
}
