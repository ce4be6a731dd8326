//! Picks out those whom someone sees, and packs them so that a model reads eight at a time.

use std::ops::Range;

use fearless_simd::{f32x8, prelude::*};
use glam::{Vec2, Vec3};

use super::Grid;
use super::grid::LANES;

/// Nobody sees more people than this, which bounds the cost of a heap on one spot.
const MOST_SEEN: usize = 120;
const CAPACITY: usize = 512;
/// People whose feet differ by more metres than this are on different floors.
const FLOOR: f32 = 1.5;
/// Metres within which two people are on one spot.
pub(super) const TINY: f32 = 1e-3;
/// Metres to the nobodies who fill a last pack. They have no heft either.
const NOWHERE: f32 = 1e3;

/// The circle in which someone sees others.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    /// From the person to its centre.
    pub ahead: Vec2,
    pub radius: f32,
}

/// Eight neighbours.
#[derive(Clone, Copy)]
pub(crate) struct Pack<S: Simd> {
    /// From the person who looks.
    pub x: f32x8<S>,
    pub z: f32x8<S>,
    /// Zero for someone who stands.
    pub heading_x: f32x8<S>,
    pub heading_z: f32x8<S>,
    pub speed: f32x8<S>,
    pub radius: f32x8<S>,
    pub heft: f32x8<S>,
    pub deference: f32x8<S>,
}

/// Where one person's neighbours are kept.
#[derive(Clone, Default)]
pub(super) struct Seen {
    pub places: Range<usize>,
    /// Whether someone else is on exactly their spot, so that no side is the one to part to.
    pub shares_spot: bool,
}

/// The neighbours of a few people. Finding several people's before reading any is faster, as a
/// processor is slow to read what it has just written in overlapping pieces.
#[repr(align(32))]
pub(super) struct Neighbours {
    /// In the order of [`Pack`]'s fields.
    fields: [[f32; CAPACITY]; 8],
    used: usize,
}

impl Neighbours {
    pub fn new() -> Self {
        Self { fields: [[0.0; CAPACITY]; 8], used: 0 }
    }

    pub fn clear(&mut self) {
        self.used = 0;
    }

    pub fn has_room(&self) -> bool {
        self.used + MOST_SEEN + 2 * LANES <= CAPACITY
    }

    /// Adds those whom the person in `slot`, who is at `from`, sees. There must be room.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, grid: &Grid, slot: usize, from: Vec3, sight: Sight) -> Seen {
        let lanes = f32x8::from_slice(simd, &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let (start, mut end, mut on_my_spot) = (self.used, self.used, 0);
        'runs: for run in grid.runs(Vec2::new(from.x, from.z) + sight.ahead, sight.radius, slot) {
            let mut first = run.start;
            while first < run.end {
                let [x, y, z, others @ ..] = grid.columns.packs(simd, first);
                let (x, z) = (x - from.x, z - from.z);
                let (sight_x, sight_z) = (x - sight.ahead.x, z - sight.ahead.y);
                let is_near = (sight_x * sight_x + sight_z * sight_z).simd_lt(sight.radius * sight.radius)
                    & (y - from.y).abs().simd_lt(FLOOR)
                    & lanes.simd_lt((run.end - first) as i32 as f32);
                let is_seen = is_near & (x * x + z * z).simd_gt(TINY * TINY);
                if end > (start + MOST_SEEN - LANES).min(CAPACITY - LANES) {
                    break 'runs;
                }
                let [heading_x, heading_z, speed, radius, heft, deference] = others;
                let values = [x, z, heading_x, heading_z, speed, radius, heft, deference];
                for (field, value) in self.fields.iter_mut().zip(values) {
                    value.compress(is_seen).store_slice(&mut field[end..end + LANES]);
                }
                let seen = is_seen.to_bitmask().count_ones();
                on_my_spot += is_near.to_bitmask().count_ones() - seen;
                end += seen as usize;
                first += LANES;
            }
        }
        let [x, .., heft, _] = &mut self.fields;
        x[end..end + LANES].fill(NOWHERE);
        heft[end..end + LANES].fill(0.0);
        self.used = end.next_multiple_of(LANES);
        Seen { places: start..self.used, shares_spot: on_my_spot > 1 }
    }

    #[inline(always)]
    pub fn packs<S: Simd>(&self, simd: S, seen: &Seen) -> Packs<'_, S> {
        Packs { simd, all: self, places: seen.places.clone() }
    }
}

pub(crate) struct Packs<'a, S> {
    simd: S,
    all: &'a Neighbours,
    places: Range<usize>,
}

impl<S: Simd> Iterator for Packs<'_, S> {
    type Item = Pack<S>;

    #[inline(always)]
    fn next(&mut self) -> Option<Pack<S>> {
        let first = self.places.start;
        if first >= self.places.end || first > CAPACITY - LANES {
            return None;
        }
        self.places.start += LANES;
        let load = |field: usize| f32x8::from_slice(self.simd, &self.all.fields[field][first..first + LANES]);
        Some(Pack {
            x: load(0),
            z: load(1),
            heading_x: load(2),
            heading_z: load(3),
            speed: load(4),
            radius: load(5),
            heft: load(6),
            deference: load(7),
        })
    }
}
