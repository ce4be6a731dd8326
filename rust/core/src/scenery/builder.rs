//! A ground that changes in play. The new one is built on a thread of its own, and takes over between two ticks.

use std::sync::Arc;
use std::thread::JoinHandle;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::agents::Role;
use crate::nav::ground::footprint::Corners;
use crate::nav::ground::{Ground, GroundError, Level, Spot, Terrain, Triangle};
use crate::nav::{Hole, Networks, Routing};
use crate::zones::{Place, Sites};

/// A build has a tick for so many triangles, and the first are built at once. So when it takes over does not
/// depend on the machine.
const TRIANGLES_PER_TICK: usize = 400;

/// All that a ground is built from.
pub(crate) struct Blueprint {
    pub level: Arc<Level>,
    pub holes: Vec<Hole>,
    pub origin: Vec3,
    /// The grounds that these open come before those of the roles.
    pub first_layers: Vec<u32>,
    pub roles: Vec<Role>,
    pub places: Vec<Place>,
}

pub(crate) struct Built {
    pub networks: Networks,
    pub routing: Routing,
    /// Surveyed on those grounds.
    pub sites: Sites,
    pub triangles: TriangleFinder,
    corners: Corners,
}

/// For each new ground, its triangles by their corners.
pub(crate) struct TriangleFinder(Vec<FxHashMap<[u32; 9], u32>>);

impl TriangleFinder {
    /// A spot of the `former` ground on the new one with this number, if that has the very same triangle.
    pub fn same(&self, former: &Ground, spot: Spot, number: u32) -> Option<Spot> {
        let triangle = *self.0.get(number as usize)?.get(&key(former.triangle(spot.triangle)))?;
        Some(Spot { triangle, ..spot })
    }
}

fn key(triangle: &Triangle) -> [u32; 9] {
    std::array::from_fn(|index| triangle.point(index / 3)[index % 3].to_bits())
}

impl Blueprint {
    pub fn build(&self) -> Result<Built, GroundError> {
        let mut networks =
            Networks::new(Terrain::new(&self.level, &Hole::patch(&self.holes), Some(self.origin))?);
        self.first_layers.iter().for_each(|&layers| _ = networks.ground_for(layers));
        networks.serve(self.roles.iter().map(|role| role.layers));
        let (grounds, index) =
            (networks.grounds(), |ground: &Ground| ground.triangles().iter().map(key).zip(0..).collect());
        Ok(Built {
            routing: Routing::new(grounds),
            sites: Sites::new(&self.places, &self.roles, grounds, self.origin, Sites::default()),
            triangles: TriangleFinder(grounds.iter().map(index).collect()),
            corners: Corners::of(&self.level),
            networks,
        })
    }
}

pub(crate) enum NewGround {
    Built(Box<Built>),
    /// The level has none. The last one stays in force, with nobody on it.
    Nothing,
}

#[derive(Default)]
pub(crate) struct GroundBuilder {
    /// What the ground in force was made of, and the level that is wanted in its place.
    level: Arc<Level>,
    holes: Vec<Hole>,
    wanted: Option<Arc<Level>>,
    corners: Corners,
    build: Option<Build>,
    never_waits: bool,
    has_no_ground: bool,
    problem: Option<GroundError>,
}

struct Build {
    level: Arc<Level>,
    holes: Vec<Hole>,
    ticks_left: usize,
    /// None only while it is dropped.
    work: Option<JoinHandle<Result<Built, GroundError>>>,
}

impl Drop for Build {
    /// The thread must not outlive the library's code.
    fn drop(&mut self) {
        self.work.take().map(JoinHandle::join);
    }
}

impl GroundBuilder {
    pub fn level(&self) -> &Level {
        &self.level
    }

    pub fn holes(&self) -> &[Hole] {
        &self.holes
    }

    /// Of all the ground that the crowd has had.
    pub fn corners(&self) -> &Corners {
        &self.corners
    }

    pub fn has_no_ground(&self) -> bool {
        self.has_no_ground
    }

    /// Whether a new ground is wanted, or on its way.
    pub fn is_behind(&self) -> bool {
        self.wanted.is_some() || self.build.is_some()
    }

    pub fn want(&mut self, level: Level) {
        self.wanted = Some(Arc::new(level));
    }

    /// With `true`, ticks go on while a new ground is late.
    pub fn set_never_waits(&mut self, never_waits: bool) {
        self.never_waits = never_waits;
    }

    /// Why the last new level was refused, once.
    pub fn take_problem(&mut self) -> Option<GroundError> {
        self.problem.take()
    }

    /// Notes what a save knows of earlier ground.
    pub fn add_corners(&mut self, hashes: &[u32]) {
        self.corners.add(hashes.iter().copied());
    }

    /// Notes that the ground in force was built elsewhere, with these.
    pub fn set_holes(&mut self, holes: Vec<Hole>) {
        self.holes = holes;
    }

    pub(super) fn start(&mut self, level: Level, holes: Vec<Hole>) {
        self.corners.add(Corners::of(&level).hashes());
        (self.level, self.holes) = (Arc::new(level), holes);
    }

    pub(super) fn is_building(&self) -> bool {
        self.build.is_some()
    }

    pub(super) fn latest_level(&self) -> Arc<Level> {
        Arc::clone(self.wanted.as_ref().unwrap_or(&self.level))
    }

    pub(super) fn begin(&mut self, blueprint: Blueprint) {
        let (level, holes) = (Arc::clone(&blueprint.level), blueprint.holes.clone());
        let triangles: usize =
            level.patches.iter().chain(&level.marks).map(|patch| patch.triangles.len()).sum();
        // If no thread starts, the next tick tries again.
        if let Ok(work) =
            std::thread::Builder::new().name("gentio-ground".into()).spawn(move || blueprint.build())
        {
            self.wanted = None;
            self.build =
                Some(Build { level, holes, ticks_left: triangles / TRIANGLES_PER_TICK, work: Some(work) });
        }
    }

    /// Counts a tick, and finishes the build if it is due.
    pub(super) fn poll(&mut self) -> Option<NewGround> {
        let build = self.build.as_mut()?;
        let is_late = self.never_waits && build.work.as_ref().is_some_and(|work| !work.is_finished());
        if build.ticks_left == 0 && !is_late {
            return self.finish();
        }
        build.ticks_left = build.ticks_left.saturating_sub(1);
        None
    }

    pub(super) fn finish(&mut self) -> Option<NewGround> {
        let mut build = self.build.take()?;
        self.holes = std::mem::take(&mut build.holes);
        let ground = match build.work.take()?.join().ok()? {
            Ok(built) => {
                self.corners.add(built.corners.hashes());
                NewGround::Built(Box::new(built))
            }
            Err(GroundError::Empty) => NewGround::Nothing,
            Err(problem) => {
                self.problem = Some(problem);
                return None;
            }
        };
        (self.level, self.has_no_ground) = (Arc::clone(&build.level), matches!(ground, NewGround::Nothing));
        Some(ground)
    }
}
