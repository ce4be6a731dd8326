//! Fills and lines on the ground, shown without a node.

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ArrayMesh, RenderingServer, Shader, ShaderMaterial};
use godot::obj::IndexEnum;
use godot::prelude::*;

use crate::convert;

/// The numbers are the shader's.
#[derive(Clone, Copy)]
pub enum Pattern {
    Plain = 0,
    Hatched = 1,
    Dotted = 2,
    Heat = 3,
}

/// From the lowest layer to the topmost.
#[derive(Clone, Copy)]
pub enum Layer {
    Ground,
    Zones,
    Density,
    People,
}

/// Global triangles.
#[derive(Default)]
pub struct Paint {
    points: Vec<Vector3>,
    colors: Vec<Color>,
    sides: Vec<Vector2>,
    patterns: Vec<Vector2>,
}

impl Paint {
    pub fn fill(&mut self, convex: &[Vec3], color: Color, pattern: Pattern) {
        for pair in convex.windows(2).skip(1) {
            for at in [convex[0], pair[0], pair[1]] {
                self.add(at, color, Vec2::ZERO, pattern, 0.0);
            }
        }
    }

    /// Each corner comes with its people a square metre.
    pub fn heat(&mut self, quad: [(Vec3, f32); 4]) {
        for (at, density) in [0, 1, 2, 0, 2, 3].map(|corner| quad[corner]) {
            self.add(at, Color::WHITE, Vec2::ZERO, Pattern::Heat, density);
        }
    }

    /// A line between two edges, which lie these far from `ends`.
    pub fn band(&mut self, [a, b]: [Vec3; 2], [near, far]: [Vec2; 2], color: Color) {
        for (at, side) in [(a, near), (b, near), (b, far), (a, near), (b, far), (a, far)] {
            self.add(at, color, side, Pattern::Plain, 0.0);
        }
    }

    /// `width` is in metres.
    pub fn line(&mut self, a: Vec3, b: Vec3, width: f32, color: Color) {
        let side = (b - a).xz().normalize_or_zero().perp() * width / 2.0;
        self.band([a, b], [-side, side], color);
    }

    pub fn ring(&mut self, centre: Vec3, radius: f32, width: f32, color: Color) {
        const SEGMENTS: u8 = 20;
        let at = |step: u8| {
            let (sin, cos) = (f32::from(step) * std::f32::consts::TAU / f32::from(SEGMENTS)).sin_cos();
            centre + Vec3::new(cos, 0.0, sin) * radius
        };
        (0..SEGMENTS).for_each(|step| self.line(at(step), at(step + 1), width, color));
    }

    fn add(&mut self, at: Vec3, color: Color, side: Vec2, pattern: Pattern, value: f32) {
        self.points.push(convert::to_godot(at));
        self.colors.push(color);
        self.sides.push(Vector2::new(side.x, side.y));
        self.patterns.push(Vector2::new(f32::from(pattern as u8), value));
    }
}

/// The world that paint is shown in.
pub struct Canvas {
    pub scenario: Rid,
    layers: u32,
    /// For each layer.
    materials: [Gd<ShaderMaterial>; 4],
}

impl Canvas {
    pub fn new(scenario: Rid, layers: u32) -> Self {
        let mut shader = Shader::new_gd();
        shader.set_code(include_str!("overlay.gdshader"));
        // Under Godot's own gizmos and the level's glass.
        let materials = [-4, -3, -2, -1].map(|priority| {
            let mut material = ShaderMaterial::new_gd();
            material.set_shader(&shader);
            material.set_render_priority(priority);
            material
        });
        Self { scenario, layers, materials }
    }

    /// None for no paint.
    pub fn show(&self, paint: Paint, layer: Layer) -> Option<Shown> {
        if paint.points.is_empty() {
            return None;
        }
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
        for (kind, array) in [
            (ArrayType::VERTEX, PackedVector3Array::from(paint.points).to_variant()),
            (ArrayType::COLOR, PackedColorArray::from(paint.colors).to_variant()),
            (ArrayType::TEX_UV, PackedVector2Array::from(paint.sides).to_variant()),
            (ArrayType::TEX_UV2, PackedVector2Array::from(paint.patterns).to_variant()),
        ] {
            arrays.set(kind.to_index(), &array);
        }
        let mut mesh = ArrayMesh::new_gd();
        mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
        mesh.surface_set_material(0, &self.materials[layer as usize]);
        let mut server = RenderingServer::singleton();
        let instance = server.instance_create2(mesh.get_rid(), self.scenario);
        server.instance_set_layer_mask(instance, self.layers);
        server.instance_geometry_set_cast_shadows_setting(instance, ShadowCastingSetting::OFF);
        Some(Shown { instance, _mesh: mesh })
    }
}

/// Paint that shows until this is dropped.
pub struct Shown {
    instance: Rid,
    _mesh: Gd<ArrayMesh>,
}

impl Drop for Shown {
    fn drop(&mut self) {
        // Freeing alone does not make the editor draw a frame.
        RenderingServer::singleton().instance_set_visible(self.instance, false);
        RenderingServer::singleton().free_rid(self.instance);
    }
}
