//! A level's bake: which cells there are, and those that have been baked.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::areas::Areas;
use crate::field::{self, Field, Rules};
use crate::level::{Level, Rect, Site};
use crate::outline::Outlines;
use crate::{BakeSettings, BakedCell, Cell, Solids, mesh};

/// A level up to this many square metres is baked whole at the start.
const WHOLE_AREA: f32 = 250_000.0;
/// Of a larger one, this many metres round the focus are.
const FOCUS_REACH: f32 = 80.0;
/// The cells that are baked at the start: about 10 km².
const MOST_FIRST_CELLS: usize = 10_000;
/// Of the geometry within the bounds.
pub(crate) const MOST_FACES: usize = 32_000_000;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BakeError {
    #[error(
        "bake_bounds holds {square_kilometres:.1} km² of the level, and the limit is 10 km². Set it round the \
         part that people use, or clear it so that ground is baked when someone needs it"
    )]
    TooLarge { square_kilometres: f32 },
    #[error(
        "the level has {0} triangles to bake, and the limit is {MOST_FACES}. Set bake_bounds round the part \
         that people use, or give detailed meshes simple colliders"
    )]
    TooManyFaces(usize),
    #[error("{0} is negative or not a number. Set it to a valid value")]
    BadSetting(&'static str),
}

/// A cell's stamp and ground, once it is baked.
type Slot = Arc<OnceLock<(u64, Arc<BakedCell>)>>;

/// The solids, sorted into cells, and the cells that have been baked.
pub struct Bake {
    level: Level,
    known: BTreeMap<u64, Arc<BakedCell>>,
    slots: Mutex<BTreeMap<Cell, Slot>>,
    first_cells: Vec<Cell>,
    is_whole: bool,
    first_done: AtomicUsize,
}

impl Bake {
    /// Bakes nothing. `focus` are the points that matter most. Cells whose stamp is in `known` are taken from it.
    pub fn new(
        solids: impl Into<Solids>,
        settings: BakeSettings,
        focus: &[Vec3],
        known: &BTreeMap<u64, Arc<BakedCell>>,
    ) -> Result<Self, BakeError> {
        check(&settings)?;
        let focus: Vec<_> = focus.iter().copied().filter(|point| point.is_finite()).collect();
        let level = Level::new(solids.into(), settings, focus.first().map_or(0.0, |point| point.y))?;
        let extent = level.extent();
        let is_few = extent.cell_count() <= MOST_FIRST_CELLS;
        if settings.bounds.is_some() && !is_few {
            return Err(BakeError::TooLarge { square_kilometres: extent.cell_area() / 1e6 });
        }
        let is_whole = is_few && (settings.bounds.is_some() || extent.area() <= WHOLE_AREA);
        let mut first_cells = match is_whole {
            true => extent.cells().filter(|&cell| level.has(cell)).collect(),
            false => cells_between(&level, &focus),
        };
        if first_cells.is_empty() && !is_whole {
            first_cells = cells_near(&level, [(extent.min + extent.max) / 2.0]);
        }
        let (slots, first_done) = Default::default();
        Ok(Self { level, known: known.clone(), slots, first_cells, is_whole, first_done })
    }

    /// Whether the cell has geometry within the bounds.
    pub fn has(&self, cell: Cell) -> bool {
        self.level.has(cell)
    }

    /// Sorted. All of a level up to 25 hectares or one with bounds; else those near the focus, or the middle.
    pub fn first_cells(&self) -> &[Cell] {
        &self.first_cells
    }

    /// Whether the first cells are all there are.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// A hash of all that shapes the cell's ground, the same on every machine.
    pub fn stamp(&self, cell: Cell) -> u64 {
        let baked = self.slots().get(&cell).and_then(|slot| slot.get().map(|baked| baked.0));
        baked.unwrap_or_else(|| self.level.site(cell).stamp())
    }

