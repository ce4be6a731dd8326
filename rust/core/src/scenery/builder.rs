//! A ground that changes in play. New tiles are made on a thread of their own, or else a few in each
//! tick, and take over between two ticks.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::thread::JoinHandle;

use gentio_bake::Cell;

use super::area;
use crate::agents::RoleTable;
use crate::base::threads;
use crate::nav::level::Tracts;
use crate::nav::level::{Blueprint, GroundError, Level, Link, Patch};
use crate::nav::{Hole, Job, Networks, Stepwise, Tiled};

/// A build has a tick for so many triangles, and the first are built at once. So when it takes over does not
/// depend on the machine.
const TRIANGLES_PER_TICK: usize = 400;
/// The ticks that it has for each cell that it has to bake.
const TICKS_PER_BAKE: usize = 2;

#[derive(Default)]
pub(crate) struct GroundBuilder {
    wanted: Blueprint,
    /// The level as it was last given and as it was last accepted, and the decks and rides that carriers add to it.
    given: [Arc<Level>; 2],
    additions: (Vec<Arc<Patch>>, Vec<Link>),
    /// Each change of what is wanted has a number. These are the latest, and that of the ground in force.
    latest: u64,
    in_force: u64,
    cells_in_force: BTreeSet<Cell>,
    build: Option<Build>,
    never_waits: bool,
    problem: Option<GroundError>,
}

struct Build {
    number: u64,
    cells: BTreeSet<Cell>,
    ticks_left: usize,
    /// None only while it is dropped.
    work: Option<Work>,
}

enum Work {
    /// Each tick does its share.
    Stepwise(Stepwise),
    Running(JoinHandle<Tiled>),
}

impl Drop for Build {
    /// The thread must not outlive the library's code.
    fn drop(&mut self) {
        if let Some(Work::Running(thread)) = self.work.take() {
            thread.join().ok();
        }
    }
}

impl GroundBuilder {
    pub fn wanted(&self) -> &Blueprint {
        &self.wanted
    }

    /// The number of the latest change that is wanted, and that of the last which is in force.
    pub fn changes(&self) -> [u64; 2] {
        [self.latest, self.in_force]
    }

    /// The further cells of the bake that the ground has.
    pub fn cells_in_force(&self) -> &BTreeSet<Cell> {
        &self.cells_in_force
    }

    /// Whether a new ground is wanted, or on its way.
    pub fn is_behind(&self) -> bool {
        self.latest != self.in_force
    }

    pub fn want_level(&mut self, level: Level) {
        self.given[0] = Arc::new(level);
        self.compose();
    }

    pub fn want_additions(&mut self, patches: Vec<Arc<Patch>>, links: Vec<Link>) {
        let (former, is_none) = (&self.additions, patches.is_empty() && links.is_empty());
        if !(is_none && former.0.is_empty() && former.1.is_empty()) {
            self.additions = (patches, links);
            self.compose();
        }
    }

    /// Without what carriers add.
    pub fn level(&self) -> &Level {
        &self.given[1]
    }

    pub(super) fn start_with(&mut self, level: &Arc<Level>) {
        self.given = [level, level].map(Arc::clone);
    }

    fn compose(&mut self) {
        let (mut level, (patches, links)) = (Arc::clone(&self.given[0]), &self.additions);
        if !(patches.is_empty() && links.is_empty()) {
            Arc::make_mut(&mut level).patches.extend_from_slice(patches);
            Arc::make_mut(&mut level).links.extend_from_slice(links);
        }
        (self.wanted.level, self.latest) = (level, self.latest + 1);
    }

    pub(super) fn want_holes(&mut self, holes: Vec<Hole>) {
        (self.wanted.holes, self.latest) = (Arc::new(holes), self.latest + 1);
    }

    pub(super) fn want_tracts(&mut self, tracts: Tracts) {
        if !tracts.are_like(&self.wanted.tracts) {
            (self.wanted.tracts, self.latest) = (Arc::new(tracts), self.latest + 1);
        }
    }

