//! A visit to a place: the way there, the wait for room, the stay and the leaving.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::task::{Behaviour, Goal};
use super::wander::Wander;
use super::{Mood, News, Task, Turn};
use super::{company, interest, pace, pastime, sequence, shun, travel};
use crate::agents::Gait;
use crate::orders::Outcome;
use crate::zones::{Activity, Admission, Site};

/// Metres outside the edge from which someone sees whether there is room.
const DOORSTEP: f32 = 3.0;
/// Metres behind those who wait at which someone stops who was sent, and from which they move up.
const BEHIND: [f32; 2] = [1.2, 1.3];
/// Metres from which those in a crowd see that, and the seconds for which someone of middling patience is held up in one.
const IN_SIGHT: f32 = 30.0;
/// People a square metre ahead that are a crowd.
const CROWD: f32 = 1.5;
const HELD_UP: f32 = 3.5;
/// The odds that someone who leaves goes on an outing.
const OUTINGS: f32 = 0.5;
/// Seconds allowed for the way there, beyond `DETOUR` times the straight walk.
const WAY_THERE: f32 = 90.0;
const DETOUR: f32 = 4.0;
/// Seconds for which someone of middling patience waits for room, and anyone tries to get in once there is,
/// besides one for each metre across the place.
const WAITING: [f32; 2] = [15.0, 40.0];
const ENTERING: f64 = 60.0;
/// Seconds for which someone waits on the doorstep for a companion whom they have brought.
const SEEING_OFF: f64 = 45.0;
/// People in the longest line that someone of middling patience joins.
const LONGEST_LINE: f32 = 24.0;
/// Seconds for which someone keeps from the place that they left.
const SATED: [f32; 2] = [45.0, 90.0];
const BREATHER: [f32; 2] = [8.0, 20.0];
/// Seconds within which a stay that someone's schedule asks for is made to last.
pub(crate) const UNTIL_PLANNED: f32 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Visit {
    pub site: u32,
    pub stage: VisitStage,
    /// The stage ends then at the latest.
    pub until: f64,
    /// Of the site's posts, the one that they hold while room is kept for them.
    pub post: Option<u16>,
    /// Whether they were sent, so that their interests do not count and they wait as long as it takes.
    pub is_ordered: bool,
    /// Whether that was by a source or a sequence, and by no script.
    pub is_led: bool,
    /// Whether they have passed, or need not pass, the gates before it.
    pub is_cleared: bool,
    /// The site that they pass this one for.
    pub beyond: Option<u16>,
    /// Whether they only bring a companion there.
    pub is_escort: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum VisitStage {
    Approaching,
    /// For room, standing here.
    Waiting(Vec2),
    /// Room is kept for them.
    Entering,
    /// Inside, at this point or on their way to it.
    Staying(Vec2),
}

impl Visit {
    pub fn new(site: u32, stage: VisitStage, until: f64) -> Self {
        Self {
            site,
            stage,
            until,
            post: None,
            is_ordered: false,
            is_led: false,
            is_cleared: false,
            beyond: None,
            is_escort: false,
        }
    }

    pub fn ordered(site: u32, stage: VisitStage) -> Self {
        Self { is_ordered: true, ..Self::new(site, stage, f64::MAX) }
    }

    pub fn led(site: u32) -> Self {
        Self { is_led: true, ..Self::ordered(site, VisitStage::Approaching) }
    }

    pub fn on_the_way_to(self, goal: Option<u32>) -> Self {
        Self { beyond: goal.map(|site| site as u16), ..self }
    }

    /// For someone who has lost their room, or their place among those who wait for it.
    pub fn turned_back(self, now: f64) -> Self {
        let until = if self.is_ordered { f64::MAX } else { now + f64::from(WAY_THERE) };
        Self { stage: VisitStage::Approaching, until, ..self }
    }

    pub fn goal(&self) -> Option<u32> {
        self.beyond.map(u32::from)
    }

    pub fn is_approaching(&self) -> bool {
        self.stage == VisitStage::Approaching
    }

    /// Whether they are about what the place is for. In a line, only the first is.
    pub fn is_engaged(&self) -> bool {
        self.is_staying() && self.until < f64::MAX
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.stage, VisitStage::Waiting(_))
    }

    /// Whether they were sent to a place whose queue is full, and have yet to join that.
    pub fn awaits_the_queue(&self, admission: &Admission) -> bool {
        self.is_ordered && self.stage == VisitStage::Approaching && admission.is_full()
    }

    /// The same for someone `at` its doorstep.
    pub fn awaits_it_at(&self, site: &Site, admission: &Admission, at: Vec2) -> bool {
        self.awaits_the_queue(admission) && site.edge(at).0 <= DOORSTEP
    }

    /// Only a line's stay has no end, and the place may have ceased to be one.
    pub fn with_an_end(self, activity: Activity, now: f64) -> Self {
        let is_endless = self.is_staying() && self.until == f64::MAX && activity != Activity::Queue;
        Self { until: if is_endless { now } else { self.until }, ..self }
    }

    /// Whether they count against the capacity.
    pub fn is_booked(&self) -> bool {
        matches!(self.stage, VisitStage::Entering | VisitStage::Staying(_))
    }

    pub fn is_staying(&self) -> bool {
        matches!(self.stage, VisitStage::Staying(_))
    }
}

