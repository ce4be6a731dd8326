//! Walking with no goal, in long legs with pauses between, until a place catches the eye.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::task::Behaviour;
use super::{DECISION_INTERVAL, Task, Turn};
use super::{company, interest, pace, roaming, shun, visit};
use crate::agents::{Gait, Steering};

/// Seconds of being held up by others after which they turn away.
const HELD_UP: f32 = 1.5;
/// Seconds of a leg, the odds that a pause ends it, and the seconds of that.
const LEG: [f32; 2] = [20.0, 60.0];
const PAUSES: f32 = 0.4;
const PAUSE: [f32; 2] = [3.0, 9.0];
/// Before they turn by more than the angle with this cosine, they stop for so many seconds.
const BACK: f32 = -0.3;
const SECOND_THOUGHTS: [f32; 2] = [3.0, 5.0];
/// Seconds until someone who found nothing further off looks again.
const SEARCH_AGAIN: [f32; 2] = [8.0, 20.0];
/// Seconds for which someone who has just become free looks only near by.
const CONTENT: f64 = 6.0;
/// Seconds of an outing. In its last so many, a place within so many metres ends it.
const OUTING: [f32; 2] = [200.0, 500.0];
const HOMEWARD: f64 = 150.0;
const PASSING: f32 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wander {
    direction: Vec2,
    /// From then on they look further off for a place.
    restless_at: f64,
    /// Whether until then they heed only the places that they pass.
    is_outing: bool,
    /// Seconds that are left of this leg, and of a pause. A leg of 0 has not begun.
    leg: f32,
    pause: f32,
    /// The least density of the ground that they enter. It is drawn now and then, evenly up to that underfoot, which
    /// spreads wanderers in proportion to the densities (slice sampling, Neal 2003).
    emptiest: f32,
}

impl Wander {
    pub fn is_sound(&self) -> bool {
        (0.5..2.0).contains(&self.direction.length()) && (self.leg + self.pause).abs() < 1e7
    }

    pub fn new(direction: Vec2, now: f64) -> Self {
        Self {
            direction: direction.normalize_or(Vec2::X),
            restless_at: now + CONTENT,
            is_outing: false,
            leg: 0.0,
            pause: 0.0,
            emptiest: 0.0,
        }
    }

    /// A long walk for its own sake, which keeps streets alive that have no place.
    pub(super) fn outing(turn: &mut Turn, direction: Vec2) -> Self {
        Self { restless_at: turn.later(OUTING[0], OUTING[1]), is_outing: true, ..Self::new(direction, 0.0) }
    }

    /// An outing that is under way. Within so many `metres` of a place, one that was nearly over would have ended.
    pub(super) fn midway(turn: &mut Turn, metres: f32) -> Self {
        let (least, whole) =
            (if metres < 2.0 * PASSING { HOMEWARD as f32 } else { 0.0 }, turn.between(OUTING[0], OUTING[1]));
        let left = turn.between(least, whole);
        Self {
            restless_at: turn.perception.now + f64::from(left),
            is_outing: true,
            ..Self::new(turn.walker.heading, 0.0)
        }
    }

    pub(super) fn emptiest(&self) -> f32 {
        self.emptiest.max(f32::MIN_POSITIVE)
    }

    fn find_place(&mut self, turn: &mut Turn) -> Option<u32> {
        let is_restless = turn.perception.now >= self.restless_at;
        self.is_outing &= !is_restless;
        let is_late = turn.perception.now + HOMEWARD > self.restless_at;
        let is_near = |turn: &Turn, site: u32| turn.perception.sites[site].edge(turn.at()).0 < PASSING;
        let site = (!self.is_outing || is_late).then(|| interest::site_of_this_cell(turn)).flatten();
        let site = site.filter(|&it| !self.is_outing || is_near(turn, it));
        if site.is_some() || !is_restless {
            return site;
        }
        self.restless_at = turn.later(SEARCH_AGAIN[0], SEARCH_AGAIN[1]);
        interest::site_further_off(turn)
    }

