//! What other addons and scripts offer to Godot's bake, through `source_geometry_parser_create`.

use gentio_core::{Obstacle, Rect};
use glam::{Vec2, Vec3};
use godot::classes::navigation_mesh::{ParsedGeometryType, SourceGeometryMode};
use godot::classes::{NavigationMesh, NavigationMeshSourceGeometryData3D, NavigationServer3D};
use godot::prelude::*;

use super::Geometry;
use super::piece::{Form, Piece};
use crate::convert::{self, Face};
use crate::scene::ground::GroundSettings;

/// Godot takes the nodes to parse from a group. Each is in this one only while its turn lasts.
const GROUP: &str = "_gentio_parsed";
/// Those that Godot has parsers of its own for.
const BUILT_IN: [&str; 5] =
    ["MeshInstance3D", "MultiMeshInstance3D", "StaticBody3D", "CSGShape3D", "GridMap"];

pub fn add_all(geometry: &mut Geometry, nodes: &[Gd<Node>], settings: &GroundSettings) {
    let everything = request(ParsedGeometryType::BOTH, settings.collision_mask, settings);
    // Godot's own parsers answer this one with nothing.
    let only_others = request(ParsedGeometryType::STATIC_COLLIDERS, 0, settings);
    let source = NavigationMeshSourceGeometryData3D::new_gd();
    // A parser may free any node.
    for mut node in nodes.iter().filter(|node| node.is_instance_valid()).cloned() {
        // The output is local to the root that is passed, and the window has no transform.
        let Some(window) = node.get_tree_or_null().and_then(|tree| tree.get_root()) else { continue };
        let (id, is_built_in) = (node.instance_id(), BUILT_IN.into_iter().any(|class| node.is_class(class)));
        node.add_to_group(GROUP);
        let request = if is_built_in { &only_others } else { &everything };
        NavigationServer3D::singleton().parse_source_geometry_data(request, &source, &window);
        if node.is_instance_valid() {
            node.remove_from_group(GROUP);
        }
        if source.clone().has_data() {
            geometry.pieces.push(Piece { node: Some(id), ..Piece::new(Form::Faces(faces(&source))) });
        }
        let obstructions = source.get_projected_obstructions();
        geometry
            .obstructions
            .extend(obstructions.iter_shared().filter_map(|it| obstruction(&it.try_to().ok()?)));
    }
}

fn request(kind: ParsedGeometryType, collision_mask: u32, settings: &GroundSettings) -> Gd<NavigationMesh> {
    let mut request = NavigationMesh::new_gd();
    request.set_parsed_geometry_type(kind);
    request.set_collision_mask(collision_mask);
    request.set_source_geometry_mode(SourceGeometryMode::GROUPS_EXPLICIT);
    request.set_source_group_name(GROUP);
    request.set_filter_baking_aabb(settings.bounds.unwrap_or_default());
    request.set_agent_max_climb(settings.step_height);
    request.set_agent_max_slope(settings.slope);
    request
}

fn faces(source: &NavigationMeshSourceGeometryData3D) -> Vec<Face> {
    let (floats, indices) = (source.get_vertices(), source.get_indices());
    let (vertices, _) = floats.as_slice().as_chunks::<3>();
    let vertex = |index: i32| vertices.get(index as usize).copied().map(Vec3::from_array);
    // They are wound for Recast, the other way from Godot.
    let face = |&[a, b, c]: &[i32; 3]| Some([vertex(a)?, vertex(c)?, vertex(b)?]);
    indices.as_slice().as_chunks().0.iter().filter_map(face).collect()
}

fn obstruction(entry: &VarDictionary) -> Option<Obstacle> {
    let floats: PackedFloat32Array = entry.get("vertices")?.try_to().ok()?;
    let outline: Vec<_> = floats.as_slice().as_chunks().0.iter().map(|&[x, _, z]| Vec2::new(x, z)).collect();
    let (middle, number) =
        (Rect::around(outline.iter().copied()).centre(), |key| convert::number(&entry.get(key)?));
    let position = Vec3::new(middle.x, number("elevation")?, middle.y);
    Some(Obstacle { position, height: number("height")?, outline, ..Obstacle::default() })
}
