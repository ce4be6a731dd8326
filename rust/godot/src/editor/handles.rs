//! The handles of each gizmo: where they are, and what dragging them sets.

use gentio_core::SeatBlock;
use godot::classes::{Camera3D, EditorInterface, Input};
use godot::global::Key;
use godot::prelude::*;

use super::figure::FACING;
use crate::convert;
use crate::nodes::{CrowdArea, CrowdPost, CrowdSeats, CrowdSource, LcpZone};

const AROUND: [Vector3; 4] = [Vector3::RIGHT, Vector3::BACK, Vector3::LEFT, Vector3::FORWARD];
/// Metres. With no snapping a dragged size is a multiple of this, and it is never less.
const SIZE_STEP: f32 = 0.1;
/// Degrees.
const TURN_STEP: f32 = 5.0;

/// All is in the node's own coordinates.
#[derive(Clone, Copy)]
pub struct Handle {
    pub at: Vector3,
    /// It slides along this.
    axis: Vector3,
    sets: Setting,
}

#[derive(Clone, Copy)]
enum Setting {
    Radius,
    Size(Vector3),
    Turn,
    Columns(SeatBlock),
    Rows(SeatBlock),
    Rise(SeatBlock),
}

pub fn of(node: &Gd<Node3D>) -> Vec<Handle> {
    let on = |axis: Vector3, reach: Vector3, sets| Handle { at: axis * reach, axis, sets };
    let of_circle = |radius: f32| AROUND.map(|axis| on(axis, Vector3::splat(radius), Setting::Radius)).into();
    let of_box = |size: Vector3| Vec::from(AROUND.map(|axis| on(axis, size / 2.0, Setting::Size(size))));
    match_class! { node.clone(),
        it @ LcpZone => if it.bind().is_box() { of_box(2.0 * it.bind().reach()) } else { of_circle(it.bind().reach().x) },
        it @ CrowdSource => of_circle(convert::number(&it.get("radius")).unwrap_or_default()),
        it @ CrowdArea => {
            let size = it.bind().size();
            [of_box(size), vec![on(Vector3::UP, size / 2.0, Setting::Size(size))]].concat()
        },
        _ @ CrowdPost => vec![on(Vector3::FORWARD, Vector3::splat(FACING), Setting::Turn)],
        it @ CrowdSeats => {
            let block = it.bind().block();
            let (half, back) = (convert::to_godot(block.size()) / 2.0, convert::to_godot(block.row(block.rows - 1)));
            let beside = |axis| Handle { at: (axis + Vector3::UP) * half, axis, sets: Setting::Columns(block) };
            let rise = Handle { at: back, axis: Vector3::UP, sets: Setting::Rise(block) };
            let mut all = vec![beside(Vector3::RIGHT), beside(Vector3::LEFT), on(Vector3::FORWARD, half, Setting::Rows(block))];
            all.extend((block.rows > 1).then_some(rise));
            all
        },
        _ => Vec::new(),
    }
}

impl Handle {
    pub fn property(self) -> &'static str {
        match self.sets {
            Setting::Radius => "radius",
            Setting::Size(_) => "size",
            Setting::Turn => "rotation",
            Setting::Columns(_) => "columns",
            Setting::Rows(_) => "rows",
            Setting::Rise(_) => "rise",
        }
    }

    /// The value of its property when it is dragged to `pointer`.
    pub fn dragged(self, node: &Node3D, camera: &Camera3D, pointer: Vector2) -> Option<Variant> {
        let (transform, eye, ray) = (
            node.get_global_transform(),
            camera.project_ray_origin(pointer),
            camera.project_ray_normal(pointer),
        );
        // How far along its axis the ray passes closest.
        let reach = || {
            let (along, origin) =
                (transform.basis * self.axis, transform * (self.at - self.at * self.axis.abs()));
            let across = along - ray * along.dot(ray);
            Some((eye - origin).dot(across) / across.length_squared()).filter(|it| it.is_finite())
        };
        Some(match self.sets {
            Setting::Radius => snapped(reach()?).to_variant(),
            Setting::Size(size) => (size * (Vector3::ONE - self.axis.abs())
                + self.axis.abs() * snapped(2.0 * reach()?))
            .to_variant(),
            Setting::Turn => {
                let point = transform.affine_inverse() * (eye + ray * (transform.origin.y - eye.y) / ray.y);
                let yaw = (node.get_rotation().y + (-point.x).atan2(-point.z)).to_degrees();
                let yaw = ((yaw / TURN_STEP).round() * TURN_STEP + 180.0).rem_euclid(360.0) - 180.0;
                Vector3 { y: yaw.is_finite().then(|| yaw.to_radians())?, ..node.get_rotation() }.to_variant()
            }
            Setting::Columns(block) => {
                count_for(2.0 * reach()?, |columns| SeatBlock { columns, ..block }.size().x)
            }
            Setting::Rows(block) => count_for(2.0 * reach()?, |rows| SeatBlock { rows, ..block }.size().z),
            Setting::Rise(block) => {
                let rise = (reach()? / (block.rows - 1) as f32).clamp(0.0, 2.0);
                ((rise * 20.0).round() / 20.0).to_variant()
            }
        })
    }
}

/// The count whose `extent` is nearest to so many `metres`.
fn count_for(metres: f32, extent: impl Fn(i64) -> f32) -> Variant {
    const MOST: i64 = 250;
    let miss = |count: &i64| (extent(*count) - metres).abs().to_bits();
    (1..=MOST).min_by_key(miss).unwrap_or(1).to_variant()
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
