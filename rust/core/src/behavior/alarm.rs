//! Learning of an alarm, passing it on, answering it as one's role does, and going back to what one did.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::task::{Behaviour, Goal};
use super::{Aside, DECISION_INTERVAL, Mood, News, Perception, Record, Task, Turn};
use super::{closing, flight};
use crate::agents::{AlarmResponse, Walker};
use crate::base::random::Purpose;
use crate::nav::Size;
use crate::nav::ground::Spot;

/// Metres over which a warning is heard, and by which floors differ.
pub(super) const EARSHOT: f32 = 4.0;
const STOREY: f32 = 1.5;
/// Seconds before someone passes a warning on. They then do in every other turn.
const TELLING: f64 = 0.5;
/// The least and the most seconds before someone sets off, and the metres from the danger within which they need less.
const REACTION: [f32; 2] = [0.2, 3.0];
const UNMISTAKABLE: f32 = 8.0;
/// Metres from the danger at which those stop who go to it.
const ON_THE_SCENE: f32 = 2.5;

/// `position` is global.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Alarm {
    pub id: u32,
    pub position: Vec3,
    pub radius: f32,
    /// Metres from it beyond which nobody is told.
    pub spread: f32,
    pub cleared_at: Option<f64>,
}

impl Alarm {
    /// The least and the most seconds after its end in which someone calms down.
    pub const CALMING: [f32; 2] = [2.0, 20.0];
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Alarmed {
    pub alarm: u32,
    pub response: AlarmResponse,
    pub learnt_at: f64,
    pub has_taken_it_in: bool,
    /// The site of their exit.
    pub exit: Option<u32>,
    /// Whether they are held up on the way to it.
    pub is_jammed: bool,
    /// With no exit, where they run to.
    pub refuge: Option<Spot>,
    pub aside: Aside,
}

impl Alarmed {
    pub fn new(alarm: u32, response: AlarmResponse, learnt_at: f64, aside: Aside) -> Self {
        Self {
            alarm,
            response,
            learnt_at,
            has_taken_it_in: false,
            exit: None,
            is_jammed: false,
            refuge: None,
            aside,
        }
    }
}

impl Perception<'_> {
    /// The task of someone who learns of the alarm with this id. None if they pay it no heed: they know of one that
    /// stands, are dead, ignore alarms, are moved by a script, or have been given an order since it was raised.
    pub fn startle(&self, walker: &Walker, alarm: u32) -> Option<Task> {
        let Record { who, mind } = &self.records[walker.row as usize];
        let response = self.roles.row(who.role).alarm_response;
        let is_busy = match mind.task {
            Task::Alarmed(own) => self.alarm(own.alarm).is_some_and(|it| it.cleared_at.is_none()),
            Task::TakenOver(_) => true,
            task => task.is_directed() && alarm <= mind.ordered_after,
        };
        (!is_busy && response != AlarmResponse::Ignore && walker.is_alive()).then(|| {
            let aside = Aside::of(mind.task, walker, &self.grounds[walker.ground as usize]);
            Task::Alarmed(Alarmed::new(alarm, response, self.now, aside))
        })
    }

    /// One that stands, or was cleared a little while ago.
    pub fn alarm(&self, id: u32) -> Option<&Alarm> {
        [self.alarms, self.cleared_alarms]
            .into_iter()
            .find_map(|all| all.get(all.binary_search_by_key(&id, |it| it.id).ok()?))
    }

    /// The rows of those who would heed the person in `slot` telling of `alarm`, with the tasks that they would take up.
    pub fn listeners(&self, slot: usize, alarm: Alarm) -> impl Iterator<Item = (u32, Task)> {
        let (me, source) = (&self.walkers[slot], alarm.position - self.terrain.origin);
        let ground = &self.grounds[me.ground as usize];
        let hears = move |other: &Walker| {
            let trace = ground.walkable(Size::POINT).trace(me.spot, other.spot.at);
            trace.wall.is_none() && (ground.point(trace.end).y - other.position.y).abs() < STOREY
        };
        let near = self.grid.runs(me.position.xz(), EARSHOT, slot).flatten().map(|slot| &self.walkers[slot]);
        near.filter(move |it| {
            !it.is_alarmed
                && !it.is_gone
                && it.position.distance(me.position) < EARSHOT
                && it.position.distance(source) <= alarm.spread
        })
        .filter_map(move |it| Some((it.row, self.startle(it, alarm.id).filter(|_| hears(it))?)))
    }
}

