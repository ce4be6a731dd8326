//! What people mean to do. A mind has a turn a few times a second: it reads the world as it was
//! after the last tick, and answers with an intent for the body and perhaps a new task. Whatever
//! the task needs from others, such as room in a place, is settled afterwards.

mod demeanour;
mod errand;
mod interest;
mod shun;
mod task;
mod travel;
mod visit;
mod wander;

use glam::{Vec2, Vec3Swizzles};

use crate::detail::COARSEST;
use crate::ground::Ground;
use crate::motion::{Gait, Grid, Intent, Walker};
use crate::people::Body;
use crate::places::Sites;
use crate::random::{self, Purpose, Random};
use crate::routes::{DestinationId, Opening, Progress, Routes};
use crate::world::Id;
pub use demeanour::{Demeanour, Mood, Stance};
pub(crate) use task::{Errand, Stage, Task};

/// Seconds between the turns of a mind, on average.
pub(crate) const THOUGHT_INTERVAL: f32 = 0.3;
/// The factor on that at each grade of detail, for those who get on freely.
const STRETCH: [f32; COARSEST as usize + 1] = [1.0, 1.5, 2.5, 5.0];
/// The cosine of the angle past which a new aim takes someone out of their cluster.
const NEW_COURSE: f32 = 0.95;
/// Rise per metre walked above which someone on stairs is climbing them.
const CLIMBING: f32 = 0.2;

/// What does not change about a person.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Identity {
    pub id: Id,
    /// Counts the people of this crowd, and keys their randomness.
    pub number: u64,
    /// A row of the role table.
    pub role: u32,
    pub body: Body,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mind {
    pub task: Task,
    /// The handle that they hold for where the task leads.
    pub route: Option<DestinationId>,
    pub progress: Progress,
    /// A factor on the preferred speed.
    pub pace: f32,
    /// The global x and z of what they look at while they stand.
    pub looks_at: Option<Vec2>,
    /// The site that they last left or gave up on, and until when they keep from it.
    pub done_with: Option<(u32, f64)>,
    turns: u32,
}

impl Mind {
    pub fn new(task: Task) -> Self {
        Self {
            task,
            route: None,
            progress: Progress::default(),
            pace: 1.0,
            looks_at: None,
            done_with: None,
            turns: 0,
        }
    }
}

/// The outcome of a mind's turn.
#[derive(Clone, Copy)]
pub(crate) struct Thought {
    pub slot: u32,
    pub mind: Mind,
    pub intent: Intent,
    /// Seconds until the next turn.
    pub rest: f32,
    /// Whether the field of their route is wanting.
    pub asks_the_way: bool,
    /// The opening that they queue for.
    pub awaits: Option<Opening>,
    /// Whether the intent is so new that they cannot stay in a cluster, or go by their last advice.
    pub changes_course: bool,
}

impl Thought {
    pub fn new(slot: u32) -> Self {
        let mind = Mind::new(Task::Hold { home: Vec2::ZERO, errand: None });
        Self {
            slot,
            mind,
            intent: Intent::default(),
            rest: 0.0,
            asks_the_way: false,
            awaits: None,
            changes_course: false,
        }
    }
}

/// What every mind may read.
#[derive(Clone, Copy)]
pub(crate) struct Outlook<'a> {
    pub seed: u64,
    pub now: f64,
    /// Seconds in this tick.
    pub tick: f32,
    /// The global x and z of the ground's origin.
    pub origin: Vec2,
    pub grounds: &'a [Ground],
    pub routes: &'a [Routes],
    pub sites: &'a Sites,
    pub grid: &'a Grid,
    pub walkers: &'a [Walker],
}

