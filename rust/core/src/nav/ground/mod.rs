//! The walkable ground: tiles of triangles, how they join, and what can be asked of them.
//!
//! A tile is one connected part of one square of the level's grid. It has a run of ids, which number both its triangles
//! and its nodes, and which it keeps for as long as it is unchanged. Within a tile, a room is a part that has no
//! narrow gap and one headroom. The rooms and their doors are the coarse graph.
//!
//! Everything here is relative to the terrain's origin, which keeps `f32` precise in a level that lies kilometres
//! from the game's origin.

mod change;
mod ids;
mod index;
mod landmark;
mod links;
mod open;
mod pieces;
mod rules;
mod seams;
mod section;
mod sight;
mod step_round;
mod tile;
mod triangle;
mod walk;

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub(crate) use self::change::{CellTiles, Change};
pub(crate) use self::ids::Arrangement;
pub(super) use self::index::BoxIndex;
use self::links::Links;
pub(crate) use self::pieces::Pieces;
use self::pieces::PiecesBySize;
pub(crate) use self::rules::Rules;
pub(super) use self::seams::{CRACK, STEP, faced_part, tidy, within};
use self::tile::PlacedTile;
pub(super) use self::tile::{Door, Edge, Gap, LinkEnd, Node, Port, Room, Tile};
pub(crate) use self::tile::{WALL_REACH, Wall};
pub(crate) use self::triangle::Triangle;
pub(super) use self::triangle::{Side, Span};
pub(crate) use self::walk::Walkable;
use super::Size;
use crate::base::lists::Lists;
use crate::base::plan::{Rect, lift};
pub(crate) use landmark::Landmark;
pub(crate) use section::Section;

/// A point on the ground. The triangle tells floors apart. The default is nowhere, and has walls all round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spot {
    pub at: Vec2,
    pub triangle: u32,
}

/// What holds of a whole ground.
#[derive(Clone, Copy)]
pub(crate) struct Summary {
    pub bounds: Rect,
    /// The least cost of a metre of ground. Routes are measured in such metres.
    pub cheapest: f32,
    /// The least that a route can cost for each metre as the crow flies. A cheap link makes it less than 1.
    pub least_rate: f32,
    /// Whether the shortest way may not be the cheapest.
    pub has_costs: bool,
    pub has_one_way: bool,
    pub has_densities: bool,
    pub rooms: usize,
    pub nodes: usize,
    pub edges: usize,
}

/// Where people with one set of navigation layers can walk.
pub(crate) struct Ground {
    /// By id. Those of no tile are as the first, which is nowhere.
    triangles: Vec<Triangle>,
    nodes: Vec<Node>,
    /// The first is that of nowhere.
    tiles: Vec<PlacedTile>,
    cells: BTreeMap<gentio_bake::Cell, Vec<u32>>,
    index: BoxIndex,
    links: Links,
    pieces: PiecesBySize,
    summary: Summary,
    /// Counts the changes.
    generation: u32,
}

impl Default for Ground {
    fn default() -> Self {
        Self {
            triangles: vec![Triangle::NOWHERE],
            nodes: vec![Node::NOWHERE],
            tiles: vec![PlacedTile::nowhere()],
            cells: BTreeMap::new(),
            index: BoxIndex::default(),
            links: Links::default(),
            pieces: PiecesBySize::default(),
            summary: Summary::EMPTY,
            generation: 0,
        }
    }
}

impl Summary {
    const EMPTY: Self = Self {
        bounds: Rect::EMPTY,
        cheapest: 1.0,
        least_rate: 1.0,
        has_costs: false,
        has_one_way: false,
        has_densities: false,
        rooms: 0,
        nodes: 0,
        edges: 0,
    };
}

impl Ground {
    /// Triangles that can only be walked over, as tiling needs them. `spans` are of their partial sides.
    pub(super) fn draft(triangles: Vec<Triangle>, spans: Lists<Span>) -> Self {
        Self { triangles, tiles: vec![PlacedTile { spans, ..PlacedTile::nowhere() }], ..Self::default() }
    }

    /// Gives a draft the walls near each of its triangles.
    pub(super) fn set_draft_walls(&mut self, walls: Lists<Wall>) {
        self.tiles[0].tile.walls = walls;
    }

    /// Gives a draft its nodes, and those of each triangle.
    pub(super) fn set_draft_nodes(&mut self, nodes: Vec<Node>, corners: Lists<u32>) {
        (self.nodes, self.tiles[0].tile.corners) = (nodes, corners);
    }

