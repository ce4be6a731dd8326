//! Takes the tiles out of a draft, each with numbers of its own.

use glam::{Vec2, Vec3Swizzles};
use xxhash_rust::xxh3::xxh3_64;

use super::draft::Draft;
use super::gaps::OWN_FLOOR;
use super::nodes::Graph;
use super::parts::{Part, Parts};
use crate::base::lists::Lists;
use crate::base::plan::{Rect, lift};
use crate::nav::ground::{
    BoxIndex, Edge, Gap, Ground, LinkEnd, Node, Port, Room, Side, Span, Spot, Tile, Triangle, WALL_REACH,
    Wall,
};
use crate::nav::size::{Clearance, Headroom, Size};

/// A tile, and the lists that it is still to get.
#[derive(Default)]
struct Growing {
    tile: Tile,
    walls: Vec<(u32, Wall)>,
    corners: Vec<(u32, u32)>,
    edges: Vec<(u32, Edge)>,
}

pub(super) fn into_tiles(draft: &Draft, parts: &Parts, graph: Graph, gaps: &[Gap]) -> Vec<Tile> {
    let ground = &draft.ground;
    let mut all: Vec<_> = (0..parts.tiles()).map(|_| Growing::default()).collect();
    // For each node, its tile and its number there.
    let mut places = Vec::new();
    for node in (0..graph.nodes).map(|node| ground.node(node)) {
        let Part { tile, id, .. } = parts.get(node.spot.triangle).unwrap_or(Part { tile: 0, room: 0, id: 0 });
        places.push((tile, all[tile].tile.nodes.len() as u32));
        all[tile].tile.nodes.push(Node { spot: Spot { triangle: id, ..node.spot }, ..*node });
    }
    let own = |node: u32| places[node as usize].1;
    for (triangle, part) in parts.inside() {
        let growing = &mut all[part.tile];
        growing.walls.extend(ground.walls_of(triangle).iter().map(|wall| (part.id, *wall)));
        growing.corners.extend(ground.nodes_of(triangle).iter().map(|&node| (part.id, own(node))));
        add_to_room(&mut growing.tile.rooms, part.room, ground, triangle);
        let node_at = |at: Vec2| own(graph.node_at(triangle, at));
        let sides =
            [0, 1, 2].map(|side| add_side(&mut growing.tile, draft, parts, (triangle, side), node_at));
        growing.tile.triangles.push(Triangle {
            sides,
            room: part.room,
            patch: 0,
            ..ground.triangle(triangle).clone()
        });
    }
    for &(to, edge) in &graph.edges {
        all[places[to as usize].0].edges.push((own(to), Edge { node: own(edge.node), ..edge }));
    }
    for end in &graph.link_ends {
        all[places[end.node as usize].0].tile.link_ends.push(LinkEnd { node: own(end.node), ..*end });
    }
    for gap in gaps {
        let middle = gap.ends[0].midpoint(gap.ends[1]);
        let is_under = |&it: &u32| (ground.triangle(it).height_at(middle.xz()) - middle.y).abs() < OWN_FLOOR;
        let tile = draft
            .index
            .within(Rect::around([middle.xz()]))
            .filter(is_under)
            .filter_map(|it| parts.tile_of(it))
            .min();
        tile.into_iter().for_each(|tile| all[tile].tile.gaps.push(*gap));
    }
    all.into_iter().map(Growing::finish).collect()
}

impl Growing {
    fn finish(self) -> Tile {
        let Self { mut tile, walls, corners, edges } = self;
        (tile.walls, tile.corners) =
            (Lists::new(tile.triangles.len(), walls), Lists::new(tile.triangles.len(), corners));
        tile.edges = Lists::new(tile.nodes.len(), edges);
        tile.index = BoxIndex::new(tile.triangles.iter().map(Triangle::bounds));
        Tile { stamp: xxh3_64(&postcard::to_allocvec(&tile).unwrap_or_default()), ..tile }
    }
}

/// Adds its spans and its ports.
fn add_side(
    tile: &mut Tile,
    draft: &Draft,
    parts: &Parts,
    (id, side): (u32, usize),
    node_at: impl Fn(Vec2) -> u32,
) -> Side {
    let (triangle, own) = (draft.ground.triangle(id), |triangle: u32| parts.get(triangle).map(|it| it.id));
    match triangle.sides[side] {
        Side::Wall => return Side::Wall,
        Side::Open(beyond) if parts.get(beyond).is_some() => {
            return Side::Open(own(beyond).unwrap_or_default());
        }
        _ => {}
    }
    let (list, number, [a, b]) =
        (tile.partial_sides.len() as u32, tile.triangles.len() as u32, triangle.side(side));
    tile.partial_sides.push((number, side));
    for span in draft.ground.spans_of(triangle, side) {
        if let Some(beyond) = own(span.beyond) {
            tile.spans.push((list, Span { beyond, ..span }));
            continue;
        }
        let (ends, reach) =
            ([a.lerp(b, span.from), a.lerp(b, span.to)], draft.join_margin([id, span.beyond]));
        tile.ports.push(Port {
            list,
            span: Span { beyond: number, ..span },
            ends,
            nodes: ends.map(&node_at),
            reach,
        });
    }
    Side::Partial(list)
}

/// Rooms first come in the order of their numbers.
fn add_to_room(rooms: &mut Vec<Room>, number: u32, ground: &Ground, id: u32) {
    let empty = Room { area: 0.0, bounds: Rect::EMPTY, holds: Clearance::under(Headroom::NONE) };
    rooms.resize(rooms.len().max(number as usize + 1), empty);
    let (room, triangle) = (&mut rooms[number as usize], ground.triangle(id));
    (room.area, room.bounds) = (room.area + triangle.area(), room.bounds.union(triangle.bounds()));
    let under_ceiling = Clearance::under(triangle.headroom);
    if room.holds != under_ceiling {
        let walls = ground.walkable(Size::POINT).walls_near(Spot { at: triangle.centre(), triangle: id });
        let radius = |at: Vec2| {
            walls
                .clone()
                .filter(|it| it.faces(lift(at, triangle.height_at(at))))
                .map(|it| it.away(at).length() + it.inset)
                .fold(WALL_REACH, f32::min)
        };
        let middles =
            (0..3).map(|side| triangle.side(side)).map(|[a, b]| a.midpoint(b)).chain([triangle.centre()]);
        let widest = 2.0 * middles.map(radius).fold(0.0, f32::max);
        room.holds = room.holds.or(Clearance::gap(widest, Headroom::NONE).and(under_ceiling));
    }
}
