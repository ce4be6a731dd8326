//! Keeps people sorted by cell, so that someone's neighbours are a few runs of each column.
//!
//! Cells are numbered row by row, modulo the table's size. A level of any extent therefore fits,
//! and people who share a number by chance are told apart by their distance.

use std::collections::TryReserveError;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use glam::{IVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::columns::{self, Columns};
use super::{Slot, Walker, for_each_where};
use crate::base::limits;
use crate::base::memory;
use crate::base::plan::{Rect, greater};
use crate::base::workers::{Arrays, Team};

/// Metres along x and z. A run crosses cells along x at no cost, so they are short that way.
const CELL: Vec2 = Vec2::new(1.0, 2.5);
const FEWEST_CELLS: usize = 1024;
/// Only so many of one run are seen, which bounds the cost of a heap of people on one spot.
const LONGEST_RUN: usize = 256;

/// Rows of cells in a band.
const BAND: usize = 8;
/// Rows in a strip, which can be sorted alone, and to either side of it that are sorted with it.
const STRIP: usize = 16;
const FRINGE: usize = 2;

#[derive(Default)]
pub(crate) struct Grid {
    pub(super) columns: Columns,
    corner: Vec2,
    /// Cell numbers from one row to the next.
    stride: i32,
    /// The first slot of each cell, and the count of people at the end.
    starts: Vec<u32>,
    cell_of: Vec<u32>,
    /// For each new slot, the old one.
    order: Vec<u32>,
    spare: Vec<Walker>,
    /// Metres further that those of the two coarsest grades search, as people there may have left their cells.
    pub slop: f32,
}

/// The cells of the last sort, for a save.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Cells {
    corner: Vec2,
    stride: i32,
    /// People in each.
    counts: Vec<u32>,
}

impl Cells {
    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    pub fn is_sound(&self, slots: usize) -> bool {
        let cells = self.counts.len();
        let people: u64 = self.counts.iter().map(|&count| u64::from(count)).sum();
        cells == 0
            || cells >= FEWEST_CELLS
                && cells.is_power_of_two()
                && (16..=cells as i32 / 16).contains(&self.stride)
                && people <= slots as u64
                && limits::is_in_range(self.corner.extend(0.0) / 8.0)
    }
}

impl Grid {
    pub fn cells(&self) -> Cells {
        Cells {
            corner: self.corner,
            stride: self.stride,
            counts: self.starts.windows(2).map(|it| it[1] - it[0]).collect(),
        }
    }

    pub fn restore(&mut self, Cells { corner, stride, counts }: Cells, walkers: &[Walker]) {
        let ends = counts.iter().scan(0, |total, count| {
            *total += count;
            Some(*total)
        });
        let starts = if counts.is_empty() { Vec::new() } else { [0].into_iter().chain(ends).collect() };
        *self = Self { corner, stride, starts, ..Self::default() };
        self.resize(walkers.len());
        walkers.iter().enumerate().for_each(|(slot, walker)| self.write(slot, walker));
    }

    /// All that a search reads, and none of what a sort needs.
    pub fn copy(&self) -> Self {
        let Self { corner, stride, slop, .. } = *self;
        Self {
            columns: self.columns.clone(),
            corner,
            stride,
            starts: self.starts.clone(),
            slop,
            ..Self::default()
        }
    }

    /// Whether it has had a sort.
    pub fn has_cells(&self) -> bool {
        !self.starts.is_empty()
    }

    /// The slots that are in a cell. Those who have come since the last sort of everyone have later ones.
    pub fn sorted_slots(&self) -> usize {
        self.starts.last().map_or(0, |&it| it as usize)
    }

    /// Makes room for so many slots.
    pub fn reserve(&mut self, slots: usize) -> Result<(), TryReserveError> {
        memory::reserve(&mut self.spare, slots)?;
        memory::reserve(&mut self.cell_of, slots)?;
        memory::reserve(&mut self.order, slots)?;
        self.columns.reserve(slots)
    }

    /// Follows the number of slots. New ones are in no cell until the next sort.
    pub fn resize(&mut self, slots: usize) {
        self.columns.resize(slots);
    }

    /// Shows the others a walker who has changed between ticks.
    pub fn write(&mut self, slot: usize, walker: &Walker) {
        columns::write(&mut self.columns.all(), slot, walker);
    }

