//! Keeps the attendance of the places the same as people's tasks.

use std::sync::Arc;

use super::{Crowd, indoors, tasks};
use crate::base::{Event, Id};
use crate::behavior::VisitStage;
use crate::behavior::{Alarmed, Task, Visit};
use crate::orders::Outcome;
use crate::scenery::{Renumbering, Scenery};
use crate::zones::{Activity, Attendance, Claims, Sites};

/// The sites at which a claim ends and begins, if it changes.
fn change(held: Task, wanted: Task, claims: fn(&Visit) -> bool) -> [Option<u32>; 2] {
    match [held, wanted].map(|task| task.visit().filter(claims).map(|visit| visit.site)) {
        [from, to] if from == to => [None; 2],
        different => different,
    }
}

/// Whether what `wanted` needs is still there, after those who were settled first.
pub(crate) fn may_take_up(attendance: &Attendance, id: Id, held: Task, wanted: Task) -> bool {
    change(held, wanted, Visit::is_booked)[1].is_none_or(|site| attendance[site].has_room_for(id))
        && change(held, wanted, Visit::is_waiting)[1].is_none_or(|site| !attendance[site].is_queue_full())
}

/// Moves someone's claims from what they `held` to `task`, which gets its post.
pub(super) fn book(crowd: &mut Crowd, sites: &Sites, row: usize, held: Task, task: &mut Task) {
    let (id, attendance) = (crowd.roster[row].who.id, &mut crowd.attendance);
    let [queue, booking, stay] =
        [Visit::is_waiting, Visit::is_booked, Visit::is_staying].map(|claims| change(held, *task, claims));
    for (site, change) in change(held, *task, Visit::is_approaching).into_iter().zip([-1, 1]) {
        site.into_iter().for_each(|site| attendance[site].count_coming(change));
    }
    queue[0].into_iter().for_each(|site| attendance[site].leave_queue(id));
    queue[1].into_iter().for_each(|site| attendance[site].join_queue(id));
    booking[0]
        .into_iter()
        .for_each(|site| attendance[site].cancel(held.visit().and_then(|visit| visit.post)));
    if let Task::Visit(visit) = task {
        visit.post = visit.post.filter(|_| booking == [None; 2]);
        if let Some(site) = booking[1] {
            attendance[site].book();
            visit.post = attendance[site].claim(&sites[site].posts, crowd.roster.walker(row).spot.at);
        }
    }
    // A line has served someone when they leave its head.
    let served = stay[0].filter(|&it| {
        sites[it].place.activity == Activity::Queue && held.visit().is_some_and(|it| it.is_engaged())
    });
    for site in served.into_iter().chain(stay[1].filter(|&it| sites[it].place.activity != Activity::Queue)) {
        crowd.lives.satisfy(id, &sites[site].place, 0.0, crowd.time.now);
    }
    if let Some(site) = served {
        let own = crowd
            .lives
            .get(id)
            .into_iter()
            .flat_map(|it| &it.places)
            .filter_map(|it| it.1)
            .find(|&it| crowd.addresses.site(it) == Some(site));
        own.into_iter().for_each(|it| crowd.lives.set_served_at(id, Some(it)));
    }
    if let Some(site) = stay[0] {
        attendance[site].end_stay(id);
        crowd.events.push(Event::Left(id, sites[site].place.key));
    }
    if let Some(site) = stay[1] {
        attendance[site].begin_stay(id);
        crowd.events.push(Event::Entered(id, sites[site].place.key));
        if task.visit().is_some_and(|it| it.goal().is_none()) {
            crowd.orders.finish(id, Outcome::Arrived, &mut crowd.events);
        }
        crowd.departures.extend((sites[site].place.activity == Activity::Exit).then_some(id));
    }
}

