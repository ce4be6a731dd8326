//! The whole crowd: commands in, a tick, and a snapshot and events out.

use crate::base::{Event, Id, Refusal};
use crate::commands::{Command, Reply, Setting, exploring};
use crate::crowd::{Alarms, Crowd, Roster};
use crate::groups::Groups;
use crate::nav::level::{GroundError, Level};
use crate::network::History;
use crate::save::{LoadError, Save};
use crate::saving::{EarlySave, Start};
use crate::scenery::COMPANY_SHARE;
use crate::scenery::{FirstGround, Scenery};
use crate::snapshot::Snapshot;
use crate::stepper::Stepper;
use crate::{commands, saving};

/// Room for more events than this is given back.
const KEPT_EVENTS: usize = 200_000;

/// A crowd. People can be spawned and given orders before [`World::start`] gives it a level.
#[derive(Default)]
pub struct World {
    scenery: Scenery,
    crowd: Crowd,
    stepper: Stepper,
    /// One that was loaded before the start. Its people are away until then.
    early_save: Option<Box<EarlySave>>,
    history: History,
}

impl World {
    /// An empty crowd with the default roles, whose ids count from `first_id`.
    pub fn new(first_id: Id) -> Self {
        let crowd =
            Crowd { roster: Roster::new(first_id, 0), company_share: COMPANY_SHARE, ..Crowd::default() };
        Self { crowd, ..Self::default() }
    }

    /// An empty crowd with this one's settings, whose ids go on from this one's.
    pub fn successor(&self) -> Self {
        let mut next = Self::new(self.crowd.roster.next_id());
        next.scenery.set_day(self.scenery.day());
        next.crowd.company_share = self.crowd.company_share;
        next.crowd.corpses = self.crowd.corpses;
        next.crowd.open_world = self.crowd.open_world;
        next.crowd.is_lockstep = self.crowd.is_lockstep;
        next.crowd.mirror = self.crowd.mirror.as_ref().map(|_| Box::default());
        next.history = self.history.successor();
        next.stepper.settings.steering.side = self.stepper.settings.steering.side;
        next.crowd.alarms = Alarms::new(Vec::new(), self.crowd.alarms.last_id());
        next.crowd.groups = Groups::after(self.crowd.groups.last_id());
        next
    }

    /// Has the ids of a crowd that has never had anyone count from `first_id`.
    pub fn count_ids_from(&mut self, first_id: Id) {
        if self.crowd.roster.added() == 0 && self.crowd.count() == 0 {
            self.crowd.roster.count_from(first_id);
        }
    }

    /// Gives the crowd its ground. It does nothing to a crowd that has started.
    pub fn start(&mut self, level: Level) -> Result<Start, GroundError> {
        if self.scenery.is_started() { Ok(Start::Fresh) } else { self.start_on(self.prepare_start(level)()?) }
    }

    /// The long part of a start, for any thread. The crowd can be used meanwhile.
    pub fn prepare_start(
        &self,
        level: Level,
    ) -> impl FnOnce() -> Result<FirstGround, GroundError> + Send + use<> {
        self.scenery.prepare_start(level)
    }

    /// The rest of it.
    pub fn start_on(&mut self, ground: FirstGround) -> Result<Start, GroundError> {
        let Self { crowd, scenery, stepper, early_save, .. } = self;
        if scenery.is_started() {
            return Ok(Start::Fresh);
        }
        commands::ground::start(ground, crowd, scenery, stepper)?;
        let start = early_save.take().map_or(Start::Fresh, |early| early.resume(crowd, scenery, stepper));
        commands::stations::staff(crowd, scenery, stepper);
        exploring::take_pending(crowd, scenery);
        Ok(start)
    }

