//! A zone's gizmo: its outline, and handles that resize it.

use gentio_core::limits;
use godot::classes::{
    Camera3D, EditorInterface, EditorNode3DGizmo, EditorNode3DGizmoPlugin, EditorUndoRedoManager,
    IEditorNode3DGizmoPlugin, Input,
};
use godot::global::Key;
use godot::prelude::*;

use super::outline::ZoneOutline;
use crate::convert;
use crate::nodes::LcpZone;

const HANDLES: &str = "handles";
/// A handle's id is the index of its axis.
const AXES: [Vector3; 4] = [Vector3::RIGHT, Vector3::BACK, Vector3::LEFT, Vector3::FORWARD];
/// Metres. With no snapping a dragged size is a multiple of this, and it is never less.
const SIZE_STEP: f32 = 0.1;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
pub struct GentioZoneGizmo {
    outline: ZoneOutline,
    history: Option<Gd<EditorUndoRedoManager>>,
    base: Base<EditorNode3DGizmoPlugin>,
}

impl GentioZoneGizmo {
    pub fn create(history: Option<Gd<EditorUndoRedoManager>>) -> Gd<Self> {
        let mut plugin = Self::new_gd();
        plugin.create_handle_material(HANDLES);
        plugin.bind_mut().history = history;
        plugin
    }
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for GentioZoneGizmo {
    fn get_gizmo_name(&self) -> GString {
        "LcpZone".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| node.try_cast::<LcpZone>().is_ok())
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(mut gizmo) = gizmo else { return };
        gizmo.clear();
        let Some(zone) = zone_of(Some(&gizmo)) else { return };
        self.outline.draw(&mut gizmo, &zone);

        let reach = zone.bind().reach();
        let handles = AXES.map(|axis| axis * reach);
        if let Some(material) = self.base_mut().get_material(HANDLES) {
            gizmo.add_handles(&handles.into(), &material, &PackedInt32Array::new());
        }
    }

    fn get_handle_name(
        &self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        _handle: i32,
        _secondary: bool,
    ) -> GString {
        zone_of(gizmo.as_ref()).map(|zone| size_property(&zone).into()).unwrap_or_default()
    }

    fn get_handle_value(
        &self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        _handle: i32,
        _secondary: bool,
    ) -> Variant {
        zone_of(gizmo.as_ref()).map(|zone| zone.get(size_property(&zone))).unwrap_or_default()
    }

    fn set_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        handle: i32,
        _secondary: bool,
        camera: Option<Gd<Camera3D>>,
        pointer: Vector2,
    ) {
        let (Some(mut zone), Some(camera)) = (zone_of(gizmo.as_ref()), camera) else { return };
        let Some(&axis) = AXES.get(handle as usize) else { return };
        let Some(reach) = reach_along(axis, zone.get_global_transform(), &camera, pointer) else { return };
        let (kept, axis) = (2.0 * zone.bind().reach() * (Vector3::ONE - axis.abs()), axis.abs());
        let value = match zone.bind().is_box() {
            true => (kept + axis * snapped(2.0 * reach)).to_variant(),
            false => snapped(reach).to_variant(),
        };
        let property = size_property(&zone);
        zone.set(property, &value);
    }

    fn commit_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        _handle: i32,
        _secondary: bool,
        restore: Variant,
        cancel: bool,
    ) {
        let Some(mut zone) = zone_of(gizmo.as_ref()) else { return };
        let property = size_property(&zone);
        if cancel {
            zone.set(property, &restore);
        } else if let Some(history) = &mut self.history {
            history.create_action("Resize LcpZone");
            history.add_do_property(&zone, property, &zone.get(property));
            history.add_undo_property(&zone, property, &restore);
            history.commit_action_ex().execute(false).done();
        }
    }
}

/// The gizmo's zone, if it has a transform that can be drawn and undone.
fn zone_of(gizmo: Option<&Gd<EditorNode3DGizmo>>) -> Option<Gd<LcpZone>> {
    let zone = gizmo?.get_node_3d()?.try_cast::<LcpZone>().ok().filter(|zone| zone.is_inside_tree())?;
    let (transform, reach) = (zone.get_global_transform(), zone.bind().reach());
    let is_in_range = [transform.origin, reach].map(convert::to_core).into_iter().all(limits::is_in_range);
    (is_in_range && transform.basis.determinant().is_normal()).then_some(zone)
}

fn size_property(zone: &Gd<LcpZone>) -> &'static str {
    if zone.bind().is_box() { "size" } else { "radius" }
}

/// How far along the zone's `axis` the pointer's ray passes closest.
fn reach_along(axis: Vector3, zone: Transform3D, camera: &Camera3D, pointer: Vector2) -> Option<f32> {
    let (along, ray) = (zone.basis * axis, camera.project_ray_normal(pointer));
    let across = along - ray * along.dot(ray);
    let reach = (camera.project_ray_origin(pointer) - zone.origin).dot(across) / across.length_squared();
    reach.is_finite().then_some(reach)
}

/// By the 3D editor's snapping. Before 4.6 Godot does not tell of that, and Ctrl snaps to whole metres.
fn snapped(metres: f32) -> f32 {
    let mut editor = EditorInterface::singleton();
    let step = match editor.has_method("is_node_3d_snap_enabled") {
        true if !editor.call("is_node_3d_snap_enabled", &[]).booleanize() => None,
        true => convert::number(&editor.call("get_node_3d_translate_snap", &[])),
        false => Input::singleton().is_key_pressed(Key::CTRL).then_some(1.0),
    };
    let step = step.filter(|&step| step > 0.0).unwrap_or(SIZE_STEP);
    ((metres / step).round() * step).max(step.max(SIZE_STEP))
}
