//! Shares blocks of cells out into windows. Where there is little to tile, one window covers many cells, since each
//! border adds triangles that routes have to cross.

use std::collections::BTreeMap;
use std::sync::Arc;

use gentio_bake::Cell;
use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::grid::{Grid, MARGIN, within};
use super::window::{SortedPatch, Window, hash};
use super::{Blueprint, Link};
use crate::base::limits;
use crate::base::plan::Rect;

/// Cells along the side of a block. A power of two.
pub(super) const BLOCK: i32 = 8;
/// A window of more than one cell has at most this much work.
const LIGHT: usize = 400;

/// The first cell of the block that `cell` is in. The origin lies in the middle of one.
pub(super) fn block_of(cell: Cell) -> Cell {
    cell.map(|it| (it + BLOCK / 2 - 1).div_euclid(BLOCK) * BLOCK - (BLOCK / 2 - 1))
}

/// What windows are made of.
pub(super) struct Contents<'a> {
    pub blueprint: &'a Blueprint,
    pub anchor: Vec3,
    pub grid: Grid,
    pub patches: &'a FxHashMap<Cell, Vec<Arc<SortedPatch>>>,
    pub links: &'a BTreeMap<u64, Link>,
}

impl Contents<'_> {
    /// Those of `blocks` that have ground.
    pub fn windows(&self, blocks: impl Iterator<Item = Cell>) -> Vec<Window> {
        let mut whole: BTreeMap<_, _> = blocks.map(|block| (block, self.bare(block, BLOCK))).collect();
        let all = whole.values().fold(Rect::EMPTY, |rect, window| rect.union(window.reach()));
        let near = |whole: &BTreeMap<Cell, Window>, area: Rect| -> Vec<Cell> {
            let range = || self.grid.range(area.moved(self.anchor.xz()).grown(MARGIN)).map(block_of);
            if area.meets(all) { within(whole, range()).collect() } else { Vec::new() }
        };
        for hole in self.blueprint.holes.iter() {
            for block in near(&whole, hole.bounds()) {
                whole.entry(block).and_modify(|window| window.holes.push(hole.clone()));
            }
        }
        for tract in &self.blueprint.tracts.all {
            for block in near(&whole, tract.bounds()) {
                whole.entry(block).and_modify(|window| window.tracts.push(*tract));
            }
        }
        for (&key, &link) in self.links {
            for block in link.ends.map(|end| near(&whole, Rect::around([end.xz()]))).concat() {
                let links = whole.get_mut(&block).map(|it| &mut it.links);
                links
                    .filter(|it| it.last().is_none_or(|it| it.0 != key))
                    .into_iter()
                    .for_each(|it| it.push((key, link)));
            }
        }
        let mut windows = Vec::new();
        for mut window in whole.into_values() {
            // The order in which the game lists them makes no difference.
            window.holes.sort_by_cached_key(hash);
            self.split(window, &mut windows);
        }
        windows
    }

    /// With no holes, tracts or links.
    pub fn bare(&self, cell: Cell, span: i32) -> Window {
        let Blueprint { level, further_cells, .. } = self.blueprint;
        let area = self.grid.area(cell).union(self.grid.area(cell.map(|it| it + span - 1)));
        let mut patches: Vec<_> = Window::cells_from(cell, span)
            .filter_map(|it| self.patches.get(&it))
            .flatten()
            .cloned()
            .collect();
        patches.sort_by_key(|it| (it.precedence(), Arc::as_ptr(it)));
        patches.dedup_by_key(|it| Arc::as_ptr(it));
        let bake = level.bake.as_ref().map(|bake| {
            let is_wanted = |it: &Cell| level.is_baked(*it, further_cells);
            (
                Arc::clone(bake),
                Grid::default().cells(area.grown(MARGIN)).filter(is_wanted).collect::<Vec<_>>(),
            )
        });
        Window {
            cell,
            span,
            area: area.moved(-self.anchor.xz()),
            holes: Vec::new(),
            tracts: Vec::new(),
            paint: level.paint.clone().filter(|it| it.bounds.meets(area.grown(MARGIN))),
            links: Vec::new(),
            link_reach: limits::up_to(level.link_reach, MARGIN),
            anchor: self.anchor,
            patches,
            bake: bake.filter(|it| !it.1.is_empty()),
        }
    }

    fn split(&self, whole: Window, windows: &mut Vec<Window>) {
        if whole.patches.is_empty() && whole.bake.is_none() {
            return;
        }
        if whole.span == 1 || whole.has_less_work_than(LIGHT) {
            return windows.push(whole);
        }
        let half = whole.span / 2;
        for [x, z] in [[0, 0], [0, half], [half, 0], [half, half]] {
            let mut quarter = self.bare([whole.cell[0] + x, whole.cell[1] + z], half);
            let reach = quarter.reach();
            quarter.holes.extend(whole.holes.iter().filter(|it| it.bounds().meets(reach)).cloned());
            quarter.tracts.extend(whole.tracts.iter().filter(|it| it.bounds().meets(reach)));
            quarter
                .links
                .extend(whole.links.iter().filter(|it| it.1.ends.iter().any(|end| reach.holds(end.xz()))));
            self.split(quarter, windows);
        }
    }
}
