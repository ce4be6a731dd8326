//! The connected pieces of the ground: the streets, each roof, each room with no door.

use disjoint::DisjointSet;
use fixedbitset::FixedBitSet;

use super::{Ground, GroundLink};
use crate::base::lists::Lists;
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

/// Finds where each piece leads. Those further on come first, so that the others can take their answers over.
fn follow_links(pieces: &mut [Piece], links: Vec<(u32, u32)>) {
    let mut landings = 0;
    for &(_, to) in &links {
        pieces[to as usize].landing.get_or_insert_with(|| {
            landings += 1;
            landings - 1
        });
    }
    let exits = Lists::new(pieces.len(), links);
    for number in furthest_first(&exits, pieces.len()) {
        let (mut onward, mut frontier) = (FixedBitSet::with_capacity(landings), exits[number].to_vec());
        while let Some(next) = frontier.pop() {
            let piece = &pieces[next as usize];
            if piece.landing.is_some_and(|landing| !onward.put(landing)) {
                onward.union_with(&piece.onward);
                frontier.extend(exits[next].iter().filter(|_| piece.onward.is_empty()));
            }
        }
        pieces[number as usize].onward = onward;
    }
}

/// The pieces that have exits, each after those that it leads to, unless they also lead back.
fn furthest_first(exits: &Lists<u32>, count: usize) -> Vec<u32> {
    let (mut is_seen, mut order) = (FixedBitSet::with_capacity(count), Vec::new());
    let mut stack: Vec<_> = (0..count as u32).map(|piece| (piece, false)).collect();
    while let Some((piece, is_done)) = stack.pop() {
        if is_done {
            order.push(piece);
        } else if !exits[piece].is_empty() && !is_seen.put(piece as usize) {
            stack.push((piece, true));
            stack.extend(exits[piece].iter().map(|&next| (next, false)));
        }
    }
    order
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