impl Behaviour for Visit {
    fn act(&self, turn: &mut Turn) {
        let site = &turn.perception.sites[self.site];
        let floor = site.floors[turn.walker.ground as usize].filter(|floor| turn.can_get_to(floor.anchor));
        let heeds_hours = site.links.is_in_sequence && (self.is_led || self.beyond.is_some());
        let is_for_them = site.is_usable()
            && (site.is_open || !heeds_hours)
            && (self.is_ordered || !self.is_escort && interest::suits(turn, turn.who, self.site));
        let is_escort = !is_for_them
            && self.stage == VisitStage::Approaching
            && company::followers(turn)
                .any(|it| !it.record.who.is_pet && interest::would_join(turn, it.record, self.site));
        // However short the stay, someone in a doorway goes in.
        let is_due =
            turn.perception.now < self.until || site.is_door() && self.is_staying() && self.until > 0.0;
        let Some(floor) = floor.filter(|_| is_due && (is_for_them || is_escort)) else {
            return leave(turn, *self);
        };
        if turn.walker.is_far() {
            turn.decision.rest = turn.decision.rest.min((self.until - turn.perception.now) as f32);
        }
        let is_level = site.is_level_with(turn.walker.ground, turn.walker.position.y);
        let outside = if is_level { site.edge(turn.at()).0 } else { f32::INFINITY };
        match self.stage {
            VisitStage::Approaching if sequence::heed_gates(turn, *self) => {}
            VisitStage::Approaching if outside > DOORSTEP && !is_at_tail(turn, site) => {
                approach(turn, *self, site, outside)
            }
            VisitStage::Approaching if is_escort => {
                turn.decision.mind.task =
                    Task::Visit(Self { until: self.until.min(turn.perception.now + SEEING_OFF), ..*self });
                company::see_off(turn, floor.anchor.at)
            }
            VisitStage::Approaching | VisitStage::Waiting(_) => seek_room(turn, *self, site, outside),
            VisitStage::Entering => pastime::enter(turn, *self, site, outside, floor.anchor),
            VisitStage::Staying(home) => pastime::stay(turn, *self, site, outside, home, floor.anchor),
        }
    }

    fn name(&self) -> &'static str {
        match self.stage {
            VisitStage::Approaching => "approaching",
            VisitStage::Waiting(_) => "waiting",
            VisitStage::Entering => "entering",
            VisitStage::Staying(_) => "visiting",
        }
    }

    fn goal(&self) -> Goal {
        Goal::Site(self.site)
    }

    fn mood(&self) -> Mood {
        match self.stage {
            VisitStage::Staying(_) => Mood::Happy,
            VisitStage::Waiting(_) => Mood::Annoyed,
            _ => Mood::Calm,
        }
    }
}

pub(super) fn set_out_for(turn: &mut Turn, site: u32) {
    let distance = turn.perception.sites[site].place.position.distance(turn.walker.position);
    let allowed =
        WAY_THERE + DETOUR * distance / (turn.who.body.preferred_speed * turn.decision.mind.pace).max(0.1);
    let visit = Visit::new(site, VisitStage::Approaching, turn.perception.now + f64::from(allowed));
    let is_escort =
        company::followers(turn).next().is_some() && !interest::would_join(turn, turn.record(), site);
    turn.switch_to(Task::Visit(Visit { is_escort, ..visit }));
}

