//! What visitors do in a place: stroll, talk, sit, queue, watch, or leave by it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::turn::SITTING_DOWN;
use super::{DECISION_INTERVAL, Stance, Task, Turn, Visit, VisitStage};
use super::{company, doorway, interest, seating, travel, visit};
use crate::agents::{Gait, Intent};
use crate::base::random::Purpose;
use crate::nav::ground::Spot;
use crate::zones::{Activity, Post, Site};

/// Metres inside the edge at which a stay begins, and outside it at which it is broken off.
const INSIDE: f32 = 0.3;
const PUSHED_OUT: f32 = 0.35;
/// Visitors a square metre among whom someone makes do with the edge.
const PACKED: f32 = 3.0;
/// The share of their speed at which visitors stroll.
const STROLL: f32 = 0.5;
/// The same for those who move up in a line.
const SHUFFLE: f32 = 0.7;
const STROLL_TRIES: usize = 4;
/// Seconds for which a stroller stands, here and there.
const LINGERING: [f32; 2] = [3.0, 7.0];
/// Metres from their post at which someone is there, and at which someone who is held up counts as there.
const AT_POST: f32 = 0.35;
const NEAR_POST: f32 = 1.5;
/// Seconds of being held up after which they settle for that, and for anywhere inside.
const RESIGNED: f32 = 0.8;
const LONG_WAIT: f32 = 3.0;
/// Metres from their seat within which someone who is wedged in squeezes through to it.
const SQUEEZE: f32 = 4.0;
/// Seconds between the turns of someone at their post.
const AT_REST: f32 = 0.6;
/// Seconds for which someone keeps talking or listening, and cheering or watching.
const SPEECH: f64 = 3.5;
const APPLAUSE: f64 = 4.0;
/// The share of the time for which an audience cheers.
const CHEERING: f32 = 0.3;
/// The share of their height at which someone sits.
pub(crate) const SEAT_HEIGHT: f32 = 0.25;
/// Metres from a line at which someone has left it.
const OUT_OF_LINE: f32 = 6.0;
/// People at the head of a line, who watch for their turn.
const HEAD_OF_LINE: usize = 4;
/// The odds a second that a stroller goes on to a place that is nested in this one.
const MOVING_ON: f32 = 0.08;

pub(super) fn enter(turn: &mut Turn, visit: Visit, site: &Site, outside: f32, anchor: Spot) {
    if site.is_door() {
        return doorway::approach(turn, visit, anchor);
    }
    let is_in_line = site.place.activity == Activity::Queue;
    let tail = turn.admission(site).visitors().len().min(site.posts.len().saturating_sub(1));
    let post = site.posts.get(if is_in_line { tail } else { visit.post.map_or(usize::MAX, usize::from) });
    let is_there = match post.map(|post| turn.own_spot(post.ground, post.spot)) {
        Some(spot) if !turn.can_get_to(spot) => return visit::leave(turn, visit),
        Some(spot) => {
            post.into_iter().for_each(|post| seating::make_for(turn, &site.posts, post, spot));
            let (distance, stalled) =
                (turn.ground.point(spot).distance(turn.ground.point(turn.walker.spot)), turn.walker.stalled);
            let may_stand_anywhere =
                matches!(site.place.activity, Activity::Talk | Activity::Watch) && outside < 0.0;
            distance < if is_in_line { 2.0 * AT_POST } else { AT_POST }
                || distance < NEAR_POST && stalled > RESIGNED
                || may_stand_anywhere && stalled > LONG_WAIT
                || site.place.activity == Activity::Sit && distance < SQUEEZE && stalled > 2.0 * LONG_WAIT
        }
        None => {
            if let Some(route) = travel::own_route(turn) {
                travel::travel(turn, route);
                turn.think_within(outside + INSIDE);
            }
            let area = site.floors[turn.walker.ground as usize].map_or(0.0, |it| it.area);
            let is_packed = || turn.admission(site).visitors().len() as f32 > PACKED * area;
            outside < -INSIDE
                || outside < 0.0 && turn.at().distance(anchor.at) < 2.0 * INSIDE
                || outside < PUSHED_OUT / 2.0 && turn.walker.is_queueing() && is_packed()
        }
    };
    if is_there {
        let home = post.map(|post| post.spot.at).filter(|at| at.distance(turn.at()) < NEAR_POST);
        let until = if is_in_line { f64::MAX } else { visit::end_of_stay(turn, visit) };
        (turn.decision.detour, turn.decision.asks_the_way) = (None, false);
        turn.switch_to(Task::Visit(Visit {
            stage: VisitStage::Staying(home.unwrap_or(turn.at())),
            until,
            ..visit
        }));
    }
}