/// Leaves to the level's other crowds what they hold. Whoever took the same in the same moment looks for room again.
pub(crate) fn share(crowd: &mut Crowd, scenery: &Scenery, others: impl Iterator<Item = Arc<Claims>>) {
    if !crowd.attendance.share(scenery.sites().all(), crowd.roster.next_id(), others) {
        return;
    }
    // Those whose post is taken go first, which may be enough.
    for is_for_room in [false, true] {
        for row in (0..crowd.roster.count()).rev() {
            let Some(visit) = crowd.roster[row].mind.task.visit().filter(Visit::is_booked) else { continue };
            let admission = &crowd.attendance[visit.site];
            let has_lost = visit.post.is_some_and(|it| admission.is_contested(it))
                || is_for_room && admission.is_overbooked();
            if has_lost && !scenery.sites()[visit.site].is_door() {
                tasks::command(crowd, scenery, row, Task::Visit(visit.turned_back(crowd.time.now)));
            }
        }
    }
}

/// Takes the attendance, the routes and everyone's tasks over to sites that were laid out anew.
pub(crate) fn follow_sites(crowd: &mut Crowd, scenery: &Scenery, renumbering: &Renumbering) {
    crowd.attendance.fit(scenery.sites().all(), &renumbering.sites);
    follow_numbers(crowd, scenery, renumbering);
}

/// The same, where the attendance is right already but for who holds which post.
pub(crate) fn follow_numbers(crowd: &mut Crowd, scenery: &Scenery, renumbering: &Renumbering) {
    let (sites, new) = (scenery.sites(), |site: u32| renumbering.sites[site as usize]);
    indoors::follow_sites(crowd, scenery);
    crowd.routing.fit(scenery.networks().grounds());
    let floors = sites.all().iter().flat_map(|site| site.floors.iter().enumerate());
    crowd.routing.keep(floors.filter_map(|(ground, floor)| Some((ground, floor.as_ref()?.anchor))));
    for row in 0..crowd.roster.count() {
        let mind = &mut crowd.roster[row].mind;
        mind.done_with = mind.done_with.and_then(|(site, until)| Some((new(site)?, until)));
        crowd.roster[row].mind.task = match mind.task {
            Task::Alarmed(flight) => {
                let exit = flight.exit.and_then(new).filter(|it| sites.exits.contains(it));
                exit.filter(|_| flight.is_jammed)
                    .into_iter()
                    .for_each(|exit| crowd.attendance[exit].count_jammed(1));
                Task::Alarmed(Alarmed { exit, aside: flight.aside.renumbered(new), ..flight })
            }
            Task::Visit(visit) => match new(visit.site) {
                Some(site) => go_on(
                    crowd,
                    row,
                    Visit { site, ..visit },
                    visit.goal().map(new),
                    sites[site].place.activity,
                ),
                None => give_up(
                    crowd,
                    row,
                    visit,
                    visit.goal().and_then(new),
                    renumbering.former_keys[visit.site as usize],
                ),
            },
            _ => continue,
        };
        if !crowd.roster[row].mind.is_on_detour {
            tasks::keep_route(crowd, scenery, row, None);
        }
    }
}

/// `goal` has the new number of the site that they pass this one for.
fn go_on(crowd: &mut Crowd, row: usize, visit: Visit, goal: Option<Option<u32>>, activity: Activity) -> Task {
    if goal == Some(None) {
        crowd.orders.finish(crowd.roster[row].who.id, Outcome::Unreachable, &mut crowd.events);
    }
    let visit = visit.on_the_way_to(goal.flatten());
    crowd.attendance[visit.site].count_coming(visit.is_approaching().into());
    crowd
        .departures
        .extend((activity == Activity::Exit && visit.is_staying()).then_some(crowd.roster[row].who.id));
    let post = visit.post.filter(|&post| visit.is_booked() && crowd.attendance[visit.site].hold(post));
    Task::Visit(Visit { post, ..visit.with_an_end(activity, crowd.time.now) })
}

/// For a visit to the place with this key, which has gone.
fn give_up(crowd: &mut Crowd, row: usize, visit: Visit, goal: Option<u32>, key: u64) -> Task {
    let id = crowd.roster[row].who.id;
    crowd.events.extend(visit.is_staying().then_some(Event::Left(id, key)));
    if let Some(goal) = goal {
        crowd.attendance[goal].count_coming(1);
        return Task::Visit(Visit { is_led: visit.is_led, ..Visit::ordered(goal, VisitStage::Approaching) });
    }
    crowd.orders.finish(id, Outcome::Unreachable, &mut crowd.events);
    Task::wander(crowd.roster.walker(row).heading, crowd.time.now)
}