    /// The same for those who were due in the tick `now`.
    pub fn publish(&mut self, team: Team, walkers: &[Walker], now: u8) {
        const AT_ONCE: usize = 512;
        team.each(self.columns.all(), |first, mut part| {
            let mut slots = [Slot::VACANT; AT_ONCE];
            for from in (0..part.1.len()).step_by(AT_ONCE) {
                let slots = &mut slots[..AT_ONCE.min(part.1.len() - from)];
                slots.copy_from_slice(&part.1[from..][..slots.len()]);
                for_each_where(
                    slots,
                    |slot| slot.is_due(now),
                    |index| {
                        columns::write(&mut part, from + index, &walkers[first + from + index]);
                    },
                );
            }
        });
    }

    #[inline(always)]
    pub fn slots(&self) -> &[Slot] {
        &self.columns.slots
    }

    /// Sorts `walkers`, who are as the columns have them and lie within `bounds`, and drops those
    /// who have gone. People in one cell keep their order. `slot_of_row` follows. Returns the
    /// highest speed at full detail, and of all. It allocates only when there are more people than ever.
    pub fn sort(
        &mut self,
        team: Team,
        walkers: &mut Vec<Walker>,
        slot_of_row: &mut [AtomicU32],
        bounds: Rect,
    ) -> [f32; 2] {
        self.fit(walkers.len(), bounds);
        self.count_into_cells(team, 0..self.starts.len() - 1, 0..walkers.len(), None);
        let people = self.starts[self.starts.len() - 1] as usize;
        self.order.truncate(people);
        self.columns.resize(people);
        let fastest = self.gather(team, walkers, slot_of_row, 0);
        self.spare.truncate(people);
        std::mem::swap(walkers, &mut self.spare);
        fastest
    }

    /// The same for one strip and its fringe, where nobody has been put down. Those who have gone keep a slot. It says
    /// too whether someone has walked further from their strip than that.
    pub fn sort_strip(
        &mut self,
        team: Team,
        walkers: &mut [Walker],
        slot_of_row: &[AtomicU32],
        strip: usize,
    ) -> ([f32; 2], bool) {
        let first_cell = |row: usize| (row * self.stride as usize).min(self.starts.len() - 1);
        let rows = [
            (strip * STRIP).saturating_sub(FRINGE),
            strip * STRIP,
            (strip + 1) * STRIP,
            (strip + 1) * STRIP + FRINGE,
        ];
        let cells = rows.map(first_cell);
        let slots = cells.map(|cell| self.starts[cell] as usize);
        let has_left =
            self.count_into_cells(team, cells[0]..cells[3], slots[0]..slots[3], Some(slots[1]..slots[2]));
        let fastest = self.gather(team, walkers, slot_of_row, slots[0]);
        let sorted = &self.spare[..self.order.len()];
        team.each(&mut walkers[slots[0]..slots[3]], |first, part| {
            part.copy_from_slice(&sorted[first..][..part.len()])
        });
        (fastest, has_left)
    }

    pub fn strip_count(&self) -> usize {
        (self.starts.len() - 1).div_ceil(STRIP * self.stride as usize)
    }

    /// Whether any of `area` may lie in this strip.
    pub fn strip_meets(&self, strip: usize, area: Rect) -> bool {
        let (cells, stride) = (self.starts.len() - 1, self.stride as usize);
        if area.is_empty() || (area.size().y / CELL.y + 3.0) * stride as f32 >= cells as f32 {
            return !area.is_empty();
        }
        let [low, high] = [area.min, area.max].map(|at| self.cell(at.max(self.corner)).y);
        let from_area = (strip * STRIP * stride).wrapping_sub(self.number(IVec2::new(0, low))) & (cells - 1);
        from_area < (high - low + 1) as usize * stride || from_area + STRIP * stride > cells
    }

    /// Gives back the memory that only a sort of everyone uses. The room stays reserved.
    pub fn trim(&mut self) {
        let room = self.spare.capacity();
        (self.spare, self.cell_of, self.order) = Default::default();
        self.reserve(room).ok();
    }

