//! Keeps people sorted by cell, so that someone's neighbours are a few runs of each column.
//!
//! Cells are numbered row by row, modulo the table's size. A level of any extent therefore fits,
//! and people who share a number by chance are told apart by their distance.

use std::ops::Range;

use fearless_simd::{f32x8, prelude::*};
use glam::{IVec2, Vec2, Vec3Swizzles};

use super::Walker;
use crate::plan::Rect;
use crate::workers::Team;

/// People that the kernel reads at once. The columns are padded by as many.
pub(super) const LANES: usize = 8;
/// Metres along x and z. A run crosses cells along x at no cost, so they are short that way.
const CELL: Vec2 = Vec2::new(1.0, 2.5);
const FEWEST_CELLS: usize = 1024;
/// Only so many of one run are seen, which bounds the cost of a heap of people on one spot.
const LONGEST_RUN: usize = 256;

/// What others see of each person, in the order of the cells.
#[derive(Default)]
pub(crate) struct Columns {
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    pub z: Vec<f32>,
    /// Zero for someone who stands.
    pub heading_x: Vec<f32>,
    pub heading_z: Vec<f32>,
    pub speed: Vec<f32>,
    pub radius: Vec<f32>,
    pub heft: Vec<f32>,
    pub deference: Vec<f32>,
}

impl Columns {
    /// Eight people from slot `first` on, field by field.
    #[inline(always)]
    pub fn packs<S: Simd>(&self, simd: S, first: usize) -> [f32x8<S>; 9] {
        let load = |column: &[f32]| f32x8::from_slice(simd, &column[first..first + LANES]);
        let Self { x, y, z, heading_x, heading_z, speed, radius, heft, deference } = self;
        [
            load(x),
            load(y),
            load(z),
            load(heading_x),
            load(heading_z),
            load(speed),
            load(radius),
            load(heft),
            load(deference),
        ]
    }

    fn each(&mut self) -> [&mut Vec<f32>; 9] {
        let Self { x, y, z, heading_x, heading_z, speed, radius, heft, deference } = self;
        [x, y, z, heading_x, heading_z, speed, radius, heft, deference]
    }
}

#[derive(Default)]
pub(crate) struct Grid {
    pub columns: Columns,
    corner: Vec2,
    /// Cell numbers from one row to the next.
    stride: i32,
    /// The first slot of each cell, and the count of people at the end.
    starts: Vec<u32>,
    cell_of: Vec<u32>,
    /// For each new slot, the old one.
    order: Vec<u32>,
    spare: Vec<Walker>,
}

impl Grid {
    /// Makes room for `people` within `bounds`. It allocates only when there are more than ever.
    pub fn fit(&mut self, people: usize, bounds: Rect) {
        const NARROWEST: f32 = 16.0;
        let across = (bounds.size() / CELL + 1.0).floor().max(Vec2::splat(NARROWEST));
        let wanted = (across.element_product() as usize).min(4 * people);
        let cells = wanted.max(FEWEST_CELLS).next_power_of_two();
        // No search may meet a cell twice, so the table holds more rows than one search covers.
        let widest = cells as f32 / NARROWEST;
        let stride = if across.x <= widest { across.x } else { (cells as f32).sqrt() + 1.0 };
        (self.corner, self.stride) = (bounds.min, stride as i32);
        self.starts.resize(cells + 1, 0);
        self.cell_of.resize(people, 0);
        self.order.resize(people, 0);
        self.spare.resize(people, Walker::default());
        self.columns.each().into_iter().for_each(|column| column.resize(people + LANES, 0.0));
    }

