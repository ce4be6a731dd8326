//! The connected pieces of the ground: the streets, each roof, each room with no door.

use std::collections::BTreeSet;

use disjoint::DisjointSet;

use super::{Crossing, Ground};
use crate::lists::Lists;
use crate::plan::Rect;

#[derive(Clone, Debug)]
pub(crate) struct Piece {
    /// Square metres in plan view.
    pub area: f32,
    pub bounds: Rect,
    /// The pieces that one-way links lead on to, directly or not.
    onward: BTreeSet<u32>,
}

impl Ground {
    /// Whether there is a way from the piece `from` to the piece `to`.
    #[inline]
    pub(crate) fn leads(&self, from: u32, to: u32) -> bool {
        from == to || self.pieces[from as usize].onward.contains(&to)
    }
}

/// Numbers the pieces, and writes each triangle's piece into it.
pub(super) fn label(ground: &mut Ground, crossings: &[Crossing]) -> Vec<Piece> {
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
        let mut piece = Piece { area: 0.0, bounds: Rect::EMPTY, onward: BTreeSet::new() };
        for member in members {
            let triangle = &mut ground.triangles[member];
            triangle.piece = pieces.len() as u32;
            piece.area += triangle.area();
            piece.bounds = piece.bounds.union(triangle.bounds());
        }
        pieces.push(piece);
    }
    let pairs = crossings.iter().map(|crossing| crossing.ends.map(|end| ground.piece_at(end)).into());
    let exits = Lists::<u32>::new(pieces.len(), pairs.collect());
    for (number, piece) in (0..).zip(&mut pieces) {
        let mut frontier = vec![number];
        while let Some(from) = frontier.pop() {
            frontier.extend(exits[from].iter().filter(|&&to| piece.onward.insert(to)));
        }
    }
    pieces
}
