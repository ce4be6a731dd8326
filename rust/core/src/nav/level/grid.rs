//! The square cells that a level is tiled by, in the level's coordinates.

use std::collections::BTreeMap;

use gentio_bake::{CELL_ORIGIN, CELL_SIZE, Cell};
use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::base::plan::{Rect, clip_polygon};

/// Metres round a cell that its tiles depend on: the widest gap twice over, and the longest reach of a link.
pub(super) const MARGIN: f32 = 4.0;
/// A level has about this many cells at the most. A vaster one gets larger cells.
const MOST_CELLS: f64 = 16_384.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Grid {
    size: f32,
}

impl Default for Grid {
    /// That of a bake.
    fn default() -> Self {
        Self { size: CELL_SIZE }
    }
}

impl Grid {
    /// For so many `triangles`, of so many square metres and metres of sides in all.
    pub fn covering(triangles: usize, area: f64, sides: f64) -> Self {
        let is_too_fine = |size: f64| {
            area / (size * size) > MOST_CELLS || sides / size > 8.0 * (MOST_CELLS + triangles as f64)
        };
        let mut grid = Self::default();
        while is_too_fine(f64::from(grid.size)) {
            grid.size *= 2.0;
        }
        grid
    }

    pub fn area(self, cell: Cell) -> Rect {
        let min = IVec2::from(cell).as_vec2() * self.size + CELL_ORIGIN;
        Rect { min, max: min + self.size }
    }

    pub fn cell_at(self, at: Vec2) -> Cell {
        ((at - CELL_ORIGIN) / self.size).floor().as_ivec2().into()
    }

    /// The first and the last cell that meet `area`.
    pub fn range(self, area: Rect) -> [Cell; 2] {
        [area.min, area.max].map(|at| self.cell_at(at))
    }

    /// Those that meet `area`.
    pub fn cells(self, area: Rect) -> impl Iterator<Item = Cell> {
        let [low, high] = self.range(area);
        (low[0]..=high[0]).flat_map(move |x| (low[1]..=high[1]).map(move |z| [x, z]))
    }

    /// Calls `visit` with each cell that has some of `triangle` within its margin.
    pub fn cells_near(self, triangle: &[Vec3; 3], mut visit: impl FnMut(Cell)) {
        let bounds = Rect::around(triangle.map(|it| it.xz())).grown(MARGIN);
        let [low, high] = self.range(bounds);
        if (high[0] - low[0]).min(high[1] - low[1]) < 2 {
            return self.cells(bounds).for_each(visit);
        }
        for x in low[0]..=high[0] {
            let column = self.area([x, 0]).grown(MARGIN);
            let part = clip_polygon(&triangle.map(|it| it.xz().as_dvec2()), |at: DVec2| {
                at.x - f64::from(column.min.x)
            });
            let part = clip_polygon(&part, |at| f64::from(column.max.x) - at.x);
            if !part.is_empty() {
                let [first, last] =
                    self.range(Rect::around(part.iter().map(|at| at.as_vec2())).grown(MARGIN));
                (first[1]..=last[1]).for_each(|z| visit([x, z]));
            }
        }
    }
}

/// The keys of `map` from the cell `low` to the cell `high`.
pub(super) fn within<T>(map: &BTreeMap<Cell, T>, [low, high]: [Cell; 2]) -> impl Iterator<Item = Cell> {
    let [first, last] = [map.keys().next(), map.keys().next_back()].map(|cell| cell.map_or(0, |it| it[0]));
    (low[0].max(first)..=high[0].min(last))
        .flat_map(move |x| map.range([x, low[1]]..=[x, high[1]]))
        .map(|it| *it.0)
}
