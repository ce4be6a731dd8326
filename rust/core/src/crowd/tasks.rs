//! The books of what tasks hold: an order, a turn to wait, room in a place, a post, a route. Every change of task
//! goes through here, so they always balance.

use glam::Vec2;

use super::{Crowd, placing, visits};
use crate::base::Event;
use crate::behavior::{Alarmed, Aside, Goal, Record, Task};
use crate::nav::ground::Spot;
use crate::nav::routes::Progress;
use crate::orders::Outcome;
use crate::scenery::Scenery;

/// Gives a task from outside, which the mind takes up in the next tick.
pub(crate) fn command(crowd: &mut Crowd, scenery: &Scenery, row: usize, task: Task) {
    crowd.transit.drop_passenger(crowd.roster[row].who.id);
    assign(crowd, scenery, row, task);
    crowd.roster.walker_mut(row).hasten();
}

pub(crate) fn set_free(crowd: &mut Crowd, scenery: &Scenery, row: usize) {
    command(crowd, scenery, row, Task::wander(crowd.roster.walker(row).heading, crowd.time.now));
}

/// Frees someone who has an order. One who has put theirs aside for an alarm will not go back to it.
pub(crate) fn drop_order(crowd: &mut Crowd, scenery: &Scenery, row: usize) {
    match crowd.roster[row].mind.task {
        Task::Alarmed(own) if own.aside.is_order() => {
            book(crowd, scenery, row, Task::Alarmed(Alarmed { aside: Aside::Nothing, ..own }))
        }
        task if task.is_order() => set_free(crowd, scenery, row),
        _ => {}
    }
}

/// Has someone who is alarmed answer as their role now does.
pub(crate) fn follow_response(crowd: &mut Crowd, scenery: &Scenery, row: usize) {
    let response = scenery.roles().row(crowd.roster[row].who.role).alarm_response;
    if let Some(own) = crowd.roster[row].mind.task.alarmed().filter(|it| it.response != response) {
        command(
            crowd,
            scenery,
            row,
            Task::Alarmed(Alarmed::new(own.alarm, response, own.learnt_at, own.aside)),
        );
    }
}

pub(crate) fn assign(crowd: &mut Crowd, scenery: &Scenery, row: usize, task: Task) {
    book(crowd, scenery, row, task);
    keep_route(crowd, scenery, row, None);
}

/// Frees all that they hold but their order, before they are moved to another ground or go away.
pub(crate) fn suspend(crowd: &mut Crowd, scenery: &Scenery, row: usize) {
    assign(crowd, scenery, row, Task::hold(Vec2::ZERO, None));
}

/// Changes the task, and all that it holds but the route. An order that it no longer carries out is interrupted.
pub(crate) fn book(crowd: &mut Crowd, scenery: &Scenery, row: usize, mut task: Task) {
    let (id, held) = (crowd.roster[row].who.id, crowd.roster[row].mind.task);
    if held.is_directed() && !task.is_directed() {
        crowd.roster[row].mind.ordered_after = 0;
    }
    if held.keeps_order() && !task.keeps_order() {
        crowd.orders.finish(id, Outcome::Interrupted, &mut crowd.events);
    }
    if held.visit().is_some() || task.visit().is_some() {
        visits::book(crowd, scenery.sites(), row, held, &mut task);
    }
    crowd.roster[row].mind.task = task;
    if held.alarmed().is_some() || task.alarmed().is_some() {
        for (task, change) in [(held, -1), (task, 1)] {
            let exit = task.flight().filter(|it| it.is_jammed).and_then(|it| it.exit);
            exit.into_iter().for_each(|exit| crowd.attendance[exit].count_jammed(change));
        }
        crowd.roster.both_mut(row).1.is_alarmed = task.alarmed().is_some();
    }
    if matches!((held, task), (Task::Visit(_) | Task::Alarmed(_), Task::Wander(_)))
        && is_scripted(crowd, scenery, row)
    {
        crowd.events.push(Event::Undecided(id));
    }
    if held.prey() != task.prey() {
        crowd.count_pursuers(held.prey(), -1);
        crowd.count_pursuers(task.prey(), 1);
    }
    if matches!(held, Task::TakenOver(_)) && task != held {
        placing::put_down(crowd, scenery, row, crowd.roster.walker(row).position + scenery.origin());
    }
}

/// Makes someone's route the one to `detour` or, with none, the one that their task needs.
pub(crate) fn keep_route(crowd: &mut Crowd, scenery: &Scenery, row: usize, detour: Option<Spot>) {
    let (Record { mind, .. }, walker) = crowd.roster.both_mut(row);
    let Some(routes) = crowd.routing.all_mut().get_mut(walker.ground as usize) else { return };
    let target = detour.or_else(|| match mind.task.behaviour().goal() {
        Goal::None => None,
        Goal::Site(site) => scenery.sites()[site].floors[walker.ground as usize].map(|floor| floor.anchor),
        Goal::Spot(spot) => Some(spot),
    });
    mind.is_on_detour = detour.is_some();
    if let Some(route) = walker.settled_at.take() {
        routes.count_settled(route, -1);
    }
    if target != mind.route.map(|route| routes.spot(route)) {
        let former =
            std::mem::replace(&mut mind.route, target.map(|spot| routes.acquire(spot, detour.is_some())));
        former.into_iter().for_each(|route| routes.release(route));
        mind.progress = Progress::default();
    }
    if let (Task::Hold(_), Some(route)) = (mind.task, mind.route) {
        routes.count_settled(route, 1);
        (walker.settled_at, mind.progress) = (Some(route), Progress::default());
    }
}

/// Whether a script decides what they do next.
pub(crate) fn is_scripted(crowd: &Crowd, scenery: &Scenery, row: usize) -> bool {
    crowd.offers_all || scenery.roles().row(crowd.roster[row].who.role).is_scripted
}
