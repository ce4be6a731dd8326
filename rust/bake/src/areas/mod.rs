//! Divides the cell's floors into areas, each of one relief and one band of headroom, and none over itself.

mod headroom;
mod relief;

use glam::IVec2;

pub use self::headroom::{Headroom, band_top, is_overhead};
pub use self::relief::{Relief, Shape};
use crate::field::{Field, NONE};
use crate::grid::{self, COLUMNS, WAYS, turned};

pub struct Areas {
    pub shape: Shape,
    pub headroom: Headroom,
    /// The area of each floor. Those in the border have none.
    pub of_floor: Vec<u32>,
    /// The floors of each area.
    pub members: Vec<Vec<usize>>,
}

impl Areas {
    pub fn new(field: &Field) -> Self {
        let shape = Shape::new(field);
        let headroom = Headroom::new(field, &shape);
        let (mut of_floor, mut members) = (vec![NONE; field.floors.len()], Vec::new());
        let label = |floor: usize| (shape.relief[floor], headroom.bands[floor]);
        let is_inner = |floor: usize| grid::is_inner(field.floors[floor].column());
        let mut claims = Claims::new(field);
        for seed in field.live() {
            if of_floor[seed] != NONE || !is_inner(seed) {
                continue;
            }
            let (area, mut group) = (members.len() as u32, Vec::new());
            field.flood(seed, &mut group, |floor| {
                let is_alike = of_floor[floor] == NONE && label(floor) == label(seed) && is_inner(floor);
                let is_taken = is_alike && claims.claim(field, area, floor);
                if is_taken {
                    of_floor[floor] = area;
                }
                is_taken
            });
            members.push(group);
        }
        Self { shape, headroom, of_floor, members }
    }
}

/// Keeps an area from winding over itself, or up to itself: in and round it, a column has only one floor.
struct Claims {
    /// For each column, the area that last claimed it and for which floor.
    holders: Vec<[u32; 2]>,
    /// Whether a column, or one beside it, has several floors.
    is_contested: Vec<bool>,
}

impl Claims {
    fn new(field: &Field) -> Self {
        let (mut is_contested, mut last) = (vec![false; COLUMNS], IVec2::NEG_ONE);
        for column in field.live().map(|floor| field.floors[floor].column()) {
            if column == last {
                let round = (0..9).map(|it| column + IVec2::new(it % 3 - 1, it / 3 - 1));
                round.filter(|&it| grid::contains(it)).for_each(|it| is_contested[grid::index(it)] = true);
            }
            last = column;
        }
        Self { holders: vec![[NONE; 2]; COLUMNS], is_contested }
    }

    /// Claims the columns of a floor and of those round it, unless the area holds one for another floor.
    fn claim(&mut self, field: &Field, area: u32, floor: usize) -> bool {
        let (own, column) = (&field.floors[floor], field.floors[floor].column());
        if !self.is_contested[grid::index(column)] {
            return true;
        }
        let mut wanted = [(grid::index(column), floor as u32); 9];
        for way in 0..4 {
            let left = turned(way, 1);
            let via = |first: usize, second: usize| field.floors[own.link(first)?].link(second);
            if let Some(next) = own.link(way) {
                wanted[2 * way] = (grid::index(column + WAYS[way]), next as u32);
            }
            if let Some(diagonal) = via(way, left).or_else(|| via(left, way)) {
                wanted[2 * way + 1] = (grid::index(column + WAYS[way] + WAYS[left]), diagonal as u32);
            }
        }
        let is_free =
            wanted.iter().all(|&(at, floor)| self.holders[at][0] != area || self.holders[at][1] == floor);
        if is_free {
            wanted.into_iter().for_each(|(at, floor)| self.holders[at] = [area, floor]);
        }
        is_free
    }
}
