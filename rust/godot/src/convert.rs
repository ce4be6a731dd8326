//! Values on their way between Godot and the core.

use gentio_core::Rect;
use glam::{Vec2, Vec3};
use godot::prelude::*;

pub type Face = [Vec3; 3];

pub fn to_core(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn to_godot(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

pub fn to_plan(vector: Vector3) -> Vec2 {
    Vec2::new(vector.x, vector.z)
}

pub fn points(array: &PackedVector3Array) -> Vec<Vec3> {
    array.as_slice().iter().copied().map(to_core).collect()
}

/// What `volume` covers in plan view.
pub fn footprint(volume: Aabb) -> Rect {
    Rect::around([volume.position, volume.end()].map(to_plan))
}

/// The core's name for a node.
pub fn key<T: GodotClass>(node: &Gd<T>) -> u64 {
    node.instance_id().to_i64().cast_unsigned()
}

/// The node that `key` names, unless it has been freed.
pub fn node_of<T: GodotClass>(key: u64) -> Option<Gd<T>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(key.cast_signed())?).ok()
}

/// A script's `int` or `float`.
pub fn number(value: &Variant) -> Option<f32> {
    match value.get_type() {
        VariantType::INT => value.try_to::<i64>().ok().map(|number| number as f32),
        VariantType::FLOAT => value.try_to::<f64>().ok().map(|number| number as f32),
        _ => None,
    }
}

/// A script's `String` or `StringName`.
pub fn text(value: &Variant) -> Option<String> {
    matches!(value.get_type(), VariantType::STRING | VariantType::STRING_NAME).then(|| value.to_string())
}
