//! The meshes of a zone's gizmo.

use glam::{Vec2, Vec3Swizzles};
use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode, Transparency};
use godot::classes::mesh::PrimitiveType;
use godot::classes::{EditorNode3DGizmo, StandardMaterial3D, SurfaceTool};
use godot::prelude::*;

use crate::nodes::LcpZone;

/// Metres above the zone at which it is drawn, to clear the ground.
const LIFT: f32 = 0.05;
/// Widths in metres: of a shape's rim, of a cell's border, and of the glow that fades inwards from it.
const RIM: f32 = 0.3;
const BORDER: f32 = 0.25;
const GLOW: f32 = 3.0;
/// Opacities.
const SHAPE_FILL: f32 = 0.35;
const CELL_FILL: f32 = 0.06;
const CELL_GLOW: f32 = 0.3;
const SOLID: f32 = 0.95;
/// Turns of hue from one sibling to the next. The golden ratio keeps any few of them far apart.
const HUE_STEP: f64 = 0.618_034;
const FIRST_HUE: f64 = 0.08;
const SATURATION: f64 = 0.8;

pub struct Drawing {
    material: Gd<StandardMaterial3D>,
}

impl Default for Drawing {
    fn default() -> Self {
        let mut material = StandardMaterial3D::new_gd();
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_transparency(Transparency::ALPHA);
        material.set_cull_mode(CullMode::DISABLED);
        // A cell runs under houses and hills, and has to show there too.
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

impl Drawing {
    /// `cell` is global, and may be empty. The zone's transform must have an inverse.
    pub fn draw(&self, gizmo: &mut EditorNode3DGizmo, zone: &Gd<LcpZone>, cell: &[Vec2]) {
        let place = zone.bind().to_place();
        let hue = (FIRST_HUE + HUE_STEP * f64::from(zone.get_index())).rem_euclid(1.0);
        let mut canvas = Canvas {
            tool: SurfaceTool::new_gd(),
            to_local: zone.get_global_transform().affine_inverse(),
            height: place.position.y + LIFT,
            color: Color::from_hsv(hue, SATURATION, 1.0),
        };
        let outline = place.outline();
        if outline.len() < 3 {
            return;
        }
        canvas.tool.begin(PrimitiveType::TRIANGLES);
        if cell.len() >= 3 {
            canvas.paint(cell, &[(0.0, SOLID), (BORDER, SOLID), (BORDER, CELL_GLOW), (GLOW, CELL_FILL)]);
        }
        canvas.paint(&outline, &[(0.0, SOLID), (RIM, SOLID), (RIM, SHAPE_FILL)]);
        if let Some(mesh) = canvas.tool.commit() {
            gizmo.add_mesh_ex(&mesh).material(&self.material).done();
        }

        // Lines stay a pixel wide however far off the camera is.
        let ends =
            |polygon: &[Vec2]| -> Vec<_> { sides(polygon).flatten().map(|at| canvas.local(at)).collect() };
        let (mut shape, cell) = (ends(&outline), ends(cell));
        if zone.bind().is_box() {
            let up = Vector3::UP * 2.0 * zone.bind().reach().y;
            let feet = outline.iter().map(|&at| canvas.local(at));
            shape.extend(
                feet.flat_map(|at| [at, at + up]).chain(ends(&outline).into_iter().map(|at| at + up)),
            );
        }
        canvas.tool.begin(PrimitiveType::LINES);
        canvas.tool.set_color(canvas.color);
        shape.iter().chain(&cell).for_each(|&at| canvas.tool.add_vertex(at));
        if let Some(mesh) = canvas.tool.commit() {
            gizmo.add_mesh_ex(&mesh).material(&self.material).done();
        }

        // A click on the rim or on a spoke selects the zone.
        shape.extend(outline.iter().flat_map(|&at| [canvas.local(place.position.xz()), canvas.local(at)]));
        gizmo.add_collision_segments(&shape.into());
    }
}

/// Paints global polygons at one height, in the zone's own space.
struct Canvas {
    tool: Gd<SurfaceTool>,
    to_local: Transform3D,
    height: f32,
    color: Color,
}

impl Canvas {
    fn local(&self, at: Vec2) -> Vector3 {
        self.to_local * Vector3::new(at.x, self.height, at.y)
    }

    /// Fills a convex polygon. Each stop is a distance in from its edge and the opacity there.
    fn paint(&mut self, polygon: &[Vec2], stops: &[(f32, f32)]) {
        let centre = polygon.iter().sum::<Vec2>() / polygon.len() as f32;
        let innermost = stops.last().map(|&(_, opacity)| (f32::INFINITY, opacity));
        let stops: Vec<_> = stops.iter().copied().chain(innermost).collect();
        // Each side's triangle to the centre is cut into strips, which no sharp corner can fold over.
        for [a, b] in sides(polygon) {
            let depth = (b - a).normalize_or_zero().perp_dot(centre - a).abs().max(f32::EPSILON);
            let inward = |end: Vec2, (distance, opacity): (f32, f32)| {
                (end.lerp(centre, (distance / depth).min(1.0)), opacity)
            };
            for strip in stops.windows(2) {
                let quad =
                    [inward(a, strip[0]), inward(b, strip[0]), inward(b, strip[1]), inward(a, strip[1])];
                for (at, opacity) in [0, 1, 2, 0, 2, 3].map(|corner| quad[corner]) {
                    let vertex = self.local(at);
                    self.tool.set_color(self.color.with_alpha(opacity));
                    self.tool.add_vertex(vertex);
                }
            }
        }
    }
}

fn sides(polygon: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
}
