//! Going from one place on to the next, and through the gates that stand between.

use glam::Vec2;
use smallvec::SmallVec;

use super::interest;
use super::{Task, Turn, Visit, company, escort, travel};
use crate::base::plan::{Rect, crosses};
use crate::nav::ground::Spot;
use crate::zones::{Activity, Site};

/// Metres a second, for weighing a walk against a wait.
const PACE: f32 = 1.3;
/// Seconds that it takes a line to move up.
pub(super) const MOVING_UP: f32 = 1.5;
/// Seconds that someone would walk further for an empty place than for a full one, and for each person fewer in one
/// that has no limit.
const FULL: f32 = 600.0;
const EACH: f32 = 0.2;
/// The odds that someone leaves a loop at each of its places.
const ENOUGH: f32 = 0.35;
/// A gate is on the way if that is no longer by it than this share of the shortest, and these metres.
const DETOUR: [f32; 2] = [1.3, 10.0];
/// Metres from which someone sees that a gate bars their way.
const AHEAD: f32 = 6.0;
/// The odds a turn that someone behind a full line looks at the others.
const IMPATIENCE: f32 = 0.1;
/// Metres within which companions who are led to one place walk together, and the people a square metre among whom
/// they cannot.
const TOGETHER: f32 = 8.0;
const THRONG: f32 = 1.0;

/// The visit that follows a stay, if any does.
pub(super) fn next(turn: &mut Turn, visit: Visit) -> Option<Visit> {
    let sites = turn.perception.sites;
    let site = &sites[visit.site];
    let cleared =
        |it: Visit| Visit { is_cleared: site.is_gate() && site.links.next.contains(&it.site), ..it };
    if let Some(goal) = visit.goal() {
        return Some(cleared(Visit { is_led: visit.is_led, ..Visit::led(goal) }));
    }
    let has_had_enough = site.links.ring.is_some() && turn.between(0.0, 1.0) < ENOUGH;
    let next = site
        .links
        .next
        .iter()
        .copied()
        .filter(|&it| !has_had_enough || sites[it].links.ring != site.links.ring);
    best(turn, next).map(Visit::led).map(cleared)
}

/// For someone who is led and can get no further: the best of the exits that their sequence ends in.
pub(super) fn way_out(turn: &Turn, visit: Visit) -> Option<Visit> {
    const MOST: usize = 256;
    let sites = turn.perception.sites;
    let is_exit = |site: u32| sites[site].place.activity == Activity::Exit;
    if !visit.is_led || sites[visit.site].links.next.is_empty() || visit.goal().is_some_and(is_exit) {
        return None;
    }
    let (mut ahead, mut done) = (SmallVec::<[u32; MOST]>::from_elem(visit.site, 1), 0);
    while let Some(&site) = ahead.get(done) {
        for &next in &sites[site].links.next {
            ahead.extend((ahead.len() < MOST && !ahead.contains(&next)).then_some(next));
        }
        done += 1;
    }
    best(turn, ahead.iter().copied().filter(|&it| is_exit(it))).map(Visit::led)
}

/// Has someone who is on their way take a gate first, or a better one. Says whether that has taken the turn.
pub(super) fn heed_gates(turn: &mut Turn, visit: Visit) -> bool {
    let site = &turn.perception.sites[visit.site];
    if site.links.gates.is_empty() && site.links.peers.is_empty() {
        return false;
    }
    let is_impatient = visit.awaits_the_queue(turn.admission(site)) && turn.between(0.0, 1.0) < IMPATIENCE;
    if visit.is_cleared && !is_impatient {
        return false;
    }
    let may_choose = visit.is_led || visit.goal().is_some();
    let gates = site.links.gates.iter().copied().filter(|&it| !has_just_left(turn, it));
    let wanted = if !visit.is_cleared && gates.clone().any(|gate| is_between(turn, gate, site)) {
        match best(turn, gates) {
            Some(gate) => by_way_of(gate, visit),
            // With every gate closed there is no way in.
            None => Visit { until: turn.perception.now, is_cleared: true, ..visit },
        }
    } else {
        let peer = best(turn, site.links.peers.iter().copied().filter(|_| may_choose));
        Visit { site: peer.unwrap_or(visit.site), is_cleared: true, ..visit }
    };
    if wanted != visit {
        turn.switch_to(Task::Visit(wanted));
    }
    wanted != visit
}

