//! The cube that stands for a person: one metre each way, its origin under its middle, facing -Z.

use godot::classes::base_material_3d::Flags;
use godot::classes::mesh::PrimitiveType;
use godot::classes::{ArrayMesh, StandardMaterial3D, SurfaceTool};
use godot::prelude::*;

/// The shades multiply the role's colour.
const BODY: Color = Color::WHITE;
const MARK: Color = Color::from_rgb(0.22, 0.22, 0.26);
const ROUGHNESS: f32 = 0.8;
/// The band across the front that stands for the eyes: its half width, and its lower and upper edge.
const EYES_REACH: f32 = 0.38;
const EYES: [f32; 2] = [0.83, 0.92];

pub fn build() -> Option<Gd<ArrayMesh>> {
    let mut tool = SurfaceTool::new_gd();
    tool.begin(PrimitiveType::TRIANGLES);
    tool.set_material(&material());
    let mut add = |normal: Vector3, shade: Color, corners: &[Vector3]| {
        tool.set_normal(normal);
        tool.set_color(shade);
        for pair in corners[1..].windows(2) {
            [corners[0], pair[0], pair[1]].into_iter().for_each(|corner| tool.add_vertex(corner));
        }
    };

    // Corners run clockwise, seen from outside. Marks are cut into the faces, so nothing flickers far off.
    let panel = |normal: Vector3, [left, right]: [f32; 2], [low, high]: [f32; 2]| {
        let at = |across: f32, y: f32| normal / 2.0 + Vector3::UP.cross(normal) * across + Vector3::UP * y;
        [at(left, low), at(left, high), at(right, high), at(right, low)]
    };
    let whole = [-0.5, 0.5];
    for normal in [Vector3::LEFT, Vector3::RIGHT, Vector3::BACK] {
        add(normal, BODY, &panel(normal, whole, [0.0, 1.0]));
    }
    for (shade, across, up) in [
        (BODY, whole, [0.0, EYES[0]]),
        (BODY, whole, [EYES[1], 1.0]),
        (BODY, [-0.5, -EYES_REACH], EYES),
        (BODY, [EYES_REACH, 0.5], EYES),
        (MARK, [-EYES_REACH, EYES_REACH], EYES),
    ] {
        add(Vector3::FORWARD, shade, &panel(Vector3::FORWARD, across, up));
    }

    // From above, two dark corners leave an arrow that points forward.
    let top = |x: f32, z: f32| Vector3::new(x, 1.0, z);
    add(Vector3::UP, BODY, &[top(0.0, -0.5), top(0.5, 0.0), top(0.5, 0.5), top(-0.5, 0.5), top(-0.5, 0.0)]);
    add(Vector3::UP, MARK, &[top(0.0, -0.5), top(0.5, -0.5), top(0.5, 0.0)]);
    add(Vector3::UP, MARK, &[top(0.0, -0.5), top(-0.5, 0.0), top(-0.5, -0.5)]);
    let sole = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)].map(|(x, z)| Vector3::new(x, 0.0, z));
    add(Vector3::DOWN, BODY, &sole);

    tool.index();
    tool.commit()
}

fn material() -> Gd<StandardMaterial3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
    material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
    material.set_roughness(ROUGHNESS);
    material
}
