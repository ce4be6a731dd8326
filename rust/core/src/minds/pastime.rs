//! What visitors do in a place: stroll, talk, sit, queue, watch, or leave by it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::turn::SITTING_DOWN;
use super::{Stage, Stance, THOUGHT_INTERVAL, Task, Turn, Visit};
use crate::ground::Spot;
use crate::motion::{Gait, Intent};
use crate::places::{Activity, Post, Site};
use crate::random::Purpose;

/// Metres inside the edge at which a stay begins, and outside it at which it is broken off.
const INSIDE: f32 = 0.3;
const PUSHED_OUT: f32 = 0.35;
/// The share of their speed at which visitors stroll.
const STROLL: f32 = 0.5;
/// The same for those who move up in a line.
const SHUFFLE: f32 = 0.7;
const STROLL_TRIES: usize = 4;
/// Metres from their post at which someone is there, and at which someone who is held up counts as there.
const AT_POST: f32 = 0.35;
const NEAR_POST: f32 = 1.5;
/// Seconds of being held up after which they settle for that, and for anywhere inside.
const RESIGNED: f32 = 0.8;
const LONG_WAIT: f32 = 3.0;
/// Seconds between the turns of someone at their post.
const AT_REST: f32 = 0.6;
/// Seconds for which someone keeps talking or listening, and cheering or watching.
const SPEECH: f64 = 3.5;
const APPLAUSE: f64 = 4.0;
/// The share of the time for which an audience cheers.
const CHEERING: f32 = 0.3;
/// The share of their height at which someone sits.
const SEAT_HEIGHT: f32 = 0.25;
/// People at the head of a line, who watch for their turn.
const HEAD_OF_LINE: usize = 4;
/// The odds a second that a stroller goes on to a place that is nested in this one.
const MOVING_ON: f32 = 0.08;

