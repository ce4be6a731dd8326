//! Fleeing from an alarm: to an exit if there is one, else away.

use glam::{Vec2, Vec3Swizzles};

use super::alarm::EARSHOT;
use super::company::Companion;
use super::{Alarm, Alarmed, Record, Task, Turn, Visit, VisitStage};
use super::{company, escort, sequence, travel};
use crate::agents::Walker;
use crate::base::plan::{lift, nearest_on_segment};
use crate::base::random::{self, Purpose};
use crate::nav::ground::Spot;

/// The factor on their walking speed at which people run, up to `AGEING[0]` years and from `AGEING[1]`.
const RUN: [f32; 2] = [2.1, 1.3];
const AGEING: [f32; 2] = [50.0, 85.0];
/// What fear adds to their eagerness.
const FEAR: f32 = 0.25;
/// People a square metre ahead among whom nobody runs or presses on.
const PACKED: f32 = 3.0;
/// Metres that one could run while a person ahead passes a door.
const PER_PERSON: f32 = 1.1;
/// People in a queue within `d` metres of its head, over `d` squared.
const PACKING: f32 = 4.0;
/// The odds that someone weighs the exits again in a turn, and the share of the cost that another must save.
const RECONSIDERS: f32 = 0.25;
const BETTER: f32 = 0.8;
/// Of those that they can take, people weigh the nearest so many exits.
const MOST_EXITS: usize = 24;
/// Metres that a way past the danger counts for, and a metre of height on a way that is not known.
const DREAD: f32 = 40.0;
const CLIMB: f32 = 3.0;
/// With no exit: metres beyond the alarm's radius at which people feel safe, and the directions that they weigh.
const SAFE: [f32; 2] = [12.0, 25.0];
const WAYS_OUT: usize = 8;
/// Metres between those of a family who run together, past which they close up and wait.
const HAND: f32 = 2.5;
const STRAGGLING: f32 = 4.0;
const TOO_FAR: f32 = 25.0;

/// `danger` is relative to the ground's origin. Once it is over, nobody leaves the level.
pub(super) fn flee(turn: &mut Turn, held: Alarmed, danger: Alarm) {
    if turn.walker.density <= PACKED {
        (turn.speed, turn.eagerness) = (running_speed(turn.record()), turn.eagerness + FEAR);
    }
    let head = fleeing_family(turn).find(|it| it.rank < turn.rank() && !it.record.who.is_pet);
    let theirs = head.and_then(|head| head.record.mind.task.flight()?.exit);
    let exit = danger
        .cleared_at
        .is_none()
        .then(|| {
            theirs.filter(|&exit| way_out(turn, exit).is_some()).or_else(|| choose_exit(turn, held, danger))
        })
        .flatten();
    let is_jammed = exit.is_some() && (turn.walker.is_queueing() || turn.walker.stalled > 0.5);
    let mut own = Alarmed { exit, is_jammed, ..held };
    if let Some(exit) = exit.filter(|&exit| is_through(turn, exit)) {
        return turn.switch_to(Task::Visit(Visit::ordered(exit, VisitStage::Staying(turn.at()))));
    }
    match (head, exit) {
        _ if exit != held.exit => turn.decision.rest = 0.0,
        (Some(head), None) => escort::escort(turn, head),
        (Some(head), _) if !is_jammed && head.walker.position.distance(turn.walker.position) > HAND => {
            escort::escort(turn, head)
        }
        _ if keep_family(turn) => {}
        (_, Some(_)) => travel::own_route(turn).into_iter().for_each(|route| travel::travel(turn, route)),
        (_, None) => own.refuge = Some(get_away(turn, own.refuge, danger)),
    }
    turn.decision.mind.task = Task::Alarmed(own);
}

pub(super) fn running_speed(Record { who, .. }: &Record) -> f32 {
    let aged = ((who.body.age - AGEING[0]) / (AGEING[1] - AGEING[0])).clamp(0.0, 1.0);
    who.body.preferred_speed * (RUN[0] + (RUN[1] - RUN[0]) * aged)
}

/// Their companions who flee too, and are near enough to go with.
fn fleeing_family<'a>(turn: &Turn<'a>) -> impl Iterator<Item = Companion<'a>> + Clone {
    company::companions(turn).filter(|it| {
        it.record.mind.task.flight().is_some()
            && it.walker.is_up()
            && it.walker.position.distance(turn.walker.position) < TOO_FAR
            && turn.can_get_to(turn.own_spot(it.walker.ground, it.walker.spot))
    })
}

/// Runs no faster than the slowest of them, and says whether the turn went on waiting for one.
fn keep_family(turn: &mut Turn) -> bool {
    turn.speed = fleeing_family(turn).map(|it| running_speed(it.record)).fold(turn.speed, f32::min);
    let is_behind = |it: &Companion| {
        let gap = it.walker.position - turn.walker.position;
        it.rank > turn.rank() && gap.length() > STRAGGLING && gap.xz().dot(turn.walker.way().0) < 0.0
    };
    let straggler = fleeing_family(turn).find(is_behind);
    straggler.is_some_and(|straggler| company::wait_for(turn, straggler, false))
}

