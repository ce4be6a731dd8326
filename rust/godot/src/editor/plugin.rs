//! Watches the edited scene. One zone's move changes the others' cells, and one role's name the
//! zones' warnings, so no node can refresh its own.

use std::time::{Duration, Instant};

use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use super::bake_panel::GentioCharacterInspector;
use super::gizmo::GentioZoneGizmo;
use crate::level::Sketch;
use crate::nodes::{self, AgentRole, CrowdManager, LcpZone, fingerprint};

/// The level is read again after an edit that follows this much calm, and so not during a drag.
const CALM: Duration = Duration::from_millis(300);

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct GentioEditorPlugin {
    gizmo: Option<Gd<GentioZoneGizmo>>,
    inspector: Option<Gd<GentioCharacterInspector>>,
    /// Fingerprints of the zones and the roles as they were last shown.
    shown: Vec<u64>,
    /// By the level that each is of.
    sketches: Vec<(InstanceId, Sketch)>,
    /// When the scene last changed, until the calm after it.
    changed_at: Option<Instant>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for GentioEditorPlugin {
    fn enter_tree(&mut self) {
        let gizmo = GentioZoneGizmo::create(self.base().get_undo_redo());
        self.base_mut().add_node_3d_gizmo_plugin(&gizmo);
        self.gizmo = Some(gizmo);
        let inspector = self.inspector.insert(GentioCharacterInspector::new_gd()).clone();
        self.base_mut().add_inspector_plugin(&inspector);
        if let Some(mut history) = self.base().get_undo_redo() {
            for signal in ["version_changed", "history_changed"] {
                let flags = godot::classes::object::ConnectFlags::DEFERRED;
                history.connect_flags(signal, &self.base().callable("note_change"), flags);
            }
        }
    }

    fn exit_tree(&mut self) {
        if let Some(gizmo) = self.gizmo.take() {
            self.base_mut().remove_node_3d_gizmo_plugin(&gizmo);
        }
        if let Some(inspector) = self.inspector.take() {
            self.base_mut().remove_inspector_plugin(&inspector);
        }
    }

    fn process(&mut self, _delta: f64) {
        let Some(scene) = self.base().get_tree_or_null().and_then(|tree| tree.get_edited_scene_root()) else {
            return;
        };
        let (zones, mut managers) = (LcpZone::within(&scene), CrowdManager::beside(&scene));
        managers.retain(|manager| nodes::holds(&scene, &manager.clone().upcast()));
        let roles: Vec<_> =
            managers.iter().flat_map(|manager| AgentRole::under(manager.upcast_ref())).collect();
        let mut now =
            vec![fingerprint(&zones, LcpZone::fingerprint), fingerprint(&roles, AgentRole::fingerprint)];
        now.extend(managers.iter().map(crate::convert::key));

        if now != self.shown {
            self.shown = now;
            self.note_change();
            self.show_cells(&zones);
        } else if self.changed_at.take_if(|at| at.elapsed() > CALM).is_some() {
            self.sketches.clear();
            self.show_cells(&zones);
            zones.into_iter().for_each(refresh_warnings);
            managers.into_iter().for_each(refresh_warnings);
            roles.into_iter().for_each(refresh_warnings);
        }
    }
}

#[godot_api]
impl GentioEditorPlugin {
    #[func]
    fn note_change(&mut self) {
        self.changed_at = Some(Instant::now());
    }
}

impl GentioEditorPlugin {
    fn show_cells(&mut self, zones: &[Gd<LcpZone>]) {
        let Some(gizmo) = &mut self.gizmo else { return };
        let mut earlier = std::mem::take(&mut self.sketches);
        for zone in zones {
            let node = zone.clone().upcast();
            let level = Sketch::level_of(&node).instance_id();
            if !self.sketches.iter().any(|(known, _)| *known == level) {
                let kept =
                    earlier.iter().position(|(known, _)| *known == level).map(|at| earlier.swap_remove(at));
                self.sketches.push(kept.unwrap_or_else(|| (level, Sketch::around(&node))));
            }
        }
        gizmo.bind_mut().diagrams = self.sketches.iter().map(|(_, sketch)| sketch.diagram()).collect();
        zones.iter().cloned().for_each(|mut zone| zone.update_gizmos());
    }
}

fn refresh_warnings<T: Inherits<Node>>(node: Gd<T>) {
    node.upcast().update_configuration_warnings();
}
