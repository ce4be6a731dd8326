//! Sorts the floors into bands of headroom.

use std::mem;

use super::{Relief, Shape};
use crate::field::Field;

/// The top of each band but the last, in metres. They lie just under round numbers, where ceilings seldom are.
const BAND_TOPS: [f32; 17] = [
    0.74, 0.99, 1.24, 1.49, 1.74, 1.99, 2.24, 2.79, 3.49, 4.39, 5.49, 6.89, 8.59, 10.69, 13.29, 16.39, 19.99,
];
/// The first band that every person passes under.
const FIRST_OVERHEAD: u8 = 7;
/// Fewer floors than this join a lower band beside them. It is small enough to spare the crown of an arch.
const SMALLEST_PATCH: usize = 4;
/// The same, between bands that are overhead.
const SMALLEST_OVERHEAD_PATCH: usize = 64;
/// A strip overhead that is fewer columns wide joins the next lower band.
const NARROWEST_OVERHEAD_STRIP: usize = 5;
/// On steps, a floor takes the headroom of those so many columns away, if it is lower by up to so many metres.
const STRIDE: usize = 2;
const STRIDE_RISE: f32 = 0.25;

/// For each floor.
pub struct Headroom {
    pub metres: Vec<f32>,
    pub bands: Vec<u8>,
}

pub fn band_top(band: u8) -> f32 {
    BAND_TOPS.get(usize::from(band)).copied().unwrap_or(f32::INFINITY)
}

pub fn is_overhead(band: u8) -> bool {
    band >= FIRST_OVERHEAD
}

fn band(metres: f32) -> u8 {
    let is_open = metres >= BAND_TOPS[BAND_TOPS.len() - 1];
    (if is_open { BAND_TOPS.len() } else { BAND_TOPS.partition_point(|&top| top <= metres) }) as u8
}

impl Headroom {
    pub fn new(field: &Field, shape: &Shape) -> Self {
        let mut metres: Vec<_> = field.floors.iter().map(|floor| floor.headroom()).collect();
        let stepped: Vec<_> = field.live().filter(|&floor| shape.relief[floor] == Relief::Stepped).collect();
        for _ in 0..STRIDE {
            let least = |&floor: &usize| {
                let round = field.floors[floor].neighbours().map(|next| metres[next]);
                round
                    .filter(|&it| it >= field.floors[floor].headroom() - STRIDE_RISE)
                    .fold(metres[floor], f32::min)
            };
            let least: Vec<_> = stepped.iter().map(least).collect();
            stepped.iter().zip(least).for_each(|(&floor, least)| metres[floor] = least);
        }
        let mut headroom = Self { bands: metres.iter().copied().map(band).collect(), metres };
        headroom.merge_specks(field);
        headroom
    }

    /// From the highest band down, lowers the patches that are not worth their triangles.
    fn merge_specks(&mut self, field: &Field) {
        // Only a patch that borders on a lower one can join it.
        let mut seeds = vec![Vec::new(); BAND_TOPS.len() + 1];
        for floor in field.live() {
            if field.floors[floor].neighbours().any(|next| self.bands[next] < self.bands[floor]) {
                seeds[usize::from(self.bands[floor])].push(floor);
            }
        }
        let (mut seen_in, mut patch) = (vec![u8::MAX; field.floors.len()], Vec::new());
        while let Some(band_seeds) = seeds.pop() {
            let own = seeds.len() as u8;
            for seed in band_seeds {
                let take =
                    |floor: usize| self.bands[floor] == own && mem::replace(&mut seen_in[floor], own) != own;
                field.flood(seed, &mut patch, take);
                if let Some(lower) = self.band_to_join(field, &patch, own) {
                    patch.iter().for_each(|&floor| self.bands[floor] = lower);
                    seeds[usize::from(lower)].push(seed);
                }
            }
        }
    }

    fn band_to_join(&self, field: &Field, patch: &[usize], own: u8) -> Option<u8> {
        let round =
            patch.iter().flat_map(|&floor| field.floors[floor].neighbours()).map(|next| self.bands[next]);
        let (mut rim, mut lower) = (0, None);
        for band in round.filter(|&band| band != own) {
            (rim, lower) = (rim + 1, lower.max((band < own).then_some(band)));
        }
        lower.filter(|&lower| {
            let is_strip = 2 * patch.len() < NARROWEST_OVERHEAD_STRIP * rim && lower + 1 == own;
            patch.len() < SMALLEST_PATCH
                || is_overhead(lower) && (patch.len() < SMALLEST_OVERHEAD_PATCH || is_strip)
        })
    }
}