/// Whether they are near enough to `site` to see if there is room.
pub(super) fn is_on_doorstep(turn: &Turn, site: u32, slack: f32) -> bool {
    let site = &turn.perception.sites[site];
    site.edge(turn.at()).0 <= DOORSTEP + slack
        && site.is_level_with(turn.walker.ground, turn.walker.position.y)
}

/// Whether they have come to the end of a line that reaches out of its place. Those for whom it has no room wait
/// there, and not round its head.
fn is_at_tail(turn: &Turn, site: &Site) -> bool {
    let admission = turn.admission(site);
    let tail = (site.place.activity == Activity::Queue)
        .then(|| site.posts.get(admission.booked() + admission.queue().len()).or(site.posts.last()));
    tail.flatten().is_some_and(|tail| {
        let (spot, is_nearer) = (tail.spot, |it: Vec2| site.edge(turn.at()).0 < site.edge(it).0 + DOORSTEP);
        is_nearer(spot.at) && travel::is_in_line_with(turn, turn.own_spot(tail.ground, spot))
    })
}

fn approach(turn: &mut Turn, visit: Visit, site: &Site, outside: f32) {
    if !visit.is_ordered {
        if turn.walker.density > CROWD && gives_up(turn, site, outside) {
            return leave(turn, visit);
        }
        pace::take_own(turn);
    } else if visit.awaits_the_queue(turn.admission(site)) && is_behind_those_who_wait(turn, visit, site) {
        turn.decision.mind.awaits_room = true;
        turn.pause();
        return turn.face(site.centre() - turn.at());
    } else if visit.is_led {
        if sequence::keep_together(turn, visit) {
            return sequence::stop_at_barriers(turn, visit);
        }
        pace::hurry_across(turn);
    }
    let Some(route) = travel::own_route(turn) else { return };
    travel::travel(turn, route);
    let intent = turn.decision.intent;
    let direction = (intent.aim - turn.at()).normalize_or_zero();
    let shunning = shun::shunning(turn, direction);
    if shunning != direction && matches!(intent.gait, Gait::Walk | Gait::Halt) {
        turn.walk(Gait::Walk, turn.at() + shunning * 2.0);
    }
    turn.think_within(outside - DOORSTEP);
    sequence::stop_at_barriers(turn, visit);
}

/// Someone in a crowd sees from further off that a place is full, and has only so much patience for the way there.
fn gives_up(turn: &Turn, site: &Site, outside: f32) -> bool {
    let admission = turn.admission(site);
    outside < IN_SIGHT && admission.is_queue_full() && !admission.has_room_for(turn.who.id)
        || turn.walker.stalled > HELD_UP * turn.who.personality.endurance()
}

/// They leave room between them, so that those who have had their turn get out.
fn is_behind_those_who_wait(turn: &Turn, visit: Visit, site: &Site) -> bool {
    let inward = (site.centre() - turn.at()).normalize_or_zero();
    turn.is_beside(if turn.walker.is_standing() { BEHIND[1] } else { BEHIND[0] }, |other| {
        other.is_standing()
            && (other.spot.at - turn.at()).normalize_or_zero().dot(inward) > 0.5
            && turn.perception.records[other.row as usize]
                .mind
                .task
                .visit()
                .is_some_and(|it| it.site == visit.site)
    })
}

