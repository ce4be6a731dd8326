//! Which run of ids each tile has.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{CellTiles, Ground};

/// The runs that no tile has. The last has no end.
pub(super) struct FreeIds(Vec<Range<u32>>);

impl FreeIds {
    pub fn besides(taken: impl Iterator<Item = Range<u32>>) -> Self {
        let mut taken: Vec<_> = taken.collect();
        taken.sort_unstable_by_key(|run| run.start);
        let (mut free, mut next) = (Vec::new(), 1);
        for run in taken {
            free.extend((run.start > next).then_some(next..run.start));
            next = run.end;
        }
        free.push(next..u32::MAX);
        Self(free)
    }

    /// The first of `count` ids.
    pub fn take(&mut self, count: u32) -> u32 {
        let index = self.0.iter().position(|run| run.len() >= count as usize).unwrap_or(self.0.len() - 1);
        self.0[index].start += count;
        self.0[index].start - count
    }
}

/// All that a ground owes to the order of its changes. Two with the same one number everything alike.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Arrangement {
    pub(super) generation: u32,
    /// For each tile in order: its stamp, its first id and its generation.
    pub(super) tiles: Vec<(u64, u32, u32)>,
}

impl Arrangement {
    pub fn of(ground: &Ground) -> Self {
        let tiles = ground.live_tiles().map(|it| (it.tile.stamp, it.first, it.generation)).collect();
        Self { generation: ground.generation, tiles }
    }

    /// Whether it is one of these very tiles.
    pub(super) fn fits(&self, cells: &[CellTiles]) -> bool {
        /// Ids that may lie unused, besides so many for each that is used.
        const SPARE: [u64; 2] = [1 << 20, 8];
        let tiles = || cells.iter().flat_map(|it| &it.tiles);
        let run = |(first, count): (u32, u32)| u64::from(first)..u64::from(first) + u64::from(count);
        let mut runs: Vec<_> =
            self.tiles.iter().map(|it| it.1).zip(tiles().map(|it| it.ids())).map(run).collect();
        runs.sort_unstable_by_key(|run| run.start);
        let most = SPARE[0] + SPARE[1] * tiles().map(|it| u64::from(it.ids())).sum::<u64>();
        tiles().map(|it| it.stamp).eq(self.tiles.iter().map(|it| it.0))
            && self.generation < u32::MAX / 2
            && self.tiles.iter().all(|it| it.2 <= self.generation)
            && runs.iter().all(|run| run.start > 0 && run.end <= most)
            && runs.windows(2).all(|pair| pair[0].end <= pair[1].start)
    }
}
