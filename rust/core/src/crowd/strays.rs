//! The slots of those who were put down since the last sort, so that the grid has them elsewhere or nowhere.

use glam::{IVec2, Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::agents::Walker;
use crate::base::plan::Rect;

/// Metres.
const CELL: f32 = 4.0;
/// So few are looked through one by one.
const FEW: usize = 64;

#[derive(Default)]
pub(crate) struct Strays {
    count: usize,
    lowest: Option<u32>,
    loose: Vec<u32>,
    cells: FxHashMap<IVec2, Vec<u32>>,
    cell_of: FxHashMap<u32, IVec2>,
}

impl Strays {
    pub fn count(&self) -> usize {
        self.count
    }

    /// The first of their slots.
    pub fn lowest(&self) -> Option<usize> {
        self.lowest.map(|it| it as usize)
    }

    /// For one who is about to be put down.
    pub fn note(&mut self, slot: u32, is_one_already: bool) {
        let filed = self.cell_of.remove(&slot);
        filed
            .and_then(|cell| self.cells.get_mut(&cell))
            .into_iter()
            .for_each(|all| all.retain(|&it| it != slot));
        self.loose.extend((filed.is_some() || !is_one_already).then_some(slot));
        self.count += usize::from(!is_one_already);
        self.lowest = Some(self.lowest.map_or(slot, |it| it.min(slot)));
    }

    /// Notes where they are, if they are many.
    pub fn file(&mut self, walkers: &[Walker]) {
        for slot in self.loose.drain(..if self.loose.len() > FEW { self.loose.len() } else { 0 }) {
            let cell = cell(walkers[slot as usize].position.xz());
            self.cells.entry(cell).or_default().push(slot);
            self.cell_of.insert(slot, cell);
        }
    }

    pub fn clear(&mut self) {
        self.loose.clear();
        (self.count, self.lowest, self.cells, self.cell_of) = Default::default();
    }

    /// Those who were put down in `area`, and some others.
    pub fn visit(&self, area: Rect, mut visit: impl FnMut(u32)) {
        self.loose.iter().copied().for_each(&mut visit);
        if (area.size() / CELL + 2.0).element_product() > self.cells.len() as f32 {
            return self.cells.values().flatten().copied().for_each(visit);
        }
        let [low, high] = [area.min, area.max].map(cell);
        let cells = (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| IVec2::new(x, z)));
        cells.filter_map(|cell| self.cells.get(&cell)).flatten().copied().for_each(visit);
    }
}

fn cell(at: Vec2) -> IVec2 {
    (at / CELL).floor().as_ivec2()
}
