//! What is drawn: meshes, MultiMeshes, CSG and the meshes of GridMaps.

use std::collections::HashMap;

use gentio_core::Rect;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{
    ArrayMesh, Material, Mesh, MultiMesh, MultiMeshInstance3D, PrimitiveMesh, StaticBody3D,
};
use godot::prelude::*;

use super::grid;
use super::materials::Materials;
use super::piece::{Form, Piece, Purpose, Sides};
use crate::convert::{self, Face};
use crate::scene::ground::survey::Visual;
use crate::tree;

const PLACEHOLDER: &str = "has only a placeholder for its mesh, as in an export for a dedicated server, so \
    the ground would differ from the players'. Give it a collider, or mark the mesh Keep in the export, or \
    put it in the group gentio_passable";
const FORGOTTEN: &str = "has lost its instances' transforms, since Godot keeps none from \
    set_instance_transform when it is headless, so the ground would differ from the players'. Set its \
    MultiMesh's buffer instead, or give it a collider, or put it in the group gentio_passable";
/// Metres of height within which a mesh is a flat sheet, which only its shader makes a terrain of.
const FLAT: f32 = 0.01;
/// A collider with more faces than a box may be a terrain.
const FACES_OF_A_BOX: usize = 12;

pub fn add_all(pieces: &mut Vec<Piece>, visuals: &[Visual]) {
    let mut meshes = Meshes::default();
    for visual in visuals {
        let (first, node) = (pieces.len(), visual.node());
        let (id, global) = (Some(node.instance_id()), node.get_global_transform());
        match visual {
            Visual::Mesh(node) => {
                let piece = |mesh| meshes.piece(&mesh, |surface| node.get_active_material(surface));
                pieces.extend(node.get_mesh().map(piece).map(|it| it.placed(id, global)));
            }
            Visual::MultiMesh(node) => add_instances(pieces, node, &mut meshes),
            Visual::Csg(node) => {
                let list = node.get_meshes();
                let found =
                    || Some((list.get(1)?.try_to().ok()?, list.get(0)?.try_to::<Transform3D>().ok()?));
                if let Some((mesh, local)) = found() {
                    pieces.push(
                        meshes.piece(&mesh, |_| node.get_material_override()).placed(id, global * local),
                    );
                }
            }
            Visual::Grid(map) => grid::add(pieces, map, |library, item| {
                let piece = library.get_item_mesh(item).map(|mesh| meshes.piece(&mesh, |_| None));
                let piece = piece.filter(|it| is_as_drawn(it) || library.get_item_shapes(item).is_empty());
                Vec::from_iter(piece.map(|it| it.placed(None, library.get_item_mesh_transform(item))))
            }),
        }
        if pieces.get(first).is_some_and(|it| !is_as_drawn(it)) && has_collider(&node) {
            pieces.truncate(first);
        }
    }
}

/// Drops the flat sheets that a shader raises, where they lie over a collider of any node.
pub fn drop_those_with_colliders(pieces: &mut Vec<Piece>) {
    let is_sheet =
        |it: &Piece| it.purpose == Purpose::Displaced && it.volume().is_some_and(|it| it.size.y < FLAT);
    if !pieces.iter().any(is_sheet) {
        return;
    }
    let is_terrain = |it: &&Piece| match &*it.form {
        Form::Heights(_) => true,
        Form::Faces(faces) => it.purpose == Purpose::Collider && faces.len() > FACES_OF_A_BOX,
        _ => false,
    };
    let terrains: Vec<_> = pieces.iter().filter(is_terrain).filter_map(Piece::footprint).collect();
    let lies_over = |area: Rect| terrains.iter().any(|it| it.intersection(area).size().min_element() > 0.0);
    pieces.retain(|piece| !(is_sheet(piece) && piece.footprint().is_some_and(lies_over)));
}

/// Whether the triangles that can be read of it are those that a player sees.
fn is_as_drawn(piece: &Piece) -> bool {
    piece.purpose != Purpose::Displaced && !matches!(*piece.form, Form::Missing(_))
}

/// Whether it is in a static body, or has one under it as Godot imports them.
fn has_collider(node: &Node) -> bool {
    let mut above = std::iter::successors(node.get_parent(), |it| it.get_parent());
    above.any(|it| it.is_class("StaticBody3D")) || !tree::children::<StaticBody3D>(node).is_empty()
}