    /// As a body of `size` finds it.
    #[inline(always)]
    pub fn walkable(&self, size: Size) -> Walkable<'_> {
        Walkable { ground: self, size }
    }

    #[inline]
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    #[inline]
    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// The same for two that have the same tiles.
    pub fn stamp(&self) -> u64 {
        self.live_tiles().fold(0, |sum, it| sum.wrapping_add(it.tile.stamp))
    }

    /// All ids are less than this.
    pub fn ids(&self) -> usize {
        self.triangles.len()
    }

    /// Each with its id, in an order that does not depend on how the ground came to be.
    pub fn triangles(&self) -> impl Iterator<Item = (u32, &Triangle)> {
        self.live_tiles().flat_map(PlacedTile::triangle_ids).map(|id| (id, self.triangle(id)))
    }

    /// The number and the bounds of each.
    pub fn rooms(&self) -> impl Iterator<Item = (u32, Rect)> {
        (0..).zip(self.live_tiles().flat_map(|it| &it.tile.rooms).map(|room| room.bounds))
    }

    /// Those that some body does not pass, each with its metres of width.
    pub fn gaps(&self) -> impl Iterator<Item = ([Vec3; 2], f32)> {
        self.live_tiles().flat_map(|it| &it.tile.gaps).map(|gap| (gap.ends, gap.width))
    }

    #[inline]
    pub fn triangle(&self, id: u32) -> &Triangle {
        &self.triangles[id as usize]
    }

    #[inline]
    pub fn node(&self, id: u32) -> &Node {
        &self.nodes[id as usize]
    }

    /// Whether `spot` lies on this ground as it is now, as far as rounding and the gaps between regions allow.
    pub fn has(&self, spot: Spot) -> bool {
        const FURTHEST: f32 = 2.5;
        (self.triangles.get(spot.triangle as usize))
            .is_some_and(|it| self.is_live(spot) && it.nearest(spot.at).distance(spot.at) < FURTHEST)
    }

    /// Whether the tile of `spot` is still in use.
    #[inline]
    pub fn is_live(&self, spot: Spot) -> bool {
        self.tile_of(spot.triangle).is_live
    }

    /// Whether `id` stands for the same node as it did in the `generation`.
    #[inline]
    pub fn has_node_of(&self, id: u32, generation: u32) -> bool {
        self.nodes.get(id as usize).is_some_and(|node| node.generation <= generation)
    }

    /// A number that is the tile's own for as long as it is unchanged.
    pub fn tile_at(&self, spot: Spot) -> u32 {
        self.tile_of(spot.triangle).first
    }

    /// The number of the room that `spot` is in. It holds until the ground changes.
    #[inline]
    pub fn room_at(&self, spot: Spot) -> u32 {
        self.tile_of(spot.triangle).first_room + self.triangle(spot.triangle).room
    }

    /// The ways into the room of `spot`.
    pub(super) fn doors_at(&self, spot: Spot) -> &[Door] {
        &self.tile_of(spot.triangle).doors[self.triangle(spot.triangle).room]
    }

    /// The connected parts of the ground, for a body of `size`.
    #[inline]
    pub fn pieces(&self, size: Size) -> &Pieces {
        self.pieces.get(self, size)
    }

    /// The point of the navigation mesh at `spot`.
    #[inline]
    pub fn point(&self, spot: Spot) -> Vec3 {
        lift(spot.at, self.triangle(spot.triangle).height_at(spot.at))
    }

    /// The nodes of `triangle`, which all see each other.
    #[inline]
    pub(super) fn nodes_of(&self, triangle: u32) -> &[u32] {
        let tile = self.tile_of(triangle);
        &tile.tile.corners[triangle - tile.first]
    }

    /// The nodes from which one can walk straight to `node`.
    #[inline]
    pub(super) fn edges(&self, node: u32) -> impl Iterator<Item = &Edge> + Clone {
        let tile = self.tile_of(self.node(node).spot.triangle);
        tile.tile.edges[node - tile.first].iter().chain(&tile.seam_edges[node - tile.first])
    }

    /// The node from which a link leads to `node`, with what the crossing costs.
    #[inline]
    pub(super) fn link_into(&self, node: u32) -> Option<(u32, f32)> {
        self.node(node).is_link_end.then(|| self.links.leading_to(node))?
    }

    /// That of the link which leads to `node`.
    pub(super) fn usage_into(&self, node: u32) -> super::level::Usage {
        self.links.usage_into(node)
    }

    /// The triangles that one can step into from `triangle`, each with the stretch of the side that leads there.
    pub(super) fn openings(&self, triangle: u32) -> impl Iterator<Item = (Span, [Vec2; 2])> {
        let triangle = self.triangle(triangle);
        (0..3).flat_map(move |side| {
            let [a, b] = triangle.side(side);
            self.spans_of(triangle, side).map(move |span| (span, [a.lerp(b, span.from), a.lerp(b, span.to)]))
        })
    }

    /// The open parts of a side, in order along it.
    pub(super) fn spans_of(&self, triangle: &Triangle, side: usize) -> impl Iterator<Item = Span> + use<'_> {
        let (whole, parts) = match triangle.sides[side] {
            Side::Wall => (None, &[][..]),
            Side::Open(beyond) => (Some(Span::whole(beyond)), &[][..]),
            Side::Partial(list) => (None, &self.tiles[triangle.tile as usize].spans[list]),
        };
        whole.into_iter().chain(parts.iter().copied())
    }

    /// The walls and edges of ceilings that may lie within [`WALL_REACH`] of `triangle`, on its floor.
    #[inline(always)]
    pub(super) fn walls_of(&self, triangle: u32) -> &[Wall] {
        let tile = self.tile_of(triangle);
        &tile.tile.walls[triangle - tile.first]
    }

    #[inline(always)]
    fn tile_of(&self, triangle: u32) -> &PlacedTile {
        &self.tiles[self.triangle(triangle).tile as usize]
    }

    fn live_tiles(&self) -> impl Iterator<Item = &PlacedTile> {
        self.cells.values().flatten().map(|&slot| &self.tiles[slot as usize])
    }
}
