//! Bakes a level and indexes its floors, while the game goes on.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use gentio_core::{Bake, BakeSettings, BakedTiles, Rect, Screens, Solids, Surface};
use gentio_core::{Coat, Paint, threads};
use glam::{Vec3, Vec3Swizzles};

use super::geometry::solids;
use super::task::Task;
use crate::convert::Face;

const NOTHING_WALKABLE: &str = "the bake found nowhere to walk. Check that the floor faces up, is wider \
    than 1 m, is no steeper than max_slope and lies within bake_bounds";

/// All in the level's coordinates.
pub struct Job {
    pub solids: Solids,
    pub coats: Vec<Coat>,
    /// Where feet may be.
    pub area: Rect,
    /// None if the ground is regions.
    pub bake: Option<BakeJob>,
}

pub struct BakeJob {
    pub settings: BakeSettings,
    pub focus: Vec<Vec3>,
    pub known: BakedTiles,
}

pub type Outcome = Result<(Arc<Surface>, Option<Arc<Bake>>, Option<Arc<Paint>>), String>;

#[derive(Default)]
struct Shared {
    stop: AtomicBool,
    bake: OnceLock<Arc<Bake>>,
}

pub struct Worker {
    shared: Arc<Shared>,
    task: Task<Outcome>,
}

impl Worker {
    pub fn start(job: Job) -> Result<Self, String> {
        let shared = Arc::<Shared>::default();
        let mut work = Work { job, shared: shared.clone(), floors: None };
        Ok(Self { shared, task: Task::begin("gentio bake", move || work.step())? })
    }

    /// The share that is done.
    pub fn progress(&self) -> f32 {
        self.shared.bake.get().map_or(0.0, |bake| bake.progress())
    }

    /// The outcome, once, if it comes within `patience`.
    pub fn wait(&mut self, patience: Duration) -> Option<Outcome> {
        self.task.wait(patience).map(Result::flatten)
    }
}

impl Drop for Worker {
    /// It does not wait: sorting a large level's faces cannot be stopped, and takes up to a second.
    fn drop(&mut self) {
        self.shared.stop.store(true, Ordering::Relaxed);
    }
}

struct Work {
    job: Job,
    shared: Arc<Shared>,
    floors: Option<(Arc<Surface>, Option<Arc<Paint>>)>,
}

impl Work {
    /// Indexes the floors, or sorts the solids into cells, or bakes: with no threads, one cell.
    fn step(&mut self) -> Option<Outcome> {
        let Some((surface, paint)) = self.floors.clone() else {
            self.floors = Some((Arc::new(self.surface()), Paint::new(&self.job.coats).map(Arc::new)));
            return None;
        };
        let Some(bake) = self.shared.bake.get() else {
            let Some(BakeJob { settings, focus, known }) = self.job.bake.take().filter(|_| self.goes_on())
            else {
                return Some(Ok((surface, None, paint)));
            };
            return match Bake::new(std::mem::take(&mut self.job.solids), settings, &focus, &known.0) {
                Ok(bake) => {
                    self.shared.bake.get_or_init(|| Arc::new(bake));
                    None
                }
                Err(error) => Some(Err(error.to_string())),
            };
        };
        if threads::are_allowed() {
            bake.bake_first(threads::useful(), &self.shared.stop);
        } else if bake.bake_next() {
            return None;
        }
        let has_ground =
            self.goes_on() && bake.first_cells().iter().any(|&cell| !bake.cell(cell).triangles.is_empty());
        Some(has_ground.then(|| (surface, Some(bake.clone()), paint)).ok_or_else(|| NOTHING_WALKABLE.into()))
    }

    fn surface(&self) -> Surface {
        let is_near =
            |face: &Face| !Rect::around(face.map(|at| at.xz())).intersection(self.job.area).is_empty();
        let floors = self.job.solids.meshes.iter().flat_map(solids::upward);
        let meshes = self.job.solids.meshes.iter().take_while(|_| self.goes_on());
        Surface::with_terrains(
            floors.take_while(|_| self.goes_on()).filter(is_near),
            &self.job.solids.terrains,
        )
        .with_screens(Screens::new(meshes.map(|it| it.faces.iter().copied().filter(is_near))))
    }

    fn goes_on(&self) -> bool {
        !self.shared.stop.load(Ordering::Relaxed)
    }
}
