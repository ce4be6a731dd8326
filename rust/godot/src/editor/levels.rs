//! What the editor's panels ask about the ground and the preview.

use godot::classes::object::ConnectFlags;
use godot::classes::{Camera3D, EditorInterface, EditorUndoRedoManager, INode};
use godot::prelude::*;

use super::edited_crowd::{Preview, Saved};
use super::scene_monitor::{SceneMonitor, managers_in};
use crate::api::{CrowdManager, NOBODY};
use crate::debug::{self, OverlaySettings};
use crate::scene::generator;
use crate::scene::ground::surfaces;
use crate::{convert, report};

#[derive(GodotClass)]
#[class(tool, init, internal, base = Node)]
pub struct GentioLevels {
    /// The `DEBUG_DRAW_` flags that are drawn while editing.
    #[var]
    shown_flags: i64,
    #[var]
    shows_labels: bool,
    monitor: SceneMonitor,
    base: Base<Node>,
}

#[godot_api]
impl INode for GentioLevels {
    fn process(&mut self, delta: f64) {
        let editing = OverlaySettings {
            flags: self.shown_flags,
            has_labels: self.shows_labels,
            ..OverlaySettings::default()
        };
        if self.monitor.run(scene(), delta, editing) {
            self.base_mut().call_deferred("emit_signal", vslice!["changed"]);
        }
    }

    fn exit_tree(&mut self) {
        self.monitor = SceneMonitor::default();
    }
}

#[godot_api]
impl GentioLevels {
    /// The zones, the roles or a ground may have changed.
    #[signal]
    fn changed();

    #[func]
    fn note_change(&mut self) {
        self.monitor.note_change();
    }

    /// Reads the levels again, even if they seem unchanged.
    #[func]
    fn doubt_grounds(&mut self) {
        self.monitor.crowds().for_each(|crowd| crowd.ground.doubt());
        self.monitor.note_change();
    }

    #[func]
    fn managers(&self) -> Array<Gd<CrowdManager>> {
        scene().iter().flat_map(managers_in).collect()
    }

    /// `progress` while it is being read; else `problem`, or `area`, `islands` and `saved`.
    #[func]
    fn ground_of(&mut self, manager: Gd<CrowdManager>) -> VarDictionary {
        let (crowd, mut ground) = (self.monitor.crowd(&manager), VarDictionary::new());
        if let Some(progress) = crowd.ground.progress() {
            ground.set("progress", progress);
        } else if let Some((area, islands)) =
            crowd.snapshot().and_then(|snapshot| Some(snapshot.ground().floors()?.summary()))
        {
            ground.set("area", area);
            ground.set("islands", islands as i64);
            let saved = match crowd.saved {
                Saved::Absent => "absent",
                Saved::Fresh => "fresh",
                Saved::Stale => "stale",
                Saved::Unreadable(_) => "unreadable",
                Saved::Needless => "needless",
            };
            ground.set("saved", saved);
        } else {
            ground.set("problem", report::sentence(crowd.ground.problem.clone().unwrap_or_default()));
        }
        ground
    }

    /// What `_baked_ground` should hold.
    #[func]
    fn bake_of(&mut self, manager: Gd<CrowdManager>) -> PackedByteArray {
        self.monitor
            .crowd(&manager)
            .ground
            .tiles
            .as_ref()
            .map(|tiles| tiles.write().into())
            .unwrap_or_default()
    }

    /// The point of the ground under `pointer`, or one that is not finite.
    #[func]
    fn ground_under(&mut self, manager: Gd<CrowdManager>, camera: Gd<Camera3D>, pointer: Vector2) -> Vector3 {
        let [from, along] =
            [camera.project_ray_origin(pointer), camera.project_ray_normal(pointer)].map(convert::to_core);
        let hit = self
            .monitor
            .crowd(&manager)
            .snapshot()
            .and_then(|snapshot| snapshot.ground().floors()?.hit(from, along));
        hit.map_or(Vector3::INF, convert::to_godot)
    }

