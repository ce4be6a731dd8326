//! The connected pieces of the ground: the streets, each roof, each room with no door.

use disjoint::DisjointSet;
use fixedbitset::FixedBitSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::{Ground, GroundLink};
use crate::base::plan::Rect;

#[derive(Clone, Debug)]
pub(crate) struct Piece {
    /// Square metres in plan view.
    pub area: f32,
    pub bounds: Rect,
    /// Its number among the pieces that a one-way link leads to.
    landing: Option<usize>,
    /// Those of them that can be got to from here, directly or not.
    onward: FixedBitSet,
}

impl Ground {
    /// Whether there is a way from the piece `from` to the piece `to`.
    #[inline]
    pub(crate) fn leads(&self, from: u32, to: u32) -> bool {
        from == to
            || self.pieces[to as usize]
                .landing
                .is_some_and(|it| self.pieces[from as usize].onward.contains(it))
    }
}

/// Numbers the pieces, and writes each triangle's piece into it.
pub(super) fn label(ground: &mut Ground, crossings: &[GroundLink]) -> Vec<Piece> {
    let mut joined = DisjointSet::with_len(ground.triangles.len());
    for triangle in 0..ground.triangles.len() {
        for (beyond, _) in ground.openings(triangle as u32) {
            joined.join(triangle, beyond as usize);
        }
    }
    for crossing in crossings.iter().filter(|crossing| crossing.is_two_way) {
        joined.join(crossing.ends[0].triangle as usize, crossing.ends[1].triangle as usize);
    }
    let mut pieces = Vec::new();
    for members in joined.sets() {
        let mut piece = Piece { area: 0.0, bounds: Rect::EMPTY, landing: None, onward: FixedBitSet::new() };
        for member in members {
            let triangle = &mut ground.triangles[member];
            triangle.piece = pieces.len() as u32;
            piece.area += triangle.area();
            piece.bounds = piece.bounds.union(triangle.bounds());
        }
        pieces.push(piece);
    }
    let pairs = crossings.iter().map(|crossing| crossing.ends.map(|end| ground.piece_at(end)).into());
    follow_links(&mut pieces, pairs.filter(|(from, to)| from != to).collect());
    pieces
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
            let piece = Piece { area: 1.0, bounds: Rect::EMPTY, landing: None, onward: FixedBitSet::new() };
            let mut pieces = vec![piece; COUNT as usize];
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
