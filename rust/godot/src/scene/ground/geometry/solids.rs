//! Reads the faces of a level's pieces, within an area.

use std::collections::HashMap;

use gentio_core::{Rect, Solid, Solids, limits};
use glam::{Vec2, Vec3};
use godot::prelude::*;

use super::meshes;
use super::piece::{Form, Piece, Purpose, Sides};
use crate::convert::{self, Face};

/// These take 290 MB.
const MOST_FACES: usize = 8_000_000;
/// The least upward part of the normal of an endless plane that is a floor and not a wall.
const FLOOR_NORMAL: f32 = 0.5;

/// Global areas.
#[derive(Clone, Copy)]
pub struct Extent {
    /// Pieces that lie wholly outside it are left out, and so are those parts of terrains.
    pub area: Rect,

    /// What is read of endless floors.
    pub endless: Rect,
}

pub fn has_endless_floor(pieces: &[Piece]) -> bool {
    pieces.iter().any(|piece| matches!(*piece.form, Form::Plane(_)))
}

/// Refuses a level in which a piece within `area` cannot be read.
pub fn check(pieces: &[Piece], area: Rect) -> Result<(), String> {
    let problem = pieces.iter().find_map(|piece| {
        let Form::Missing(problem) = *piece.form else { return None };
        let node = Gd::<Node>::try_from_instance_id(piece.node?).ok().filter(|_| piece.may_touch(area))?;
        Some(format!("the {} \"{}\" {problem}", node.get_class(), node.get_name()))
    });
    problem.map_or(Ok(()), Err)
}

/// What feet may stand on. In a level with too many faces that is the colliders, or else nothing.
pub fn floors(pieces: &[Piece], extent: Extent, offset: Vec3) -> Solids {
    let of = |is_wanted: fn(Purpose) -> bool| {
        read(pieces.iter().filter(|it| is_wanted(it.purpose)), extent, offset)
    };
    of(|it| matches!(it, Purpose::Collider | Purpose::Drawn))
        .or_else(|_| of(|it| it == Purpose::Collider))
        .unwrap_or_default()
}

/// One solid for each piece, moved back by `offset`. It may run a terrain's script.
pub fn read<'a>(
    pieces: impl Iterator<Item = &'a Piece>,
    extent: Extent,
    offset: Vec3,
) -> Result<Solids, String> {
    let (mut solids, mut room, mut by_mesh) = (Solids::default(), MOST_FACES, HashMap::new());
    let mut spend = |count: usize| {
        room = room.checked_sub(count).ok_or_else(|| {
            format!(
                "the level has over {MOST_FACES} triangles to bake. Put grass and other detail in the group \
                 gentio_passable, set bake_bounds, or give the level navigation regions"
            )
        })?;
        Ok::<_, String>(())
    };
    for piece in pieces.filter(|piece| piece.may_touch(extent.area)) {
        let solid = match &*piece.form {
            Form::Mesh(mesh) => {
                let faces = by_mesh.entry(mesh.instance_id()).or_insert_with(|| meshes::faces(mesh));
                spend(faces.len())?;
                place(piece, faces.iter().copied(), offset)
            }
            Form::Faces(faces) => {
                spend(faces.len())?;
                place(piece, faces.iter().copied(), offset)
            }
            Form::Heights(map) => {
                let to_level = convert::affine(piece.transform.translated(-convert::to_godot(offset)));
                let Some(terrain) = map.part(local_area(piece, extent.area), to_level) else { continue };
                if terrain.is_upright() {
                    solids.terrains.push(terrain.into());
                    continue;
                }
                spend(terrain.face_count())?;
                place(&piece.placed(None, Transform3D::IDENTITY), terrain.faces(), Vec3::ZERO)
            }
            Form::Plane(plane) => {
                let faces = endless_floor(*plane, piece.transform, extent.endless).into_iter().flatten();
                place(&piece.placed(None, Transform3D::IDENTITY), faces, offset)
            }
            Form::Missing(_) => continue,
        };
        solids.meshes.extend((!solid.faces.is_empty()).then_some(solid));
    }
    Ok(solids)
}

/// The faces that may look up.
pub fn upward(solid: &Solid) -> impl Iterator<Item = Face> {
    solid.faces.iter().copied().filter(|[a, b, c]| solid.is_two_sided || (c - a).cross(b - a).y > 0.0)
}

/// Leaves out the faces that are not finite or are too far away.
fn place(piece: &Piece, faces: impl Iterator<Item = Face>, offset: Vec3) -> Solid {
    let transform = convert::affine(piece.transform.translated(-convert::to_godot(offset)));
    let is_reversed = (transform.matrix3.determinant() < 0.0) != (piece.sides == Sides::Back);
    let wound = faces.map(|[a, b, c]| if is_reversed { [a, c, b] } else { [a, b, c] });
    let placed = wound.map(|face| face.map(|corner| transform.transform_point3(corner)));
    Solid {
        faces: placed.filter(|face| face.iter().all(|&at| limits::is_in_range(at))).collect(),
        is_two_sided: piece.sides == Sides::Both,
    }
}

/// What a global area covers of the plan of `piece` itself.
fn local_area(piece: &Piece, area: Rect) -> Rect {
    let Some(volume) = piece.volume() else { return Rect::EMPTY };
    let (part, to_local) =
        (convert::footprint(volume).intersection(area), convert::affine(piece.transform).inverse());
    if part.is_empty() || !to_local.is_finite() {
        return Rect::EMPTY;
    }
    let corners =
        [volume.position.y, volume.end().y].map(|y| part.corners().map(|at| Vec3::new(at.x, y, at.y)));
    let local = corners.as_flattened().iter().map(|&at| to_local.transform_point3(at));
    Rect::around(local.map(|at| Vec2::new(at.x, at.z)))
}

/// The global part of a plane within `area`, if it is a floor.
fn endless_floor(plane: Plane, transform: Transform3D, area: Rect) -> Option<[Face; 2]> {
    let normal =
        (transform.basis * plane.normal).try_normalized().filter(|normal| normal.y > FLOOR_NORMAL)?;
    let offset = normal.dot(transform * (plane.normal * plane.d));
    let height = |at: Vec2| (offset - normal.x * at.x - normal.z * at.y) / normal.y;
    let [a, b, c, d] = area.corners().map(|at| Vec3::new(at.x, height(at), at.y));
    Some([[a, b, c], [a, c, d]])
}
