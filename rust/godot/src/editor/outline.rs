//! Draws a gizmo's outline, and what a click meets. What lies on the ground is the overlay's.

use glam::Vec3;
use godot::classes::base_material_3d::CullMode;
use godot::classes::base_material_3d::{Flags, ShadingMode, Transparency};
use godot::classes::mesh::PrimitiveType;
use godot::classes::{ArrayMesh, EditorNode3DGizmo, StandardMaterial3D, SurfaceTool};
use godot::prelude::*;

use super::figure::Figure;
use crate::convert;
use crate::debug::{self, sides};
use crate::nodes::{AgentRole, LcpZone};

/// Metres above the zone at which it is drawn, to clear the ground.
const LIFT: f32 = 0.05;
/// Metres above it at which a click meets it, before the kerbs that it lies on. A nested zone is met first.
const CLICK_HEIGHT: f32 = 0.4;
const CLICK_STEP: f32 = 0.05;
/// Metres in a dash of a nested zone's outline.
const DASH: f32 = 0.4;
const MOST_DASHES: f32 = 200.0;

type Line = [Vec3; 2];

pub struct Outline {
    material: Gd<StandardMaterial3D>,
}

impl Default for Outline {
    fn default() -> Self {
        let mut material = StandardMaterial3D::new_gd();
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_transparency(Transparency::ALPHA);
        material.set_cull_mode(CullMode::DISABLED);
        // A zone that has gone under a house or a hill has to show there too.
        for flag in [
            Flags::DISABLE_DEPTH_TEST,
            Flags::ALBEDO_FROM_VERTEX_COLOR,
            Flags::SRGB_VERTEX_COLOR,
            Flags::DISABLE_FOG,
        ] {
            material.set_flag(flag, true);
        }
        Self { material }
    }
}

impl Outline {
    /// The transform of `node` must have an inverse.
    pub fn draw_figure(&self, gizmo: &mut EditorNode3DGizmo, node: &Node3D, figure: &Figure) {
        const FILL: f32 = 0.18;
        let to_local = node.get_global_transform().affine_inverse();
        let local = |&at: &Vec3| to_local * convert::to_godot(at + Vec3::Y * LIFT);
        let ends: Vec<_> = figure.lines.as_flattened().iter().map(local).collect();
        let fan: Vec<_> = figure
            .floor
            .windows(2)
            .skip(1)
            .flat_map(|it| [&figure.floor[0], &it[0], &it[1]])
            .map(local)
            .collect();
        let floor = mesh(PrimitiveType::TRIANGLES, &fan, figure.color.with_alpha(FILL));
        for mesh in floor.iter().chain(&mesh(PrimitiveType::LINES, &ends, figure.color)) {
            gizmo.add_mesh_ex(mesh).material(&self.material).done();
        }
        gizmo.add_collision_segments(&ends.into());
        floor
            .and_then(|it| it.generate_triangle_mesh())
            .into_iter()
            .for_each(|it| gizmo.add_collision_triangles(&it));
    }

    /// The same for a zone.
    pub fn draw_zone(&self, gizmo: &mut EditorNode3DGizmo, zone: &Gd<LcpZone>) {
        let (place, to_local) = (zone.bind().to_place(), zone.get_global_transform().affine_inverse());
        let outline: Vec<_> =
            place.outline().iter().map(|at| Vec3::new(at.x, place.position.y + LIFT, at.y)).collect();
        let above = std::iter::successors(zone.get_parent(), |node| node.get_parent());
        let depth = above.filter(|node| node.is_class("LcpZone")).count();
        let mut lines: Vec<Line> = sides(&outline).collect();
        if depth > 0 {
            lines = lines.into_iter().flat_map(|side| pieces(side, DASH)).step_by(2).collect();
        }
        if zone.bind().is_box() {
            let up = convert::to_core(zone.get_global_basis() * Vector3::UP) * 2.0 * zone.bind().reach().y;
            lines.extend(outline.iter().map(|&at| [at, at + up]));
        }

        let local = |at: Vec3| to_local * convert::to_godot(at);
        let color = debug::tint(&place, &AgentRole::serving(&zone.clone().upcast()));
        let ends: Vec<_> = lines.as_flattened().iter().copied().map(local).collect();
        if let Some(mesh) = mesh(PrimitiveType::LINES, &ends, color) {
            gizmo.add_mesh_ex(&mesh).material(&self.material).done();
            gizmo.add_collision_segments(&ends.into());
        }
        let rise = Vec3::Y * (CLICK_HEIGHT + CLICK_STEP * depth as f32);
        let fan = outline.windows(2).skip(1).flat_map(|pair| [outline[0], pair[0], pair[1]]);
        let fan: Vec<_> = fan.map(|at| local(at + rise)).collect();
        if let Some(target) =
            mesh(PrimitiveType::TRIANGLES, &fan, color).and_then(|it| it.generate_triangle_mesh())
        {
            gizmo.add_collision_triangles(&target);
        }
    }
}

/// A line cut into parts of at most about `length` metres.
fn pieces([from, to]: Line, length: f32) -> impl Iterator<Item = Line> {
    let count = (from.distance(to) / length).round().clamp(1.0, MOST_DASHES);
    (0..count as u32).map(move |nth| [nth, nth + 1].map(|end| from.lerp(to, end as f32 / count)))
}

fn mesh(primitive: PrimitiveType, corners: &[Vector3], color: Color) -> Option<Gd<ArrayMesh>> {
    let mut tool = SurfaceTool::new_gd();
    tool.begin(primitive);
    tool.set_color(color);
    corners.iter().for_each(|&at| tool.add_vertex(at));
    tool.commit().filter(|_| !corners.is_empty())
}
