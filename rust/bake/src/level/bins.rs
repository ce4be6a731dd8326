//! Finds the faces near a cell. A large face is filed under a few large squares, not under each cell.

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::Rect;
use crate::Cell;

/// Each tier's squares are two to this power times as wide as the last one's.
const TIER_BITS: i32 = 2;
/// Enough for the widest level.
const TIERS: i32 = 8;

/// The index of a solid, and of a face in it.
pub type FaceId = [u32; 2];

#[derive(Default)]
pub struct Bins(FxHashMap<(i32, Cell), Vec<FaceId>>);

impl Bins {
    pub fn add(&mut self, face: FaceId, reach: Rect) {
        let [mut low, mut high] = reach.cell_range();
        let mut tier = 0;
        while (high - low).max_element() > 2 && tier + 1 < TIERS {
            (low, high, tier) = (low >> TIER_BITS, high >> TIER_BITS, tier + 1);
        }
        for x in low.x..=high.x {
            for z in low.y..=high.y {
                self.0.entry((tier, [x, z])).or_default().push(face);
            }
        }
    }

    /// The faces that may reach the cell, each once.
    pub fn near(&self, cell: Cell) -> impl Iterator<Item = FaceId> {
        let square = move |tier: i32| (tier, (IVec2::from(cell) >> (tier * TIER_BITS)).to_array());
        (0..TIERS).filter_map(move |tier| self.0.get(&square(tier))).flatten().copied()
    }
}
