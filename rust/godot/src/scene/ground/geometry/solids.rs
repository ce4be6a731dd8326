//! Reads the faces of a level's pieces, within an area.

use std::collections::HashMap;

use gentio_core::{Rect, Solid, limits};
use glam::{Vec2, Vec3};
use godot::prelude::*;

use super::meshes;
use super::piece::{Form, Piece, Purpose, Sides};
use crate::convert::{self, Face};

/// These take 290 MB.
const MOST_FACES: usize = 8_000_000;
/// Of terrains together, if no bounds are set: a little over a square kilometre, at a height a metre.
const MOST_TERRAIN_FACES: usize = 2_200_000;
/// Metres round the focus that are read of a terrain, however fine it is.
const LEAST_TERRAIN_REACH: f32 = 80.0;
/// The least upward part of the normal of an endless plane that is a floor and not a wall.
const FLOOR_NORMAL: f32 = 0.5;

/// Global areas.
#[derive(Clone, Copy)]
pub struct Extent {
    /// Pieces that lie wholly outside it are left out.
    pub area: Rect,
    /// What is read of terrains.
    pub terrain: Rect,
    /// What is read of endless floors.
    pub endless: Rect,
}

/// The area round `focus` in which the terrains have few enough faces, unless they have in all.
pub fn terrain_limit(pieces: &[Piece], focus: Rect) -> Option<Rect> {
    let terrains: Vec<_> =
        pieces.iter().filter(|it| matches!(*it.form, Form::Heights(_) | Form::Terrain(_))).collect();
    let fits = |area| {
        terrains.iter().map(|it| terrain_count(it, area)).fold(0, usize::saturating_add) <= MOST_TERRAIN_FACES
    };
    let whole = terrains.iter().filter_map(|it| it.footprint()).fold(Rect::EMPTY, Rect::union);
    if whole.is_empty() || fits(whole) {
        return None;
    }
    let reaches = std::iter::successors(Some(LEAST_TERRAIN_REACH), |reach| Some(reach * 1.25));
    let areas = reaches.take_while(|&reach| reach < limits::DISTANCE).map(|reach| focus.grown(reach));
    Some(areas.take_while(|&area| fits(area)).last().unwrap_or(focus.grown(LEAST_TERRAIN_REACH)))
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
pub fn floors(pieces: &[Piece], extent: Extent, offset: Vec3) -> Vec<Solid> {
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
) -> Result<Vec<Solid>, String> {
    let (mut solids, mut room, mut by_mesh) = (Vec::new(), MOST_FACES, HashMap::new());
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
        spend(terrain_count(piece, extent.terrain))?;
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
            Form::Heights(map) => place(piece, map.faces_within(local_area(piece, extent.terrain)), offset),
            Form::Terrain(terrain) => place(piece, terrain.faces_within(extent.terrain), offset),
            Form::Plane(plane) => {
                let faces = endless_floor(*plane, piece.transform, extent.endless).into_iter().flatten();
                place(&piece.placed(None, Transform3D::IDENTITY), faces, offset)
            }
            Form::Missing(_) => continue,
        };
        solids.extend((!solid.faces.is_empty()).then_some(solid));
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

fn terrain_count(piece: &Piece, area: Rect) -> usize {
    match &*piece.form {
        Form::Heights(map) => map.count_within(local_area(piece, area)),
        Form::Terrain(terrain) => terrain.count_within(area),
        _ => 0,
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
