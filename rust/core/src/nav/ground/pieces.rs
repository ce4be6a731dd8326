//! The connected pieces of the ground for one size of body: the streets, each roof, each room with no door that
//! it passes. They are found on the coarse graph, when they are first asked for.

use std::sync::OnceLock;

use disjoint::DisjointSet;
use fixedbitset::FixedBitSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::Ground;
use crate::base::plan::Rect;
use crate::nav::Size;

#[derive(Clone, Debug, Default)]
pub(crate) struct Piece {
    /// Square metres in plan view.
    pub area: f32,
    pub bounds: Rect,
    /// Whether the body can stand anywhere on it.
    pub holds_body: bool,
    /// Its number among the pieces that a one-way link leads to.
    landing: Option<usize>,
    /// Those of them that can be got to from here, directly or not.
    onward: FixedBitSet,
}

pub(crate) struct Pieces {
    /// There is at least one.
    all: Vec<Piece>,
    /// For each room.
    numbers: Vec<u32>,
}

impl Pieces {
    fn new(ground: &Ground, size: Size) -> Self {
        let (mut joined, mut one_way) = (DisjointSet::with_len(ground.summary.rooms), Vec::new());
        for tile in ground.live_tiles() {
            for room in 0..tile.tile.rooms.len() as u32 {
                for door in tile.doors[room].iter().filter(|door| door.clearance.admits(size)) {
                    let pair = [
                        ground.tiles[door.from[0] as usize].first_room + door.from[1],
                        tile.first_room + room,
                    ];
                    if door.is_one_way {
                        one_way.push(pair);
                    } else {
                        joined.join(pair[0] as usize, pair[1] as usize);
                    }
                }
            }
        }
        let (mut all, mut numbers) = (Vec::<Piece>::new(), vec![u32::MAX; ground.summary.rooms]);
        for (index, room) in ground.live_tiles().flat_map(|it| &it.tile.rooms).enumerate() {
            let root = joined.root_of(index);
            if numbers[root] == u32::MAX {
                numbers[root] = all.len() as u32;
                all.push(Piece::default());
            }
            numbers[index] = numbers[root];
            let piece = &mut all[numbers[root] as usize];
            (piece.area, piece.bounds) = (piece.area + room.area, piece.bounds.union(room.bounds));
            piece.holds_body |= room.holds.admits(size);
        }
        let pairs = one_way.into_iter().map(|pair| pair.map(|room| numbers[room as usize]).into());
        follow_links(&mut all, pairs.filter(|(from, to)| from != to).collect());
        if all.is_empty() {
            Self { all: vec![Piece::default()], numbers: vec![0] }
        } else {
            Self { all, numbers }
        }
    }

    pub fn all(&self) -> &[Piece] {
        &self.all
    }

    /// The number of the piece that `room` is of.
    #[inline]
    pub fn number(&self, room: u32) -> u32 {
        // While people move off a tile that has gone, its rooms have no number.
        self.numbers.get(room as usize).copied().unwrap_or_default()
    }

    pub fn of_room(&self, room: u32) -> &Piece {
        &self.all[self.number(room) as usize]
    }

    /// Whether there is a way from the room `from` to the room `to`.
    #[inline]
    pub fn leads(&self, from: u32, to: u32) -> bool {
        self.piece_leads(self.number(from), self.number(to))
    }

    /// The same for pieces.
    #[inline]
    pub fn piece_leads(&self, from: u32, to: u32) -> bool {
        from == to
            || self.all[to as usize].landing.is_some_and(|it| self.all[from as usize].onward.contains(it))
    }
}

#[derive(Default)]
pub(super) struct PiecesBySize(OnceLock<Vec<OnceLock<Box<Pieces>>>>);

impl PiecesBySize {
    #[inline]
    pub fn get(&self, ground: &Ground, size: Size) -> &Pieces {
        let all = self.0.get_or_init(|| (0..Size::COUNT).map(|_| OnceLock::new()).collect());
        all[size.number()].get_or_init(|| Box::new(Pieces::new(ground, size)))
    }

    pub fn clear(&mut self) {
        self.0.take();
    }
}

/// Finds where each piece leads.
fn follow_links(pieces: &mut [Piece], links: Vec<(u32, u32)>) {
    let mut landings = 0;
    for &(_, to) in &links {
        pieces[to as usize].landing.get_or_insert_with(|| {
            landings += 1;
            landings - 1
        });
    }
    let graph = DiGraph::<(), ()>::from_edges(&links);
    // Those that lead to each other lead to the same, and those further on come first.
    for ring in kosaraju_scc(&graph) {
        let mut onward = FixedBitSet::new();
        for next in ring.iter().flat_map(|&piece| graph.neighbors(piece)).map(|it| &pieces[it.index()]) {
            onward.grow(landings);
            onward.extend(next.landing);
            onward.union_with(&next.onward);
        }
        ring.iter().for_each(|piece| pieces[piece.index()].onward.clone_from(&onward));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn a_piece_leads_to_all_that_a_chain_of_links_reaches_and_no_other() {
        const COUNT: u32 = 12;
        for seed in 0..200 {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
            let mut any = || random.random_range(0..COUNT);
            let links: Vec<_> = (0..seed % 25).map(|_| (any(), any())).collect();
            let mut pieces = vec![Piece::default(); COUNT as usize];
            follow_links(&mut pieces, links.clone());
            for from in 0..COUNT {
                let mut reached = BTreeSet::new();
                for &(start, end) in links.iter().cycle().take(links.len().pow(2)) {
                    reached.extend((start == from || reached.contains(&start)).then_some(end));
                }
                let is_onward = |to: &u32| {
                    pieces[*to as usize].landing.is_some_and(|it| pieces[from as usize].onward[it])
                };
                assert_eq!((0..COUNT).filter(is_onward).collect::<BTreeSet<_>>(), reached, "seed {seed}");
            }
        }
    }
}
