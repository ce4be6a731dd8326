//! Picks out those whom someone sees, and packs them so that a model reads eight at a time.

use std::ops::Range;

use fearless_simd::{f32x8, mask32x8, prelude::*, u32x8};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::columns::LANES;
use super::{ClusterLink, Grid, Passers, Walker, meeting};

/// Nobody sees more people than this, which bounds the cost of a heap on one spot.
const MOST_SEEN: usize = 120;
const CAPACITY: usize = 392;
/// People whose feet differ by more metres than this are on different floors.
const FLOOR: f32 = 1.5;
/// Metres within which two people are on one spot.
pub(super) const TINY: f32 = 1e-3;
/// Metres to the nobodies who fill a last pack. They have no inertia either.
const NOWHERE: f32 = 1e3;
const LANE_NUMBERS: [f32; LANES] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];

/// The circle in which someone sees others.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    /// From the person to its centre.
    pub ahead: Vec2,
    pub radius: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Looker<'a> {
    pub slot: usize,
    pub me: &'a Walker,
    pub sight: Sight,
}

/// Chooses among those who are seen.
trait Sieve<S: Simd> {
    /// It gets the first slot of eight people, and their x, z and radius.
    fn keeps(&mut self, first: usize, people: [f32x8<S>; 3], is_seen: mask32x8<S>) -> mask32x8<S>;
}

struct Everyone;

impl<S: Simd> Sieve<S> for Everyone {
    #[inline(always)]
    fn keeps(&mut self, _: usize, _: [f32x8<S>; 3], is_seen: mask32x8<S>) -> mask32x8<S> {
        is_seen
    }
}

struct Strangers<'a, S: Simd> {
    looker: Looker<'a>,
    cluster: &'a [ClusterLink],
    /// The bulk ahead of those who were left out.
    ahead: f32x8<S>,
}

impl<S: Simd> Sieve<S> for Strangers<'_, S> {
    #[inline(always)]
    fn keeps(&mut self, first: usize, [x, z, radius]: [f32x8<S>; 3], is_seen: mask32x8<S>) -> mask32x8<S> {
        let (simd, course, cluster) = (x.simd, self.looker.me.course, &self.cluster[first..first + LANES]);
        let leads = u32x8::from_fn(simd, |lane| cluster[lane].lead);
        let (is_own, square) = (leads.simd_eq(self.looker.slot as u32), x * x + z * z);
        let cosine = ((x * course.x + z * course.y) / square.sqrt().max(TINY)).max(0.0);
        self.ahead +=
            (is_own & is_seen).select(meeting::bulk(square, radius) * cosine, f32x8::splat(simd, 0.0));
        is_seen & !is_own
    }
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
    pub inertia: f32x8<S>,
    pub deference: f32x8<S>,
}

/// Where one person's neighbours are kept.
#[derive(Clone, Copy, Default)]
pub(super) struct Seen {
    start: usize,
    end: usize,
    /// Whether someone else is on exactly their spot, so that no side is the one to part to.
    pub shares_spot: bool,
    /// Whether anyone lies in sight. They are left out.
    pub has_fallen: bool,
    /// The bulk ahead of those who were left out for being of their cluster.
    pub cluster: f32,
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

