//! The solid things of a level: what is baked, and what feet stand on.

mod colliders;
pub mod costs;
mod grid;
mod heights;
mod hull;
mod materials;
mod meshes;
pub mod names;
mod parsers;
mod piece;
mod server_bodies;
mod shapes;
pub mod solids;
mod terrain;

use gentio_core::{Obstacle, Rect};
use godot::prelude::*;

pub use self::grid::cell_transform;
pub use self::piece::{Form, Piece};
pub use self::server_bodies::needs_physics_frame;
use self::shapes::Shapes;
pub use self::terrain::is_terrain;
use super::GroundSettings;
use super::survey::Survey;

/// Everything in it is global. No mesh's vertices have been read yet.
#[derive(Default)]
pub struct Geometry {
    pub pieces: Vec<Piece>,
    /// What geometry parsers keep out of a bake.
    pub obstructions: Vec<Obstacle>,
}

impl Geometry {
    /// That of the nodes alone. It runs no script.
    pub fn of_nodes(survey: &Survey) -> Self {
        let (mut pieces, mut shapes) = (Vec::new(), Shapes::default());
        survey.bodies.iter().for_each(|body| colliders::add(&mut pieces, body, &mut shapes));
        survey.colliding_grids.iter().for_each(|map| grid::add_shapes(&mut pieces, map, &mut shapes));
        meshes::add_all(&mut pieces, &survey.visuals);
        Self { pieces, obstructions: Vec::new() }
    }

    /// With what the servers and other addons have for `root`. That runs their scripts.
    pub fn of(root: &Gd<Node>, survey: &Survey, settings: &GroundSettings) -> Self {
        let mut geometry = Self::of_nodes(survey);
        let (terrains, others): (Vec<_>, Vec<_>) = survey.solid.iter().cloned().partition(is_terrain);
        server_bodies::add_all(&mut geometry.pieces, root, survey, &others);
        geometry.pieces.extend(
            terrains.iter().filter_map(|node| terrain::pieces(node, settings.collision_mask)).flatten(),
        );
        parsers::add_all(&mut geometry, &others, settings);
        meshes::drop_those_with_colliders(&mut geometry.pieces);
        geometry
    }

    /// What it covers in plan, less endless floors.
    pub fn extent(&self) -> Rect {
        self.pieces.iter().filter_map(Piece::footprint).fold(Rect::EMPTY, Rect::union)
    }
}
