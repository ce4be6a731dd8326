//! The faces of static colliders.

use gentio_core::Rect;
use godot::classes::navigation_mesh::{ParsedGeometryType, SourceGeometryMode};
use godot::classes::{
    CollisionShape3D, NavigationMesh, NavigationMeshSourceGeometryData3D, NavigationServer3D,
    WorldBoundaryShape3D,
};
use godot::prelude::*;

use super::solids;
use crate::convert::Face;

/// Godot's parser takes its nodes from a group. They are in this one only while it runs.
const GROUP: &str = "_gentio_parsed";
/// The least upward part of the normal of an endless plane that is a floor and not a wall.
const FLOOR_NORMAL: f32 = 0.5;

pub fn faces(bodies: &[Gd<Node3D>]) -> Vec<Face> {
    let (mirrored, plain): (Vec<_>, Vec<_>) =
        bodies.iter().cloned().partition(|body| body.get_global_basis().determinant() < 0.0);
    let mut faces = parse(plain, false);
    faces.extend(parse(mirrored, true));
    faces
}

/// The part within `bounds` of each `WorldBoundaryShape3D` floor, which Godot's parser ignores.
pub fn endless_floors(bodies: &[Gd<Node3D>], bounds: Rect) -> Vec<Face> {
    let floor = |child: Gd<Node>| {
        let node = child.try_cast::<CollisionShape3D>().ok().filter(|node| !node.is_disabled())?;
        let plane = node.get_shape()?.try_cast::<WorldBoundaryShape3D>().ok()?.get_plane();
        let transform = node.get_global_transform();
        let normal =
            (transform.basis * plane.normal).try_normalized().filter(|normal| normal.y > FLOOR_NORMAL)?;
        let offset = normal.dot(transform * (plane.normal * plane.d));
        let height = |x: f32, z: f32| (offset - normal.x * x - normal.z * z) / normal.y;
        Some(bounds.corners().map(|at| Vector3::new(at.x, height(at.x, at.y), at.y)))
    };
    let children = bodies.iter().flat_map(|body| body.get_children().iter_shared().collect::<Vec<_>>());
    let halves = children.filter_map(floor).flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    halves.filter_map(|corners| solids::face(corners, false)).collect()
}

fn parse(mut bodies: Vec<Gd<Node3D>>, is_mirrored: bool) -> Vec<Face> {
    // The output is local to the root that is passed, and the window has no transform.
    let Some(window) = bodies.first().and_then(|body| body.get_tree_or_null()?.get_root()) else {
        return Vec::new();
    };
    let mut settings = NavigationMesh::new_gd();
    settings.set_parsed_geometry_type(ParsedGeometryType::STATIC_COLLIDERS);
    settings.set_source_geometry_mode(SourceGeometryMode::GROUPS_EXPLICIT);
    settings.set_source_group_name(GROUP);
    let source = NavigationMeshSourceGeometryData3D::new_gd();
    bodies.iter_mut().for_each(|body| body.add_to_group(GROUP));
    NavigationServer3D::singleton().parse_source_geometry_data(&settings, &source, &window);
    bodies.iter_mut().for_each(|body| body.remove_from_group(GROUP));

    let (floats, indices) = (source.get_vertices(), source.get_indices());
    let (vertices, _) = floats.as_slice().as_chunks::<3>();
    let vertex = |index: i32| vertices.get(index as usize).copied().map(Vector3::from_array);
    // The parser winds its faces for Recast, the other way from Godot.
    let face = |&[a, b, c]: &[i32; 3]| solids::face([vertex(a)?, vertex(b)?, vertex(c)?], !is_mirrored);
    indices.as_slice().as_chunks().0.iter().filter_map(face).collect()
}
