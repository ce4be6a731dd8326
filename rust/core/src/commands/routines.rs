//! Has people follow their schedules and needs.

use super::clock_jump;
use crate::base::Id;
use crate::behavior::{Record, Task, Visit};
use crate::crowd::plans::Planner;
use crate::crowd::{Crowd, admit, indoors, tasks};
use crate::save::city::Stay;
use crate::save::records;
use crate::scenery::Scenery;
use crate::stepper::rounds;
use crate::zones::{Activity, DayClock, Site};

/// The end of a stay that only the schedule ends.
const OPEN_ENDED: f64 = 1e11;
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

/// None if they leave now.
pub(super) fn longer_stay(
    person: &records::Person,
    stay: Stay,
    crowd: &mut Crowd,
    scenery: &Scenery,
) -> Option<Stay> {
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
