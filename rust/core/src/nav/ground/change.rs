//! Puts new tiles in place of a cell's. Those that come out the same are left alone.

use std::collections::BTreeSet;

use gentio_bake::Cell;

use super::ids::FreeIds;
use super::{Arrangement, Ground, Node, PlacedTile, Side, Summary, Tile, Triangle, seams};
use crate::base::plan::Rect;

/// All the tiles of the window that begins at `cell`.
pub(crate) struct CellTiles {
    pub cell: Cell,
    pub tiles: Vec<Tile>,
}

/// What has happened to a ground. The tiles that have gone can still be read until [`Ground::sweep`].
#[derive(Default)]
pub(crate) struct Change {
    retired: Vec<u32>,
    /// Round each tile that has come or gone.
    pub areas: Vec<Rect>,
    /// Whether routes are measured in other metres now.
    pub has_new_costs: bool,
}

impl Change {
    pub fn is_empty(&self) -> bool {
        self.areas.is_empty()
    }

    pub fn touches(&self, area: Rect) -> bool {
        self.areas.iter().any(|it| it.meets(area))
    }
}

impl Ground {
    /// `cells` are in order. None if `arrangement` is not of these tiles.
    pub fn arranged(cells: Vec<CellTiles>, arrangement: &Arrangement) -> Option<Self> {
        let mut ground = arrangement.fits(&cells).then(Self::default)?;
        let mut places = arrangement.tiles.iter().map(|&(_, first, generation)| (first, generation));
        replace(&mut ground, cells, |_| places.next().unwrap_or_default());
        Some(Self { generation: arrangement.generation, ..ground })
    }

    pub fn replace(&mut self, cells: Vec<CellTiles>) -> Change {
        let (mut free, generation) =
            (FreeIds::besides(self.live_tiles().map(PlacedTile::ids)), self.generation + 1);
        replace(self, cells, |tile| (free.take(tile.ids()), generation))
    }

    /// Forgets the tiles that have gone. Nobody may have a spot on them any more.
    pub fn sweep(&mut self, change: Change) {
        for slot in change.retired {
            let tile = std::mem::take(&mut self.tiles[slot as usize]);
            tile.triangle_ids().for_each(|id| self.triangles[id as usize] = Triangle::NOWHERE);
            tile.node_ids().for_each(|id| self.nodes[id as usize] = Node::NOWHERE);
        }
    }
}

/// `place` gives each new tile its first id and its generation.
fn replace(ground: &mut Ground, cells: Vec<CellTiles>, mut place: impl FnMut(&Tile) -> (u32, u32)) -> Change {
    let (mut change, mut linked) = (Change::default(), Vec::new());
    let mut free_slots: Vec<_> =
        (1..ground.tiles.len() as u32).filter(|&it| !ground.tiles[it as usize].is_live).collect();
    for CellTiles { cell, tiles } in cells {
        let mut former = ground.cells.remove(&cell).unwrap_or_default();
        let mut slots = Vec::new();
        for tile in tiles {
            let same = former.iter().position(|&slot| ground.tiles[slot as usize].tile.stamp == tile.stamp);
            slots.push(same.map(|index| former.remove(index)).unwrap_or_else(|| {
                let slot = free_slots.pop().unwrap_or(ground.tiles.len() as u32);
                let place = place(&tile);
                change.areas.push(add(ground, slot, cell, tile, place, &mut linked));
                slot
            }));
        }
        change.areas.extend(former.iter().map(|&slot| retire(ground, slot, &mut linked)));
        change.retired.extend(former);
        ground.cells.extend((!slots.is_empty()).then_some((cell, slots)));
    }
    if change.is_empty() {
        return change;
    }
    let linked = ground.links.join(linked, &ground.nodes, &ground.triangles, &ground.tiles);
    let near = change.areas.iter().flat_map(|&area| seams::tiles_around(ground, area));
    for slot in near.chain(linked).collect::<BTreeSet<_>>() {
        seams::join(ground, slot);
    }
    let (former, summary) = (ground.summary, summarise(ground));
    change.has_new_costs = summary.cheapest != former.cheapest || summary.least_rate < former.least_rate;
    (ground.summary, ground.generation) = (summary, ground.generation + 1);
    ground.pieces.clear();
    change
}

