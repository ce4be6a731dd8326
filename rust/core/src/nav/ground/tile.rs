//! One tile, as tiling makes it and as a ground holds it.

use std::ops::Range;

use gentio_bake::Cell;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Serialize;

use super::{BoxIndex, Span, Spot, Triangle};
use crate::base::lists::Lists;
use crate::base::plan::{Rect, nearest_on_segment};
use crate::nav::level::Usage;
use crate::nav::size::{Clearance, Headroom};

/// Metres within which a wall is noticed.
pub(crate) const WALL_REACH: f32 = 1.0;

/// A stretch of the ground's edge, or of the edge of a lower ceiling.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Wall {
    pub ends: [Vec2; 2],
    pub heights: [f32; 2],
    /// Metres from this edge to the real wall behind it.
    pub inset: f32,
    /// It is no wall to those who pass under this.
    pub headroom: Headroom,
}

impl Wall {
    /// From the wall's nearest point to `at`.
    #[inline]
    pub fn away(&self, at: Vec2) -> Vec2 {
        at - nearest_on_segment(at, self.ends[0], self.ends[1])
    }

    /// Whether someone whose feet are at `point` is before it, and on its floor. On stairs, the walls of the floor
    /// beneath are near too.
    #[inline]
    pub fn faces(&self, point: Vec3) -> bool {
        /// Metres that the ground rises within a step of it, and for each metre further.
        const RISE: [f32; 2] = [0.35, 0.7];
        const BEHIND: f32 = 0.02;
        let (along, offset) = (self.ends[1] - self.ends[0], point.xz() - self.ends[0]);
        let share = (offset.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
        let rise = (self.heights[0] + share * (self.heights[1] - self.heights[0]) - point.y).abs();
        along.perp_dot(offset) > -BEHIND * along.length()
            && rise < RISE[0] + RISE[1] * offset.distance(along * share)
    }

    /// The unit vector that points from the wall onto the ground.
    #[inline]
    pub fn normal(&self) -> Vec2 {
        (self.ends[1] - self.ends[0]).perp().normalize_or_zero()
    }
}

/// A point at which a route can bend.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Node {
    pub spot: Spot,
    pub point: Vec3,
    /// The unit vector away from the walls or dearer ground that meet here; zero on open ground.
    pub outward: Vec2,
    /// Metres along `outward` that a route may swing, before another wall is the nearer one.
    pub swing: f32,
    /// Whether walls meet here in a corner that sticks out.
    pub juts: bool,
    pub is_link_end: bool,
    /// That of the ground when its tile came.
    pub generation: u32,
}

impl Node {
    pub const NOWHERE: Self = Self {
        spot: Spot { at: Vec2::ZERO, triangle: 0 },
        point: Vec3::ZERO,
        outward: Vec2::ZERO,
        swing: 0.0,
        juts: false,
        is_link_end: false,
        generation: u32::MAX,
    };
}

/// A straight way from another node.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Edge {
    pub node: u32,
    pub cost: f32,
    pub clearance: Clearance,
}

/// Triangles that are joined with no narrow gap between them, and have one headroom.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Room {
    /// Square metres in plan view.
    pub area: f32,
    pub bounds: Rect,
    /// The bodies that can stand somewhere in it.
    pub holds: Clearance,
}

/// A way into a room from another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Door {
    /// The other room: the slot of its tile, and its number there.
    pub from: [u32; 2],
    /// A node in the other room, and one in this.
    pub nodes: [u32; 2],
    /// The middle of the way out of the other room.
    pub at: Vec2,
    pub clearance: Clearance,
    pub is_one_way: bool,
}

/// A stretch of a side that leads out of the cell.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Port {
    /// Into [`Tile::partial_sides`].
    pub list: u32,
    /// Its `beyond` is the triangle that it belongs to.
    pub span: Span,
    pub ends: [Vec2; 2],
    pub nodes: [u32; 2],
    /// Metres within which the other tile's port lies.
    pub reach: f32,
}

/// Where a link may meet this tile.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct LinkEnd {
    pub key: u64,
    /// 0 for its start.
    pub end: usize,
    pub node: u32,
    /// Metres from the node to the end as it was given. Of two tiles, the nearer has it.
    pub distance: f32,
    pub is_two_way: bool,
    pub usage: Usage,
    pub cost: f32,
    pub enter_cost: f32,
}

/// A line across the ground from a corner to the wall opposite.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Gap {
    pub ends: [Vec3; 2],
    /// Metres between the real walls.
    pub width: f32,
    pub clearance: Clearance,
}

/// It knows nothing of other tiles. Its ids count from 0 until a ground takes it.
#[derive(Default, Serialize)]
pub(crate) struct Tile {
    /// Of all the rest.
    pub stamp: u64,
    pub triangles: Vec<Triangle>,
    pub nodes: Vec<Node>,
    /// The triangle and the side of each list of spans, and those of the spans that stay in the tile.
    pub partial_sides: Vec<(u32, usize)>,
    pub spans: Vec<(u32, Span)>,
    pub ports: Vec<Port>,
    /// For each triangle.
    pub walls: Lists<Wall>,
    pub corners: Lists<u32>,
    /// For each node.
    pub edges: Lists<Edge>,
    pub rooms: Vec<Room>,
    pub link_ends: Vec<LinkEnd>,
    pub gaps: Vec<Gap>,
    /// Of its triangles.
    #[serde(skip)]
    pub index: BoxIndex,
}

impl Tile {
    /// How many it needs.
    pub(super) fn ids(&self) -> u32 {
        self.triangles.len().max(self.nodes.len()) as u32
    }
}

#[derive(Default)]
pub(super) struct PlacedTile {
    /// With the ground's ids. The ground has its triangles and nodes.
    pub tile: Tile,
    pub cell: Cell,
    pub first: u32,
    pub triangles: u32,
    pub nodes: u32,
    pub generation: u32,
    pub is_live: bool,
    pub bounds: Rect,
    /// The least and the most that a metre of it costs, and whether it costs to enter.
    pub costs: [f32; 2],
    pub has_enter_cost: bool,
    pub has_one_way: bool,
    pub has_densities: bool,
    /// The least that a link into it costs for each metre in plan view.
    pub link_rate: f32,
    pub first_room: u32,
    /// These change with its neighbours.
    pub spans: Lists<Span>,
    pub seam_edges: Lists<Edge>,
    pub doors: Lists<Door>,
}

impl PlacedTile {
    pub fn nowhere() -> Self {
        let tile = Tile { walls: Lists::empty(1), corners: Lists::empty(1), ..Tile::default() };
        Self { tile, doors: Lists::empty(1), ..Self::default() }
    }

    pub fn triangle_ids(&self) -> Range<u32> {
        self.first..self.first + self.triangles
    }

    pub fn node_ids(&self) -> Range<u32> {
        self.first..self.first + self.nodes
    }

    pub fn ids(&self) -> Range<u32> {
        self.first..self.first + self.triangles.max(self.nodes)
    }
}
