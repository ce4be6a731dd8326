//! Owns the simulation: every change goes in through [`Runner`], and every reading comes out of it.

mod clock;
mod recording;
mod ticker;
mod world_thread;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use gentio_core::{
    Adjustment, Command, Event, FirstGround, GroundError, History, Id, Level, LoadError, Passers,
    PeopleChange, Refusal, Reply, Save, SceneChange, Setting, Snapshot, Start, World,
};

pub use self::clock::TickClock;
pub use self::recording::RecordingFiles;
use self::ticker::Ticker;
use self::world_thread::WorldThread;

const FIRST_ID: Id = 1;
/// The ids of one crowd differ only in so many low bits.
const ID_BITS: u32 = 40;
/// Room for more events than this is given back.
const KEPT_EVENTS: usize = 10_000;

pub struct Runner {
    world: WorldThread,
    ticker: Ticker,
    clock: TickClock,
    /// Those that have happened and are not yet signalled.
    events: VecDeque<Event>,
    /// Whether the crowd may look different since that was last asked.
    has_changed: bool,
    /// As of the hand-over to the simulation's thread, unless a command has changed it since.
    summary: Option<Summary>,
    /// The crowd's time once the ticks that were begun have ended.
    begun_until: f64,
    last_frame: Option<Instant>,
    /// Its people as other crowds were last shown them, and whether they have moved since.
    passers: (Option<Arc<Passers>>, bool),
    is_lockstep: bool,
    is_replica: bool,
}

/// What games ask in every frame, and is answered with no wait.
#[derive(Clone, Copy)]
pub struct Summary {
    pub is_started: bool,
    pub people: usize,
    pub hour: Option<f64>,
    pub day_length: f32,
}

impl Default for Runner {
    fn default() -> Self {
        let (ticker, clock, events) = Default::default();
        Self {
            world: WorldThread::new(World::new(FIRST_ID)),
            ticker,
            clock,
            events,
            has_changed: true,
            summary: None,
            begun_until: 0.0,
            last_frame: None,
            passers: (None, true),
            is_lockstep: false,
            is_replica: false,
        }
    }
}