pub(super) fn stay(turn: &mut Turn, visit: Visit, site: &Site, outside: f32, home: Vec2, anchor: Spot) {
    match (site.place.activity, visit.post.map(|post| &site.posts[usize::from(post)])) {
        (Activity::Exit, _) => {}
        (Activity::Inside, _) => doorway::go_in(turn, site, anchor),
        (Activity::Queue, _) => queue(turn, visit, site),
        (Activity::Sit, None) => visit::leave(turn, visit),
        (_, Some(&Post { seat: Some(seat), facing, .. })) => sit(turn, visit, home, seat, facing),
        _ if outside > PUSHED_OUT + if visit.post.is_some() { NEAR_POST } else { 0.0 } => {
            visit::leave(turn, visit)
        }
        (Activity::Watch, _) => watch(turn, visit, site, home),
        (_, Some(post)) => talk(turn, site, post, home),
        (_, None) => {
            stroll(turn, visit, site, home, outside, anchor.at);
            turn.decision.intent.is_idle = true;
        }
    }
}

/// They turn their back to it at `home` first. A marker at the seat's own height lifts a child onto it.
fn sit(turn: &mut Turn, visit: Visit, home: Vec2, seat: Vec3, facing: Vec2) {
    const FURTHEST: f32 = 4.5;
    const TURNED: f32 = 0.85;
    let floor = turn.perception.terrain.footing(turn.ground.point(turn.walker.spot));
    if floor.distance(seat) > FURTHEST {
        return visit::leave(turn, visit);
    }
    if !turn.walker.is_aloft() && turn.walker.heading.dot(facing) < TURNED && turn.walker.stalled < RESIGNED {
        turn.stand(home);
        turn.decision.intent.facing = facing;
        return turn.decision.rest = turn.decision.rest.min(DECISION_INTERVAL);
    }
    let height = floor.y.max(seat.y - SEAT_HEIGHT * turn.who.body.height);
    turn.decision.intent = Intent {
        gait: Gait::Placed(height),
        aim: seat.xz(),
        speed: SITTING_DOWN,
        facing,
        ..Intent::default()
    };
    turn.decision.mind.stance = Stance::Sit;
    turn.decision.rest += AT_REST;
}

fn watch(turn: &mut Turn, visit: Visit, site: &Site, home: Vec2) {
    let home = turn.keep_spot(home);
    turn.decision.mind.task = Task::Visit(Visit { stage: VisitStage::Staying(home), ..visit });
    turn.decision.rest += AT_REST;
    turn.face(site.place.focus.unwrap_or(site.place.position).xz() - turn.at());
    // Applause comes in waves, which most of them join.
    let wave = (turn.perception.now / APPLAUSE) as u64;
    let is_applause = (wave as f32 * 0.618).fract() < CHEERING;
    let joins = turn.own_number(Purpose::Gesture, wave) < 0.2 + turn.who.personality.sociability;
    turn.decision.mind.stance =
        if is_applause && joins && site.place.clips.is_empty() { Stance::Cheer } else { Stance::Idle };
}

/// Stands in a circle.
fn talk(turn: &mut Turn, site: &Site, post: &Post, home: Vec2) {
    turn.stand(home);
    turn.decision.rest += AT_REST;
    turn.face(post.facing);
    if turn.admission(site).company_at(post) > 1 {
        chat(turn);
    }
}

