//! The whole crowd, and one tick of it.

mod event;
mod orders;
mod queries;
mod refusal;
mod roster;
mod saving;
mod scenery;
mod settings;
mod stages;

use std::collections::BTreeMap;

use fearless_simd::Level;
use glam::Vec2;

use crate::detail::{Budget, Detail, Eye, Policy};
use crate::groups::Groups;
use crate::minds::{Alarm, Quarry, Thought};
use crate::motion::{Grid, Manners, Motion, Obstacles, Tempo};
use crate::people::RoleTable;
use crate::places::{Crossing, Crossings, Place, Sites};
use crate::workers::{Team, Workers};
pub use event::{Event, Notice};
use orders::EarlyOrder;
pub use queries::floors::Floors;
pub use queries::nearby::Selection;
pub use queries::poses::Pose;
pub use queries::{Census, Person};
pub use refusal::Refusal;
use roster::Roster;
use roster::away::Away;
pub use roster::population::COMPANY_SHARE;
use saving::EarlySave;
pub use saving::Start;
use scenery::networks::Networks;
use scenery::renewal::Renewal;
use stages::days::Clock;
pub use stages::profile::{Profile, Stage};
use stages::sorting::Sorting;
pub use stages::sources::Source;

/// Names one person. It is never used again.
pub type Id = i64;

/// A crowd. People can be spawned and given orders before [`World::start`] gives it a level.
#[derive(Default)]
pub struct World {
    seed: u64,
    /// Seconds since the start, and in the last tick.
    now: f64,
    last_tick: f32,
    /// Counts the finished ticks, and wraps round.
    ticks: u8,
    manners: Manners,
    detail: Detail,
    budget: Budget,
    /// Relative to the ground's origin.
    eyes: Vec<Eye>,
    obstacles: Obstacles,
    roles: RoleTable,
    places: Vec<Place>,
    /// Empty until the start.
    networks: Networks,
    renewal: Renewal,
    sites: Sites,
    /// As they were given, and on the ground.
    given_crossings: Vec<Crossing>,
    crossings: Crossings,
    sources: Vec<Source>,
    clock: Clock,
    company_share: f32,
    offers_all: bool,
    groups: Groups,
    alarms: Vec<Alarm>,
    last_alarm: u32,
    quarries: Vec<Quarry>,
    roster: Roster,
    away: Away,
    /// People for whom memory is reserved.
    room: usize,
    early_save: Option<Box<EarlySave>>,
    /// Orders that wait for the ground.
    early_orders: BTreeMap<Id, EarlyOrder>,
    grid: Grid,
    sorting: Sorting,
    thoughts: Vec<Thought>,
    /// Left for the end of the tick: who has a warning to pass on, and who has reached an exit.
    tellers: Vec<Id>,
    departures: Vec<Id>,
    /// Scratch.
    slots: Vec<u32>,
    positions: Vec<Vec2>,
    events: Vec<Event>,
    workers: Workers,
    has_plain_vectors: bool,
    profile: Profile,
}

impl World {
    /// An empty crowd with the default roles, whose ids count from `first_id`.
    pub fn new(first_id: Id) -> Self {
        Self { roster: Roster::new(first_id), company_share: COMPANY_SHARE, ..Self::default() }
    }

    /// An empty crowd with this one's clock and share of company, whose ids go on from this one's.
    pub fn successor(&self) -> Self {
        let groups = Groups { last_id: self.groups.last_id, ..Groups::default() };
        Self {
            clock: self.clock,
            company_share: self.company_share,
            last_alarm: self.last_alarm,
            groups,
            ..Self::new(self.next_id())
        }
    }

    /// Lets `seconds` pass, if the crowd has started.
    pub fn tick(&mut self, seconds: f32) {
        if !self.is_started() || !seconds.is_finite() || seconds <= 0.0 {
            return;
        }
        self.profile.begin();
        self.obstacles.age(self.now);
        self.renew_ground();
        if !self.is_renewing_ground() {
            self.take_early_orders();
        }
        self.run_clock(seconds);
        self.let_people_in(seconds);
        self.muster(seconds);
        let (workers, eyes) = (std::mem::take(&mut self.workers), std::mem::take(&mut self.eyes));
        let policy = Policy::new(self.detail, &eyes, self.budget, seconds);
        let mut tempo = Tempo::new(&policy, self.ticks, seconds);
        self.wake(seconds);
        workers.run(self.roster.count(), |team| {
            for part in 0..tempo.parts {
                tempo.part = part;
                self.step(team, tempo);
            }
        });
        (self.workers, self.eyes) = (workers, eyes);
        (self.last_tick, self.ticks) = (seconds, self.ticks.wrapping_add(1));
        self.pass_warnings_on();
        self.let_people_out();
        self.offer_choices(seconds);
    }

    fn step(&mut self, team: Team, tempo: Tempo) {
        let is_sorted_anew = self.sort_if_stale(team, tempo);
        self.profile.end(Stage::Sort);
        if is_sorted_anew {
            self.review_clusters(team, tempo);
            self.profile.end(Stage::Cluster);
        }
        self.call_the_roll(tempo);
        self.think(team, tempo);
        self.profile.end(Stage::Think);
        self.plan_routes();
        self.profile.end(Stage::Plan);
        // Those who have a new task or have asked the way need not wait for the next tick.
        self.think(team, tempo);
        self.profile.end(Stage::Think);

        let level = if self.has_plain_vectors { Level::baseline() } else { Level::new() };
        let (scene, (company, leads)) =
            (self.networks.scene(&self.grid, &self.obstacles), self.sorting.clusters());
        Motion { scene, tempo, manners: self.manners, level, company }.step(
            team,
            &mut self.roster.walkers,
            leads,
        );
        self.grid.publish(team, &self.roster.walkers, tempo.now);
        self.profile.end(Stage::Move);
        self.now += f64::from(tempo.part_seconds());
    }

    pub fn is_started(&self) -> bool {
        !self.networks.grounds.is_empty()
    }

    /// Hands over what has happened since the last call, oldest first.
    pub fn take_events(&mut self, into: &mut impl Extend<Event>) {
        into.extend(self.events.drain(..));
    }
}
