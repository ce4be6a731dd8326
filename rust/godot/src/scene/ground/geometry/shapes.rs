//! Collision shapes as faces, from their resources or from the physics server.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3};
use godot::classes::physics_server_3d::ShapeType;
use godot::classes::{
    BoxShape3D, CapsuleShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CylinderShape3D,
    HeightMapShape3D, PhysicsServer3D, Shape3D, SphereShape3D, WorldBoundaryShape3D,
};
use godot::prelude::*;

use super::heights::HeightMap;
use super::hull;
use super::piece::{Form, Piece, Sides};
use crate::convert::{self, Face};

/// Sides of a cylinder, which may be a whole floor; and of a sphere or a capsule.
const CYLINDER_SIDES: u8 = 64;
const BALL_SIDES: u8 = 32;
/// Bands from a pole to the equator.
const BALL_BANDS: u8 = 8;

/// Those that have been read, each at the origin. None for a kind that is not solid.
#[derive(Default)]
pub struct Shapes {
    resources: HashMap<InstanceId, Option<Piece>>,
    on_server: HashMap<Rid, Option<Piece>>,
}

impl Shapes {
    pub fn of_resource(&mut self, shape: &Gd<Shape3D>) -> Option<Piece> {
        self.resources.entry(shape.instance_id()).or_insert_with(|| read_resource(shape.clone())).clone()
    }

    pub fn of_server(&mut self, shape: Rid) -> Option<Piece> {
        self.on_server.entry(shape).or_insert_with(|| read_server(shape)).clone()
    }
}

fn read_resource(shape: Gd<Shape3D>) -> Option<Piece> {
    match_class! { shape,
        it @ BoxShape3D => Some(cuboid(it.get_size() / 2.0)),
        it @ SphereShape3D => Some(capsule(it.get_radius(), 0.0)),
        it @ CapsuleShape3D => Some(capsule(it.get_radius(), it.get_height())),
        it @ CylinderShape3D => Some(cylinder(it.get_radius(), it.get_height())),
        it @ ConvexPolygonShape3D => Some(convex(&it.get_points())),
        it @ ConcavePolygonShape3D => Some(concave(&it.get_faces(), it.is_backface_collision_enabled())),
        it @ HeightMapShape3D => heights(it.get_map_width(), it.get_map_depth(), it.get_map_data()),
        it @ WorldBoundaryShape3D => Some(Piece::new(Form::Plane(it.get_plane()))),
        _ => None,
    }
}

fn read_server(shape: Rid) -> Option<Piece> {
    fn entry<T: FromGodot>(data: &Variant, key: &str) -> Option<T> {
        data.try_to::<VarDictionary>().ok()?.get(key)?.try_to().ok()
    }
    let server = PhysicsServer3D::singleton();
    let data = server.shape_get_data(shape);
    let number = |key| convert::number(&entry(&data, key)?);
    match server.shape_get_type(shape) {
        ShapeType::BOX => Some(cuboid(data.try_to().ok()?)),
        ShapeType::SPHERE => Some(capsule(convert::number(&data)?, 0.0)),
        ShapeType::CAPSULE => Some(capsule(number("radius")?, number("height")?)),
        ShapeType::CYLINDER => Some(cylinder(number("radius")?, number("height")?)),
        ShapeType::CONVEX_POLYGON => Some(convex(&data.try_to().ok()?)),
        ShapeType::CONCAVE_POLYGON => {
            Some(concave(&entry(&data, "faces")?, entry(&data, "backface_collision").unwrap_or(false)))
        }
        ShapeType::HEIGHTMAP => {
            heights(entry(&data, "width")?, entry(&data, "depth")?, entry(&data, "heights")?)
        }
        ShapeType::WORLD_BOUNDARY => Some(Piece::new(Form::Plane(data.try_to().ok()?))),
        _ => None,
    }
}

fn cuboid(half: Vector3) -> Piece {
    let half = convert::to_core(half);
    let mut faces = Vec::new();
    for [out, across, along] in
        [[Vec3::X, Vec3::Y, Vec3::Z], [Vec3::Y, Vec3::Z, Vec3::X], [Vec3::Z, Vec3::X, Vec3::Y]]
    {
        for (out, across) in [(out, across), (-out, -across)] {
            let [a, b, c, d] = [-across - along, -across + along, across + along, across - along]
                .map(|it| (out + it) * half);
            faces.extend([[a, b, c], [a, c, d]]);
        }
    }
    Piece::new(Form::Faces(faces))
}

fn cylinder(radius: f32, height: f32) -> Piece {
    let profile = [(0.0, 0.5), (radius, 0.5), (radius, -0.5), (0.0, -0.5)];
    lathe(&profile.map(|(out, up)| Vec2::new(out, up * height)), CYLINDER_SIDES)
}

/// A sphere, if it is no higher than wide.
fn capsule(radius: f32, height: f32) -> Piece {
    let centre = Vec2::Y * (height / 2.0 - radius).max(0.0);
    let on_dome =
        |band| centre + Vec2::from_angle(FRAC_PI_2 * f32::from(band) / f32::from(BALL_BANDS)) * radius;
    let dome: Vec<_> = (0..BALL_BANDS).map(on_dome).chain([centre + Vec2::Y * radius]).collect();
    let below = dome.iter().map(|at| Vec2::new(at.x, -at.y));
    lathe(&dome.iter().rev().copied().chain(below).collect::<Vec<_>>(), BALL_SIDES)
}

/// Turns `profile` round y. It holds distances from that axis and heights, from the top down.
fn lathe(profile: &[Vec2], sides: u8) -> Piece {
    let turned = |at: Vec2, side: u8| {
        let out = Vec2::from_angle(TAU * f32::from(side % sides) / f32::from(sides)) * at.x;
        // Adding zero makes the corners on the axis equal in sign too.
        Vec3::new(out.x + 0.0, at.y, out.y + 0.0)
    };
    let mut faces = Vec::new();
    for (band, side) in profile.windows(2).flat_map(|band| (0..sides).map(move |side| (band, side))) {
        let [a, b, c, d] =
            [(0, side), (1, side), (1, side + 1), (0, side + 1)].map(|(end, side)| turned(band[end], side));
        faces.extend([[a, b, c], [a, c, d]].into_iter().filter(|[a, b, c]| a != b && b != c && a != c));
    }
    Piece::new(Form::Faces(faces))
}

fn convex(points: &PackedVector3Array) -> Piece {
    Piece::new(Form::Faces(hull::faces(&convert::points(points))))
}

fn concave(corners: &PackedVector3Array, is_two_sided: bool) -> Piece {
    let faces: Vec<Face> = convert::points(corners).as_chunks().0.to_vec();
    Piece { sides: if is_two_sided { Sides::Both } else { Sides::Front }, ..Piece::new(Form::Faces(faces)) }
}

fn heights(width: i32, depth: i32, heights: PackedFloat32Array) -> Option<Piece> {
    Some(Piece::new(Form::Heights(HeightMap::new(width, depth, heights)?)))
}