    /// The cell's ground, which the first call bakes on the calling thread.
    pub fn cell(&self, cell: Cell) -> Arc<BakedCell> {
        let slot = self.slots().entry(cell).or_default().clone();
        let bake = || {
            let site = self.level.site(cell);
            let stamp = site.stamp();
            (stamp, self.known.get(&stamp).cloned().unwrap_or_else(|| Arc::new(ground(&site))))
        };
        slot.get_or_init(bake).1.clone()
    }

    /// Bakes the first cells on so many `threads`, the calling one included, until `stop` is set.
    pub fn bake_first(&self, threads: usize, stop: &AtomicBool) {
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = || {
            while !stop.load(Ordering::Relaxed)
                && let Some(&cell) = self.first_cells.get(next.fetch_add(1, Ordering::Relaxed))
            {
                self.cell(cell);
                self.first_done.fetch_max(done.fetch_add(1, Ordering::Relaxed) + 1, Ordering::Relaxed);
            }
        };
        // Threads of its own, as a long bake in a shared pool would hold up the running crowd's ticks.
        thread::scope(|scope| {
            for _ in 1..threads.min(self.first_cells.len()) {
                // Where a thread is refused, the others do its share.
                drop(thread::Builder::new().spawn_scoped(scope, work));
            }
            work();
        });
    }

    /// In place of `bake_first`: bakes the next of the first cells. Says whether one was left.
    pub fn bake_next(&self) -> bool {
        let Some(&cell) = self.first_cells.get(self.first_done.load(Ordering::Relaxed)) else { return false };
        self.cell(cell);
        self.first_done.fetch_add(1, Ordering::Relaxed);
        true
    }

    /// How far the bake of the first cells is, from 0 to 1.
    pub fn progress(&self) -> f32 {
        match self.first_cells.len() {
            0 => 1.0,
            count => self.first_done.load(Ordering::Relaxed) as f32 / count as f32,
        }
    }

    /// The cells that have been baked, by stamp.
    pub fn baked(&self) -> BTreeMap<u64, Arc<BakedCell>> {
        self.slots().values().filter_map(|slot| slot.get().cloned()).collect()
    }

    fn slots(&self) -> MutexGuard<'_, BTreeMap<Cell, Slot>> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn ground(site: &Site) -> BakedCell {
    let (facets, rules) = (field::facets(site), Rules::new(site));
    field::open_ground(site.cell, &facets, &rules).unwrap_or_else(|| {
        let field = Field::new(facets, rules);
        let areas = Areas::new(&field);
        mesh::ground(site.cell, &field, &areas, &Outlines::new(&field, &areas))
    })
}

fn check(settings: &BakeSettings) -> Result<(), BakeError> {
    let is_box = |[min, max]: [Vec3; 2]| min.cmple(max).all();
    let checks = [
        ("max_step_height", settings.step_height >= 0.0),
        ("max_slope", settings.slope >= 0.0),
        ("the size of bake_bounds", settings.bounds.is_none_or(is_box)),
    ];
    checks.iter().find(|check| !check.1).map_or(Ok(()), |check| Err(BakeError::BadSetting(check.0)))
}

/// People walk from any point of the focus to any other, so all between them is wanted too, unless that is too much.
fn cells_between(level: &Level, focus: &[Vec3]) -> Vec<Cell> {
    let points = || focus.iter().map(|point| point.xz());
    let all = Rect::around(points()).grown(FOCUS_REACH).within(level.extent());
    match all.cell_count() {
        1..=MOST_FIRST_CELLS if !focus.is_empty() => all.cells().filter(|&cell| level.has(cell)).collect(),
        _ => cells_near(level, points()),
    }
}

fn cells_near(level: &Level, points: impl IntoIterator<Item = Vec2>) -> Vec<Cell> {
    let mut cells = BTreeSet::new();
    for point in points {
        for cell in Rect::around([point]).grown(FOCUS_REACH).within(level.extent()).cells() {
            let is_near = Rect::of_cell(cell).distance(point) <= FOCUS_REACH;
            if is_near && cells.len() < MOST_FIRST_CELLS && !cells.contains(&cell) && level.has(cell) {
                cells.insert(cell);
            }
        }
    }
    cells.into_iter().collect()
}