/// Returns its bounds, and adds the keys of its links to `linked`.
fn add(
    ground: &mut Ground,
    slot: u32,
    cell: Cell,
    mut tile: Tile,
    (first, generation): (u32, u32),
    linked: &mut Vec<u64>,
) -> Rect {
    let ids = ground.ids().max((first + tile.ids()) as usize);
    ground.triangles.resize(ids, Triangle::NOWHERE);
    ground.nodes.resize(ids, Node::NOWHERE);
    let (triangles, nodes) = (std::mem::take(&mut tile.triangles), std::mem::take(&mut tile.nodes));
    renumber(&mut tile, first);
    tile.link_ends.iter().for_each(|end| ground.links.add(*end));
    linked.extend(tile.link_ends.iter().map(|end| end.key));

    let bounds = tile.rooms.iter().fold(Rect::EMPTY, |rect, room| rect.union(room.bounds));
    let costs = || triangles.iter().map(|it| it.cost);
    ground.index.insert(bounds, slot);
    ground.tiles.resize_with(ground.tiles.len().max(slot as usize + 1), PlacedTile::default);
    ground.tiles[slot as usize] = PlacedTile {
        tile,
        cell,
        first,
        triangles: triangles.len() as u32,
        nodes: nodes.len() as u32,
        generation,
        is_live: true,
        bounds,
        costs: [costs().fold(f32::MAX, f32::min), costs().fold(0.0, f32::max)],
        has_enter_cost: triangles.iter().any(|it| it.enter_cost > 0.0),
        has_one_way: triangles.iter().any(|it| it.rules.is_one_way()),
        has_densities: triangles.iter().any(|it| it.rules.density() != 1.0),
        ..PlacedTile::default()
    };
    for (place, triangle) in ground.triangles[first as usize..].iter_mut().zip(triangles) {
        let sides =
            triangle.sides.map(|side| if let Side::Open(id) = side { Side::Open(first + id) } else { side });
        *place = Triangle { sides, tile: slot, ..triangle };
    }
    for (place, mut node) in ground.nodes[first as usize..].iter_mut().zip(nodes) {
        node.spot.triangle += first;
        *place = Node { generation, ..node };
    }
    bounds
}

fn renumber(tile: &mut Tile, first: u32) {
    let ports = tile.ports.iter_mut().flat_map(|port| port.nodes.iter_mut().chain([&mut port.span.beyond]));
    (tile.partial_sides.iter_mut().map(|it| &mut it.0))
        .chain(tile.spans.iter_mut().map(|it| &mut it.1.beyond))
        .chain(ports)
        .chain(tile.corners.items_mut())
        .chain(tile.edges.items_mut().iter_mut().map(|edge| &mut edge.node))
        .chain(tile.link_ends.iter_mut().map(|end| &mut end.node))
        .for_each(|id| *id += first);
}

/// Returns its bounds, and adds the keys of its links to `linked`.
fn retire(ground: &mut Ground, slot: u32, linked: &mut Vec<u64>) -> Rect {
    let tile = &mut ground.tiles[slot as usize];
    tile.is_live = false;
    tile.node_ids().for_each(|id| ground.nodes[id as usize].generation = u32::MAX);
    tile.tile.link_ends.iter().for_each(|end| ground.links.remove(end));
    linked.extend(tile.tile.link_ends.iter().map(|end| end.key));
    ground.index.remove(tile.bounds, slot);
    tile.bounds
}

/// Numbers the rooms too.
fn summarise(ground: &mut Ground) -> Summary {
    let (mut summary, mut costs, mut link_rate) = (Summary::EMPTY, [f32::MAX, 0.0_f32], f32::MAX);
    for &slot in ground.cells.values().flatten() {
        let tile = &mut ground.tiles[slot as usize];
        tile.first_room = summary.rooms as u32;
        summary.rooms += tile.tile.rooms.len();
        summary.nodes += tile.nodes as usize;
        summary.edges += tile.tile.edges.len() + tile.seam_edges.len() + tile.tile.link_ends.len();
        summary.bounds = summary.bounds.union(tile.bounds);
        summary.has_costs |= tile.has_enter_cost || tile.has_one_way;
        summary.has_one_way |= tile.has_one_way;
        summary.has_densities |= tile.has_densities;
        (costs, link_rate) =
            ([costs[0].min(tile.costs[0]), costs[1].max(tile.costs[1])], link_rate.min(tile.link_rate));
    }
    if ground.is_empty() {
        return summary;
    }
    let (cheapest, least_rate) = (costs[0], (link_rate / costs[0]).min(1.0));
    Summary {
        cheapest,
        least_rate,
        has_costs: summary.has_costs || costs[1] > cheapest || least_rate < 1.0,
        ..summary
    }
}