/// They talk for a share of the time that follows their sociability.
pub(super) fn chat(turn: &mut Turn) {
    let speech = (turn.perception.now / SPEECH + f64::from(turn.own_number(Purpose::Habits, 3))) as u64;
    if turn.own_number(Purpose::Gesture, speech) < 0.1 + 0.8 * turn.who.personality.sociability {
        turn.decision.mind.stance = Stance::Talk;
    }
}

/// Their place in the line is their place among the visitors. The stay begins at its head.
fn queue(turn: &mut Turn, visit: Visit, site: &Site) {
    let rank = turn.admission(site).visitors().get_index_of(&turn.who.id);
    let Some((rank, post)) = rank.and_then(|rank| Some((rank, site.posts.get(rank)?))) else {
        return visit::leave(turn, visit);
    };
    let is_near = |post: &Post| post.spot.at.distance(turn.at()) < OUT_OF_LINE;
    if !is_near(post) && !site.posts.iter().any(is_near) {
        return visit::leave(turn, visit);
    }
    // The head of a line sets how fast it moves, seen or not.
    if rank < HEAD_OF_LINE {
        turn.decision.rest = turn.decision.rest.min(DECISION_INTERVAL);
    }
    if stand_in_line(turn, post) && rank == 0 && visit.until == f64::MAX {
        let until = turn.later(site.place.stay[0], site.place.stay[1]);
        turn.decision.mind.task = Task::Visit(Visit { until, ..visit });
    }
    if rank == 0 && visit.until < f64::MAX {
        chat(turn);
    }
}

/// Moves up to `post`, and says whether they are as near as they will get.
pub(super) fn stand_in_line(turn: &mut Turn, post: &Post) -> bool {
    let spot = turn.own_spot(post.ground, post.spot);
    let distance = spot.at.distance(turn.at());
    let is_resigned = distance < NEAR_POST && turn.walker.stalled > RESIGNED || !turn.can_get_to(spot);
    if distance > AT_POST && !is_resigned {
        turn.speed *= if distance < NEAR_POST { SHUFFLE } else { 1.0 };
        turn.eagerness += 1.0;
        travel::reach(turn, spot);
        return false;
    }
    turn.stand(spot.at);
    turn.face(post.facing);
    true
}

/// Walks on to `aim` or to a new point, or on to a place within this one.
fn stroll(turn: &mut Turn, visit: Visit, site: &Site, mut aim: Vec2, outside: f32, anchor: Vec2) {
    if !site.children.is_empty()
        && !visit.is_ordered
        && turn.between(0.0, 1.0) < MOVING_ON * turn.decision.rest
        && let Some(nested) = interest::site_within(turn, visit.site)
    {
        return visit::set_out_for(turn, nested);
    }
    let is_held_up = turn.walker.stalled > 0.8 && turn.between(0.0, 1.0) < 0.4;
    let is_there = turn.at().distance(aim) < 0.4 || turn.walker.is_standing();
    turn.speed *= STROLL;
    if outside < -PUSHED_OUT && !is_held_up && company::stroll_with_company(turn, visit) {
        return;
    }
    if outside > 0.0 {
        aim = anchor;
    } else if is_held_up || is_there || site.edge(aim).0 > 0.0 {
        if is_there && !turn.walker.is_standing() {
            turn.decision.rest =
                turn.between(LINGERING[0], LINGERING[1]).min((visit.until - turn.perception.now) as f32);
            turn.decision.mind.task = Task::Visit(Visit { stage: VisitStage::Staying(turn.at()), ..visit });
            return turn.pause();
        }
        aim = turn.at();
        for _ in 0..STROLL_TRIES {
            let trace = turn.ground.trace(turn.walker.spot, site.anywhere(&mut turn.random));
            let point = trace.end.at.move_towards(turn.at(), if trace.wall.is_some() { 0.4 } else { 0.0 });
            if point.distance(turn.at()) > aim.distance(turn.at()) && aim.distance(turn.at()) < 1.5 {
                aim = point;
            }
        }
    }
    turn.walk(Gait::Halt, aim);
    turn.decision.mind.task = Task::Visit(Visit { stage: VisitStage::Staying(aim), ..visit });
}