/// Has someone whose intent would take them in through a gate queue for it, wherever they are going.
pub(super) fn stop_at_barriers(turn: &mut Turn, visit: Visit) {
    let (direction, distance) = (turn.decision.intent.aim - turn.at()).normalize_and_length();
    let Some((gate, _)) = barrier_ahead(turn, direction, AHEAD.min(distance + 1.5)) else { return };
    let sites = turn.perception.sites;
    if gate != visit.site && !has_just_left(turn, gate) {
        let is_alike = sites[gate].links.peers.contains(&visit.site);
        let wanted = if is_alike { Visit { site: gate, ..visit } } else { by_way_of(gate, visit) };
        turn.switch_to(Task::Visit(Visit { is_cleared: true, ..wanted }));
    }
}

/// Those who have no place to go to stop short of the way in through a gate.
pub(super) fn keep_out(turn: &mut Turn) {
    const SHORT: f32 = 2.0;
    if turn.perception.sites.has_gates
        && turn.decision.mind.task.behaviour().is_free()
        && !turn.who.needs_a_grown_up()
        && turn.group().is_none_or(|group| group.formation().is_none())
        && let (direction, distance) = (turn.decision.intent.aim - turn.at()).normalize_and_length()
        && let Some((gate, metres)) = barrier_ahead(turn, direction, AHEAD.min(distance + 0.5))
        && !has_just_left(turn, gate)
    {
        if metres < SHORT { turn.pause() } else { turn.think_within(metres - SHORT) }
    }
}

/// Goes along with the companion of this `rank`, who has been led off to a gate, and says so.
pub(super) fn go_along(turn: &mut Turn, rank: usize) -> bool {
    let is_shared = |it: &Visit| {
        it.is_led
            && it.is_approaching()
            && it.goal().is_some_and(|goal| interest::would_join(turn, turn.record(), goal))
    };
    let head = company::companions(turn).find(|it| it.rank == rank && !turn.who.is_pet);
    let visit = head.and_then(|head| head.record.mind.task.visit()).filter(is_shared);
    visit.inspect(|&visit| turn.switch_to(Task::Visit(visit))).is_some()
}

/// A gate that so many `metres` along `direction` lead in through, and the metres to it.
pub(super) fn barrier_ahead(turn: &Turn, direction: Vec2, metres: f32) -> Option<(u32, f32)> {
    const MOST: usize = 16;
    let (sites, line, mut found) = (turn.perception.sites, [turn.at(), turn.at() + direction * metres], None);
    if sites.has_gates {
        sites.within(Rect::around(line).grown(1.0), MOST, |index| {
            let site = &sites[index];
            if let Some(barrier) = site.barrier.filter(|it| site.is_gate() && it.inward.dot(direction) > 0.0)
                && crosses(line, barrier.ends)
                && site.is_level_with(turn.walker.ground, turn.walker.position.y)
            {
                found = Some((
                    index,
                    (barrier.ends[0] - line[0]).dot(barrier.inward) / direction.dot(barrier.inward),
                ));
            }
        });
    }
    found
}

