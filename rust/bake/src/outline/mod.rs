//! The outlines of the areas. Areas that meet share their corners, so that their triangles conform.

mod corner;
mod edges;
mod simplify;
mod untangle;

use rustc_hash::FxHashMap;

pub use self::corner::Corner;
use self::corner::{Fan, Side};
use crate::areas::Areas;
use crate::field::Field;
use crate::grid::turned;

/// A closed line with its area on the left.
pub struct Ring {
    /// One for each side of a floor along it.
    corners: Vec<usize>,
    is_hole: bool,
}

pub struct Outlines {
    pub corners: Vec<Corner>,
    /// For each area.
    pub rings: Vec<Vec<Ring>>,
}

impl Outlines {
    pub fn new(field: &Field, areas: &Areas) -> Self {
        let mut outlines = trace(field, areas);
        simplify::simplify(&mut outlines);
        untangle::untangle(&mut outlines);
        outlines
    }
}

impl Ring {
    /// The corners of the simplified line.
    pub fn kept<'a>(&'a self, corners: &'a [Corner]) -> impl Iterator<Item = &'a Corner> {
        self.corners.iter().map(|&corner| &corners[corner]).filter(|corner| corner.is_kept)
    }

    /// The corner at a position, which may be past the end.
    fn at(&self, position: usize) -> usize {
        self.corners[position % self.corners.len()]
    }

    /// The positions of the ends of each side of the simplified line.
    fn spans(&self, corners: &[Corner]) -> Vec<[usize; 2]> {
        let mut kept: Vec<_> =
            (0..self.corners.len()).filter(|&at| corners[self.corners[at]].is_kept).collect();
        kept.extend(kept.first().map(|first| first + self.corners.len()));
        kept.windows(2).map(|pair| [pair[0], pair[1]]).collect()
    }
}

fn trace(field: &Field, areas: &Areas) -> Outlines {
    let within = |(floor, way): Side| {
        field.floors[floor].link(way).filter(|&next| areas.of_floor[next] == areas.of_floor[floor])
    };
    let (mut corners, mut numbers) = (Vec::new(), FxHashMap::default());
    let mut is_traced = vec![[false; 4]; field.floors.len()];
    let mut trace_ring = |start: Side, is_traced: &mut [[bool; 4]]| {
        let (mut ring, mut side, mut left_turns) = (Vec::new(), start, 0);
        while !is_traced[side.0][side.1] {
            is_traced[side.0][side.1] = true;
            let fan = Fan::new(field, areas, side);
            ring.push(*numbers.entry(fan.key()).or_insert_with(|| {
                corners.push(fan.corner(field, areas));
                corners.len() - 1
            }));
            (side.1, left_turns) = (turned(side.1, 1), left_turns + 1);
            while let Some(next) = within(side) {
                (side, left_turns) = ((next, turned(side.1, 3)), left_turns - 1);
            }
        }
        Ring { corners: ring, is_hole: left_turns < 0 }
    };
    let mut rings = Vec::new();
    for members in &areas.members {
        let mut own = Vec::new();
        for &floor in members {
            for way in 0..4 {
                if within((floor, way)).is_none() && !is_traced[floor][way] {
                    own.push(trace_ring((floor, way), &mut is_traced));
                }
            }
        }

        rings.push(own);
    }
    Outlines { corners, rings }
}
