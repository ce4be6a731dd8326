//! A level and its holes, sorted into cells. It tells which cells a change has touched.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gentio_bake::Cell;
use glam::{Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::{BLOCK, Contents, block_of};
use super::footprint::Corners;
use super::grid::{Grid, MARGIN, within};
use super::window::{SortedPatch, Window, hash};
use super::{GroundError, Hole, Level, Link, Patch, usable_cost, usable_enter_cost};
use super::{Tract, Tracts};
use crate::base::plan::Rect;
use crate::base::{limits, memory};

/// What a triangle takes in a ground with its routes, while they are built.
const BYTES_PER_TRIANGLE: usize = 1000;

/// All that a ground is made from.
#[derive(Clone, Default)]
pub(crate) struct Blueprint {
    pub level: Arc<Level>,
    pub holes: Arc<Vec<Hole>>,
    pub tracts: Arc<Tracts>,
    /// The cells of the level's bake that are wanted besides its first.
    pub further_cells: BTreeSet<Cell>,
}

/// A patch, by its address and by whether it only marks.
type PatchKey = (usize, bool);

#[derive(Clone, Copy)]
struct Extent {
    triangles: usize,
    area: f64,
    sides: f64,
}

#[derive(Default)]
pub(crate) struct Atlas {
    blueprint: Blueprint,
    anchor: Vec3,
    grid: Grid,
    patches: FxHashMap<PatchKey, (Arc<SortedPatch>, Extent)>,
    /// The patches of each cell that has any.
    cells: FxHashMap<Cell, Vec<Arc<SortedPatch>>>,
    /// Each with its key, and relative to the anchor.
    links: BTreeMap<u64, Link>,
    /// By its first cell, the span and the stamp of each window that has ground.
    stamps: BTreeMap<Cell, (i32, u64)>,
    corners: Corners,
}

impl Atlas {
    /// `anchor` is the ground's origin in the level's coordinates.
    pub fn new(anchor: Vec3, corners: Corners) -> Self {
        Self { anchor, corners, ..Self::default() }
    }

    pub fn blueprint(&self) -> &Blueprint {
        &self.blueprint
    }

    /// Of all the ground that it has had.
    pub fn corners(&self) -> &Corners {
        &self.corners
    }

    pub fn add_corners(&mut self, hashes: impl IntoIterator<Item = u32>) {
        self.corners.add(hashes);
    }

    /// Each set of layers that some ground, mark or link is on, and those of the ground and the marks together.
    pub fn layers(&self) -> (BTreeSet<u32>, u32) {
        let paved = || {
            self.patches
                .values()
                .map(|it| it.0.paving.layers)
                .chain(self.blueprint.level.bake.iter().map(|_| 1))
        };
        (
            paved().chain(self.links.values().map(|link| link.layers)).collect(),
            paved().fold(0, |all, it| all | it),
        )
    }

    /// The windows of all its cells.
    pub fn windows(&self) -> Vec<Window> {
        self.contents()
            .windows(self.stamps.keys().map(|&cell| block_of(cell)).collect::<BTreeSet<_>>().into_iter())
    }

    /// Takes up `blueprint`, and returns the windows that are not as they were. If it is refused, nothing has changed.
    pub fn update(&mut self, blueprint: Blueprint) -> Result<Vec<Window>, GroundError> {
        let mut touched = BTreeSet::new();
        if !Arc::ptr_eq(&blueprint.level, &self.blueprint.level) {
            self.update_patches(&blueprint.level, &mut touched)?;
        }
        let former = std::mem::replace(&mut self.blueprint, blueprint);
        let mut areas = self.baked_changes(&former);
        touched.extend(areas.drain(..).flat_map(|area| self.grid.cells(area.grown(MARGIN))));
        if !Arc::ptr_eq(&former.level, &self.blueprint.level) {
            areas.extend(self.update_links(former.level.link_reach));
            let paints =
                [&former, &self.blueprint].map(|it| it.level.paint.as_ref().map(|it| (it.stamp, it.bounds)));
            let changed = paints.into_iter().flatten().filter(|_| paints[0] != paints[1]);
            areas.extend(changed.map(|it| it.1.moved(-self.anchor.xz())));
        }
        if !Arc::ptr_eq(&former.holes, &self.blueprint.holes) {
            areas.extend(differing(&former.holes, &self.blueprint.holes).map(Hole::bounds));
        }
        areas.extend(differing(&former.tracts.all, &self.blueprint.tracts.all).map(Tract::bounds));
        Ok(self.renew(&touched, &areas))
    }

    /// Of the blocks that have a `touched` cell or one of the local `areas`, the windows that are not as they were. One
    /// that has gone comes as an empty one.
    fn renew(&mut self, touched: &BTreeSet<Cell>, areas: &[Rect]) -> Vec<Window> {
        let mut blocks: BTreeSet<_> = touched.iter().map(|&cell| block_of(cell)).collect();
        for area in areas {
            let [low, high] = self.grid.range(area.moved(self.anchor.xz()).grown(MARGIN));
            blocks.extend(within(&self.stamps, [block_of(low), high]).map(block_of));
        }
        let mut gone: BTreeSet<_> = blocks
            .iter()
            .flat_map(|&block| within(&self.stamps, [block, block.map(|it| it + BLOCK - 1)]))
            .collect();
        let mut windows = self.contents().windows(blocks.into_iter());
        windows.retain(|window| {
            gone.remove(&window.cell);
            let is_untouched = self.stamps.get(&window.cell).is_some_and(|it| it.0 == window.span)
                && !Window::cells_from(window.cell, window.span).any(|cell| touched.contains(&cell))
                && !areas.iter().any(|area| area.meets(window.reach()));
            !is_untouched && {
                let stamp = (window.span, window.stamp());
                self.stamps.insert(window.cell, stamp) != Some(stamp)
            }
        });
        gone.iter().for_each(|cell| _ = self.stamps.remove(cell));
        windows.extend(gone.into_iter().map(|cell| self.contents().bare(cell, 1).emptied()));
        windows
    }

    fn contents(&self) -> Contents<'_> {
        let Self { blueprint, cells, links, .. } = self;
        Contents { blueprint, anchor: self.anchor, grid: self.grid, patches: cells, links }
    }

    /// About how many triangles it is to tile these.
    pub fn work(windows: &[Window]) -> usize {
        windows.iter().map(|window| window.work()).sum()
    }

    fn update_patches(&mut self, level: &Level, touched: &mut BTreeSet<Cell>) -> Result<(), GroundError> {
        let all = level.patches.iter().map(|it| (it, false)).chain(level.marks.iter().map(|it| (it, true)));
        let mut wanted = FxHashMap::default();
        for (patch, is_mark) in all {
            let is_mark = is_mark || patch.is_cover;
            let key = (Arc::as_ptr(patch).addr(), is_mark);
            wanted.insert(
                key,
                (patch, self.patches.get(&key).map_or_else(|| Extent::of(patch), |it| Ok(it.1))?),
            );
        }
        let grid = check(level, wanted.iter().map(|(key, it)| (it.1, self.patches.contains_key(key))))?;
        if std::mem::replace(&mut self.grid, grid) != grid {
            touched.extend(self.stamps.keys());
            touched.extend(
                self.blueprint
                    .level
                    .baked_cells(&self.blueprint.further_cells)
                    .flat_map(|it| grid.cells(bake_area(it).grown(MARGIN))),
            );
            (self.patches, self.cells) = Default::default();
        }
        for (_, (gone, _)) in self.patches.extract_if(|key, _| !wanted.contains_key(key)) {
            for cell in gone.cells.keys() {
                self.cells.entry(*cell).or_default().retain(|it| !Arc::ptr_eq(it, &gone));
                if self.cells[cell].is_empty() {
                    self.cells.remove(cell);
                }
                touched.insert(*cell);
            }
        }
        wanted.retain(|key, _| !self.patches.contains_key(key));
        for (key @ (_, is_mark), (patch, extent)) in wanted {
            let sorted = Arc::new(SortedPatch::new(patch, is_mark, extent.area as f32, grid));
            sorted
                .cells
                .keys()
                .for_each(|&cell| self.cells.entry(cell).or_default().push(Arc::clone(&sorted)));
            touched.extend(sorted.cells.keys());
            self.corners.add_faces(if is_mark { &[] } else { &patch.triangles });
            self.patches.insert(key, (sorted, extent));
        }
        Ok(())
    }

    /// The areas of the baked cells that may differ from those of `former`, in the level's coordinates.
    fn baked_changes(&mut self, former: &Blueprint) -> Vec<Rect> {
        let address = |blueprint: &Blueprint| blueprint.level.bake.as_ref().map(Arc::as_ptr);
        if address(former) == address(&self.blueprint) {
            return former
                .further_cells
                .symmetric_difference(&self.blueprint.further_cells)
                .map(|&it| bake_area(it))
                .collect();
        }
        self.blueprint.level.first_baked().for_each(|cell| self.corners.add_faces(&cell.triangles));
        [former, &self.blueprint]
            .into_iter()
            .flat_map(|it| it.level.baked_cells(&it.further_cells))
            .map(bake_area)
            .collect()
    }

    /// Returns the ends of those that have come or gone.
    fn update_links(&mut self, former_reach: f32) -> Vec<Rect> {
        let usable =
            self.blueprint.level.links.iter().filter(|link| link.ends.into_iter().all(limits::is_in_range));
        let local = usable.map(|link| Link {
            ends: link.ends.map(|at| at - self.anchor),
            cost: usable_cost(link.cost),
            enter_cost: usable_enter_cost(link.enter_cost),
            ..*link
        });
        let former = std::mem::replace(&mut self.links, local.map(|link| (hash(&link), link)).collect());
        let is_same_reach = former_reach == self.blueprint.level.link_reach;
        let changed =
            [[&former, &self.links], [&self.links, &former]].into_iter().flat_map(|[own, other]| {
                own.iter().filter(move |(key, _)| !(is_same_reach && other.contains_key(key)))
            });
        changed.flat_map(|(_, link)| link.ends).map(|end| Rect::around([end.xz()])).collect()
    }
}

