//! One mesh instance, collision shape or terrain, and where it is.

use std::rc::Rc;

use gentio_core::{Rect, limits};
use glam::Vec3;
use godot::classes::Mesh;
use godot::prelude::*;

use super::heights::HeightMap;

use crate::convert::{self, Face};

/// Which way a piece's faces look.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Sides {
    /// They are clockwise from outside, as is usual in Godot.
    Front,
    Back,
    Both,
}

/// In the piece's own coordinates. Pieces of one mesh or shape share it.
pub enum Form {
    Mesh(Gd<Mesh>),
    Faces(Vec<Face>),
    Heights(HeightMap),

    /// Endless.
    Plane(Plane),
    /// Godot does not have its triangles here. It holds the cause and the fix.
    Missing(&'static str),
}

/// What a piece is for the level.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Collider,
    Drawn,
    /// Drawn, but a shader moves its vertices.
    Displaced,
    /// One of many two-sided copies, as leaves and grass are.
    Foliage,
}

#[derive(Clone)]
pub struct Piece {
    /// None for a collider that belongs to no node.
    pub node: Option<InstanceId>,
    /// The item of a GridMap's cell.
    pub item: Option<i32>,
    pub form: Rc<Form>,
    /// The box round `form`, if that is known.
    pub bounds: Option<Aabb>,
    pub transform: Transform3D,
    pub sides: Sides,
    pub purpose: Purpose,
}

impl Piece {
    /// A one-sided collider at the origin.
    pub fn new(form: Form) -> Self {
        let bounds = match &form {
            Form::Mesh(mesh) => Some(mesh.get_aabb()),
            Form::Faces(faces) => around(faces.as_flattened().iter().copied()),
            Form::Heights(map) => around(map.corners().into_iter()),

            Form::Plane(_) | Form::Missing(_) => None,
        };
        let (form, transform) = (Rc::new(form), Transform3D::IDENTITY);
        Self {
            node: None,
            item: None,
            form,
            bounds,
            transform,
            sides: Sides::Front,
            purpose: Purpose::Collider,
        }
    }

    /// A copy that belongs to `node`.
    pub fn placed(&self, node: Option<InstanceId>, transform: Transform3D) -> Self {
        Self { node, transform, ..self.clone() }
    }

    /// Global. None if it is endless, unknown or out of range.
    pub fn volume(&self) -> Option<Aabb> {
        let is_in_range =
            |it: &Aabb| [it.position, it.end()].map(convert::to_core).into_iter().all(limits::is_in_range);
        Some(self.transform * self.bounds?).filter(is_in_range)
    }

    pub fn footprint(&self) -> Option<Rect> {
        self.volume().map(convert::footprint)
    }

    pub fn may_touch(&self, area: Rect) -> bool {
        self.footprint().is_none_or(|footprint| !footprint.intersection(area).is_empty())
    }
}

fn around(points: impl Iterator<Item = Vec3>) -> Option<Aabb> {
    let sound = points.filter(|&at| limits::is_in_range(at));
    let (low, high) = sound.map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    Some(Aabb::new(convert::to_godot(low), convert::to_godot(high - low)))
}
