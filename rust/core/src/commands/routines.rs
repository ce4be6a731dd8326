//! Has people follow their schedules and needs, and lets them in and out at the doors.

use glam::Vec3Swizzles;
use rustc_hash::FxHashMap;

use super::clock_jump;
use crate::base::Id;
use crate::base::random::{self, Purpose};
use crate::behavior::{Record, Task, Visit};
use crate::crowd::plans::Planner;
use crate::crowd::{Crowd, admit, indoors, tasks};
use crate::lod::ticks_within;
use crate::save::city::Stay;
use crate::save::records;
use crate::scenery::Scenery;
use crate::stepper::rounds;
use crate::zones::{Activity, DayClock, Site};

/// The end of a stay that only the schedule ends.
const OPEN_ENDED: f64 = 1e11;
/// Seconds between the times at which people come and go at the doors. In a large crowd each costs a sort of everyone,
/// so the doors take turns in the ticks just before one.
const DOOR_ROUND: f32 = 0.55;
/// The companies that one door lets out in that time.
const PER_DOOR: u8 = 2;
/// Those indoors who are looked at in that time: so many, and one for every so many of them.
const LOOKED_AT: [usize; 2] = [200, 500];
/// Seconds after which someone tries again who has found the door busy, and no ground before it.
const BUSY: [f32; 2] = [0.3, 2.5];
const NO_GROUND: [f32; 2] = [5.0, 15.0];
/// Seconds by which a companion cuts a stay short, so as to leave with the others.
const TOGETHER: f64 = 45.0;
/// Seconds for which someone in need keeps from a place that had no room for them.
const PUT_OFF: f64 = 90.0;
/// The most hours by which a clock that is set goes on, and does not jump.
const JUMP: f64 = 0.5;

/// Comes before a tick's step.
pub(crate) fn run(seconds: f32, crowd: &mut Crowd, scenery: &Scenery) {
    if !crowd.lives.is_empty() {
        rounds::spread_rows(crowd.roster.count(), crowd.time.now, seconds)
            .for_each(|row| plan(row, crowd, scenery));
    }
    let round = ticks_within(DOOR_ROUND, seconds);
    let (turn, turns) = (round - 1 - crowd.time.ticks % round, (round / 2).max(2) - 1);
    if turn < turns {
        let_out([turn, turns].map(u32::from), crowd, scenery);
    }
    if turn < turns || crowd.roster.count() < 10_000 {
        let_in(crowd, scenery);
    }
}

/// The clock was at `former`, and has gone on or, with `is_set`, been set.
pub(crate) fn follow_clock(former: DayClock, is_set: bool, crowd: &mut Crowd, scenery: &Scenery) {
    let (from, to) = (former.running_hour(), scenery.day().running_hour());
    if from == to || !scenery.is_started() {
        return;
    }
    match from.zip(to).map(|(from, to)| (from, to, (to - from).rem_euclid(24.0))) {
        Some((from, to, hours)) if !is_set || hours <= JUMP => {
            let timers = crowd.away.by_hour();
            let due: Vec<_> = match from <= to {
                true => timers.between(from, to).collect(),
                false => timers
                    .between(from, 24.0)
                    .chain(timers.all().take_while(|it| it.0 <= to).map(|it| it.1))
                    .collect(),
            };
            due.into_iter().for_each(|id| rouse(id, crowd));
        }
        Some((_, _, hours)) if hours >= 24.0 - JUMP => {}
        _ => clock_jump::put_everyone(crowd, scenery),
    }
}

/// Has someone who is indoors think again.
pub(super) fn rouse(id: Id, crowd: &mut Crowd) {
    if let Some(stay) = crowd.away.get(id).and_then(|it| it.stay) {
        crowd.away.set_stay(id, Stay { until: stay.until.min(crowd.time.now), ..stay });
    }
}

/// Gives these people the life of the role that they have now.
pub(crate) fn fit_lives(ids: &[Id], crowd: &mut Crowd, scenery: &Scenery) {
    crowd.lives.forget_vacancies();
    for &id in ids {
        let present = crowd.roster.find(id).map(|row| crowd.roster[row].who);
        let Some(who) = present.or_else(|| crowd.away.get(id).map(admit::identity)) else { continue };
        crowd.lives.fit(
            &who,
            &scenery.roles().row(who.role).routine,
            (crowd.seed, crowd.time.now),
            &mut crowd.addresses,
        );
    }
}

/// The same, for those whose routine may have changed in play.
pub(super) fn follow_roles(ids: &[Id], crowd: &mut Crowd, scenery: &Scenery) {
    fit_lives(ids, crowd, scenery);
    for &id in ids {
        if crowd.away.get(id).and_then(|it| it.stay).is_some_and(|it| it.hour.is_some()) {
            rouse(id, crowd);
        }
        let row = crowd.roster.find(id).filter(|_| crowd.lives.get(id).is_none());
        let is_stranded = |&row: &usize| crowd.roster[row].mind.task.visit().is_some_and(is_open_ended);
        row.filter(is_stranded).into_iter().for_each(|row| tasks::set_free(crowd, scenery, row));
    }
}