    /// Says whether any of them is new.
    pub fn want_cells(&mut self, cells: impl IntoIterator<Item = Cell>) -> bool {
        let before = self.wanted.further_cells.len();
        cells.into_iter().for_each(|cell| _ = self.wanted.further_cells.insert(cell));
        let is_new = self.wanted.further_cells.len() > before;
        self.latest += u64::from(is_new);
        is_new
    }

    /// With `true`, ticks go on while a new ground is late.
    pub fn set_never_waits(&mut self, never_waits: bool) {
        self.never_waits = never_waits;
    }

    /// Why the last new level was refused, once.
    pub fn take_problem(&mut self) -> Option<GroundError> {
        self.problem.take()
    }

    /// Notes that `networks` were built elsewhere.
    pub(super) fn follow(&mut self, networks: &Networks) {
        (self.wanted, self.in_force, self.build) = (networks.blueprint().clone(), self.latest, None);
        self.cells_in_force.clone_from(&self.wanted.further_cells);
    }

    /// Begins the build that is wanted, unless one is under way. With `is_awaited`, it needs no thread.
    pub(super) fn begin(&mut self, networks: &mut Networks, roles: &RoleTable, is_awaited: bool) {
        if self.build.is_some() || !self.is_behind() {
            return;
        }
        let bakes = self.wanted.further_cells.len().saturating_sub(networks.blueprint().further_cells.len());
        let job = match networks.begin(self.wanted.clone(), area::accesses(roles, &self.wanted.tracts)) {
            Ok(job) => job,
            Err(problem) => {
                // All else that is wanted is tried on the level as it was.
                (self.wanted.level, self.problem) = (Arc::clone(&networks.blueprint().level), Some(problem));
                self.given[0] = Arc::clone(&self.given[1]);
                return self.begin(networks, roles, is_awaited);
            }
        };
        self.given[1] = Arc::clone(&self.given[0]);
        let ticks_left = job.work() / TRIANGLES_PER_TICK + bakes * TICKS_PER_BAKE;
        let is_due = is_awaited || ticks_left == 0 && !self.never_waits;
        self.build = Some(Build {
            number: self.latest,
            cells: self.wanted.further_cells.clone(),
            ticks_left,
            work: Some(Work::new(job, is_due)),
        });
    }

    /// Counts a tick, and finishes the build if it is due.
    pub(super) fn poll(&mut self) -> Option<Tiled> {
        let build = self.build.as_mut()?;
        let is_done = build.work.as_mut()?.go_on(build.ticks_left, self.never_waits);
        let is_late = self.never_waits && !is_done;
        if build.ticks_left == 0 && !is_late {
            return self.finish();
        }
        build.ticks_left = build.ticks_left.saturating_sub(1);
        None
    }

    pub(super) fn finish(&mut self) -> Option<Tiled> {
        let mut build = self.build.take()?;
        (self.in_force, self.cells_in_force) = (build.number, std::mem::take(&mut build.cells));
        match build.work.take()? {
            Work::Stepwise(job) => Some(job.finish()),
            Work::Running(thread) => thread.join().ok(),
        }
    }
}

impl Work {
    /// If no thread starts, the ticks do the job.
    fn new(job: Job, is_due: bool) -> Self {
        if is_due {
            return Self::Stepwise(Stepwise::new(job));
        }
        let shared = job.clone();
        let thread = threads::spawn("gentio-ground", move || shared.run());
        thread.map_or_else(|| Self::Stepwise(Stepwise::new(job)), Self::Running)
    }

    /// Does one tick's share of what has no thread. Says whether all is done.
    fn go_on(&mut self, ticks_left: usize, may_be_late: bool) -> bool {
        match self {
            Self::Stepwise(job) => {
                let share = if may_be_late { 1 } else { job.steps_left().div_ceil(ticks_left + 1) };
                (0..share).for_each(|_| _ = job.step());
                job.steps_left() == 0
            }
            Self::Running(thread) => thread.is_finished(),
        }
    }
}
