//! The gizmos of the nodes that direct a crowd.

use gentio_core::limits;
use godot::classes::{
    Camera3D, EditorNode3DGizmo, EditorNode3DGizmoPlugin, EditorUndoRedoManager, IEditorNode3DGizmoPlugin,
};
use godot::prelude::*;

use super::figure::Figure;
use super::handles::{self, Handle};
use super::outline::Outline;
use crate::convert;
use crate::nodes::LcpZone;

const HANDLES: &str = "handles";
const CLASSES: [&str; 5] = ["LcpZone", "CrowdArea", "CrowdPost", "CrowdSeats", "CrowdSource"];

type Gizmo = Option<Gd<EditorNode3DGizmo>>;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
pub struct GentioGizmo {
    outline: Outline,
    history: Option<Gd<EditorUndoRedoManager>>,
    base: Base<EditorNode3DGizmoPlugin>,
}

impl GentioGizmo {
    pub fn create(history: Option<Gd<EditorUndoRedoManager>>) -> Gd<Self> {
        let mut plugin = Self::new_gd();
        plugin.create_handle_material(HANDLES);
        plugin.bind_mut().history = history;
        plugin
    }
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for GentioGizmo {
    fn get_gizmo_name(&self) -> GString {
        "Gentío".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| CLASSES.into_iter().any(|class| node.is_class(class)))
    }

    fn redraw(&mut self, gizmo: Gizmo) {
        let Some(mut gizmo) = gizmo else { return };
        gizmo.clear();
        let Some(node) = node_of(Some(&gizmo)) else { return };
        if let Ok(zone) = node.clone().try_cast::<LcpZone>() {
            self.outline.draw_zone(&mut gizmo, &zone);
        } else if let Some(figure) = Figure::of(&node) {
            self.outline.draw_figure(&mut gizmo, &node, &figure);
        }
        let points: PackedVector3Array = handles::of(&node).iter().map(|handle| handle.at).collect();
        if let Some(material) = self.base_mut().get_material(HANDLES) {
            gizmo.add_handles(&points, &material, &PackedInt32Array::new());
        }
    }

    fn get_handle_name(&self, gizmo: Gizmo, handle: i32, _secondary: bool) -> GString {
        handle_of(gizmo, handle).map(|(_, handle)| handle.property().into()).unwrap_or_default()
    }

    fn get_handle_value(&self, gizmo: Gizmo, handle: i32, _secondary: bool) -> Variant {
        handle_of(gizmo, handle).map(|(node, handle)| node.get(handle.property())).unwrap_or_default()
    }

    fn set_handle(
        &mut self,
        gizmo: Gizmo,
        handle: i32,
        _secondary: bool,
        camera: Option<Gd<Camera3D>>,
        pointer: Vector2,
    ) {
        if let Some(((mut node, handle), camera)) = handle_of(gizmo, handle).zip(camera)
            && let Some(value) = handle.dragged(&node, &camera, pointer)
        {
            node.set(handle.property(), &value);
        }
    }

    fn commit_handle(&mut self, gizmo: Gizmo, handle: i32, _secondary: bool, restore: Variant, cancel: bool) {
        let Some((mut node, handle)) = handle_of(gizmo, handle) else { return };
        let property = handle.property();
        if cancel {
            node.set(property, &restore);
        } else if let Some(history) = &mut self.history {
            let verb = if property == "rotation" { "Turn" } else { "Resize" };
            history.create_action(&format!("{verb} {}", node.get_class()));
            history.add_do_property(&node, property, &node.get(property));
            history.add_undo_property(&node, property, &restore);
            history.commit_action_ex().execute(false).done();
        }
    }
}

/// The gizmo's node, if it has a transform that can be drawn and undone.
fn node_of(gizmo: Option<&Gd<EditorNode3DGizmo>>) -> Option<Gd<Node3D>> {
    let node = gizmo?.get_node_3d().filter(|node| node.is_inside_tree())?;
    let transform = node.get_global_transform();
    let points = handles::of(&node).into_iter().map(|handle| handle.at).chain([transform.origin]);
    let is_in_range = points.map(convert::to_core).all(limits::is_in_range);
    (is_in_range && transform.basis.determinant().is_normal()).then_some(node)
}

fn handle_of(gizmo: Gizmo, number: i32) -> Option<(Gd<Node3D>, Handle)> {
    let node = node_of(gizmo.as_ref())?;
    let handle = *handles::of(&node).get(number as usize)?;
    Some((node, handle))
}
