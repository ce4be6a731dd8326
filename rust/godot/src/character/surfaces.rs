//! What Godot shows of one mesh, in the mesh's own space.

use gentio_figures::{Mode, Piece, Surface, Vertex};
use glam::{Vec2, Vec3};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::mesh::{ArrayType, BlendShapeMode, PrimitiveType};
use godot::classes::{ArrayMesh, Material, Mesh, MeshInstance3D};
use godot::meta::FromGodot;
use godot::obj::IndexEnum;
use godot::prelude::*;

use super::Textures;
use super::finish::SourceMaterial;
use super::omissions::Omissions;
use crate::convert;

/// Of one material.
const MOST_PASSES: usize = 8;

/// One pass of a material over one surface.
pub struct Pass {
    /// Its vertices have no bones yet.
    pub surface: Surface,
    /// It has no nodes yet.
    pub piece: Piece,
    pub arrays: VarArray,
}

/// One of a surface's arrays; empty if it has none.
pub fn column<T: FromGodot + Default>(arrays: &VarArray, kind: ArrayType) -> T {
    arrays.get(kind.to_index()).and_then(|array| array.try_to().ok()).unwrap_or_default()
}

/// `node` shows the mesh, if any does.
pub fn passes(
    mesh: &Gd<Mesh>,
    node: Option<&Gd<MeshInstance3D>>,
    textures: &mut Textures,
    omissions: &mut Omissions,
) -> Vec<Pass> {
    let (owner, mut passes) =
        (node.map_or(mesh.get_name().to_string(), |it| it.get_name().to_string()), Vec::new());
    for number in 0..mesh.get_surface_count() {
        let of_arrays = mesh.clone().try_cast::<ArrayMesh>().ok();
        if of_arrays
            .as_ref()
            .is_some_and(|it| it.surface_get_primitive_type(number) != PrimitiveType::TRIANGLES)
        {
            omissions.note("points, lines and strips", &owner);
            continue;
        }
        let arrays = mesh.surface_get_arrays(number);
        let shape = shape_of(&arrays, of_arrays.as_ref().zip(node), number);
        let first =
            node.map_or_else(|| mesh.surface_get_material(number), |it| it.get_active_material(number));
        let with_next =
            |it: Option<Gd<Material>>| std::iter::successors(it, |it| it.get_next_pass()).take(MOST_PASSES);
        let further =
            with_next(first.clone()).skip(1).chain(with_next(node.and_then(|it| it.get_material_overlay())));
        let (further, shaders): (Vec<_>, Vec<_>) = further.partition(|it| it.is_class("BaseMaterial3D"));
        shaders.iter().for_each(|_| omissions.note("a shader's further pass", &owner));
        for material in [first].into_iter().chain(further.into_iter().map(Some)) {
            let name = material.as_ref().map(|it| it.get_name().to_string()).unwrap_or_default();
            let mut source = SourceMaterial::of(material, &owner, textures, omissions);
            node.into_iter().for_each(|node| take_settings(node, &mut source));
            let (surface, albedo) = (surface_of(&arrays, &shape, &source), convert::rgb(source.albedo));
            let piece =
                Piece { nodes: Vec::new(), material: name, is_shown: true, albedo, finish: source.finish };
            passes.push(Pass { surface, piece, arrays: arrays.clone() });
        }
    }
    passes
}

fn take_settings(node: &MeshInstance3D, SourceMaterial { finish, .. }: &mut SourceMaterial) {
    finish.is_seen = node.get_cast_shadows_setting() != ShadowCastingSetting::SHADOWS_ONLY;
    finish.casts_shadow = node.get_cast_shadows_setting() != ShadowCastingSetting::OFF;
    finish.alpha *= 1.0 - node.get_transparency();
    if node.get_transparency() > 0.0 && !finish.modes.iter().any(|it| it.blends()) {
        finish.modes.push(Mode::Mix);
    }
}

/// Positions and normals, with the blend shapes as the node has them.
fn shape_of(
    arrays: &VarArray,
    shown: Option<(&Gd<ArrayMesh>, &Gd<MeshInstance3D>)>,
    surface: i32,
) -> [Vec<Vec3>; 2] {
    let read = |arrays: &VarArray| {
        [ArrayType::VERTEX, ArrayType::NORMAL].map(|it| convert::points(&column(arrays, it)))
    };
    let base = read(arrays);
    let Some((mesh, node)) = shown else { return base };
    let weights = (0..node.get_blend_shape_count()).map(|it| (it as usize, node.get_blend_shape_value(it)));
    let weights: Vec<_> = weights.filter(|it| it.1 != 0.0).collect();
    if weights.is_empty() {
        return base;
    }
    let (targets, mut shape) = (mesh.surface_get_blend_shape_arrays(surface), base.clone());
    let replaced = f32::from(mesh.get_blend_shape_mode() == BlendShapeMode::NORMALIZED);
    for (target, weight) in weights.into_iter().filter_map(|(at, weight)| Some((targets.get(at)?, weight))) {
        for ((shape, base), target) in shape.iter_mut().zip(&base).zip(read(&target)) {
            shape
                .iter_mut()
                .zip(base)
                .zip(target)
                .for_each(|((it, base), to)| *it += (to - base * replaced) * weight);
        }
    }
    shape
}

fn surface_of(arrays: &VarArray, [positions, normals]: &[Vec<Vec3>; 2], source: &SourceMaterial) -> Surface {
    let uvs = column::<PackedVector2Array>(arrays, ArrayType::TEX_UV);
    let colors = column::<PackedColorArray>(arrays, ArrayType::COLOR);
    let vertex = |(at, &position): (usize, &Vec3)| {
        let normal = normals.get(at).map_or(Vec3::Y, |it| it.normalize_or(Vec3::Y));
        Vertex {
            position: position + normal * source.growth,
            normal: if source.is_inside_out { -normal } else { normal },
            uv: source.uv(uvs.get(at).map_or(Vec2::ZERO, |uv| Vec2::new(uv.x, uv.y))),
            color: source.color(colors.get(at)),
            ..Vertex::default()
        }
    };
    let vertices: Vec<_> = positions.iter().enumerate().map(vertex).collect();
    let listed = column::<PackedInt32Array>(arrays, ArrayType::INDEX);
    let all = if listed.is_empty() { (0..vertices.len() as i32).collect() } else { listed.to_vec() };
    let is_sound = |end: &i32| vertices.get(*end as usize).is_some_and(|it| it.position.is_finite());
    let triangles = all.as_chunks::<3>().0.iter().filter(|it| it.iter().all(is_sound));
    let mut indices: Vec<_> = triangles.flatten().map(|&it| it as u32).collect();
    if source.is_inside_out {
        indices.reverse();
    }
    Surface { vertices, indices }
}