/// Reads the buffer, since `get_instance_transform` gives nothing when Godot is headless.
fn add_instances(pieces: &mut Vec<Piece>, node: &Gd<MultiMeshInstance3D>, meshes: &mut Meshes) {
    let is_3d = |many: &Gd<MultiMesh>| many.get_transform_format() == TransformFormat::TRANSFORM_3D;
    let Some((many, mesh)) =
        node.get_multimesh().filter(is_3d).and_then(|it| Some((it.clone(), it.get_mesh()?)))
    else {
        return;
    };
    let (id, global) = (Some(node.instance_id()), node.get_global_transform());
    let stride = 12 + 4 * usize::from(many.is_using_colors()) + 4 * usize::from(many.is_using_custom_data());
    let (buffer, all) = (many.get_buffer(), many.get_instance_count() as usize);
    let count = usize::try_from(many.get_visible_instance_count()).map_or(all, |visible| visible.min(all));
    if buffer.len() < count * stride {
        return pieces.push(Piece::new(Form::Missing(FORGOTTEN)).placed(id, global));
    }
    let mut piece = meshes.piece(&mesh, |_| node.get_material_override());
    if piece.sides == Sides::Both && piece.purpose == Purpose::Drawn {
        piece.purpose = Purpose::Foliage;
    }
    pieces.extend(buffer.as_slice().chunks_exact(stride).take(count).map(|floats| {
        let [x, y, z, origin] =
            [0, 1, 2, 3].map(|at| Vector3::new(floats[at], floats[at + 4], floats[at + 8]));
        piece.placed(id, global * Transform3D::from_cols(x, y, z, origin))
    }));
}

/// Those that have been met, each at the origin.
#[derive(Default)]
struct Meshes {
    pieces: HashMap<InstanceId, Piece>,
    materials: Materials,
}

impl Meshes {
    /// `replaced` gives the material that a surface has in place of its own.
    fn piece(&mut self, mesh: &Gd<Mesh>, replaced: impl Fn(i32) -> Option<Gd<Material>>) -> Piece {
        let plain =
            self.pieces.entry(mesh.instance_id()).or_insert_with(|| match mesh.is_class("PlaceholderMesh") {
                true => Piece { bounds: Some(mesh.get_aabb()), ..Piece::new(Form::Missing(PLACEHOLDER)) },
                false => Piece::new(Form::Mesh(mesh.clone())),
            });
        let material = |surface| replaced(surface).or_else(|| mesh.surface_get_material(surface));
        let effect = self.materials.effect((0..mesh.get_surface_count()).map(material));
        let purpose = if effect.moves_vertices { Purpose::Displaced } else { Purpose::Drawn };
        Piece { sides: effect.sides, purpose, ..plain.clone() }
    }
}

pub fn faces(mesh: &Gd<Mesh>) -> Vec<Face> {
    let whole = || convert::points(&mesh.get_faces()).as_chunks().0.to_vec();
    let Ok(mesh) = mesh.clone().try_cast::<ArrayMesh>() else {
        return if mesh.clone().try_cast::<PrimitiveMesh>().is_ok() { whole() } else { Vec::new() };
    };
    // `get_faces` builds a search tree on the way, which takes seconds for a large mesh.
    let of_kind = |kind| {
        (0..mesh.get_surface_count())
            .filter(|&it| mesh.surface_get_primitive_type(it) == kind)
            .collect::<Vec<_>>()
    };
    if !of_kind(PrimitiveType::TRIANGLE_STRIP).is_empty() {
        return whole();
    }
    let surfaces = of_kind(PrimitiveType::TRIANGLES).into_iter();
    surfaces.filter_map(|surface| surface_faces(&mesh.surface_get_arrays(surface))).flatten().collect()
}

pub fn surface_faces(arrays: &VarArray) -> Option<Vec<Face>> {
    let vertices = convert::points(&arrays.get(ArrayType::VERTEX.ord() as usize)?.try_to().ok()?);
    match arrays.get(ArrayType::INDEX.ord() as usize)?.try_to::<PackedInt32Array>() {
        Ok(indices) if !indices.is_empty() => {
            let vertex = |index: i32| vertices.get(index as usize).copied();
            let face = |&[a, b, c]: &[i32; 3]| Some([vertex(a)?, vertex(b)?, vertex(c)?]);
            indices.as_slice().as_chunks().0.iter().map(face).collect()
        }
        _ => Some(vertices.as_chunks().0.to_vec()),
    }
}