impl Turn<'_> {
    pub(super) fn enter(&mut self, visit: Visit, site: &Site, outside: f32, anchor: Spot) {
        let is_in_line = site.place.activity == Activity::Queue;
        let tail = site.admission.visitors.len().min(site.posts.len().saturating_sub(1));
        let post = site.posts.get(if is_in_line { tail } else { visit.post.map_or(usize::MAX, usize::from) });
        let is_there = match post.map(|post| self.own_spot(post.ground, post.spot)) {
            Some(spot) if !self.can_get_to(spot) => return self.leave(visit),
            Some(spot) => {
                self.reach(spot);
                let (distance, stalled) = (
                    self.ground.point(spot).distance(self.ground.point(self.walker.spot)),
                    self.walker.stalled,
                );
                let may_stand_anywhere =
                    matches!(site.place.activity, Activity::Talk | Activity::Watch) && outside < 0.0;
                distance < if is_in_line { 2.0 * AT_POST } else { AT_POST }
                    || distance < NEAR_POST && stalled > RESIGNED
                    || may_stand_anywhere && stalled > LONG_WAIT
            }
            None => {
                if let Some(route) = self.own_route() {
                    self.travel(route);
                    self.think_within(outside + INSIDE);
                }
                outside < -INSIDE || outside < 0.0 && self.at().distance(anchor.at) < 2.0 * INSIDE
            }
        };
        if is_there {
            let home = post.map(|post| post.spot.at).filter(|at| at.distance(self.at()) < NEAR_POST);
            let until = if is_in_line { f64::MAX } else { self.end_of_stay(visit) };
            (self.thought.detour, self.thought.asks_the_way) = (None, false);
            self.switch_to(Task::Visit(Visit {
                stage: Stage::Staying(home.unwrap_or(self.at())),
                until,
                ..visit
            }));
        }
    }

    pub(super) fn stay(&mut self, visit: Visit, site: &Site, outside: f32, home: Vec2, anchor: Spot) {
        match (site.place.activity, visit.post.map(|post| &site.posts[usize::from(post)])) {
            (Activity::Exit, _) => {}
            (Activity::Queue, _) => self.queue(visit, site),
            (Activity::Sit, None) => self.leave(visit),
            (_, Some(&Post { seat: Some(seat), facing, .. })) => self.sit(visit, seat, facing),
            _ if outside > PUSHED_OUT + if visit.post.is_some() { NEAR_POST } else { 0.0 } => {
                self.leave(visit)
            }
            (_, Some(post)) => self.attend(site, post, home),
            (_, None) => {
                self.stroll(visit, site, home, outside, anchor.at);
                self.thought.intent.is_idle = true;
            }
        }
    }

    /// A marker at the seat's own height lifts a child onto it.
    fn sit(&mut self, visit: Visit, seat: Vec3, facing: Vec2) {
        const FURTHEST: f32 = 4.5;
        let floor = self.outlook.terrain.footing(self.ground.point(self.walker.spot));
        if floor.distance(seat) > FURTHEST {
            return self.leave(visit);
        }
        let height = floor.y.max(seat.y - SEAT_HEIGHT * self.who.body.height);
        self.thought.intent = Intent {
            gait: Gait::Perch(height),
            aim: seat.xz(),
            speed: SITTING_DOWN,
            facing,
            ..Intent::default()
        };
        self.thought.mind.stance = Stance::Sit;
        self.thought.rest += AT_REST;
    }

    /// Stands in a circle or an audience.
    fn attend(&mut self, site: &Site, post: &Post, home: Vec2) {
        self.stand(home);
        self.thought.rest += AT_REST;
        let now = self.outlook.now;
        if site.place.activity == Activity::Watch {
            self.face(site.place.focus.unwrap_or(site.place.position).xz() - self.at());
            // Applause comes in waves, which most of them join.
            let wave = (now / APPLAUSE) as u64;
            let is_applause = (wave as f32 * 0.618).fract() < CHEERING;
            let joins = self.own_number(Purpose::Gesture, wave) < 0.2 + self.who.personality.sociability;
            self.thought.mind.stance = if is_applause && joins { Stance::Cheer } else { Stance::Idle };
        } else {
            self.face(post.facing);
            if site.admission.company_at(post) > 1 {
                self.chat();
            }
        }
    }

    /// They talk for a share of the time that follows their sociability.
    pub(super) fn chat(&mut self) {
        let speech = (self.outlook.now / SPEECH + f64::from(self.own_number(Purpose::Habits, 3))) as u64;
        if self.own_number(Purpose::Gesture, speech) < 0.1 + 0.8 * self.who.personality.sociability {
            self.thought.mind.stance = Stance::Talk;
        }
    }

    /// Their place in the line is their place among the visitors. The stay begins at its head.
    fn queue(&mut self, visit: Visit, site: &Site) {
        let rank = site.admission.visitors.get_index_of(&self.who.id);
        let Some((rank, post)) = rank.and_then(|rank| Some((rank, site.posts.get(rank)?))) else {
            return self.leave(visit);
        };
        // The head of a line sets how fast it moves, seen or not.
        if rank < HEAD_OF_LINE {
            self.thought.rest = self.thought.rest.min(THOUGHT_INTERVAL);
        }
        if self.stand_in_line(post) && rank == 0 && visit.until == f64::MAX {
            let until = self.later(site.place.stay[0], site.place.stay[1]);
            self.thought.mind.task = Task::Visit(Visit { until, ..visit });
        }
        if rank == 0 && visit.until < f64::MAX {
            self.chat();
        }
    }

    /// Moves up to `post`, and says whether they are as near as they will get.
    pub(super) fn stand_in_line(&mut self, post: &Post) -> bool {
        let spot = self.own_spot(post.ground, post.spot);
        let distance = spot.at.distance(self.at());
        let is_resigned = distance < NEAR_POST && self.walker.stalled > RESIGNED || !self.can_get_to(spot);
        if distance > AT_POST && !is_resigned {
            self.speed *= if distance < NEAR_POST { SHUFFLE } else { 1.0 };
            self.eagerness += 1.0;
            self.reach(spot);
            return false;
        }
        self.stand(spot.at);
        self.face(post.facing);
        true
    }

    /// Walks on to `aim` or to a new point, or on to a place within this one.
    fn stroll(&mut self, visit: Visit, site: &Site, mut aim: Vec2, outside: f32, anchor: Vec2) {
        if !site.children.is_empty()
            && !visit.is_bidden
            && self.between(0.0, 1.0) < MOVING_ON * self.thought.rest
            && let Some(nested) = self.site_within(visit.site)
        {
            return self.set_out_for(nested);
        }
        let is_held_up = self.walker.stalled > 0.8 && self.between(0.0, 1.0) < 0.4;
        self.speed *= STROLL;
        if outside < -PUSHED_OUT && !is_held_up && self.stroll_with_company(visit) {
            return;
        }
        if outside > 0.0 {
            aim = anchor;
        } else if is_held_up || self.at().distance(aim) < 0.4 || site.edge(aim).0 > 0.0 {
            aim = self.at();
            for _ in 0..STROLL_TRIES {
                let trace = self.ground.trace(self.walker.spot, site.anywhere(&mut self.random));
                let point =
                    trace.end.at.move_towards(self.at(), if trace.wall.is_some() { 0.4 } else { 0.0 });
                if point.distance(self.at()) > aim.distance(self.at()) && aim.distance(self.at()) < 1.5 {
                    aim = point;
                }
            }
        }
        self.walk(Gait::Halt, aim);
        self.thought.mind.task = Task::Visit(Visit { stage: Stage::Staying(aim), ..visit });
    }
}
