//! A visit to a place: the way there, the wait for room, the stay and the leaving.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::task::{Behaviour, Goal};
use super::{Mood, News, Task, Turn};
use crate::motion::Gait;
use crate::places::{Activity, Site};

/// Metres outside the edge from which someone sees whether there is room.
const DOORSTEP: f32 = 3.0;
/// Seconds allowed for the way there, beyond `DETOUR` times the straight walk.
const WAY_THERE: f32 = 90.0;
const DETOUR: f32 = 4.0;
/// Seconds for which someone of middling patience waits for room, and anyone tries to get in once there is.
const WAITING: [f32; 2] = [15.0, 40.0];
const ENTERING: f64 = 60.0;
/// People in the longest line that someone of middling patience joins.
const LONGEST_LINE: f32 = 24.0;
/// Seconds for which someone keeps from the place that they left.
const SATED: [f32; 2] = [45.0, 90.0];
const BREATHER: [f32; 2] = [8.0, 20.0];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Visit {
    pub site: u32,
    pub stage: Stage,
    /// The stage ends then at the latest.
    pub until: f64,
    /// Of the site's posts, the one that they hold while room is kept for them.
    pub post: Option<u16>,
    /// Whether a script sent them, so that neither their interests nor the hours count.
    pub is_bidden: bool,
    /// Whether they only bring a companion there.
    pub is_escort: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stage {
    Approaching,
    /// For room, standing here.
    Waiting(Vec2),
    /// Room is kept for them.
    Entering,
    /// Inside, at this point or on their way to it.
    Staying(Vec2),
}

impl Visit {
    pub fn new(site: u32, stage: Stage, until: f64) -> Self {
        Self { site, stage, until, post: None, is_bidden: false, is_escort: false }
    }

    pub fn bidden(site: u32, stage: Stage) -> Self {
        Self { is_bidden: true, ..Self::new(site, stage, f64::MAX) }
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.stage, Stage::Waiting(_))
    }

    /// Whether they were sent to a place whose queue is full, and stand on its doorstep until that has room.
    pub fn awaits_the_queue(&self, site: &Site, at: Vec2) -> bool {
        self.is_bidden
            && self.stage == Stage::Approaching
            && site.admission.is_queue_full()
            && site.edge(at).0 <= DOORSTEP
    }

    /// Whether they count against the capacity.
    pub fn is_booked(&self) -> bool {
        matches!(self.stage, Stage::Entering | Stage::Staying(_))
    }

    pub fn is_staying(&self) -> bool {
        matches!(self.stage, Stage::Staying(_))
    }
}

impl Behaviour for Visit {
    fn act(&self, turn: &mut Turn) {
        let site = &turn.outlook.sites[self.site];
        let floor = site.floors[turn.walker.ground as usize].filter(|floor| turn.can_get_to(floor.anchor));
        let is_for_them =
            site.is_usable() && (self.is_bidden || !self.is_escort && turn.suits(turn.who, self.site));
        let is_escort = !is_for_them
            && self.stage == Stage::Approaching
            && turn.followers().any(|it| !it.record.who.is_pet && turn.would_join(it.record, self.site));
        let Some(floor) = floor.filter(|_| turn.outlook.now < self.until && (is_for_them || is_escort))
        else {
            return turn.leave(*self);
        };
        let is_level = site.is_level_with(turn.walker.ground, turn.walker.position.y);
        let outside = if is_level { site.edge(turn.at()).0 } else { f32::INFINITY };
        match self.stage {
            Stage::Approaching if outside > DOORSTEP => turn.approach(outside),
            Stage::Approaching if is_escort => turn.see_off(floor.anchor.at),
            Stage::Approaching | Stage::Waiting(_) => turn.seek_room(*self, site, outside),
            Stage::Entering => turn.enter(*self, site, outside, floor.anchor),
            Stage::Staying(home) => turn.stay(*self, site, outside, home, floor.anchor),
        }
    }

    fn name(&self) -> &'static str {
        match self.stage {
            Stage::Approaching => "approaching",
            Stage::Waiting(_) => "waiting",
            Stage::Entering => "entering",
            Stage::Staying(_) => "visiting",
        }
    }

    fn goal(&self) -> Goal {
        Goal::Site(self.site)
    }

    fn is_order(&self) -> bool {
        self.is_bidden
    }

    fn mood(&self) -> Mood {
        match self.stage {
            Stage::Staying(_) => Mood::Happy,
            Stage::Waiting(_) => Mood::Annoyed,
            _ => Mood::Calm,
        }
    }
}

