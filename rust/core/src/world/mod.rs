//! The whole crowd, and one tick of it.

mod event;
mod networks;
mod orders;
mod population;
mod queries;
mod refusal;
mod roster;
mod scenery;
mod starts;
mod tasks;
mod thinking;

use std::collections::BTreeMap;

use crate::minds::Thought;
use crate::motion::{self, Grid, Manners, Scene, Span};
use crate::people::RoleTable;
use crate::places::{Place, Sites};
use crate::workers::{Team, Workers};
pub use event::{Event, Notice};
use networks::Networks;
use orders::Target;
pub use queries::{Person, Pose};
pub use refusal::Refusal;
use roster::Roster;

/// Names one person. It is never used again.
pub type Id = i64;

/// A tick longer than this many seconds is run in several steps.
const LONGEST_STEP: f32 = 0.051;

/// A crowd. People can be spawned and given orders before [`World::start`] gives it a level.
#[derive(Default)]
pub struct World {
    seed: u64,
    /// Seconds since the start, and in the last tick.
    now: f64,
    last_tick: f32,
    manners: Manners,
    roles: RoleTable,
    places: Vec<Place>,
    /// Empty until the start.
    networks: Networks,
    sites: Sites,
    roster: Roster,
    /// Where people were sent before the start.
    early_orders: BTreeMap<Id, Target>,
    grid: Grid,
    thoughts: Vec<Thought>,
    events: Vec<Event>,
    workers: Workers,
}

impl World {
    /// An empty crowd with the default roles, whose ids count from `first_id`.
    pub fn new(first_id: Id) -> Self {
        Self { roster: Roster::new(first_id), ..Self::default() }
    }

    /// Lets `seconds` pass, if the crowd has started.
    pub fn tick(&mut self, seconds: f32) {
        if !self.is_started() || !seconds.is_finite() || seconds <= 0.0 {
            return;
        }
        let steps = (seconds / LONGEST_STEP).ceil();
        let workers = std::mem::take(&mut self.workers);
        self.last_tick = seconds;
        self.grid.fit(self.count(), self.networks.bounds);
        workers.run(self.count(), |team| {
            for step in 0..steps as u32 {
                self.step(team, Span { seconds: seconds / steps, begins_tick: step == 0 });
            }
        });
        self.workers = workers;
    }

    fn step(&mut self, team: Team, span: Span) {
        let manners = self.manners;
        self.grid.sort(team, &mut self.roster.walkers);
        self.call_the_roll();
        self.think(team);
        self.plan_routes();
        // Those who have a new task or have asked the way need not wait for the next tick.
        self.think(team);
        let scene =
            Scene { terrain: &self.networks.terrain, grounds: &self.networks.grounds, grid: &self.grid };
        motion::step(team, &manners, scene, &mut self.roster.walkers, span);
        self.now += f64::from(span.seconds);
    }

    pub fn is_started(&self) -> bool {
        !self.networks.grounds.is_empty()
    }

    /// Keys every draw from now on.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    /// 0 is one for each core. The result does not depend on it.
    pub fn set_threads(&mut self, count: usize) {
        self.workers.resize(count);
    }

    pub fn set_manners(&mut self, manners: Manners) {
        self.manners = manners;
    }

    /// Hands over what has happened since the last call, oldest first.
    pub fn take_events(&mut self, into: &mut impl Extend<Event>) {
        into.extend(self.events.drain(..));
    }
}
