//! A ground that changes in play. The new one is built on a thread of its own, and takes over between two ticks.

use std::sync::Arc;
use std::thread::JoinHandle;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::ground::footprint::Corners;
use crate::ground::{Ground, GroundError, Level, Spot, Terrain, Triangle};
use crate::motion::Hole;
use crate::people::Role;
use crate::places::{Place, Sites};
use crate::world::scenery::networks::Networks;
use crate::world::{Event, World};

/// A build has a tick for so many triangles, and the first are built at once. So when it takes over does not
/// depend on the machine.
const TRIANGLES_PER_TICK: usize = 400;

#[derive(Default)]
pub(crate) struct Renewal {
    /// What the ground in force was made of, and the level that is wanted in its place.
    pub level: Arc<Level>,
    pub holes: Vec<Hole>,
    /// Of all the ground that the crowd has had.
    pub corners: Corners,
    wanted: Option<Arc<Level>>,
    build: Option<Build>,
    /// Whether a tick goes on without a build that is late.
    never_waits: bool,
    /// Whether the level has no ground. The last one stays in force, with nobody on it.
    pub has_no_ground: bool,
    problem: Option<GroundError>,
}

struct Build {
    level: Arc<Level>,
    holes: Vec<Hole>,
    ticks_left: usize,
    /// None only while it is dropped.
    work: Option<JoinHandle<Result<Built, GroundError>>>,
}

pub(crate) struct Built {
    pub networks: Networks,
    corners: Corners,
    /// With no visitors, but surveyed.
    sites: Sites,
    /// For each new ground, its triangles by their corners.
    triangles: Vec<FxHashMap<[u32; 9], u32>>,
}

impl Drop for Build {
    /// The thread must not outlive the library's code.
    fn drop(&mut self) {
        self.work.take().map(JoinHandle::join);
    }
}

fn corners(triangle: &Triangle) -> [u32; 9] {
    std::array::from_fn(|index| triangle.point(index / 3)[index % 3].to_bits())
}

/// The grounds that `layers` open come first.
pub(crate) fn build(
    level: &Level,
    holes: &[Hole],
    origin: Vec3,
    layers: &[u32],
    roles: &[Role],
    places: &[Place],
) -> Result<Built, GroundError> {
    let mut networks = Networks::new(Terrain::new(level, &Hole::patch(holes), Some(origin))?);
    layers.iter().for_each(|&layers| _ = networks.ground_for(layers));
    networks.serve(roles);
    let sites = Sites::new(places, roles, &networks.grounds, origin, Sites::default());
    let index = |ground: &Ground| ground.triangles().iter().map(corners).zip(0..).collect();
    Ok(Built {
        triangles: networks.grounds.iter().map(index).collect(),
        networks,
        sites,
        corners: Corners::of(level),
    })
}

impl World {
    pub(crate) fn lay_first_ground(&mut self, level: Level) -> Result<(), GroundError> {
        let holes = self.obstacles.holes(f64::MAX);
        self.networks = Networks::new(Terrain::new(&level, &Hole::patch(&holes), None)?);
        self.networks.serve(self.roles.rows());
        self.obstacles.start_at(self.networks.terrain.origin);
        self.renewal.corners.add(Corners::of(&level).hashes());
        (self.renewal.level, self.renewal.holes) = (Arc::new(level), holes);
        Ok(())
    }

    /// Replaces the level of a started crowd, some ticks from now.
    pub fn set_level(&mut self, level: Level) {
        self.renewal.wanted = Some(Arc::new(level));
    }

    /// With `true`, ticks go on while a new ground is late. The crowd then depends on the machine's speed.
    pub fn set_never_waits(&mut self, never_waits: bool) {
        self.renewal.never_waits = never_waits;
    }

    /// Why the last new level was refused, once.
    pub fn take_ground_problem(&mut self) -> Option<GroundError> {
        self.renewal.problem.take()
    }

    /// Whether a new ground is wanted, or on its way.
    pub fn is_renewing_ground(&self) -> bool {
        self.renewal.wanted.is_some() || self.renewal.build.is_some()
    }

    pub(crate) fn renew_ground(&mut self) {
        if self.renewal.build.is_none()
            && (self.renewal.wanted.is_some() || !self.obstacles.has_holes(&self.renewal.holes, self.now))
        {
            self.begin_build(self.obstacles.holes(self.now));
        }
        let Some(build) = &mut self.renewal.build else { return };
        let is_late = self.renewal.never_waits && build.work.as_ref().is_some_and(|work| !work.is_finished());
        if build.ticks_left == 0 && !is_late {
            self.finish_build();
        } else {
            build.ticks_left = build.ticks_left.saturating_sub(1);
        }
    }

    /// Waits until the ground in force is that of the wanted level.
    pub fn catch_up_ground(&mut self) {
        self.finish_build();
        if self.renewal.wanted.is_some() {
            self.begin_build(self.renewal.holes.clone());
            self.finish_build();
        }
    }

    fn begin_build(&mut self, holes: Vec<Hole>) {
        let level = self.renewal.wanted.take().unwrap_or_else(|| Arc::clone(&self.renewal.level));
        let triangles: usize =
            level.patches.iter().chain(&level.marks).map(|patch| patch.triangles.len()).sum();
        let given = (
            Arc::clone(&level),
            holes.clone(),
            self.networks.terrain.origin,
            self.roles.rows().to_vec(),
            self.places.clone(),
        );
        let thread = std::thread::Builder::new().name("gentio-ground".into());
        match thread.spawn(move || build(&given.0, &given.1, given.2, &[], &given.3, &given.4)) {
            Ok(work) => {
                self.renewal.build =
                    Some(Build { level, holes, ticks_left: triangles / TRIANGLES_PER_TICK, work: Some(work) })
            }
            // The next tick tries again.
            Err(_) => self.renewal.wanted = Some(level),
        }
    }

    fn finish_build(&mut self) {
        let Some(mut build) = self.renewal.build.take() else { return };
        self.renewal.holes = std::mem::take(&mut build.holes);
        match build.work.take().and_then(|work| work.join().ok()) {
            Some(Ok(built)) => {
                (self.renewal.level, self.renewal.has_no_ground) = (Arc::clone(&build.level), false);
                self.move_onto(built);
                self.bring_back();
                self.events.push(Event::GroundChanged);
            }
            Some(Err(GroundError::Empty)) => {
                (self.renewal.level, self.renewal.has_no_ground) = (Arc::clone(&build.level), true);
                self.send_away(self.roster.rows.iter().map(|it| it.who.id).collect());
                self.events.push(Event::GroundChanged);
            }
            Some(Err(problem)) => self.renewal.problem = Some(problem),
            None => {}
        }
    }

    /// Puts a new ground in force. Those who have none of it near them go away.
    pub(crate) fn move_onto(&mut self, Built { mut networks, sites, triangles, corners: hashes }: Built) {
        self.renewal.corners.add(hashes.hashes());
        networks.serve(self.roles.rows());
        let same = |former: &Networks, from: u32, to: u32, spot: Spot| {
            let corners = corners(former.grounds[from as usize].triangle(spot.triangle));
            Some(Spot { triangle: *triangles.get(to as usize)?.get(&corners)?, ..spot })
        };
        self.send_away(self.stranded_on(&networks, |from, to, spot| same(&self.networks, from, to, spot)));
        let former = std::mem::replace(&mut self.networks, networks);
        self.resettle(&former.grounds, |from, to, spot| same(&former, from, to, spot));
        self.sites.take_floors_from(sites);
        self.lay_out_places();
        self.finish_resettling();
    }
}