impl Turn<'_> {
    pub(super) fn set_out_for(&mut self, site: u32) {
        let distance = self.outlook.sites[site].place.position.distance(self.walker.position);
        let allowed =
            WAY_THERE + DETOUR * distance / (self.who.body.preferred_speed * self.thought.mind.pace).max(0.1);
        let visit = Visit::new(site, Stage::Approaching, self.outlook.now + f64::from(allowed));
        let is_escort = self.followers().next().is_some() && !self.would_join(self.record(), site);
        self.switch_to(Task::Visit(Visit { is_escort, ..visit }));
    }

    /// Whether they are near enough to `site` to see if there is room.
    pub(super) fn is_on_doorstep(&self, site: u32, slack: f32) -> bool {
        let site = &self.outlook.sites[site];
        site.edge(self.at()).0 <= DOORSTEP + slack
            && site.is_level_with(self.walker.ground, self.walker.position.y)
    }

    fn approach(&mut self, outside: f32) {
        let Some(route) = self.own_route() else { return };
        self.travel(route);
        let intent = self.thought.intent;
        let direction = (intent.aim - self.at()).normalize_or_zero();
        let shunning = self.shunning(direction);
        if shunning != direction && matches!(intent.gait, Gait::Walk | Gait::Halt) {
            self.walk(Gait::Walk, self.at() + shunning * 2.0);
        }
        self.think_within(outside - DOORSTEP);
    }

    fn seek_room(&mut self, visit: Visit, site: &Site, outside: f32) {
        let (now, endurance) = (self.outlook.now, self.who.personality.endurance());
        let (admission, is_line) = (&site.admission, site.place.activity == Activity::Queue);
        let has_room = admission.has_room_for(self.who.id);
        let is_too_long =
            is_line && (admission.booked + admission.queue.len()) as f32 > LONGEST_LINE * endurance;
        let is_put_off = !visit.is_waiting() && (is_too_long || admission.is_queue_full() && !has_room);
        let (stage, until) = match visit.stage {
            _ if is_put_off && !visit.is_bidden => return self.leave(visit),
            _ if has_room => (Stage::Entering, now + ENTERING),
            Stage::Waiting(_) if is_line => {
                let ahead = admission.queue.iter().take_while(|&&id| id != self.who.id).count();
                return match site.posts.get(admission.booked + ahead) {
                    Some(post) => _ = self.stand_in_line(post),
                    None => self.leave(visit),
                };
            }
            _ if is_line && !admission.is_queue_full() => (Stage::Waiting(self.at()), f64::MAX),
            Stage::Waiting(_) if outside > 2.0 * DOORSTEP => (Stage::Approaching, now + f64::from(WAY_THERE)),
            Stage::Waiting(home) if outside < 0.5 && self.at().distance(home) > 0.5 => {
                return self.walk(Gait::Halt, home);
            }
            Stage::Waiting(home) => {
                self.stand(home);
                return self.face(site.centre() - self.at());
            }
            _ if site.admission.is_queue_full() => return self.pause(),
            _ => {
                // Someone who finds themselves inside a full place waits outside it.
                let (beyond, outward) = site.edge(self.resting_point());
                let spot = self
                    .ground
                    .trace(self.walker.spot, self.resting_point() + outward * (1.0 - beyond).max(0.0));
                (Stage::Waiting(spot.end.at), self.later(WAITING[0] * endurance, WAITING[1] * endurance))
            }
        };
        let until = if visit.is_bidden { f64::MAX } else { until };
        self.switch_to(Task::Visit(Visit { stage, until, ..visit }));
    }

    /// Companions who stay together leave together, as far as the place's times allow.
    pub(super) fn end_of_stay(&mut self, visit: Visit) -> f64 {
        let [shortest, longest] = self.outlook.sites[visit.site].place.stay;
        let is_here = |it: &Visit| it.site == visit.site && it.is_staying() && it.until < f64::MAX;
        let shared = self.companions().find_map(|it| it.record.mind.task.visit().filter(is_here));
        match shared.map(|it| (it.until - self.outlook.now) as f32) {
            Some(left) => self.outlook.now + f64::from(left.max(shortest).min(longest)),
            None => self.later(shortest, longest),
        }
    }

    pub(super) fn leave(&mut self, visit: Visit) {
        let site = &self.outlook.sites[visit.site];
        let outward = site.edge(self.at()).1;
        let direction = (outward + outward.perp() * self.between(-0.8, 0.8)).normalize();
        // From the swings they go back to the park, and may come again.
        let stays_about = site.parent.is_some_and(|parent| self.suits(self.who, parent));
        let [shortest, longest] = if stays_about { BREATHER } else { SATED };
        self.thought.mind.done_with = Some((visit.site, self.later(shortest, longest)));
        self.thought.news = (visit.is_bidden && !visit.is_staying()).then_some(News::OrderFailed);
        self.switch_to(Task::wander(direction, self.outlook.now));
    }
}