impl Extent {
    fn of(patch: &Patch) -> Result<Self, GroundError> {
        let mut extent = Self { triangles: patch.triangles.len(), area: 0.0, sides: 0.0 };
        for corners in &patch.triangles {
            if !corners.iter().all(|&at| limits::is_in_range(at)) {
                return Err(GroundError::OutOfRange);
            }
            let [a, b, c] = corners.map(|at| at.xz().as_dvec2());
            extent.area += (b - a).perp_dot(c - a).abs() / 2.0;
            extent.sides += a.distance(b) + b.distance(c) + c.distance(a);
        }
        Ok(extent)
    }
}

/// The grid for a level whose patches have these extents, each with whether it is there already.
fn check(level: &Level, extents: impl Iterator<Item = (Extent, bool)>) -> Result<Grid, GroundError> {
    // Whole numbers add up the same in any order.
    let (mut triangles, mut new, mut area, mut sides) = (0, 0, 0_u128, 0_u128);
    for (extent, is_known) in extents {
        (triangles, new) = (triangles + extent.triangles, new + if is_known { 0 } else { extent.triangles });
        (area, sides) = (area + extent.area as u128, sides + extent.sides as u128);
    }
    if triangles > limits::TRIANGLES {
        return Err(GroundError::TooManyTriangles(triangles));
    }
    if level.links.len() > limits::LINKS {
        return Err(GroundError::TooManyLinks(level.links.len()));
    }
    memory::check_room(new, BYTES_PER_TRIANGLE)?;
    Ok(Grid::covering(triangles, area as f64, sides as f64))
}

fn bake_area(cell: Cell) -> Rect {
    Grid::default().area(cell).grown(-1.0)
}

/// Those that are in only one of the two.
fn differing<'a, T: PartialEq + serde::Serialize>(
    one: &'a [T],
    other: &'a [T],
) -> impl Iterator<Item = &'a T> {
    let start = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let end = one[start..].iter().rev().zip(other[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let [one, other] = [one, other].map(|all| &all[start..all.len() - end]);
    [[one, other], [other, one]].into_iter().flat_map(|[own, other]| {
        let known: FxHashSet<_> = other.iter().map(hash).collect();
        own.iter().filter(move |it| !known.contains(&hash(it)))
    })
}
