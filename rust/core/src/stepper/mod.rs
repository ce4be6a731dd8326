//! The stages of a tick, and what they keep from one to the next. Each stage's arguments are all that it reads and
//! writes.

mod aftermath;
mod collisions;
pub(crate) mod conveying;
mod deciding;
mod formations;
mod passengers;
mod profile;
pub(crate) mod rounds;
mod sorting;
mod waking;

use std::sync::Arc;

use fearless_simd::Level as Simd;
use glam::{Vec2, Vec3};

use self::deciding::Deciding;
pub(crate) use self::deciding::perception;
pub use self::profile::{Profile, Stage};
pub(crate) use self::sorting::{SavedSorting, Sorting};
use crate::agents::Walker;
use crate::base::memory::OutOfMemory;
use crate::base::workers::Workers;
use crate::base::{limits, memory};
use crate::behavior::{News, Record};
use crate::crowd::{Crowd, Roster, presence};
use crate::lod::{Budget, Detail, Policy, Viewpoint, ticks_within};
use crate::motion::{Passers, SteeringParams, TickTiming};
use crate::scenery::{Player, Scenery};

/// The large arrays, and an allowance for the small ones, for routes, clusters and events, and for drawing.
pub(crate) const BYTES_PER_PERSON: usize = size_of::<Record>() + 2 * size_of::<Walker>() + 800;

/// How ticks are run.
#[derive(Clone, Copy, Default)]
pub(crate) struct StepSettings {
    pub steering: SteeringParams,
    pub detail: Detail,
    pub budget: Budget,
    pub has_plain_vectors: bool,
}

#[derive(Default)]
pub(crate) struct Stepper {
    pub settings: StepSettings,
    /// Global.
    pub players: Vec<Player>,
    /// The other crowds of the level.
    pub passers: Vec<Arc<Passers>>,
    /// Global, and relative to the ground's origin.
    given_viewpoints: Vec<Viewpoint>,
    viewpoints: Vec<Viewpoint>,
    /// The same for those that people are drawn for.
    given_cameras: Vec<Viewpoint>,
    cameras: Vec<Viewpoint>,
    workers: Workers,
    sorting: Sorting,
    deciding: Deciding,
    /// Scratch.
    positions: Vec<Vec2>,
    rows: Vec<u32>,
    /// People for whom memory is reserved.
    room: usize,
    profile: Profile,
}

impl Stepper {
    pub fn step(&mut self, crowd: &mut Crowd, scenery: &Scenery, seconds: f32) {
        let Self { settings, sorting, deciding, profile, .. } = self;
        formations::advance(crowd, scenery.networks().grounds(), seconds, &mut self.positions);
        let policy = Policy::new(settings.detail, &self.viewpoints, settings.budget, seconds);
        let mut timing = TickTiming::new(&policy, crowd.time.ticks, seconds);
        waking::wake(&mut crowd.roster, sorting, scenery.networks(), timing, crowd.time, profile.steps);
        look_for_prey(crowd, seconds);
        self.workers.run(crowd.roster.count(), |team| {
            for part in 0..timing.parts {
                timing.part = part;
                let is_sorted_anew =
                    sorting.sort_if_stale(&mut crowd.roster, scenery.networks(), team, timing);
                profile.end(Stage::Sort);
                if is_sorted_anew {
                    sorting.review_clusters(crowd.roster.walkers(), scenery, team, timing);
                    profile.end(Stage::Cluster);
                }
                (profile.steps, profile.decisions) = deciding.find_due(sorting.grid(), timing);
                deciding.decide(crowd, scenery, sorting, team, (timing, settings.steering.side));
                profile.end(Stage::Think);
                for (routes, ground) in crowd.routing.all_mut().iter_mut().zip(scenery.networks().grounds()) {
                    routes.plan(ground, profile.steps, crowd.time.now);
                }
                profile.end(Stage::Plan);
                // Those who have a new task or have asked the way need not wait for the next tick.
                deciding.decide(crowd, scenery, sorting, team, (timing, settings.steering.side));
                profile.end(Stage::Think);
                let simd = if settings.has_plain_vectors { Simd::baseline() } else { Simd::new() };
                sorting.move_walkers(
                    crowd.roster.walkers_mut(),
                    scenery,
                    (settings.steering, simd, &self.passers),
                    team,
                    timing,
                );
                profile.end(Stage::Move);
                crowd.time.now += f64::from(timing.part_seconds());
            }
        });
        (crowd.time.last_tick, crowd.time.ticks) = (seconds, crowd.time.ticks.wrapping_add(1));
        crowd.cues.rewind_while_moving(crowd.time.now, |id| crowd.roster.is_moving(id));
        crowd.cues.finish_clips(crowd.time.now, &mut crowd.events);
        for (id, news) in deciding.take_waiting() {
            match news {
                News::AtConveyor(number, side, is_ready) => {
                    conveying::note(id, (number as usize, side, is_ready), crowd, scenery)
                }
                News::AtStop(from, to) => passengers::offer_place(id, [from, to], crowd, scenery),
                _ => {}
            }
        }
        conveying::run(crowd, scenery, seconds);
        aftermath::end_falls(crowd, scenery, &self.players);
        collisions::meet_players(crowd, scenery, sorting, &mut self.players, &mut self.rows);
        deciding.tell_of_blows(crowd);
        deciding.pass_warnings_on(crowd, scenery, sorting.grid());
        aftermath::clear_corpses(crowd, scenery, &self.viewpoints);
        presence::let_people_out(crowd, scenery);
        rounds::watch_journeys(crowd, scenery, sorting.grid(), seconds);
        rounds::offer_choices(crowd, scenery, seconds);
    }