/// Walks beside a companion who is led to the same place, and says so. The first of them sets the pace.
pub(super) fn keep_together(turn: &mut Turn, visit: Visit) -> bool {
    let is_along = |it: &company::Companion| {
        it.record.mind.task.visit().is_some_and(|theirs| theirs.is_approaching() && theirs.site == visit.site)
            && it.walker.position.distance(turn.walker.position) < TOGETHER
    };
    let first = company::companions(turn).find(is_along).filter(|_| turn.walker.density < THRONG);
    let Some((first, group)) = first.zip(turn.group()) else { return false };
    let follows = first.rank < turn.rank() && first.walker.is_walking();
    if follows {
        escort::escort(turn, first);
    } else {
        turn.speed = group.pace;
    }
    follows
}

/// A visit to `gate`, on the way to where `visit` ends.
fn by_way_of(gate: u32, visit: Visit) -> Visit {
    let is_led = visit.is_led || !visit.is_ordered;
    Visit { is_led, ..Visit::led(gate) }.on_the_way_to(visit.goal().or(Some(visit.site)))
}

/// That gate, or one of its peers.
fn has_just_left(turn: &Turn, site: u32) -> bool {
    let is_like = |it: u32| it == site || turn.perception.sites[site].links.peers.contains(&it);
    turn.decision.mind.done_with.is_some_and(|(it, until)| turn.perception.now < until && is_like(it))
}

pub(super) fn entrance(turn: &Turn, site: &Site) -> Option<Spot> {
    site.floors[turn.walker.ground as usize].map(|floor| floor.anchor).filter(|&it| turn.can_get_to(it))
}

/// Whether `gate` is on their way to `goal`. It is taken to be if that way is not known yet.
fn is_between(turn: &Turn, gate: u32, goal: &Site) -> bool {
    // If their way does lead round to it, it stops them then.
    if turn.perception.sites[gate].barrier.is_some_and(|it| (turn.at() - it.ends[0]).dot(it.inward) > 0.0) {
        return false;
    }
    let Some((gate, goal)) = entrance(turn, &turn.perception.sites[gate]).zip(entrance(turn, goal)) else {
        return false;
    };
    let way_from = |from: Spot| turn.routes.distance(travel::ground_for(turn, goal), from, goal);
    let rest = way_from(gate).unwrap_or(gate.at.distance(goal.at));
    way_from(turn.walker.spot)
        .is_none_or(|way| way > rest && gate.at.distance(turn.at()) + rest < DETOUR[0] * way + DETOUR[1])
}

/// Of those that are open and can be reached, the one that a companion has chosen, or else the least busy.
fn best(turn: &Turn, among: impl Iterator<Item = u32> + Clone) -> Option<u32> {
    let sites = turn.perception.sites;
    let open = among
        .filter(|&it| sites[it].is_open && sites[it].is_usable() && entrance(turn, &sites[it]).is_some());
    let own = turn.decision.mind.task.visit().filter(Visit::is_approaching).map(|it| it.site);
    let has_room = |site: u32| turn.admission(&sites[site]).load() < sites[site].capacity;
    let theirs = company::companions(turn).filter_map(|it| Some(it.record.mind.task.visit()?.site));
    let shared = theirs.filter(|&site| has_room(site)).find(|&site| open.clone().any(|it| it == site));
    // Companions who choose at the same moment have to agree.
    let first =
        company::companions(turn).next().filter(|it| it.rank < turn.rank()).map(|it| it.walker.position);
    let from =
        first.filter(|it| it.distance(turn.walker.position) < TOGETHER).unwrap_or(turn.walker.position);
    let seconds = |site: &Site| {
        let walk = site.place.position.distance(from) / PACE;
        let others = turn.admission(site).load().saturating_sub(usize::from(own == Some(site.number)));
        walk + match site.place.activity {
            Activity::Exit => 0.0,
            Activity::Queue => others as f32 * (site.place.stay[0].midpoint(site.place.stay[1]) + MOVING_UP),
            _ if site.capacity == usize::MAX => EACH * others as f32,
            _ => FULL * (others as f32 / site.capacity as f32 + f32::from(others >= site.capacity)),
        }
    };
    shared.or_else(|| {
        open.map(|it| (seconds(&sites[it]), it)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    })
}