/// Whether their time is their own.
pub(super) fn is_at_liberty(row: usize, crowd: &Crowd) -> bool {
    let Record { who, mind } = &crowd.roster[row];
    (mind.task.behaviour().is_free() || mind.task.visit().is_some_and(|it| it.is_led || !it.is_ordered))
        && crowd.roster.walker(row).is_up()
        && !mind.keeps_post
        && mind.membership.is_none_or(|it| crowd.groups[it.group].frame.is_none())
        && crowd.orders.pending(who.id).is_none()
}

fn is_open_ended(visit: Visit) -> bool {
    visit.is_staying() && visit.until == OPEN_ENDED
}

/// The site that their schedule has them at now, unless that is a queue which has served them.
fn scheduled(planner: &Planner, crowd: &mut Crowd, scenery: &Scenery) -> Option<u32> {
    let site = planner.slot(crowd, scenery).and_then(|it| planner.site_for(it.entry, crowd, scenery));
    let served_at = crowd.lives.get(planner.who.id)?.served_at;
    if served_at.is_some_and(|it| site.is_some() && crowd.addresses.site(it) == site) {
        return None;
    } else if served_at.is_some() {
        crowd.lives.set_served_at(planner.who.id, None);
    }
    site
}

/// Sets someone off who is out of doors, and not where they should be. A need comes before the schedule.
pub(super) fn plan(row: usize, crowd: &mut Crowd, scenery: &Scenery) {
    if scenery.roles().row(crowd.roster[row].who.role).routine.is_empty()
        || !is_at_liberty(row, crowd)
        || !crowd.roster.walker(row).can_think()
    {
        return;
    }
    let (planner, sites) = (Planner::outdoors(crowd, row), scenery.sites());
    if let Some(site) = waits_in_vain(row, &planner, crowd, scenery) {
        crowd.roster[row].mind.done_with = Some((site, crowd.time.now + PUT_OFF));
        tasks::set_free(crowd, scenery, row);
    }
    let mind = crowd.roster[row].mind;
    let (scheduled, visit) = (scheduled(&planner, crowd, scenery), mind.task.visit());
    let goal = visit.map(|it| it.goal().unwrap_or(it.site));
    if let Some(visit) = visit.filter(|&it| is_open_ended(it)) {
        planner.satisfy_at(&sites[visit.site], crowd);
    }
    let shunned = mind.done_with.filter(|it| crowd.time.now < it.1).map(|it| it.0);
    let wanted = goal
        .filter(|&it| planner.is_relieved_by(&sites[it], crowd))
        .or_else(|| planner.site_for_needs(shunned, crowd, scenery))
        .or(scheduled);
    match (visit, wanted) {
        (Some(visit), Some(site)) if goal == wanted => {
            let lasts = wanted == scheduled
                && visit.is_engaged()
                && !sites[site].is_door()
                && sites[site].place.activity != Activity::Queue;
            let until = if lasts { OPEN_ENDED } else { visit.until };
            crowd.roster[row].mind.task =
                Task::Visit(Visit { until, is_ordered: true, is_led: true, is_escort: false, ..visit });
        }
        // A stay that has an end, and a way that the level or a need has led them on, are seen through.
        (Some(visit), _)
            if !is_open_ended(visit)
                && (visit.is_staying()
                    || visit.is_led && goal.is_some_and(|it| !planner.is_own(it, crowd))) => {}
        (_, Some(site)) => tasks::command(crowd, scenery, row, Task::Visit(Visit::led(site))),
        (Some(visit), None) if visit.is_led => tasks::set_free(crowd, scenery, row),
        _ => {}
    }
}

/// The site, not their own, that they are led to and would wait at for longer than their day allows.
fn waits_in_vain(row: usize, planner: &Planner, crowd: &Crowd, scenery: &Scenery) -> Option<u32> {
    let mind = &crowd.roster[row].mind;
    let visit = mind.task.visit().filter(|it| it.is_led && !it.is_booked() && it.goal().is_none())?;
    let (site, admission) = (&scenery.sites()[visit.site], &crowd.attendance[visit.site]);
    let is_put_off = || {
        (mind.awaits_room || visit.awaits_it_at(site, admission, planner.spot.at))
            && planner.is_relieved_by(site, crowd)
    };
    ((planner.is_shut_out_of(site, crowd) || is_put_off()) && !planner.is_own(visit.site, crowd))
        .then_some(visit.site)
}

/// That of someone whose schedule keeps them at their door.
pub(super) fn settled_stay(planner: &Planner, crowd: &Crowd, scenery: &Scenery) -> Stay {
    let hour = planner.slot(crowd, scenery).map(|it| it.end);
    Stay { address: 0, until: planner.next_need(crowd), hour, is_visitor: true, is_ordered: false }
}

