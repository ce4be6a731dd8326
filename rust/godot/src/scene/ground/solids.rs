//! The faces that a bake is made from: global, and clockwise from outside as Godot's are.

use std::collections::HashMap;

use gentio_core::{Rect, limits};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{ArrayMesh, Mesh, MultiMesh, PrimitiveMesh};
use godot::prelude::*;

use super::colliders;
use super::survey::{Survey, Visual};
use crate::convert::{self, Face};

/// These take 290 MB, and as much again once they are cut into tiles.
const MOST_FACES: usize = 8_000_000;

/// The faces of `survey`, less meshes that lie wholly outside `bounds`.
pub fn gather(survey: &Survey, bounds: Option<Rect>) -> Result<Vec<Face>, String> {
    let mut faces = colliders::faces(&survey.bodies);
    let mut corners_by_mesh = HashMap::new();
    for visual in &survey.visuals {
        for (mesh, transform) in placements(visual) {
            let covered = convert::footprint(transform * mesh.get_aabb());
            if bounds.is_some_and(|bounds| bounds.intersection(covered).is_empty()) {
                continue;
            }
            let corners = corners_by_mesh.entry(mesh.instance_id()).or_insert_with(|| corners(&mesh));
            if faces.len() + corners.len() / 3 > MOST_FACES {
                return Err(format!(
                    "the level has over {MOST_FACES} triangles to bake. Put grass and other detail in the \
                     group gentio_passable, set bake_bounds, or give the level navigation regions"
                ));
            }
            let is_mirrored = transform.basis.determinant() < 0.0;
            let global =
                corners.as_chunks().0.iter().map(|face: &[Vector3; 3]| face.map(|at| transform * at));
            faces.extend(global.filter_map(|corners| face(corners, is_mirrored)));
        }
    }
    Ok(faces)
}

/// `None` for a face that is not finite or is too far away.
pub fn face(corners: [Vector3; 3], is_reversed: bool) -> Option<Face> {
    let [a, b, c] = corners.map(convert::to_core);
    [a, b, c].into_iter().all(limits::is_in_range).then_some(if is_reversed { [a, c, b] } else { [a, b, c] })
}

/// Each mesh that `visual` draws, with its global transform.
pub fn placements(visual: &Visual) -> Vec<(Gd<Mesh>, Transform3D)> {
    let local = match visual {
        Visual::Mesh(node) => Vec::from_iter(node.get_mesh().map(|mesh| (mesh, Transform3D::IDENTITY))),
        Visual::MultiMesh(node) => node.get_multimesh().and_then(|many| instances(&many)).unwrap_or_default(),
        Visual::Csg(node) => pairs(&node.get_meshes()),
        Visual::Grid(node) => pairs(&node.get_meshes()),
    };
    let global = visual.node().get_global_transform();
    local.into_iter().map(|(mesh, transform)| (mesh, global * transform)).collect()
}

/// Reads a list in which transforms and meshes alternate.
fn pairs(list: &VarArray) -> Vec<(Gd<Mesh>, Transform3D)> {
    let pair = |index| Some((list.get(index + 1)?.try_to().ok()?, list.get(index)?.try_to().ok()?));
    (0..list.len()).step_by(2).filter_map(pair).collect()
}

/// Reads the buffer, since `get_instance_transform` gives nothing when Godot is headless.
fn instances(many: &MultiMesh) -> Option<Vec<(Gd<Mesh>, Transform3D)>> {
    let mesh = many.get_mesh().filter(|_| many.get_transform_format() == TransformFormat::TRANSFORM_3D)?;
    let stride = 12 + 4 * usize::from(many.is_using_colors()) + 4 * usize::from(many.is_using_custom_data());
    let visible = usize::try_from(many.get_visible_instance_count()).unwrap_or(usize::MAX);
    let instance = |floats: &[f32]| {
        let [x, y, z, origin] =
            [0, 1, 2, 3].map(|at| Vector3::new(floats[at], floats[at + 4], floats[at + 8]));
        (mesh.clone(), Transform3D::from_cols(x, y, z, origin))
    };
    Some(many.get_buffer().as_slice().chunks_exact(stride).take(visible).map(instance).collect())
}

/// Three corners for each of the mesh's triangles.
fn corners(mesh: &Gd<Mesh>) -> Vec<Vector3> {
    let Ok(mesh) = mesh.clone().try_cast::<ArrayMesh>() else {
        let is_primitive = mesh.clone().try_cast::<PrimitiveMesh>().is_ok();
        return if is_primitive { mesh.get_faces().to_vec() } else { Vec::new() };
    };
    // `get_faces` builds a search tree on the way, which takes seconds for a large mesh.
    let surfaces = 0..mesh.get_surface_count();
    if surfaces
        .clone()
        .any(|surface| mesh.surface_get_primitive_type(surface) == PrimitiveType::TRIANGLE_STRIP)
    {
        return mesh.get_faces().to_vec();
    }
    let solid =
        surfaces.filter(|&surface| mesh.surface_get_primitive_type(surface) == PrimitiveType::TRIANGLES);
    solid.filter_map(|surface| surface_corners(&mesh.surface_get_arrays(surface))).flatten().collect()
}

fn surface_corners(arrays: &VarArray) -> Option<Vec<Vector3>> {
    let vertices: PackedVector3Array = arrays.get(ArrayType::VERTEX.ord() as usize)?.try_to().ok()?;
    let vertices = vertices.as_slice();
    let mut corners = match arrays.get(ArrayType::INDEX.ord() as usize)?.try_to::<PackedInt32Array>() {
        Ok(indices) if !indices.is_empty() => indices
            .as_slice()
            .iter()
            .map(|&index| vertices.get(index as usize).copied())
            .collect::<Option<_>>()?,
        _ => vertices.to_vec(),
    };
    corners.truncate(corners.len() / 3 * 3);
    Some(corners)
}