    /// Puts those of `order` into `spare`, and into the columns from the slot `start` on.
    fn gather(
        &mut self,
        team: Team,
        unsorted: &[Walker],
        slot_of_row: &[AtomicU32],
        start: usize,
    ) -> [f32; 2] {
        let (order, fastest) = (&self.order, [0; 2].map(AtomicU32::new));
        self.spare.resize(self.spare.len().max(order.len()), Walker::default());
        let columns = self.columns.all().split(start).1.split(order.len()).0;
        team.each((&mut self.spare[..order.len()], columns), |first, (sorted, mut part)| {
            let mut most = [0.0_f32; 2];
            for (index, (walker, &from)) in sorted.iter_mut().zip(&order[first..]).enumerate() {
                *walker = unsorted[from as usize];
                walker.is_stray = false;
                columns::write(&mut part, index, walker);
                if walker.is_gone {
                    continue;
                }
                slot_of_row[walker.row as usize].store((start + first + index) as u32, Ordering::Relaxed);
                if walker.grade == 0 && walker.intent.speed > most[0] && !walker.is_standing() {
                    most[0] = walker.intent.speed;
                }
                most[1] = greater(most[1], greater(walker.speed, walker.intent.speed));
            }
            // The bits of floats that are not negative order as the floats do.
            fastest
                .iter()
                .zip(most)
                .for_each(|(all, own)| _ = all.fetch_max(own.to_bits(), Ordering::Relaxed));
        });
        fastest.map(|bits| f32::from_bits(bits.into_inner()))
    }

    fn fit(&mut self, slots: usize, bounds: Rect) {
        const NARROWEST: f32 = 16.0;
        let across = (bounds.size() / CELL + 1.0).floor().max(Vec2::splat(NARROWEST));
        let wanted = (across.element_product() as usize).min(8 * slots);
        let cells = wanted.max(FEWEST_CELLS).next_power_of_two();
        // No search may meet a cell twice, so the table holds more rows than one search covers.
        let widest = cells as f32 / NARROWEST;
        let stride = if across.x <= widest { across.x } else { (cells as f32).sqrt() + 1.0 };
        (self.corner, self.stride) = (bounds.min, stride as i32);
        self.starts.resize(cells + 1, 0);
    }

    /// Fills `starts` for these `cells`, and `order` for the `slots` that they hold. With no strip's `own` slots, those
    /// who have gone come last. Else they stay in the cell that they had, as does whoever has left those cells. Says
    /// whether any of `own` has left them.
    fn count_into_cells(
        &mut self,
        team: Team,
        cells: Range<usize>,
        slots: Range<usize>,
        own: Option<Range<usize>>,
    ) -> bool {
        let (mut cell_of, [x, _, z]) = (std::mem::take(&mut self.cell_of), self.columns.positions());
        cell_of.resize(slots.len(), 0);
        self.order.resize(slots.len(), 0);
        let has_left = AtomicBool::new(false);
        team.each(&mut cell_of[..], |first, part| {
            for (cell, slot) in part.iter_mut().zip(slots.start + first..) {
                let is_vacant = self.columns.slots[slot] == Slot::VACANT;
                *cell = match self.number(self.cell(Vec2::new(x[slot], z[slot]))) {
                    _ if is_vacant && own.is_none() => cells.end,
                    number if !is_vacant && cells.contains(&number) => number,
                    _ => {
                        has_left.fetch_or(
                            !is_vacant && own.as_ref().is_some_and(|it| it.contains(&slot)),
                            Ordering::Relaxed,
                        );
                        cells.start + self.starts[cells.clone()].partition_point(|&it| it as usize <= slot)
                            - 1
                    }
                } as u32;
            }
        });
        self.starts[cells.start..=cells.end].fill(0);
        cell_of.iter().for_each(|&cell| self.starts[cell as usize] += 1);
        let mut total = slots.start as u32;
        for start in &mut self.starts[cells.start..=cells.end] {
            total += *start;
            *start = total;
        }
        for (slot, &cell) in slots.clone().zip(&cell_of).rev() {
            self.starts[cell as usize] -= 1;
            self.order[self.starts[cell as usize] as usize - slots.start] = slot as u32;
        }
        self.cell_of = cell_of;
        has_left.into_inner()
    }

    /// For each slot, what it was before the last sort.
    pub fn former_slots(&self) -> &[u32] {
        &self.order
    }

    pub fn band_count(&self) -> usize {
        (self.starts.len() - 1).div_ceil(BAND * self.stride as usize)
    }

    /// The first slot of a band.
    pub fn band_start(&self, band: usize) -> usize {
        self.starts[band * BAND * self.stride as usize] as usize
    }

