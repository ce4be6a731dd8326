//! The places in a formation: rows across its travel, unevenly spaced as civilians stand.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::base::random::{Random, between};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Formation {
    /// A few walk abreast, and more as a ragged cloud.
    #[default]
    Loose,
    Square,
    Circle,
    /// The leader is at the tip.
    Delta,
    /// Twice as long as it is wide.
    Ovoid,
}

/// Shares of the pitch by which a place strays, and by which it strays across the shape's edge.
const UNEVEN: f32 = 0.22;
const RAGGED: f32 = 0.05;

impl Formation {
    /// Its place in [`Self::ALL`].
    pub(crate) fn number(self) -> u8 {
        self as u8
    }

    pub const ALL: [Self; 5] = [Self::Loose, Self::Square, Self::Circle, Self::Delta, Self::Ovoid];

    /// `count` places about `pitch` metres apart, as metres ahead of and to the right of the first, which
    /// is the leader's. None is ahead of that.
    pub(super) fn places(self, count: usize, pitch: f32, random: &mut Random) -> Vec<Vec2> {
        let pitch = if self == Self::Loose { 1.3 * pitch } else { pitch };
        let (length, widths) = self.fit(count);
        let (mut places, mut room, rows) = (Vec::with_capacity(count), 0.0, widths.len());
        let whole: f32 = widths.iter().map(|width| width + 1.0).sum();
        for (row, &width) in widths.iter().enumerate() {
            room += width + 1.0;
            let due = if row == 0 && self == Self::Delta {
                1
            } else {
                (count as f32 * room / whole).round() as usize
            };
            let abreast = due.clamp(1, count).saturating_sub(places.len());
            for seat in 0..abreast {
                let across =
                    if abreast > 1 { width * (seat as f32 / (abreast - 1) as f32 - 0.5) } else { 0.0 };
                let is_at_edge = [row == 0 || row + 1 == rows, seat == 0 || seat + 1 == abreast];
                let stray = is_at_edge.map(|is_at_edge| {
                    let most = if is_at_edge && self != Self::Loose { RAGGED } else { UNEVEN };
                    between(random, -most, most)
                });
                let behind = length * row as f32 / (rows - 1).max(1) as f32;
                places.push((Vec2::new(-behind, across) + Vec2::from(stray)) * pitch);
            }
            if row == 0 {
                places.swap(0, abreast / 2);
            }
        }
        let leader = places[0];
        places.iter().map(|&place| (place - leader).min(Vec2::new(0.0, f32::MAX))).collect()
    }

    /// The length and the rows' widths, in pitches, of the least shape that holds `count`.
    fn fit(self, count: usize) -> (f32, Vec<f32>) {
        let mut length = 0.5_f32;
        loop {
            let rows = length.round() as usize + 1;
            let width = |row: usize| length * self.width(row as f32 / (rows - 1) as f32, 0.35 / rows as f32);
            if (0..rows).map(|row| width(row) + 1.0).sum::<f32>() >= count as f32 {
                return (length, (0..rows).map(width).collect());
            }
            length += 0.05;
        }
    }

    /// Over the length, `along` of the way back. A round shape is cut `blunt` short of its ends.
    fn width(self, along: f32, blunt: f32) -> f32 {
        let from_middle = (2.0 * along - 1.0) * (1.0 - blunt);
        let round = (1.0 - from_middle * from_middle).sqrt();
        match self {
            Self::Square => 1.0,
            Self::Loose | Self::Circle => round,
            Self::Delta => 1.1 * along,
            Self::Ovoid => 0.5 * round * (1.0 + 0.15 * from_middle),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::{Purpose, keyed};

    #[test]
    fn every_shape_has_one_place_for_each_with_room_round_it() {
        for formation in Formation::ALL {
            for count in (1..70).chain([500, 2000]) {
                let places = formation.places(count, 1.0, &mut keyed(1, count as u64, Purpose::Formation, 0));
                assert_eq!((places.len(), places[0]), (count, Vec2::ZERO), "{formation:?}");
                let pairs = (0..count).flat_map(|a| (0..a).map(move |b| (a, b)));
                let closest = pairs.map(|(a, b)| places[a].distance(places[b])).fold(1.0, f32::min);
                assert!(closest > 0.4, "{formation:?} of {count}: {closest}");
            }
        }
    }
}