    /// Sorts `walkers`, for which [`Self::fit`] has made room, and fills the columns. People in
    /// one cell keep their order.
    pub fn sort(&mut self, team: Team, walkers: &mut Vec<Walker>) {
        self.starts.fill(0);
        for (slot, walker) in walkers.iter().enumerate() {
            let cell = self.number(self.cell(walker.position.xz()));
            self.cell_of[slot] = cell as u32;
            self.starts[cell] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for (slot, &cell) in self.cell_of.iter().enumerate().rev() {
            self.starts[cell as usize] -= 1;
            self.order[self.starts[cell as usize] as usize] = slot as u32;
        }
        let (order, unsorted) = (&self.order, &**walkers);
        let columns = self.columns.each().map(|column| &mut column[..unsorted.len()]);
        team.each((&mut self.spare[..], columns), |first, (sorted, mut columns)| {
            for (index, (walker, &from)) in sorted.iter_mut().zip(&order[first..]).enumerate() {
                *walker = unsorted[from as usize];
                let (at, heading) =
                    (walker.position, if walker.is_standing() { Vec2::ZERO } else { walker.heading });
                let values = [
                    at.x,
                    at.y,
                    at.z,
                    heading.x,
                    heading.y,
                    walker.speed,
                    walker.radius,
                    walker.sway(),
                    walker.intent.deference,
                ];
                for (column, value) in columns.iter_mut().zip(values) {
                    column[index] = value;
                }
            }
        });
        std::mem::swap(walkers, &mut self.spare);
    }

    /// Slots that hold everyone within `reach` metres of `centre`, and some others. `own` is the
    /// slot of who asks.
    #[inline(always)]
    pub fn runs(&self, centre: Vec2, reach: f32, own: usize) -> Runs<'_> {
        let (low, high) = (self.cell(centre - reach), self.cell(centre + reach));
        let (width, rows) = ((high.x - low.x + 1) as usize, high.y - low.y + 1);
        Runs { grid: self, first: self.number(low), width, rows, wrapped: 0, own }
    }

    #[inline(always)]
    fn cell(&self, at: Vec2) -> IVec2 {
        // Truncation joins the cells on either side of the corner, beyond which nobody is.
        ((at - self.corner) * CELL.recip()).as_ivec2()
    }

    #[inline(always)]
    fn number(&self, cell: IVec2) -> usize {
        cell.y.wrapping_mul(self.stride).wrapping_add(cell.x) as usize & (self.starts.len() - 2)
    }
}

pub(crate) struct Runs<'a> {
    grid: &'a Grid,
    first: usize,
    width: usize,
    rows: i32,
    /// Cells of the last row that lie at the start of the table.
    wrapped: usize,
    own: usize,
}

impl Iterator for Runs<'_> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        let (starts, cells) = (&self.grid.starts, self.grid.starts.len() - 1);
        let (from, to) = if self.wrapped > 0 {
            (0, std::mem::take(&mut self.wrapped))
        } else if self.rows > 0 {
            let (from, to) = (self.first, self.first + self.width);
            self.rows -= 1;
            self.first = (from + self.grid.stride as usize) & (cells - 1);
            self.wrapped = to.saturating_sub(cells);
            (from, to.min(cells))
        } else {
            return None;
        };
        let (from, to) = (starts[from] as usize, starts[to] as usize);
        if to - from <= LONGEST_RUN {
            return Some(from..to);
        }
        let from = self.own.saturating_sub(LONGEST_RUN / 2).clamp(from, to - LONGEST_RUN);
        Some(from..from + LONGEST_RUN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::lift;
    use crate::random::{Purpose, between, keyed};

    #[test]
    fn runs_hold_each_neighbour_once_in_a_level_of_any_shape() {
        for size in [Vec2::splat(30.0), Vec2::new(900.0, 5.0), Vec2::new(3.0, 900.0), Vec2::splat(400.0)] {
            let mut random = keyed(1, 0, Purpose::Start, 0);
            let mut anywhere =
                || Vec2::new(between(&mut random, 0.0, size.x), between(&mut random, 0.0, size.y));
            let mut walkers: Vec<_> =
                (0..900).map(|_| Walker { position: lift(anywhere(), 0.0), ..Walker::default() }).collect();
            let mut grid = Grid::default();
            grid.fit(walkers.len(), Rect { min: Vec2::ZERO, max: size });
            grid.sort(Team::Alone, &mut walkers);
            for (own, walker) in walkers.iter().enumerate() {
                let is_near = |slot: &usize| walkers[*slot].position.distance(walker.position) < 4.0;
                let mut found: Vec<_> =
                    grid.runs(walker.position.xz(), 4.0, own).flatten().filter(is_near).collect();
                found.sort_unstable();
                assert_eq!(found, (0..walkers.len()).filter(is_near).collect::<Vec<_>>(), "{size}");
            }
        }
    }
}
