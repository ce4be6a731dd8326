//! The walkable ground: triangles, how they join, and what can be asked of them.
//!
//! Everything here is relative to [`Terrain::origin`], which keeps `f32` precise in a level that
//! lies kilometres from the game's origin.

mod baked;
mod corner;
pub(crate) mod footprint;
mod index;
mod level;
mod marks;
mod nodes;
mod open;
mod pieces;
mod pinches;
mod sight;
mod stairs;
mod stitch;
mod surface;
mod terrain;
pub mod tiles;
mod triangle;
mod walk;
mod walls;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::base::lists::Lists;
use crate::base::plan::{Rect, lift};
pub use baked::BakedTiles;
pub(crate) use corner::Node;
use index::TriangleIndex;
pub use level::{GroundError, Level, Link, Patch};
use nodes::{GroundLink, Nodes};
use pieces::Piece;
pub(crate) use terrain::Terrain;
pub(crate) use triangle::Triangle;
use triangle::{Side, Span};
pub(crate) use walls::{WALL_REACH, Wall};

/// A point on the ground. The triangle tells floors apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spot {
    pub at: Vec2,
    pub triangle: u32,
}

/// Where people with one set of navigation layers can walk.
#[derive(Default)]
pub(crate) struct Ground {
    triangles: Vec<Triangle>,
    /// The open parts of each side that is [`Side::Partial`].
    spans: Lists<Span>,
    /// For each triangle, the walls within [`WALL_REACH`] of it.
    walls: Lists<Wall>,
    /// For each triangle, the gaps in it that are too narrow for a body.
    pinches: Lists<[Vec2; 2]>,
    pub nodes: Nodes,
    pub pieces: Vec<Piece>,
    /// Whether some of it costs more than the rest.
    pub has_costs: bool,
    index: TriangleIndex,
}

impl Ground {
    /// The part of `terrain` that is open to `layers`. None if there is none.
    pub fn new(terrain: &Terrain, layers: u32) -> Option<Self> {
        let mut triangles: Vec<_> =
            terrain.triangles.iter().filter(|it| it.layers & layers != 0).cloned().collect();
        let cheapest = triangles.iter().map(|triangle| triangle.cost).reduce(f32::min)?;
        triangles.iter_mut().for_each(|triangle| triangle.cost /= cheapest);
        let has_costs = triangles.iter().any(|triangle| triangle.cost > 1.0);
        let index = TriangleIndex::new(&triangles);
        let spans = stitch::stitch(&mut triangles, &index);
        let mut ground = Self { triangles, spans, index, has_costs, ..Self::default() };
        let links = terrain.links.iter().filter(|link| link.layers & layers != 0);
        let crossings: Vec<_> = links.filter_map(|link| GroundLink::new(&ground, link, cheapest)).collect();
        stairs::mark(&mut ground);
        ground.pieces = pieces::label(&mut ground, &crossings);
        ground.walls = walls::near_each_triangle(&ground);
        ground.nodes = Nodes::new(&ground, &crossings);
        let shortcuts = sight::shortcuts(&ground);
        ground.nodes.join(shortcuts);
        ground.pinches = pinches::find(&ground);
        Some(ground)
    }

    pub fn bounds(&self) -> Rect {
        self.pieces.iter().fold(Rect::EMPTY, |rect, piece| rect.union(piece.bounds))
    }

    pub fn triangles(&self) -> &[Triangle] {
        &self.triangles
    }

    #[inline]
    pub fn triangle(&self, index: u32) -> &Triangle {
        &self.triangles[index as usize]
    }

    /// Whether `spot` lies on this ground, as far as rounding allows.
    pub fn has(&self, spot: Spot) -> bool {
        self.triangles
            .get(spot.triangle as usize)
            .is_some_and(|it| it.nearest(spot.at).distance(spot.at) < 1.0)
    }

    /// A number that tells this ground from one whose triangles or nodes are numbered otherwise.
    pub fn fingerprint(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        let corners = self.triangles.iter().flat_map(|it| [0, 1, 2].map(|corner| it.point(corner)));
        let nodes = (0..self.nodes.count() as u32).map(|node| self.nodes.get(node).point);
        corners
            .chain(nodes)
            .flat_map(|at| at.to_array())
            .for_each(|number| hasher.update(&number.to_le_bytes()));
        hasher.finalize()
    }

    /// The number of the connected piece that `spot` is on.
    #[inline]
    pub fn piece_at(&self, spot: Spot) -> u32 {
        self.triangle(spot.triangle).piece
    }

    /// The point of the navigation mesh at `spot`.
    #[inline]
    pub fn point(&self, spot: Spot) -> Vec3 {
        lift(spot.at, self.triangle(spot.triangle).height_at(spot.at))
    }

    /// The walls that may lie within [`WALL_REACH`] of `spot`, on its floor.
    #[inline]
    pub fn walls_near(&self, spot: Spot) -> &[Wall] {
        &self.walls[spot.triangle]
    }

    /// Metres to the nearest wall, up to [`WALL_REACH`].
    pub fn wall_distance(&self, spot: Spot) -> f32 {
        let distances = self.walls_near(spot).iter().map(|wall| wall.away(spot.at).length());
        distances.fold(WALL_REACH, f32::min)
    }

    /// The triangles that one can step into from `triangle`, each with the stretch of the side
    /// that leads there.
    fn openings(&self, triangle: u32) -> impl Iterator<Item = (u32, [Vec2; 2])> {
        let triangle = self.triangle(triangle);
        (0..3).flat_map(move |side| {
            let [a, b] = triangle.side(side);
            self.spans_of(triangle.sides[side])
                .map(move |span| (span.beyond, [a.lerp(b, span.from), a.lerp(b, span.to)]))
        })
    }

    /// The open parts of a side, in order along it.
    fn spans_of(&self, side: Side) -> impl Iterator<Item = Span> {
        let (whole, parts) = match side {
            Side::Wall => (None, &[][..]),
            Side::Open(beyond) => (Some(Span { from: 0.0, to: 1.0, beyond }), &[][..]),
            Side::Partial(list) => (None, &self.spans[list]),
        };
        whole.into_iter().chain(parts.iter().copied())
    }
}
