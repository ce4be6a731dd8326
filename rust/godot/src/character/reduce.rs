//! Makes a mesh with fewer triangles, through Godot's own simplifier.

use std::collections::HashMap;

use gentio_figures::{Mesh, Piece, Surface};
use glam::Vec3;
use godot::classes::ImporterMesh;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::obj::IndexEnum;
use godot::prelude::*;

use crate::convert;

/// Degrees within which the simplifier may merge normals.
const MERGED_NORMALS: f32 = 60.0;
/// The factor by which a result may exceed what was asked for.
const NEAR_ENOUGH: f32 = 1.4;
/// Indices that a surface keeps, so that a small part keeps its shape.
const FEWEST: usize = 3 * 24;

/// `mesh` with about this many triangles in the `pieces` that are shown, or as few as the simplifier gives.
pub fn to(mesh: &Mesh, pieces: &[Piece], triangles: usize) -> Mesh {
    let shown: usize =
        mesh.0.iter().zip(pieces).filter(|it| it.1.is_shown).map(|it| it.0.indices.len() / 3).sum();
    let share = NEAR_ENOUGH * triangles as f32 / shown as f32;
    let reduced = |surface: &Surface| {
        let most = FEWEST.max((share * surface.indices.len() as f32) as usize);
        let mut surface = simplified(surface, most);
        // Hard edges hold the simplifier back, so they go if they must.
        if surface.indices.len() > most {
            surface = simplified(&smoothed(&surface), most);
        }
        surface
    };
    Mesh(mesh.0.iter().map(reduced).collect())
}

/// The finest of Godot's levels of detail that has at most `most` indices, or else its coarsest.
fn simplified(surface: &Surface, most: usize) -> Surface {
    if surface.indices.len() <= most {
        return surface.clone();
    }
    let mut importer = ImporterMesh::new_gd();
    importer.add_surface(PrimitiveType::TRIANGLES, &convert::surface_arrays(surface));
    importer.generate_lods(MERGED_NORMALS, MERGED_NORMALS, &VarArray::new());
    let kept = importer.get_surface_arrays(0).get(ArrayType::VERTEX.to_index());
    let is_same_list = kept
        .and_then(|kept| kept.try_to::<PackedVector3Array>().ok())
        .is_some_and(|kept| kept.len() == surface.vertices.len());
    let mut levels: Vec<_> =
        (0..importer.get_surface_lod_count(0)).map(|at| importer.get_surface_lod_indices(0, at)).collect();
    levels.sort_by_key(PackedInt32Array::len);
    match levels.iter().rfind(|level| level.len() <= most).or(levels.first()).filter(|_| is_same_list) {
        Some(level) => gathered(surface, level.as_slice().iter().map(|&index| index as usize), |at| at).0,
        None => surface.clone(),
    }
}

/// Joins the vertices that differ only in their normal.
fn smoothed(surface: &Surface) -> Surface {
    let key = |at: usize| {
        let vertex = &surface.vertices[at];
        (
            (vertex.position * 1e4).as_ivec3(),
            (vertex.uv * 16.0).as_ivec2(),
            (vertex.color * 16.0).as_ivec3(),
            vertex.bones[0],
        )
    };
    let (mut joined, normals) = gathered(surface, surface.indices.iter().map(|&index| index as usize), key);
    joined
        .vertices
        .iter_mut()
        .zip(normals)
        .for_each(|(vertex, sum)| vertex.normal = sum.normalize_or(vertex.normal));
    joined
}

/// A surface of the vertices that `indices` use, one for each key, and the sum of the normals of each.
fn gathered<K: std::hash::Hash + Eq>(
    surface: &Surface,
    indices: impl Iterator<Item = usize>,
    key: impl Fn(usize) -> K,
) -> (Surface, Vec<Vec3>) {
    let (mut kept, mut normals, mut places) = (Surface::default(), Vec::new(), HashMap::new());
    for at in indices {
        let place = *places.entry(key(at)).or_insert_with(|| {
            kept.vertices.push(surface.vertices[at]);
            normals.push(Vec3::ZERO);
            normals.len() - 1
        });
        normals[place] += surface.vertices[at].normal;
        kept.indices.push(place as u32);
    }
    (kept, normals)
}
