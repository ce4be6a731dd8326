//! What a mind reads, and what comes of its turn.

use std::sync::atomic::{AtomicU32, Ordering};

use glam::Vec2;

use super::task::{SCRUPLES, URGES};
use super::{Alarm, Identity, Mind, Quarry, Record, Stance, Task, Turn};
use crate::detail::COARSEST;
use crate::ground::{Ground, Spot, Terrain};
use crate::groups::Groups;
use crate::motion::{Gait, Grid, Intent, Walker};
use crate::places::{Crossings, Sites};
use crate::random::{self, Purpose};
use crate::routes::{Opening, Routes};

/// Seconds between the turns of a mind, on average.
pub(crate) const THOUGHT_INTERVAL: f32 = 0.3;
/// The factor on that at each grade of detail, for those who get on freely.
const STRETCH: [f32; COARSEST as usize + 1] = [1.0, 1.5, 2.5, 5.0];
/// The cosine of the angle past which a new aim is a turn.
const NEW_COURSE: f32 = 0.95;

/// What others are to hear of a turn.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum News {
    Arrived,
    OrderFailed,
    /// There is someone near who does not know of the alarm.
    Alarm,
}

/// The outcome of a mind's turn.
#[derive(Clone, Copy)]
pub(crate) struct Thought {
    pub slot: u32,
    pub mind: Mind,
    pub intent: Intent,
    /// Seconds until the next turn.
    pub rest: f32,
    /// Where they want a route to, in place of their task's.
    pub detour: Option<Spot>,
    /// Whether the field of their route is wanting.
    pub asks_the_way: bool,
    /// The opening that they queue for.
    pub awaits: Option<Opening>,
    /// Whether they turn, stop or set off; and whether they do that or change their speed.
    pub turns: bool,
    pub changes_course: bool,
    pub news: Option<News>,
}

impl Thought {
    pub fn new(slot: u32) -> Self {
        Self {
            slot,
            mind: Mind::new(Task::hold(Vec2::ZERO, None)),
            intent: Intent::default(),
            rest: 0.0,
            detour: None,
            asks_the_way: false,
            awaits: None,
            turns: false,
            changes_course: false,
            news: None,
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
    pub terrain: &'a Terrain,
    pub grounds: &'a [Ground],
    pub routes: &'a [Routes],
    pub sites: &'a Sites,
    pub crossings: &'a Crossings,
    pub groups: &'a Groups,
    pub alarms: &'a [Alarm],
    pub quarries: &'a [Quarry],
    pub grid: &'a Grid,
    /// By slot.
    pub walkers: &'a [Walker],
    /// By row.
    pub records: &'a [Record],
    pub slots: &'a [AtomicU32],
}

impl Outlook<'_> {
    pub fn walker_of(&self, row: u32) -> &Walker {
        &self.walkers[self.slots[row as usize].load(Ordering::Relaxed) as usize]
    }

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
        std::hint::black_box(thought.mind.membership.map(|it| self.groups[it.group].members.len()));
    }

    /// The same for what leads on from that.
    pub fn warm_company(&self, thought: &Thought) {
        let Some(membership) = thought.mind.membership else { return };
        for &row in self.groups[membership.group].members.iter().take(3) {
            let record = &self.records[row as usize];
            let slot = self.slots[row as usize].load(Ordering::Relaxed);
            std::hint::black_box((record.who.is_pet, matches!(record.mind.task, Task::Accompany(_)), slot));
        }
    }

    /// The turn of the person in `slot`.
    pub fn think(&self, slot: u32, who: &Identity, mind: Mind) -> Thought {
        let walker = &self.walkers[slot as usize];
        let mut random = random::keyed(self.seed, who.number, Purpose::Thought, mind.turns.into());
        let is_hindered =
            !walker.is_standing() && !walker.intent.is_idle && (walker.stalled > 0.0 || walker.is_queueing());
        let stretch = if is_hindered { 1.0 } else { STRETCH[usize::from(walker.grade)] };
        let rest = THOUGHT_INTERVAL * stretch * random::between(&mut random, 0.75, 1.25);
        let mind = Mind { turns: mind.turns.wrapping_add(1), stance: Stance::Idle, ..mind };
        let mut turn = Turn {
            outlook: self,
            ground: &self.grounds[walker.ground as usize],
            routes: &self.routes[walker.ground as usize],
            who,
            walker,
            random,
            speed: who.body.preferred_speed,
            eagerness: who.personality.eagerness(),
            thought: Thought { mind, intent: walker.intent, rest, ..Thought::new(slot) },
        };
        if !URGES.iter().any(|urge| urge(&mut turn)) {
            mind.task.behaviour().act(&mut turn);
        }
        SCRUPLES.iter().for_each(|scruple| scruple(&mut turn));
        turn.rise_first();
        turn.thought.intent.eagerness = turn.eagerness;
        let (was, is) = (walker.intent, turn.thought.intent);
        let swerves = walker.way().0.dot((is.aim - turn.at()).normalize_or_zero()) < NEW_COURSE;
        turn.thought.turns =
            (was.gait == Gait::Stand) != (is.gait == Gait::Stand) || swerves && walker.is_walking();
        turn.thought.changes_course = (was.gait, was.speed) != (is.gait, is.speed) || swerves;
        turn.thought
    }
}