/// Takes in the visitor of a door who is in `row`.
pub(super) fn take_in(row: usize, site: &Site, visit: Visit, crowd: &mut Crowd, scenery: &Scenery) {
    let (planner, is_ordered) = (Planner::outdoors(crowd, row), visit.is_ordered && !visit.is_led);
    let [opens, closes] = site.place.hours.open;
    let stay = match !is_ordered && scheduled(&planner, crowd, scenery) == Some(site.number) {
        true => settled_stay(&planner, crowd, scenery),
        false => {
            let hour = (!is_ordered && opens != closes).then_some(f64::from(closes) % 24.0);
            Stay { address: 0, until: visit.until.max(0.0), hour, is_visitor: true, is_ordered }
        }
    };
    indoors::go_in(crowd, scenery, planner.who.id, site, stay, false);
}

pub(super) fn let_in(crowd: &mut Crowd, scenery: &Scenery) {
    while let Some(id) = crowd.entrants.pop() {
        let Some(row) = crowd.roster.find(id).filter(|&row| crowd.roster.walker(row).can_think()) else {
            continue;
        };
        let visit = crowd.roster[row]
            .mind
            .task
            .visit()
            .filter(|it| it.is_staying() && scenery.sites()[it.site].is_door());
        if let Some(visit) = visit.filter(|_| crowd.orders.pending(id).is_none()) {
            take_in(row, &scenery.sites()[visit.site], visit, crowd, scenery);
        }
    }
}

fn let_out([turn, turns]: [u32; 2], crowd: &mut Crowd, scenery: &Scenery) {
    let (now, most) = (crowd.time.now, LOOKED_AT[0] + crowd.away.count() / LOOKED_AT[1]);
    let due: Vec<_> =
        crowd.away.by_time().all().take_while(|it| it.0 <= now).take(most).map(|it| it.1).collect();
    let (mut leaving, mut doors) =
        (indexmap::IndexSet::<Id, rustc_hash::FxBuildHasher>::default(), FxHashMap::<u32, u8>::default());
    for id in due {
        let Some((person, stay)) = crowd.away.get(id).filter(|_| !leaving.contains(&id)).and_then(|it| {
            it.stay.filter(|stay| stay.address % turns == turn).map(|stay| (it.clone(), stay))
        }) else {
            continue;
        };
        let later = |[least, most]: [f32; 2]| {
            let mut random = random::keyed(crowd.seed, person.number, Purpose::Door, now.to_bits());
            Some(Stay { until: now + f64::from(random::between(&mut random, least, most)), ..stay })
        };
        let (busy, groundless) = (later(BUSY), later(NO_GROUND));
        let users = doors.entry(stay.address).or_default();
        let put_off = match () {
            () if *users >= PER_DOOR => busy,
            () if !indoors::can_come_out(crowd, scenery, &person) => groundless,
            () => longer_stay(&person, stay, crowd, scenery),
        };
        if let Some(stay) = put_off {
            crowd.away.set_stay(id, stay);
            continue;
        }
        *users += 1;
        let goes_too = |it: Stay| {
            it.address == stay.address
                && (!it.is_visitor || !it.is_ordered && it.until < now + TOGETHER && it.hour == stay.hour)
        };
        let company = person.company.into_iter().flat_map(|it| crowd.away.members(it.group));
        leaving.insert(id);
        leaving.extend(
            company.filter(|&other| crowd.away.get(other).and_then(|it| it.stay).is_some_and(goes_too)),
        );
    }
    if !leaving.is_empty() {
        let leaving = Vec::from_iter(leaving);
        indoors::come_out(crowd, scenery, &leaving);
        crowd.for_each(&leaving, |crowd, row| {
            let walker = crowd.roster.walker(row);
            if let Task::Wander(_) = crowd.roster[row].mind.task {
                crowd.roster[row].mind.task =
                    Task::wander((walker.spot.at - walker.position.xz()).normalize_or(walker.heading), now);
            }
            plan(row, crowd, scenery);
        });
        crowd.roster.file_strays();
    }
}

/// None if they leave now.
fn longer_stay(person: &records::Person, stay: Stay, crowd: &mut Crowd, scenery: &Scenery) -> Option<Stay> {
    if person.pending.is_some() || person.task != records::Task::Wander {
        return None;
    }
    let planner = Planner::indoors(crowd, scenery, person)?;
    let site = crowd.addresses.site(stay.address).filter(|&it| scenery.sites()[it].is_door())?;
    let scheduled = scheduled(&planner, crowd, scenery);
    if !stay.is_visitor && scheduled.is_none_or(|it| it == site) {
        let is_here = |id: &Id| {
            crowd
                .away
                .get(*id)
                .and_then(|it| it.stay)
                .is_some_and(|it| it.address == stay.address && it.is_visitor)
        };
        return planner
            .companions(crowd)
            .iter()
            .any(is_here)
            .then_some(Stay { until: crowd.time.now + indoors::LOOK_AGAIN, ..stay });
    }
    (scheduled? == site).then(|| planner.satisfy_at(&scenery.sites()[site], crowd))?;
    let is_content = planner.site_for_needs(Some(site), crowd, scenery).is_none();
    is_content.then(|| Stay { address: stay.address, ..settled_stay(&planner, crowd, scenery) })
}