    /// Ends a leg that is over with a pause, or at the next corner.
    fn end_leg(&mut self, turn: &mut Turn) {
        if self.leg < 0.0 {
            let is_just_over = self.leg > -turn.decision.rest;
            if is_just_over && turn.between(0.0, 1.0) < PAUSES && !company::is_in_the_way(turn) {
                self.pause = turn.between(PAUSE[0], PAUSE[1]);
            } else if let Some(direction) = roaming::turn_off(turn, self.direction) {
                self.direction = direction;
            } else {
                return;
            }
        }
        if self.leg <= 0.0 {
            self.leg = turn.between(LEG[0], LEG[1]);
        }
    }

    /// At first, and then once in a leg's time.
    fn weigh_density(&mut self, turn: &mut Turn) {
        if turn.ground.summary().has_densities
            && (self.emptiest == 0.0 || turn.between(0.0, LEG[1]) < turn.decision.rest)
        {
            self.emptiest =
                turn.between(0.0, turn.ground.triangle(turn.walker.spot.triangle).rules.density());
        }
    }

    fn walk_on(&mut self, turn: &mut Turn) {
        let me = turn.walker;
        if me.stalled > HELD_UP && turn.between(0.0, 1.0) < 0.3
            || roaming::leads_into_jam(turn, self.direction)
        {
            self.direction = roaming::turn_away(turn, self.direction);
        } else if me.steering == Steering::Flocking && me.speed > 0.0 {
            // One of a flock goes on the way that the flock has turned them.
            self.direction = (self.direction + me.course).normalize_or(self.direction);
        }
        if let Some((way, run)) = roaming::way_off(turn, self.direction, self.emptiest()) {
            self.direction = way;
            pace::take_own(turn);
            return turn.walk(Gait::Walk, turn.at() + way * (run + 0.5));
        }
        let run;
        (self.direction, run) =
            roaming::onward(turn, self.direction, turn.decision.rest * f32::from(me.grade > 0));
        if turns_back(turn, self.direction) {
            self.pause = turn.between(SECOND_THOUGHTS[0], SECOND_THOUGHTS[1]);
            return turn.pause();
        }
        let way = shun::shunning(turn, self.direction);
        pace::take_own(turn);
        turn.walk(Gait::Walk, turn.at() + way * if way == self.direction { run.max(0.6) } else { 2.0 });
    }
}

impl Behaviour for Wander {
    fn act(&self, turn: &mut Turn) {
        let mut own = *self;
        turn.decision.rest *= if turn.walker.is_far() { 1.0 } else { 1.5 };
        let may_visit = turn.group().is_none_or(|group| group.formation().is_none());
        if let Some(site) = (may_visit && own.pause <= 0.0 && !turn.walker.is_queueing())
            .then(|| own.find_place(turn))
            .flatten()
        {
            if !turns_back(turn, (turn.perception.sites[site].centre() - turn.at()).normalize_or_zero()) {
                return visit::set_out_for(turn, site);
            }
            (own.pause, own.restless_at) =
                (turn.between(SECOND_THOUGHTS[0], SECOND_THOUGHTS[1]), self.restless_at);
        }
        if turn.walker.grade > 0 {
            let until_restless = (own.restless_at - turn.perception.now) as f32;
            turn.decision.rest = turn.decision.rest.min(until_restless.max(DECISION_INTERVAL));
        }
        own.end_leg(turn);
        own.weigh_density(turn);
        if own.pause > 0.0 {
            turn.pause();
            turn.decision.rest = turn.decision.rest.min(own.pause);
            own.pause -= turn.decision.rest;
        } else {
            own.walk_on(turn);
            own.leg -= turn.decision.rest.max(0.0);
        }
        turn.decision.mind.task = Task::Wander(own);
    }

    fn name(&self) -> &'static str {
        "wandering"
    }

    fn is_free(&self) -> bool {
        true
    }
}

/// Whether they are under way, and have the room to stop before they turn into `direction`.
fn turns_back(turn: &Turn, direction: Vec2) -> bool {
    let me = turn.walker;
    me.speed > me.intent.speed / 2.0
        && me.is_walking()
        && me.course.dot(direction) < BACK
        && !company::is_in_the_way(turn)
}