fn way_out(turn: &Turn, exit: u32) -> Option<Spot> {
    let site = &turn.perception.sites[exit];
    (site.is_open && !turn.decision.mind.keeps_post).then(|| sequence::entrance(turn, site)).flatten()
}

fn is_through(turn: &Turn, exit: u32) -> bool {
    let site = &turn.perception.sites[exit];
    site.edge(turn.at()).0 < 0.0 && site.is_level_with(turn.walker.ground, turn.walker.position.y)
}

/// The quickest, as far as they know: by its distance, its queue, and the danger on the way.
fn choose_exit(turn: &mut Turn, own: Alarmed, danger: Alarm) -> Option<u32> {
    let kept = own.exit.filter(|&exit| way_out(turn, exit).is_some());
    if kept.is_some() && turn.between(0.0, 1.0) * turn.who.personality.endurance() > RECONSIDERS {
        return kept;
    }
    let cost = |exit: u32| {
        let anchor = way_out(turn, exit)?;
        let offset = turn.ground.point(anchor) - turn.walker.position;
        let known = turn.routes.distance(travel::ground_for(turn, anchor), turn.walker.spot, anchor);
        let distance = known.unwrap_or(offset.xz().length() + CLIMB * offset.y.abs());
        let mut ahead = turn.perception.attendance[exit].jammed() as f32;
        if kept == Some(exit) && own.is_jammed {
            let (mind, spot) = (turn.decision.mind, turn.walker.spot);
            let door =
                mind.route.and_then(|route| turn.routes.awaited(&turn.ground, route, mind.progress, spot));
            ahead = ahead.min(PACKING * door.map_or(distance, |door| door.distance).powi(2));
        }
        let centre = danger.position.xz();
        let miss = nearest_on_segment(centre, turn.at(), anchor.at).distance(centre);
        let is_dreaded = miss < 0.7 * danger.radius.min(centre.distance(turn.at()));
        let cost =
            distance + PER_PERSON * ahead + if is_dreaded { DREAD.min(2.0 * danger.radius) } else { 0.0 };
        Some((if kept == Some(exit) { BETTER * cost } else { cost }, exit))
    };
    let sites = turn.perception.sites;
    let order = |a: &(f32, u32), b: &(f32, u32)| a.0.total_cmp(&b.0);
    let best = if sites.exits.len() <= MOST_EXITS {
        sites.exits.iter().filter_map(|&exit| cost(exit)).min_by(order)
    } else {
        sites.exits_from(turn.at()).filter_map(cost).take(MOST_EXITS).chain(kept.and_then(cost)).min_by(order)
    };
    best.map(|best| best.1)
}

/// Runs to `refuge` or to a new one, stands there and looks back. Returns which.
fn get_away(turn: &mut Turn, refuge: Option<Spot>, danger: Alarm) -> Spot {
    let safe = danger.radius + SAFE[0] + (SAFE[1] - SAFE[0]) * turn.own_number(Purpose::Habits, 4);
    let refuge = refuge.filter(|&it| turn.can_get_to(it)).unwrap_or_else(|| find_refuge(turn, danger, safe));
    let gap = turn.ground.point(refuge).distance(turn.walker.position);
    let is_out = turn.walker.position.distance(danger.position) > danger.radius;
    let is_hemmed_in =
        turn.walker.stalled > 1.0 && (is_out || gap < EARSHOT) && turn.is_beside(1.0, Walker::is_standing);
    if gap > 1.0 && !is_hemmed_in {
        travel::reach(turn, refuge);
        return refuge;
    }
    turn.pause();
    turn.face(danger.position.xz() - turn.at());
    turn.walker.spot
}

fn find_refuge(turn: &mut Turn, danger: Alarm, safe: f32) -> Spot {
    let here = turn.walker.position;
    let away = (here - danger.position).xz().normalize_or(turn.walker.heading);
    let (out, centre) = (here.distance(danger.position), danger.position.xz());
    let run = (safe - out).max(SAFE[0] / 2.0);
    let mut best = (out, turn.walker.spot);
    for attempt in 0..WAYS_OUT {
        let scatter = random::direction(&mut turn.random) * (0.3 + 0.25 * attempt as f32);
        let wish = here + lift((away + scatter).normalize_or(Vec2::X) * run, 0.0);
        let Some(spot) = turn.ground.nearest_reached(turn.walker.spot, wish, run) else {
            continue;
        };
        let passing = nearest_on_segment(centre, turn.at(), spot.at).distance(centre);
        let score =
            turn.ground.point(spot).distance(danger.position) - 2.0 * (turn.at().distance(centre) - passing);
        if score > best.0 + 1.0 {
            best = (score, spot);
        }
    }
    best.1
}