    /// A command that is refused changes nothing.
    pub fn apply(&mut self, command: impl Into<Command>) -> Result<Reply, Refusal> {
        let command = command.into();
        command.check()?;
        match command {
            Command::Set(Setting::Seed(_)) if self.early_save.is_some() => Ok(Reply::new()),
            Command::Set(Setting::History(ticks)) => {
                self.history.set_length(ticks);
                Ok(Reply::new())
            }
            command => {
                if let Command::Set(Setting::Replica(true)) = command {
                    self.early_save = None;
                }
                let reply = commands::apply(command, &mut self.crowd, &mut self.scenery, &mut self.stepper);
                self.crowd.roster.file_strays();
                reply
            }
        }
    }

    /// Lets `seconds` pass, if the crowd has started.
    pub fn tick(&mut self, seconds: f32) {
        let Self { crowd, scenery, stepper, .. } = self;
        if !scenery.is_started() || !seconds.is_finite() || seconds <= 0.0 {
            return;
        }
        stepper.begin_profile();
        if let Some(ground) = scenery.poll_ground(crowd.time.now) {
            commands::ground::take_up(ground, crowd, scenery, stepper);
        }
        crowd.tick_count = crowd.tick_count.wrapping_add(1);
        if crowd.mirror.is_some() {
            exploring::look_ahead(crowd, scenery, seconds);
            scenery.pass(seconds);
            return commands::showing::run(seconds, crowd, scenery, stepper);
        }
        commands::carriers::run(crowd, scenery, stepper);
        exploring::take_pending(crowd, scenery);
        exploring::look_ahead(crowd, scenery, seconds);
        let day = scenery.day();
        scenery.pass(seconds);
        commands::routines::follow_clock(day, false, crowd, scenery);
        commands::routines::run(seconds, crowd, scenery);
        commands::doors::run(seconds, crowd, scenery, stepper);
        commands::open_world::run(seconds, crowd, scenery, stepper);
        commands::sources::let_people_in(seconds, crowd, scenery, stepper);
        commands::stations::staff(crowd, scenery, stepper);
        stepper.step(crowd, scenery, seconds);
        commands::carriers::carry(seconds, crowd, scenery);
        self.history.note(Snapshot::new(crowd, scenery, stepper));
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    #[inline]
    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot::new(&self.crowd, &self.scenery, &self.stepper)
    }

    /// Hands over what has happened since the last call, oldest first.
    pub fn take_events(&mut self, into: &mut impl Extend<Event>) {
        into.extend(self.crowd.events.drain(..));
        self.crowd.events.shrink_to(KEPT_EVENTS);
    }

    /// Why the last new level was refused, once.
    pub fn take_ground_problem(&mut self) -> Option<GroundError> {
        self.scenery.builder_mut().take_problem()
    }

    /// `untold` are events that were taken and are still due, and `engine` is the engine's own part. A new ground
    /// that is on its way takes over first.
    pub fn save(&mut self, untold: &[Event], engine: &[u8]) -> Result<Vec<u8>, Refusal> {
        if self.crowd.mirror.is_some() {
            return Err(Refusal::Replica);
        }

        commands::ground::catch_up(&mut self.crowd, &mut self.scenery, &mut self.stepper);
        self.crowd.orders.wait_anew();
        saving::save(&self.crowd, &self.scenery, &self.stepper, untold, engine)
    }

    /// Replaces the crowd. The events that follow lead from what the game has been told, which leaves out `untold`,
    /// to the crowd of the save. Returns those of the former crowd whose removal they tell of.
    ///
    /// Before the start everyone is away, and the level is judged at the start.
    pub fn load(&mut self, mut save: Save, untold: &[Event]) -> Result<Vec<Id>, LoadError> {
        if self.crowd.mirror.is_some() {
            return Err(LoadError::Replica);
        }
        let Self { crowd, scenery, stepper, early_save, history } = self;
        commands::ground::catch_up(crowd, scenery, stepper);
        let day = early_save.as_ref().map_or(scenery.day(), |early| early.day);
        let removed = saving::load(&mut save, untold, crowd, scenery, stepper)?;
        *history = history.successor();
        *early_save = (!scenery.is_started()).then(|| Box::new(EarlySave { save, day }));
        Ok(removed)
    }
}