    #[inline]
    pub fn sorting(&self) -> &Sorting {
        &self.sorting
    }

    /// Relative to the ground's origin.
    #[inline]
    pub fn viewpoints(&self) -> &[Viewpoint] {
        &self.viewpoints
    }

    /// Relative to the ground's origin.
    #[inline]
    pub fn cameras(&self) -> &[Viewpoint] {
        &self.cameras
    }

    /// In place of a step, for people who have been put where they are.
    pub fn sort_unstepped(&mut self, roster: &mut Roster, scenery: &Scenery) {
        roster.drain_touched(|_, _| {});
        self.workers.run(roster.count(), |team| self.sorting.sort_anew(roster, scenery.networks(), team));
        self.profile.end(Stage::Sort);
    }

    pub fn workers(&self) -> &Workers {
        &self.workers
    }

    pub fn profile(&self) -> Profile {
        self.profile
    }

    pub fn room(&self) -> usize {
        self.room
    }

    pub fn begin_profile(&mut self) {
        self.profile.begin();
    }

    pub fn set_threads(&mut self, count: usize) {
        self.workers.resize(count);
    }

    pub fn set_viewpoints(&mut self, viewpoints: Vec<Viewpoint>, origin: Vec3) {
        self.given_viewpoints = viewpoints;
        self.follow_origin(origin);
    }

    /// It leaves out what sees nothing.
    pub fn set_cameras(&mut self, cameras: &[Viewpoint], origin: Vec3) {
        self.given_cameras = cameras.iter().copied().filter(Viewpoint::is_camera).collect();
        self.follow_origin(origin);
    }

    /// They go along with the level, until they are set again.
    pub fn shift_viewpoints(&mut self, by: Vec3) {
        self.players.iter_mut().for_each(|it| it.position += by);
        self.given_viewpoints.iter_mut().chain(&mut self.given_cameras).for_each(|it| *it = it.moved(by));
    }

    pub fn follow_origin(&mut self, origin: Vec3) {
        for (own, given) in
            [(&mut self.viewpoints, &self.given_viewpoints), (&mut self.cameras, &self.given_cameras)]
        {
            own.clear();
            own.extend(given.iter().filter(|it| it.position.is_finite()).map(|it| it.moved(-origin)));
        }
    }

    /// Goes on with another crowd, of which so many were stepped in the last tick.
    pub fn restart(&mut self, sorting: Sorting, steps: usize) {
        self.players.clear();
        (self.sorting, self.room, self.profile.steps) = (sorting, 0, steps);
    }

    /// Reserves what ticks need for so many `people`, in `roster` too.
    pub fn reserve(&mut self, roster: &mut Roster, people: usize) -> Result<(), OutOfMemory> {
        memory::check_room(people - self.room, BYTES_PER_PERSON)?;
        (roster.reserve(people))
            .and_then(|()| self.sorting.reserve(people))
            .and_then(|()| self.deciding.reserve(people))
            .and_then(|()| memory::reserve(&mut self.positions, people.min(limits::GROUP)))
            .map_err(|_| OutOfMemory { bytes: (people - self.room) * BYTES_PER_PERSON })?;
        self.room = people;
        Ok(())
    }
}

/// Notes now and then where those are who are hunted.
fn look_for_prey(crowd: &mut Crowd, tick: f32) {
    /// Seconds.
    const EVERY: f32 = 0.55;
    for (number, kind) in crowd.prey.0.iter_mut().enumerate() {
        let is_due = crowd
            .time
            .ticks
            .wrapping_add(5 * (number % 32) as u8 + 3)
            .is_multiple_of(ticks_within(EVERY, tick));
        match (kind.hunters, kind.sightings()) {
            (0, None) => {}
            (0, Some(_)) => kind.set_sightings(None),
            (_, Some(_)) if !is_due => {}
            _ => kind.look(crowd.roster.walkers(), crowd.roster.records()),
        }
    }
}
