//! What a mind reads, and what comes of its turn.

use std::sync::atomic::{AtomicU32, Ordering};

use glam::Vec2;

use super::task::{CONSTRAINTS, INTERRUPTS};
use super::{Alarm, FollowTarget, Identity, Mind, PreyKind, Record, Stance, Task, Turn, Visit};
use crate::agents::COARSEST;
use crate::agents::{Gait, Intent, RoleTable, Walker};
use crate::base::random::{self, Purpose};
use crate::groups::Groups;
use crate::motion::Grid;
use crate::nav::ground::{Ground, Spot};
use crate::nav::level::Terrain;
use crate::nav::routes::{Opening, Routes};
use crate::orders::Outcome;
use crate::zones::{Attendance, Carrier, Conveyors, Crossings, Sites, Transit};

/// Seconds between the turns of a mind, on average.
pub(crate) const DECISION_INTERVAL: f32 = 0.3;
/// The factor on that at each grade of detail, for those who get on freely.
const STRETCH: [f32; COARSEST as usize + 1] = [1.0, 1.5, 2.5, 5.0];
/// The same for someone far whose task is steady.
const FAR_STRETCH: f32 = 15.0;
/// The cosine of the angle past which a new aim is a turn.
const NEW_COURSE: f32 = 0.95;

/// What others are to hear of a turn.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum News {
    OrderEnded(Outcome),
    /// The one in this row, with whom they were sent, is no longer on the way.
    HeadGaveUp(u32),
    /// There is someone near who does not know of the alarm.
    Alarm,
    /// Their blow is due.
    InReach,
    /// They have gone in at the door of their visit.
    Indoors,
    /// They mean to take this conveyor from this side, and say whether they could get on now.
    AtConveyor(u32, u8, bool),
    /// They wait for a ride from one stop to another.
    AtStop(u16, u16),
}

/// The outcome of a mind's turn.
#[derive(Clone, Copy)]
pub(crate) struct Decision {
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

impl Decision {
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

    /// Whether it changes only the mind, which was `held`, and the intent, and asks nothing of anyone else.
    pub fn is_plain(&self, held: &Mind) -> bool {
        let claims = |it: Visit| (it.site, std::mem::discriminant(&it.stage), it.post, it.is_ordered);
        let has_same_claims = match (held.task, self.mind.task) {
            (Task::Wander(_), Task::Wander(_)) => true,
            (Task::Accompany(was), Task::Accompany(is)) => was.is_sent == is.is_sent,
            (Task::Visit(was), Task::Visit(is)) => claims(was) == claims(is),
            (Task::Attack(was), Task::Attack(is)) => was.prey == is.prey,
            (was, is) => was == is,
        };
        let leads_others = self.mind.membership.is_some() && !matches!(self.mind.task, Task::Accompany(_));
        has_same_claims
            && !(self.asks_the_way || self.mind.is_on_detour || self.turns && leads_others)
            && (self.news, self.detour, self.awaits.is_some()) == (None, None, false)
            && self.rest > 0.0
    }

    #[inline]
    pub fn instruct(&self, walker: &mut Walker) {
        walker.is_at_ease &= !self.changes_course;
        (walker.intent, walker.until_decision) = (self.intent, self.rest);
    }
}

/// What every mind may read.
#[derive(Clone, Copy)]
pub(crate) struct Perception<'a> {
    pub seed: u64,
    pub now: f64,
    /// Seconds in this tick.
    pub tick: f32,
    /// See [`crate::motion::SteeringParams::side`].
    pub side: f32,
    pub terrain: &'a Terrain,
    pub grounds: &'a [Ground],
    pub routes: &'a [Routes],
    pub roles: &'a RoleTable,
    pub sites: &'a Sites,
    pub attendance: &'a Attendance,
    pub crossings: &'a Crossings,
    pub conveyors: &'a Conveyors,
    pub carriers: &'a [Carrier],
    pub transit: &'a Transit,
    pub groups: &'a Groups,
    /// Each in the order of their ids.
    pub alarms: &'a [Alarm],
    pub cleared_alarms: &'a [Alarm],
    pub prey: &'a [PreyKind],
    pub targets: &'a [FollowTarget],
    pub grid: &'a Grid,
    /// By slot.
    pub walkers: &'a [Walker],
    /// By row.
    pub records: &'a [Record],
    pub slots: &'a [AtomicU32],
}