    /// Calls `visit` with the slot and the position of everyone among `slots` whom the columns have in `area`.
    pub fn visit_within(&self, area: Rect, slots: Range<usize>, mut visit: impl FnMut(usize, Vec3)) {
        const CHUNK: usize = 64;
        let [x, y, z] = self.columns.positions();
        let holds = |(&x, &z): (&f32, &f32)| {
            (z >= area.min.y) & (z <= area.max.y) & (x >= area.min.x) & (x <= area.max.x)
        };
        for (chunk, (xs, zs)) in
            x[slots.clone()].chunks(CHUNK).zip(z[slots.clone()].chunks(CHUNK)).enumerate()
        {
            if xs.iter().zip(zs).fold(false, |any, at| any | holds(at)) {
                let slots = (slots.start + chunk * CHUNK..).zip(xs.iter().zip(zs)).filter(|it| holds(it.1));
                slots.for_each(|(slot, (&x, &z))| visit(slot, Vec3::new(x, y[slot], z)));
            }
        }
    }

    /// The same by way of the cells, at a cost that follows the area and not the crowd. It misses those who
    /// are not in their cell.
    pub fn visit_cells(&self, area: Rect, mut visit: impl FnMut(usize, Vec3)) {
        let cells = self.starts.len().saturating_sub(1);
        let size = area.size() / CELL + 2.0;
        if !(size.x < self.stride as f32 && size.y * (self.stride as f32) < cells as f32) {
            return self.visit_within(area, 0..self.slots().len(), visit);
        }
        let ([x, y, z], low, high) = (self.columns.positions(), self.cell(area.min), self.cell(area.max));
        for row in low.y..=high.y {
            let from = self.number(IVec2::new(low.x, row));
            let to = from + (high.x - low.x) as usize + 1;
            let runs = [(from, to.min(cells)), (0, to.saturating_sub(cells))];
            for slot in
                runs.into_iter().flat_map(|(from, to)| self.starts[from] as usize..self.starts[to] as usize)
            {
                if area.holds(Vec2::new(x[slot], z[slot])) {
                    visit(slot, Vec3::new(x[slot], y[slot], z[slot]));
                }
            }
        }
    }

    /// Reads what a search round `at` will first.
    #[inline(always)]
    pub fn warm(&self, at: Vec2) -> [u32; 3] {
        [-1, 0, 1].map(|row| self.starts[self.number(self.cell(at) + IVec2::Y * row)])
    }

    /// About how many others a square metre there are round someone `at`, as of the last sort.
    #[inline(always)]
    pub fn density_round(&self, at: Vec2) -> f32 {
        const REACH: f32 = 2.0;
        let runs = self.runs(at, REACH, 0);
        let area = runs.width as f32 * runs.rows as f32 * CELL.element_product();
        runs.map(|run| run.len()).sum::<usize>().saturating_sub(1) as f32 / area
    }

    /// Calls `visit` with the slot and the kin of everyone within `reach` metres of `feet`, and the square of the metres.
    #[inline]
    pub fn visit_round(&self, feet: Vec3, reach: f32, own: usize, mut visit: impl FnMut(usize, u16, f32)) {
        let ([x, y, z], kins) = (self.columns.positions(), self.columns.kins());
        for run in self.runs(Vec2::new(feet.x, feet.z), reach, own) {
            let [x, y, z, kins] = [x, y, z, kins].map(|it| &it[run.clone()]);
            for index in 0..run.len() {
                let square = Vec3::new(x[index], y[index], z[index]).distance_squared(feet);
                if square < reach * reach && run.start + index != own {
                    visit(run.start + index, kins[index] as u16, square);
                }
            }
        }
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
    use glam::Vec3Swizzles;

    use super::*;
    use crate::base::plan::lift;
    use crate::base::random::{Purpose, between, keyed};

    #[test]
    fn runs_hold_each_neighbour_once_in_a_level_of_any_shape() {
        for size in [Vec2::splat(30.0), Vec2::new(900.0, 5.0), Vec2::new(3.0, 900.0), Vec2::splat(400.0)] {
            let mut random = keyed(1, 0, Purpose::Start, 0);
            let mut anywhere =
                || Vec2::new(between(&mut random, 0.0, size.x), between(&mut random, 0.0, size.y));
            let mut walkers: Vec<_> =
                (0..900).map(|_| Walker { position: lift(anywhere(), 0.0), ..Walker::default() }).collect();
            let mut grid = Grid::default();
            grid.resize(walkers.len());
            walkers.iter().enumerate().for_each(|(slot, walker)| grid.write(slot, walker));
            grid.sort(
                Team::Alone,
                &mut walkers,
                &mut [AtomicU32::new(0)],
                Rect { min: Vec2::ZERO, max: size },
            );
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