impl Outlook<'_> {
    /// Reads what the turn will read first, so that it is in the cache by then.
    pub fn warm(&self, thought: &Thought, who: &Identity) {
        let walker = &self.walkers[thought.slot as usize];
        let (ground, routes) = (&self.grounds[walker.ground as usize], &self.routes[walker.ground as usize]);
        let triangle = ground.triangle(walker.spot.triangle);
        std::hint::black_box((
            who.number,
            walker.speed,
            walker.previous.x,
            walker.grade,
            triangle.piece,
            triangle.corners[0].x,
        ));
        std::hint::black_box(thought.mind.route.map(|route| routes.company(route)));
    }

    /// The turn of the person in `slot`.
    pub fn think(&self, slot: u32, who: &Identity, mind: Mind) -> Thought {
        let walker = &self.walkers[slot as usize];
        let mut random = random::keyed(self.seed, who.number, Purpose::Thought, mind.turns.into());
        let is_hindered = !walker.is_standing() && (walker.stalled > 0.0 || walker.is_queueing());
        let stretch = if is_hindered { 1.0 } else { STRETCH[usize::from(walker.grade)] };
        let rest = THOUGHT_INTERVAL * stretch * random::between(&mut random, 0.75, 1.25);
        let mind = Mind { turns: mind.turns.wrapping_add(1), ..mind };
        let mut turn = Turn {
            outlook: self,
            ground: &self.grounds[walker.ground as usize],
            routes: &self.routes[walker.ground as usize],
            who,
            walker,
            random,
            thought: Thought { mind, intent: walker.intent, rest, ..Thought::new(slot) },
        };
        match mind.task {
            Task::Wander { direction, restless_at } => turn.wander(direction, restless_at),
            Task::Visit { site, stage, until } => turn.visit(site, stage, until),
            Task::Go(errand) => turn.go(errand),
            Task::Hold { home, errand } => turn.hold(home, errand),
        }
        let (was, is) = (walker.intent, turn.thought.intent);
        turn.thought.changes_course = (was.gait, was.speed) != (is.gait, is.speed)
            || walker.way().0.dot((is.aim - turn.at()).normalize_or_zero()) < NEW_COURSE;
        turn.thought
    }
}

/// One mind's turn. Each behaviour adds its methods in a module of its own.
struct Turn<'a> {
    outlook: &'a Outlook<'a>,
    ground: &'a Ground,
    routes: &'a Routes,
    who: &'a Identity,
    walker: &'a Walker,
    random: Random,
    thought: Thought,
}

impl Turn<'_> {
    fn at(&self) -> Vec2 {
        self.walker.position.xz()
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        random::between(&mut self.random, low, high)
    }

    /// The time that lies from `low` to `high` seconds ahead.
    fn later(&mut self, low: f32, high: f32) -> f64 {
        self.outlook.now + f64::from(self.between(low, high))
    }

    /// A number from 0 to 1 that is always the same for this person, purpose and occasion.
    fn own_number(&self, purpose: Purpose, occasion: u64) -> f32 {
        random::between(&mut random::keyed(self.outlook.seed, self.who.number, purpose, occasion), 0.0, 1.0)
    }

    /// Takes up another task, and has the next turn at once.
    fn switch_to(&mut self, task: Task) {
        (self.thought.mind.task, self.thought.rest) = (task, 0.0);
    }

    /// Walks at `aim` with `haste` times their speed, and has the next turn before they are there.
    fn walk(&mut self, gait: Gait, aim: Vec2, haste: f32) {
        let (triangle, body) = (self.ground.triangle(self.walker.spot.triangle), &self.who.body);
        let grade =
            if triangle.is_stairs { triangle.slope.dot((aim - self.at()).normalize_or_zero()) } else { 0.0 };
        let speed = if grade.abs() > CLIMBING { body.stair_speed(grade > 0.0) } else { body.preferred_speed };
        let speed = speed * haste * self.thought.mind.pace;
        if speed == 0.0 && !matches!(gait, Gait::Cross(_)) {
            return self.stand(if self.walker.is_standing() { self.walker.intent.aim } else { self.at() });
        }
        self.thought.intent = Intent { gait, aim, speed, ..Intent::default() };
        let distance = aim.distance(self.at()) - 0.3;
        self.think_within(distance);
        if gait == Gait::Walk {
            self.thought.rest =
                self.thought.rest.min(distance / self.walker.speed.max(0.01) - self.lateness());
        }
    }

    /// Seconds by which a turn can come late, as it waits for the end of a step.
    fn lateness(&self) -> f32 {
        if self.walker.grade == 0 { 0.0 } else { f32::from(self.walker.span - 1) * self.outlook.tick }
    }

    /// Someone of little importance thinks as often as anyone once they have walked `metres`.
    fn think_within(&mut self, metres: f32) {
        if self.walker.grade > 0 {
            let seconds = (metres / self.thought.intent.speed.max(0.01)).max(THOUGHT_INTERVAL);
            self.thought.rest = self.thought.rest.min(seconds - self.lateness() / 2.0);
        }
    }

    fn stand(&mut self, home: Vec2) {
        let facing =
            self.thought.mind.looks_at.map_or(Vec2::ZERO, |point| point - self.outlook.origin - self.at());
        let speed = self.who.body.preferred_speed;
        self.thought.intent = Intent {
            gait: Gait::Stand,
            aim: home,
            speed,
            facing: facing.normalize_or_zero(),
            deference: 0.0,
        };
    }

    /// Where they come to rest if they stop now.
    fn resting_point(&self) -> Vec2 {
        self.ground.trace(self.walker.spot, self.walker.resting_point()).end.at
    }
}