/// Startles whoever is within an alarm's radius.
pub(super) fn heed_alarms(turn: &mut Turn) -> bool {
    let at = turn.walker.position + turn.perception.terrain.origin;
    let latest = turn.perception.alarms.iter().rfind(|alarm| alarm.position.distance(at) <= alarm.radius);
    let task = latest.and_then(|alarm| turn.perception.startle(turn.walker, alarm.id));
    task.inspect(|&task| turn.switch_to(task)).is_some()
}

impl Behaviour for Alarmed {
    fn act(&self, turn: &mut Turn) {
        let (now, response) = (turn.perception.now, self.response);
        let alarm = turn
            .perception
            .alarm(self.alarm)
            .filter(|it| response != AlarmResponse::Ignore && !has_calmed_down(turn, it));
        let Some(&alarm) = alarm else { return self.aside.take_up(turn) };
        let danger = Alarm { position: alarm.position - turn.perception.terrain.origin, ..alarm };
        turn.decision.rest = turn.decision.rest.min(DECISION_INTERVAL * 1.25);
        if !self.has_taken_it_in && takes_it_in(turn, self.learnt_at, danger) {
            return;
        }
        let own = Self { has_taken_it_in: true, ..*self };
        turn.decision.mind.task = Task::Alarmed(own);
        if alarm.cleared_at.is_none()
            && now >= self.learnt_at + TELLING
            && turn.decision.mind.turns.is_multiple_of(2)
        {
            let mut unwarned = turn.perception.listeners(turn.decision.slot as usize, alarm);
            turn.decision.news = unwarned.next().map(|_| News::Alarm);
        }
        match response {
            AlarmResponse::Flee => flight::flee(turn, own, danger),
            AlarmResponse::Approach => {
                turn.speed = flight::running_speed(turn.record());
                closing::close_in(turn, turn.ground.landmark(danger.position), ON_THE_SCENE);
            }
            _ => {
                turn.pause();
                turn.face(danger.position.xz() - turn.at());
                turn.decision.rest += DECISION_INTERVAL;
            }
        }
    }

    fn name(&self) -> &'static str {
        match self.response {
            AlarmResponse::Flee => "fleeing",
            AlarmResponse::Cower => "cowering",
            AlarmResponse::Watch | AlarmResponse::Ignore => "watching",
            AlarmResponse::Approach => "responding",
        }
    }

    fn goal(&self) -> Goal {
        self.exit.map_or(Goal::None, Goal::Site)
    }

    fn mood(&self) -> Mood {
        if matches!(self.response, AlarmResponse::Flee | AlarmResponse::Cower) {
            Mood::Afraid
        } else {
            Mood::Calm
        }
    }
}

fn has_calmed_down(turn: &Turn, alarm: &Alarm) -> bool {
    alarm.cleared_at.is_some_and(|time| {
        let ([least, most], own) =
            (Alarm::CALMING, turn.own_number(Purpose::Reaction, 1 << 32 | u64::from(alarm.id)));
        turn.perception.now >= time + f64::from(least + (most - least) * own)
    })
}

/// Stops and looks for a time of their own, which is short close to the danger. Says whether that still lasts.
fn takes_it_in(turn: &mut Turn, since: f64, danger: Alarm) -> bool {
    let passed = (turn.perception.now - since) as f32;

    let slowness = turn.own_number(Purpose::Reaction, danger.id.into());
    let remoteness = (danger.position.distance(turn.walker.position) / UNMISTAKABLE).min(1.0);
    let left = REACTION[0] + (REACTION[1] - REACTION[0]) * slowness * slowness * remoteness - passed;
    if left > 0.0 {
        if turn.walker.is_aloft() {
            turn.decision.mind.stance = turn.record().mind.stance;
        } else {
            turn.pause();
            turn.face(danger.position.xz() - turn.at());
        }
        turn.decision.rest = left;
    }
    left > 0.0
}