    /// What `ground_costs` can name in the level, each as its kind and its name.
    #[func]
    fn surfaces_of(&self, manager: Gd<CrowdManager>) -> Array<PackedStringArray> {
        let (level, mask) = (manager.bind().host().level, manager.bind().ground_settings().collision_mask);
        listed(surfaces::all(&level, mask))
    }

    /// The `names` of the surface at a `point` of the ground, and its `node`. Empty if there is none.
    #[func]
    fn surface_at(&self, manager: Gd<CrowdManager>, point: Vector3) -> VarDictionary {
        let (level, mask) = (manager.bind().host().level, manager.bind().ground_settings().collision_mask);
        let mut surface = VarDictionary::new();
        if let Some((node, names)) = surfaces::at(&level, mask, convert::to_core(point)) {
            surface.set("node", &node.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok()).to_variant());
            surface.set("names", &listed(names));
        }
        surface
    }

    /// New zones with no parent, or why there are none.
    #[func]
    fn lay_out(&mut self, manager: Gd<CrowdManager>, count: i64, mix: VarDictionary, seed: i64) -> Variant {
        let crowd = self.monitor.crowd(&manager);
        crowd.follow_nodes(|zone| zone.bind().to_place());
        let snapshot = crowd.snapshot().ok_or_else(|| crowd.ground.problem.clone().unwrap_or_default());
        match generator::read_mix(count, &mix)
            .and_then(|kinds| generator::lay_out(snapshot?, &kinds, count, seed))
        {
            Ok(zones) => Array::from_iter(zones).to_variant(),
            Err(problem) => report::sentence(problem).to_variant(),
        }
    }

    #[func]
    fn preview_of(&mut self, manager: Gd<CrowdManager>) -> Preview {
        self.monitor.crowd(&manager).preview
    }

    /// The time of day in a preview, or -1.
    #[func]
    fn hour_of(&self, manager: Gd<CrowdManager>) -> f64 {
        let manager = manager.bind();
        manager.snapshot().hour().filter(|_| manager.snapshot().is_started()).unwrap_or(-1.0)
    }

    #[func]
    fn set_preview(&mut self, manager: Gd<CrowdManager>, preview: Preview) {
        self.monitor.crowd(&manager).preview = preview;
    }

    #[func]
    fn step_preview(&mut self, manager: Gd<CrowdManager>) {
        let crowd = self.monitor.crowd(&manager);
        (crowd.preview, crowd.steps) = (Preview::Paused, crowd.steps + 1);
    }

    #[func]
    fn reset_preview(&mut self, manager: Gd<CrowdManager>) {
        self.monitor.crowd(&manager).reset_preview();
    }

    /// Returns whether someone is under `pointer`.
    #[func]
    fn pick(&self, mut manager: Gd<CrowdManager>, camera: Gd<Camera3D>, pointer: Vector2) -> bool {
        let manager = &mut *manager.bind_mut();
        let picked = debug::pick(manager.snapshot(), &camera, pointer);
        manager.debug_agent = picked.unwrap_or(NOBODY);
        picked.is_some()
    }
}

impl GentioLevels {
    pub fn create(history: Option<Gd<EditorUndoRedoManager>>) -> Gd<Self> {
        let levels = Self::new_alloc();
        if let Some(mut history) = history {
            for signal in ["version_changed", "history_changed"] {
                history.connect_flags(signal, &levels.callable("note_change"), ConnectFlags::DEFERRED);
            }
        }
        levels
    }
}

fn scene() -> Option<Gd<Node>> {
    EditorInterface::singleton().get_edited_scene_root().filter(|scene| scene.is_inside_tree())
}

fn listed(names: Vec<surfaces::Name>) -> Array<PackedStringArray> {
    names
        .iter()
        .map(|(kind, name)| PackedStringArray::from([GString::from(*kind), GString::from(name)]))
        .collect()
}