    /// Adds those whom `looker` sees, and says where in `seen`. There must be room. [`Self::close`] has to follow.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, grid: &Grid, looker: Looker, seen: &mut Seen) {
        *seen = Seen { start: self.used, end: self.used, ..Seen::default() };
        seen.shares_spot = self.add(simd, (grid, looker.me.position), looker, seen, &mut Everyone) > 1;
    }

    /// The same for a stand-in, who does not steer by the members of their cluster.
    #[inline(always)]
    pub fn find_strangers<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        looker: Looker,
        cluster: &[ClusterLink],
        seen: &mut Seen,
    ) {
        let mut strangers = Strangers { looker, cluster, ahead: f32x8::splat(simd, 0.0) };
        *seen = Seen { start: self.used, end: self.used, ..Seen::default() };
        seen.shares_spot = self.add(simd, (grid, looker.me.position), looker, seen, &mut strangers) > 1;
        seen.cluster = strangers.ahead.reduce_sum();
    }

    /// Adds those of another crowd to the last that were found. `origin` is that of the looker's ground.
    #[inline(never)]
    pub fn find_passers<S: Simd>(
        &mut self,
        simd: S,
        passers: &Passers,
        origin: Vec3,
        looker: Looker,
        seen: &mut Seen,
    ) {
        let from = looker.me.position + (origin - passers.origin);
        seen.shares_spot |= simd.vectorize(
            #[inline(always)]
            || self.add(simd, (&passers.grid, from), looker, seen, &mut Everyone),
        ) > 0;
    }

    /// Fills up the last pack of the last that were found.
    #[inline(always)]
    pub fn close(&mut self, seen: &mut Seen) {
        let [x, .., inertia, _] = &mut self.fields;
        x[seen.end..seen.end + LANES].fill(NOWHERE);
        inertia[seen.end..seen.end + LANES].fill(0.0);
        seen.end = seen.end.next_multiple_of(LANES);
        self.used = seen.end;
    }

    /// The looker's feet are at `from` in `grid`. Returns how many are on that very spot.
    #[inline(always)]
    fn add<S: Simd>(
        &mut self,
        simd: S,
        (grid, from): (&Grid, Vec3),
        looker: Looker,
        seen: &mut Seen,
        sieve: &mut impl Sieve<S>,
    ) -> u32 {
        let (Looker { slot, sight, .. }, columns) = (looker, grid.columns.view());
        let lanes = f32x8::from_slice(simd, &LANE_NUMBERS);
        let (start, mut end, mut on_my_spot, mut fallen) = (seen.start, seen.end, 0, 0);
        let reach = sight.radius + if looker.me.grade >= 2 { grid.slop } else { 0.0 };
        'runs: for run in grid.runs(Vec2::new(from.x, from.z) + sight.ahead, reach, slot) {
            let mut first = run.start;
            while first < run.end {
                let [x, y, z, others @ ..] = columns.packs::<_, 9>(simd, first);
                let [heading_x, heading_z, speed, radius, inertia, deference] = others;
                let (x, z) = (x - from.x, z - from.z);
                let (sight_x, sight_z) = (x - sight.ahead.x, z - sight.ahead.y);
                let is_in_sight = (sight_x * sight_x + sight_z * sight_z)
                    .simd_lt(sight.radius * sight.radius)
                    & (y - from.y).abs().simd_lt(FLOOR)
                    & lanes.simd_lt((run.end - first) as i32 as f32);
                let is_near = is_in_sight & inertia.simd_gt(0.0);
                let is_seen = is_near & (x * x + z * z).simd_gt(TINY * TINY);
                if end > (start + MOST_SEEN - LANES).min(CAPACITY - LANES) {
                    break 'runs;
                }
                fallen |= is_in_sight.to_bitmask() ^ is_near.to_bitmask();
                on_my_spot += (is_near.to_bitmask() ^ is_seen.to_bitmask()).count_ones();
                let is_seen = sieve.keeps(first, [x, z, radius], is_seen);
                let values = [x, z, heading_x, heading_z, speed, radius, inertia, deference];
                for (field, value) in self.fields.iter_mut().zip(values) {
                    value.compress(is_seen).store_slice(&mut field[end..end + LANES]);
                }
                end += is_seen.to_bitmask().count_ones() as usize;
                first += LANES;
            }
        }
        (seen.end, seen.has_fallen) = (end, seen.has_fallen | (fallen != 0));
        on_my_spot
    }

    #[inline(always)]
    pub fn packs<S: Simd>(&self, simd: S, seen: &Seen) -> Packs<'_, S> {
        Packs { simd, all: self, places: seen.start..seen.end }
    }
}

/// The way from `me` to the middle of those of their role who walk within `range` metres, and
/// their mean heading. Both are zero if there are none.
#[inline(always)]
pub(super) fn flock<S: Simd>(simd: S, grid: &Grid, slot: usize, me: &Walker, range: f32) -> (Vec2, Vec2) {
    let zero = f32x8::splat(simd, 0.0);
    let mut sums = [zero; 5];
    for run in grid.runs(me.position.xz(), range, slot) {
        for first in run.clone().step_by(LANES) {
            let [x, y, z, heading_x, heading_z, .., kin] = grid.columns.view().packs::<_, 10>(simd, first);
            let (x, z) = (x - me.position.x, z - me.position.z);
            let (square, walks) = (x * x + z * z, heading_x * heading_x + heading_z * heading_z);
            let counts = square.simd_lt(range * range)
                & square.simd_gt(TINY * TINY)
                & (y - me.position.y).abs().simd_lt(FLOOR)
                & kin.simd_eq(f32::from(me.kin))
                & f32x8::from_slice(simd, &LANE_NUMBERS).simd_lt((run.end - first) as f32);
            for (sum, value) in sums.iter_mut().zip([x * walks, z * walks, heading_x, heading_z, walks]) {
                *sum += counts.select(value, zero);
            }
        }
    }
    let [x, z, heading_x, heading_z, count] = sums;
    let each = count.reduce_sum().max(1.0).recip();
    (
        Vec2::new(x.reduce_sum(), z.reduce_sum()) * each,
        Vec2::new(heading_x.reduce_sum(), heading_z.reduce_sum()) * each,
    )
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
            inertia: load(6),
            deference: load(7),
        })
    }
}
