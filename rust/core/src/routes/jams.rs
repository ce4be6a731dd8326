//! Where people are held up, as a fading count for each small cell.

use glam::{IVec3, Vec3};

use crate::ground::{Ground, Spot};

/// Metres across a cell, and the height of one.
pub(super) const CELL: f32 = 1.5;
const CELL_HEIGHT: f32 = 2.5;
const CELLS: usize = 1 << 14;
/// Seconds over which a report fades.
const MEMORY: f32 = 4.0;
/// Held-up people a square metre that make no jam, and the slowness that each further one adds.
const LOOSE: f32 = 0.5;
const SLOWNESS_PER_DENSITY: f32 = 4.0;

#[derive(Clone, Copy, Default)]
struct Cell {
    key: IVec3,
    /// Held-up people a square metre, as of `time`.
    density: f32,
    time: f64,
}

impl Cell {
    fn density(&self, key: IVec3, now: f64) -> f32 {
        let left = (1.0 - (now - self.time) as f32 / MEMORY).max(0.0);
        if self.key == key { self.density * left } else { 0.0 }
    }
}

#[derive(Default)]
pub(super) struct Jams {
    /// A cell that falls on another's slot replaces it.
    cells: Vec<Cell>,
    /// For each triangle, the time until which it may hold a jam.
    jammed_until: Vec<f64>,
}

impl Jams {
    pub fn new(ground: &Ground) -> Self {
        Self { cells: vec![Cell::default(); CELLS], jammed_until: vec![0.0; ground.triangles().len()] }
    }

    /// Counts someone who has been held up at `spot` for the last `seconds`.
    pub fn report(&mut self, ground: &Ground, spot: Spot, seconds: f32, now: f64) {
        let (key, slot) = locate(ground.point(spot));
        let density = self.cells[slot].density(key, now) + seconds / (MEMORY * CELL * CELL);
        self.cells[slot] = Cell { key, density, time: now };
        if density > LOOSE {
            self.jammed_until[spot.triangle as usize] = now + f64::from(MEMORY);
        }
    }

    #[inline]
    pub fn may_be_in(&self, triangle: u32, now: f64) -> bool {
        self.jammed_until[triangle as usize] > now
    }

    /// The further metres that a metre at `point` is worth.
    pub fn slowness(&self, point: Vec3, now: f64) -> f32 {
        let (key, slot) = locate(point);
        (self.cells[slot].density(key, now) - LOOSE).max(0.0) * SLOWNESS_PER_DENSITY
    }
}

fn locate(point: Vec3) -> (IVec3, usize) {
    let key = (point / Vec3::new(CELL, CELL_HEIGHT, CELL)).round().as_ivec3();
    let spread = key.wrapping_mul(IVec3::new(1, 7919, 131));
    (key, spread.x.wrapping_add(spread.y).wrapping_add(spread.z) as usize % CELLS)
}