fn seek_room(turn: &mut Turn, visit: Visit, site: &Site, outside: f32) {
    let (now, endurance) = (turn.perception.now, turn.who.personality.endurance());
    let (admission, is_line) = (turn.admission(site), site.place.activity == Activity::Queue);
    let has_room = admission.has_room_for(turn.who.id);
    let is_too_long =
        is_line && (admission.booked() + admission.queue().len()) as f32 > LONGEST_LINE * endurance;
    let is_put_off = !visit.is_waiting() && (is_too_long || admission.is_queue_full() && !has_room);
    let (stage, until) = match visit.stage {
        _ if is_put_off && !visit.is_ordered => return leave(turn, visit),
        _ if has_room => (VisitStage::Entering, now + ENTERING + f64::from(site.bounds().size().length())),
        VisitStage::Waiting(_) if is_line => {
            let ahead = admission.queue().iter().take_while(|&&id| id != turn.who.id).count();
            return match site.posts.get(admission.booked() + ahead) {
                Some(post) => _ = pastime::stand_in_line(turn, post),
                None => leave(turn, visit),
            };
        }
        _ if is_line && !admission.is_queue_full() => (VisitStage::Waiting(turn.at()), f64::MAX),
        VisitStage::Waiting(_) if outside > 2.0 * DOORSTEP => {
            return turn.switch_to(Task::Visit(visit.turned_back(now)));
        }
        VisitStage::Waiting(home) if outside < 0.5 && turn.at().distance(home) > 0.5 => {
            return turn.walk(Gait::Halt, home);
        }
        VisitStage::Waiting(home) => {
            turn.stand(home);
            return turn.face(site.centre() - turn.at());
        }
        _ if admission.is_queue_full() => {
            // Someone who has come up beside a line goes back to its end.
            let tail = site.posts.last().filter(|it| is_line && site.edge(it.spot.at).0 > outside + DOORSTEP);
            return match tail {
                Some(tail) => travel::reach(turn, turn.own_spot(tail.ground, tail.spot)),
                None => turn.pause(),
            };
        }
        _ => {
            // Someone who finds themselves inside a full place waits outside it.
            let (beyond, outward) = site.edge(turn.resting_point());
            let spot =
                turn.ground.trace(turn.walker.spot, turn.resting_point() + outward * (1.0 - beyond).max(0.0));
            (VisitStage::Waiting(spot.end.at), turn.later(WAITING[0] * endurance, WAITING[1] * endurance))
        }
    };
    let until = if visit.is_ordered { f64::MAX } else { until };
    turn.switch_to(Task::Visit(Visit { stage, until, ..visit }));
}

/// Companions who stay together leave together, as far as the place's times allow.
pub(super) fn end_of_stay(turn: &mut Turn, visit: Visit) -> f64 {
    let site = &turn.perception.sites[visit.site];
    let may_last = visit.is_led
        && !site.is_door()
        && !turn.perception.roles.row(turn.who.role).routine.schedule.is_empty();
    let [shortest, longest] = site.place.stay.map(|it| if may_last { it.max(UNTIL_PLANNED) } else { it });
    let is_here = |it: &Visit| it.site == visit.site && it.is_staying() && it.until < f64::MAX;
    let shared = company::companions(turn).find_map(|it| it.record.mind.task.visit().filter(is_here));
    match shared.map(|it| (it.until - turn.perception.now) as f32) {
        Some(left) => turn.perception.now + f64::from(left.max(shortest).min(longest)),
        None => turn.later(shortest, longest),
    }
}

pub(super) fn leave(turn: &mut Turn, visit: Visit) {
    let site = &turn.perception.sites[visit.site];
    // Someone who was pushed out of a gate's line goes back to it.
    if visit.is_staying() && !visit.is_engaged() && visit.is_ordered && site.is_gate() && site.is_open {
        return turn.switch_to(Task::Visit(visit.turned_back(turn.perception.now)));
    }
    let next = visit.is_engaged().then(|| sequence::next(turn, visit)).flatten();
    if let Some(next) = next.or_else(|| sequence::way_out(turn, visit)) {
        turn.decision.mind.done_with =
            visit.is_engaged().then(|| (visit.site, turn.later(BREATHER[0], BREATHER[1])));
        return turn.switch_to(Task::Visit(next));
    }
    let outward = site.edge(turn.at()).1;
    // Someone who has not been in walks on past it.
    let aside = if visit.is_booked() {
        turn.between(-0.8, 0.8)
    } else {
        5.0_f32.copysign(outward.perp_dot(turn.walker.heading))
    };
    let direction = (outward + outward.perp() * aside).normalize();
    // From the swings they go back to the park, and may come again.
    let stays_about = site.parent.is_some_and(|parent| interest::suits(turn, turn.who, parent));
    let [shortest, longest] = if stays_about { BREATHER } else { SATED };
    // To be done with a gate is to have passed it.
    let left = if site.is_gate() && !visit.is_engaged() { visit.goal() } else { Some(visit.site) };
    turn.decision.mind.done_with = left.map(|it| (it, turn.later(shortest, longest)));
    turn.decision.news = (visit.is_ordered && (!visit.is_staying() || visit.beyond.is_some()))
        .then_some(News::OrderEnded(Outcome::Unreachable));
    let is_off = !stays_about && turn.between(0.0, 1.0) < OUTINGS;
    let wander =
        if is_off { Wander::outing(turn, direction) } else { Wander::new(direction, turn.perception.now) };
    turn.switch_to(Task::Wander(wander));
}
