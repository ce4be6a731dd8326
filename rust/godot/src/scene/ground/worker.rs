//! Bakes a level and indexes its floors, on a thread of its own.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

use gentio_core::{Bake, BakeSettings, BakedTiles, Rect, Solid, Surface};
use gentio_core::{Coat, Paint};
use glam::{Vec3, Vec3Swizzles};

use super::geometry::solids;
use crate::convert::Face;

const NOTHING_WALKABLE: &str = "the bake found nowhere to walk. Check that the floor faces up, is wider \
    than 1 m, is no steeper than max_slope and lies within bake_bounds";

/// All in the level's coordinates.
pub struct Job {
    pub solids: Vec<Solid>,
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
    outcome: Receiver<Outcome>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub fn start(job: Job) -> Result<Self, String> {
        let (shared, (sender, outcome)) = (Arc::<Shared>::default(), channel());
        let theirs = shared.clone();
        let thread =
            Builder::new().name("gentio bake".into()).spawn(move || _ = sender.send(work(job, &theirs)));
        let problem = |error| format!("no thread starts to read its ground: {error}. Close some programs");
        Ok(Self { shared, outcome, thread: Some(thread.map_err(problem)?) })
    }

    /// The share that is done.
    pub fn progress(&self) -> f32 {
        self.shared.bake.get().map_or(0.0, |bake| bake.progress())
    }

    /// The outcome, once, if it comes within `patience`.
    pub fn wait(&self, patience: Duration) -> Option<Outcome> {
        match self.outcome.recv_timeout(patience) {
            Ok(outcome) => Some(outcome),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Err("its ground could not be read. See the Output".into()))
            }
        }
    }
}

impl Drop for Worker {
    /// It does not wait: sorting a large level's faces cannot be stopped, and takes up to a second.
    fn drop(&mut self) {
        self.shared.stop.store(true, Ordering::Relaxed);
        self.thread.take().into_iter().for_each(keep_thread);
    }
}

/// For one that nobody waits for.
pub fn keep_thread(thread: JoinHandle<()>) {
    let mut threads = stopped();
    threads.push(thread);
    threads.extract_if(.., |thread| thread.is_finished()).for_each(|thread| _ = thread.join());
}

/// No thread must outlive the library's code.
pub fn wait_for_stopped_bakes() {
    stopped().drain(..).for_each(|thread| _ = thread.join());
}

/// The threads that have been told to stop, and may not have yet.
fn stopped() -> MutexGuard<'static, Vec<JoinHandle<()>>> {
    static THREADS: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());
    THREADS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn work(Job { solids, coats, area, bake }: Job, shared: &Shared) -> Outcome {
    let goes_on = || !shared.stop.load(Ordering::Relaxed);
    let is_near = |face: &Face| !Rect::around(face.map(|at| at.xz())).intersection(area).is_empty();
    let floors = solids.iter().flat_map(solids::upward);
    let paint = Paint::new(&coats).map(Arc::new);
    let surface = Arc::new(Surface::new(floors.take_while(|_| goes_on()).filter(is_near)));
    let Some(BakeJob { settings, focus, known }) = bake.filter(|_| goes_on()) else {
        return Ok((surface, None, paint));
    };
    let bake = Arc::new(Bake::new(solids, settings, &focus, &known.0).map_err(|error| error.to_string())?);
    shared.bake.get_or_init(|| bake.clone()).bake_first(gentio_core::threads::useful(), &shared.stop);
    let has_ground =
        goes_on() && bake.first_cells().iter().any(|&cell| !bake.cell(cell).triangles.is_empty());
    has_ground.then_some((surface, Some(bake), paint)).ok_or_else(|| NOTHING_WALKABLE.into())
}