impl Runner {
    /// The crowd as of the last tick and the changes since. It waits for ticks that are under way.
    pub fn snapshot(&self) -> Snapshot<'_> {
        self.world.get().snapshot()
    }

    pub fn summary(&self) -> Summary {
        self.summary.filter(|_| self.is_busy()).unwrap_or_else(|| {
            let it = self.snapshot();
            Summary {
                is_started: it.is_started(),
                people: it.people().count(),
                hour: it.hour(),
                day_length: it.day_length(),
            }
        })
    }

    /// Whether the simulation's thread has the crowd, so that reading it would wait.
    pub fn is_busy(&self) -> bool {
        !self.world.is_here(Duration::ZERO)
    }

    /// The same at the start of a frame that stands for `real_seconds`. A game that runs faster than the clock, as
    /// with a fixed frame rate, has that long to wait.
    pub fn is_busy_in_frame(&mut self, real_seconds: f64) -> bool {
        let length = Duration::try_from_secs_f64(real_seconds).unwrap_or_default();
        let spent = self.last_frame.map_or(length, |it| it.elapsed());
        let is_here = self.world.is_here(if spent < length / 2 { length - spent } else { Duration::ZERO });
        self.last_frame = Some(Instant::now());
        !is_here
    }

    /// The moment of the crowd that is to be shown, in seconds since its start.
    pub fn shown_time(&self) -> f64 {
        self.clock.lead() + if self.is_busy() { self.begun_until } else { self.snapshot().time() }
    }

    /// Only a command that needs an answer waits for ticks that are under way.
    pub fn apply(&mut self, command: impl Into<Command>) -> Result<Reply, Refusal> {
        let command = command.into();
        match command {
            Command::Set(Setting::Lockstep(is_lockstep)) => self.is_lockstep = is_lockstep,
            Command::Set(Setting::Replica(is_replica)) => self.is_replica = is_replica,
            _ if self.is_replica && command.directs() => return Err(Refusal::Replica),
            _ => {}
        }
        if shows_at_once(&command) {
            (self.has_changed, self.passers.1) = (true, true);
        }
        if changes_summary(&command) {
            self.summary = None;
        }
        if command.needs_answer() {
            return self.world.get_mut().apply(command);
        }
        command.check()?;
        self.world.enqueue(command);
        Ok(Reply::new())
    }

    /// The same for a command that only a replica refuses.
    pub fn submit(&mut self, command: impl Into<Command>) {
        let refusal = self.apply(command).err().filter(|it| *it != Refusal::Replica);
        assert_eq!(refusal, None, "the command has nothing to be refused for");
    }

    /// Whether the crowd has to be the same as other peers', whatever their cameras and their frames.
    pub fn is_lockstep(&self) -> bool {
        self.is_lockstep
    }

    pub fn is_replica(&self) -> bool {
        self.is_replica
    }

    pub fn history(&self) -> &History {
        self.world.get().history()
    }

    /// Has the simulation's thread read the crowd.
    pub fn begin_reading(&mut self, work: impl FnOnce(Snapshot) + Send + 'static) {
        (self.summary, self.begun_until) = (Some(self.summary()), self.snapshot().time());
        self.world.begin(move |world| work(world.snapshot()));
    }

    /// See [`World::prepare_start`].
    pub fn prepare_start(
        &self,
        level: Level,
    ) -> impl FnOnce() -> Result<FirstGround, GroundError> + Send + use<> {
        self.world.get().prepare_start(level)
    }

    pub fn start(&mut self, ground: FirstGround) -> Result<Start, GroundError> {
        (self.has_changed, self.passers.1) = (true, true);
        self.world.get_mut().start_on(ground)
    }

    /// Has the simulation's thread carry out a long command. The outcome is there once that is not busy.
    pub fn begin_command(&mut self, command: Command) -> Receiver<Result<Reply, Refusal>> {
        let (sender, outcome) = channel();
        (self.has_changed, self.summary) = (true, Some(self.summary()));
        self.world.begin(move |world| _ = sender.send(world.apply(command)));
        outcome
    }

    /// For the level's other crowds. While ticks are under way, they are as they were before those.
    pub fn passers(&mut self) -> Option<Arc<Passers>> {
        if self.passers.1 && !self.is_busy() {
            self.passers = (self.snapshot().passers().map(Arc::new), false);
        }
        self.passers.0.clone()
    }

    pub fn id_range(&self) -> i64 {
        self.snapshot().people().next_id() >> ID_BITS
    }

    /// It counts only while the crowd has never had anyone.
    pub fn set_id_range(&mut self, range: i64) {
        self.world.get_mut().count_ids_from(FIRST_ID + (range << ID_BITS));
    }

    /// Why the last new level was refused, once.
    pub fn take_ground_problem(&mut self) -> Option<GroundError> {
        self.world.get_mut().take_ground_problem()
    }

    /// Whether the crowd may look different since the last call.
    pub fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    pub fn clock(&self) -> &TickClock {
        &self.clock
    }

    pub fn clock_mut(&mut self) -> &mut TickClock {
        &mut self.clock
    }

    /// Runs one tick here and now. `budget` is the milliseconds that it may take, or 0.
    pub fn tick(&mut self, budget: f32) {
        (self.has_changed, self.passers.1) = (true, true);
        self.ticker.tick(self.world.get_mut(), 1.0 / self.clock.rate() as f32, budget);
    }

    /// Begins `count` ticks on the simulation's thread, and `then` after them. At `deadline` those after the first
    /// are dropped.
    pub fn begin_ticks(
        &mut self,
        count: u64,
        budget: f32,
        deadline: Instant,
        then: impl FnOnce(Snapshot) + Send + 'static,
    ) {
        let (ticker, seconds) = (self.ticker.clone(), 1.0 / self.clock.rate() as f32);
        self.summary = Some(self.summary());
        self.passers.1 = true;
        self.begun_until = self.snapshot().time() + count as f64 * f64::from(seconds);
        self.world.begin(move |world| {
            (0..count)
                .take_while(|&done| done == 0 || Instant::now() < deadline)
                .for_each(|_| ticker.tick(world, seconds, budget));
            then(world.snapshot());
        });
    }

    /// Milliseconds that the recent ticks took, on average.
    pub fn tick_cost(&self) -> f32 {
        self.ticker.cost()
    }

    /// All that has happened and is not yet signalled, the oldest first.
    pub fn pending_events(&mut self) -> &[Event] {
        self.events.shrink_to(KEPT_EVENTS);
        self.world.get_mut().take_events(&mut self.events);
        self.events.make_contiguous()
    }

    pub fn next_event(&self) -> Option<Event> {
        self.events.front().copied()
    }

    /// The oldest of those that [`Self::pending_events`] gave.
    pub fn take_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    pub fn drop_events(&mut self) {
        self.events.clear();
    }

    /// Removes everyone, and goes back to before the start. A recording must have been stopped.
    pub fn reset(&mut self) {
        self.submit(PeopleChange::Despawn(self.snapshot().people().ids()));
        self.submit(Setting::Replica(self.is_replica));
        let world = self.world.get_mut();
        world.take_events(&mut self.events);
        *world = world.successor();
        self.clock.set_carry(0.0);
        self.ticker = Ticker::default();
    }

    /// The crowd with its pending events, and with `extension`, the part that is not the core's.
    pub fn save(&mut self, extension: &[u8]) -> Result<Vec<u8>, Refusal> {
        self.pending_events();
        self.world.get_mut().save(self.events.make_contiguous(), extension)
    }

    /// Returns those whom the save has replaced.
    pub fn load(&mut self, save: Save) -> Result<Vec<Id>, LoadError> {
        self.pending_events();
        let removed = self.world.get_mut().load(save, self.events.make_contiguous())?;
        self.passers.1 = true;
        self.events.clear();
        Ok(removed)
    }

    /// Another must have been stopped.
    pub fn start_recording(&mut self, files: RecordingFiles) -> Result<(), String> {
        let world = self.world.get();
        let recording = files.begin(world.snapshot(), self.clock.rate() as f64);
        recording
            .and_then(|it| self.ticker.record(world, Some(it)))
            .map_err(|error| format!("it cannot be written ({error}). Pass another path"))
    }

    pub fn stop_recording(&mut self) -> Result<(), String> {
        self.ticker.record(self.world.get(), None).map_err(|error| {
            format!("it could not be written ({error}), and is cut short. Make room on the disk")
        })
    }
}

/// Whether the crowd may look different for `command` before the next tick.
fn shows_at_once(command: &Command) -> bool {
    matches!(
        command,
        Command::People(_)
            | Command::Blow(_)
            | Command::Scene(SceneChange::Roles(_) | SceneChange::Shift(_) | SceneChange::WaitForGround)
            | Command::Scene(SceneChange::Stations(_))
            | Command::Set(Setting::Hour(_) | Setting::Replica(_))
            | Command::Adjust(
                _,
                Adjustment::Clip(_) | Adjustment::Once { .. } | Adjustment::Mood(_) | Adjustment::Tint(_)
            )
            | Command::Adjust(_, Adjustment::Gait(_) | Adjustment::Watch(_) | Adjustment::Prop { .. })
    )
}

fn changes_summary(command: &Command) -> bool {
    matches!(
        command,
        Command::People(PeopleChange::Despawn(_))
            | Command::Scene(SceneChange::Stations(_))
            | Command::Set(Setting::Hour(_) | Setting::DayLength(_) | Setting::Replica(_))
    )
}