impl<'a> Perception<'a> {
    pub fn walker_of(&self, row: u32) -> &'a Walker {
        &self.walkers[self.slots[row as usize].load(Ordering::Relaxed) as usize]
    }

    /// Reads what the turn will read first, so that it is in the cache by then.
    pub fn warm(&self, slot: u32, Record { who, mind }: &Record) {
        let walker = &self.walkers[slot as usize];
        let (ground, routes) = (&self.grounds[walker.ground as usize], &self.routes[walker.ground as usize]);
        let triangle = ground.triangle(walker.spot.triangle);
        std::hint::black_box((
            who.number,
            walker.speed,
            walker.previous.x,
            walker.grade,
            triangle.cost,
            triangle.corners[0].x,
        ));
        std::hint::black_box(mind.route.map(|route| routes.company(route)));
        std::hint::black_box(mind.membership.map(|it| self.groups[it.group].members.len()));
    }

    /// The same for what leads on from that.
    pub fn warm_company(&self, mind: &Mind) {
        let Some(membership) = mind.membership else { return };
        for &row in self.groups[membership.group].members.iter().take(3) {
            let record = &self.records[row as usize];
            let slot = self.slots[row as usize].load(Ordering::Relaxed);
            std::hint::black_box((record.who.is_pet, matches!(record.mind.task, Task::Accompany(_)), slot));
        }
    }

    /// A turn of the person in `row` that nothing comes of.
    pub(super) fn turn_of(&self, row: usize) -> Turn<'_> {
        let Record { who, mind } = &self.records[row];
        self.turn(self.slots[row].load(Ordering::Relaxed), who, *mind)
    }

    #[inline(always)]
    fn turn<'t>(&'t self, slot: u32, who: &'t Identity, mind: Mind) -> Turn<'t> {
        let walker = &self.walkers[slot as usize];
        let mut random = random::keyed(self.seed, who.number, Purpose::Decision, mind.turns.into());
        let is_hindered =
            !walker.is_standing() && !walker.intent.is_idle && (walker.stalled > 0.0 || walker.is_queueing());
        let stretch = match () {
            () if is_hindered => 1.0,
            () if walker.is_far() && mind.task.is_steady() => FAR_STRETCH,
            () => STRETCH[usize::from(walker.grade)],
        };
        let rest = DECISION_INTERVAL * stretch * random::between(&mut random, 0.75, 1.25);
        let mind = Mind {
            turns: mind.turns.wrapping_add(1),
            stance: Stance::Idle,
            awaits_ride: false,
            awaits_room: false,
            ..mind
        };
        Turn {
            perception: self,
            ground: self.grounds[walker.ground as usize].walkable(walker.size),
            routes: &self.routes[walker.ground as usize],
            who,
            walker,
            random,
            speed: who.body.preferred_speed,
            eagerness: who.personality.eagerness(),
            route: None,
            decision: Decision { mind, intent: walker.intent, rest, ..Decision::new(slot) },
        }
    }

    /// The turn of the person in `slot`.
    pub fn think(&self, slot: u32, who: &Identity, mind: Mind) -> Decision {
        let (mut turn, walker) = (self.turn(slot, who, mind), &self.walkers[slot as usize]);
        if !INTERRUPTS.iter().any(|interrupt| interrupt(&mut turn)) {
            mind.task.behaviour().act(&mut turn);
        }
        CONSTRAINTS.iter().for_each(|constraint| constraint(&mut turn));
        turn.rise_first();
        turn.decision.intent.eagerness = turn.eagerness;
        let (was, is) = (walker.intent, turn.decision.intent);
        let swerves = walker.way().0.dot((is.aim - turn.at()).normalize_or_zero()) < NEW_COURSE;
        turn.decision.turns =
            (was.gait == Gait::Stand) != (is.gait == Gait::Stand) || swerves && walker.is_walking();
        turn.decision.changes_course = (was.gait, was.speed) != (is.gait, is.speed) || swerves;
        turn.decision
    }
}
