//! Carries people and what they are doing over from tiles that have gone to those that have come.

use super::{carriers, exploring, population};
use crate::agents::{Gait, Walker};
use crate::base::plan::lift;
use crate::base::{Event, Id};
use crate::behavior::{Alarmed, Errand, Mind, Record, Task, Visit};
use crate::crowd::presence::RESCUE;
use crate::crowd::sending::OFF_GROUND;
use crate::crowd::{Crowd, placing, presence, sending, tasks, visits};
use crate::nav::ground::{Spot, Walkable};
use crate::nav::level::GroundError;
use crate::nav::routes::Progress;
use crate::nav::{Size, Tiled};
use crate::orders::Outcome;
use crate::scenery::{FirstGround, Scenery};
use crate::stepper::Stepper;

/// Metres that someone is moved on their own floor, rather than through a wall or onto what was put on them.
const OWN_FLOOR: f32 = 64.0;
/// Metres in plan and in height by which new ground may lie off someone's feet, and be the same to them.
const UNMOVED: [f32; 2] = [placing::UNMOVED, 1.0];

/// Gives a crowd that has not started its ground.
pub(crate) fn start(
    ground: FirstGround,
    crowd: &mut Crowd,
    scenery: &mut Scenery,
    stepper: &mut Stepper,
) -> Result<(), GroundError> {
    let positions: Vec<_> =
        (0..crowd.roster.count()).map(|row| crowd.roster.walker(row).position + scenery.origin()).collect();
    let renumbering = scenery.start(ground)?;
    carriers::follow_conveyors(crowd, scenery);
    carriers::follow(true, crowd, scenery);
    let needed = positions.iter().copied().chain(crowd.away.people().map(|it| it.foothold()));
    if (exploring::want_round(needed, scenery) || scenery.builder().is_behind())
        && let Some(tiled) = scenery.wait_for_ground()
    {
        let changes = scenery.take_tiles(tiled);
        scenery.resurvey(&changes);
        scenery.sweep(changes);
    }
    stepper.follow_origin(scenery.origin());
    visits::follow_sites(crowd, scenery, &renumbering);
    crowd.targets.find_ground(scenery.networks());
    population::make_room(0, crowd, scenery, stepper).ok();
    for (row, position) in positions.into_iter().enumerate() {
        placing::put_down(crowd, scenery, row, position);
        if let (Record { mind: Mind { task: Task::Hold(hold), .. }, .. }, walker) = crowd.roster.both_mut(row)
        {
            hold.home = walker.spot.at;
        }
    }
    Ok(())
}

/// Waits until the ground in force is that which is wanted: for the build under way, and for one more.
pub(crate) fn catch_up(crowd: &mut Crowd, scenery: &mut Scenery, stepper: &mut Stepper) {
    for _ in 0..2 {
        scenery.wait_for_ground().into_iter().for_each(|tiled| take_up(tiled, crowd, scenery, stepper));
    }
}

/// Puts new tiles in force. Those who have no ground near them go away, and those who have some again come back.
pub(crate) fn take_up(tiled: Tiled, crowd: &mut Crowd, scenery: &mut Scenery, stepper: &mut Stepper) {
    let changes = scenery.take_tiles(tiled);
    crowd.routing.follow(scenery.networks().grounds(), &changes);
    presence::send_away(crowd, scenery, &stranded(crowd, scenery));
    let rerouted: Vec<_> =
        (0..crowd.roster.walkers().len()).filter_map(|slot| resettle(crowd, scenery, slot)).collect();
    if let Some(renumbering) = scenery.resurvey(&changes) {
        visits::follow_sites(crowd, scenery, &renumbering);
    }
    rerouted.into_iter().for_each(|row| tasks::keep_route(crowd, scenery, row, None));
    follow_layers(crowd, scenery);
    crowd.targets.find_ground(scenery.networks());
    crowd.groups.for_each_scripted(|group| {
        group.frame.iter_mut().for_each(|frame| frame.follow_ground(scenery.networks().grounds()))
    });
    scenery.sweep(changes);
    population::make_room(0, crowd, scenery, stepper).ok();
    presence::bring_back(crowd, scenery);
    crowd.events.push(Event::GroundChanged);
}

/// Those who have no ground near them.
fn stranded(crowd: &Crowd, scenery: &Scenery) -> Vec<Id> {
    let is_stranded = |(walker, record): &(&Walker, &Record)| {
        let own = scenery.networks().of_role(record.who.role);
        let (point, reach) = match record.mind.task {
            Task::TakenOver(_) => (walker.position, f32::INFINITY),
            _ if walker.rides() => (walker.position, f32::INFINITY),
            _ => (lift(walker.spot.at, walker.position.y), RESCUE),
        };
        let has_exit =
            walker.link_exit().is_some_and(|exit| own == walker.ground && scenery.ground(own).is_live(exit));
        !(own == walker.ground && scenery.ground(own).is_live(walker.spot) || has_exit)
            && scenery.ground(own).nearest_within(point, reach, |_| true).is_none()
    };
    let all =
        crowd.roster.walkers().iter().filter(|it| !it.is_gone).map(|it| (it, &crowd.roster[it.row as usize]));
    all.filter(is_stranded).map(|(_, record)| record.who.id).collect()
}

/// Moves all that the person in `slot` has on tiles that have gone. Returns their row if they need another route.
fn resettle(crowd: &mut Crowd, scenery: &Scenery, slot: usize) -> Option<usize> {
    let walker = &mut crowd.roster.walkers_mut()[slot];
    let (ground, row) = (scenery.ground(walker.ground), walker.row as usize);
    let is_gone = |spot: Spot| !ground.is_live(spot);
    if walker.is_gone {
        // They are not stepped again, but until the next sort others may look at them.
        if walker.link_exit().into_iter().chain([walker.spot]).any(is_gone) {
            (walker.spot, walker.intent.gait) = (Spot::default(), Gait::Stand);
        }
        return None;
    }
    if walker.link_exit().into_iter().chain([walker.spot]).any(is_gone) {
        find_footing(crowd, scenery, row);
    }
    let (Record { who, mind }, walker) = crowd.roster.both_at_mut(slot);
    if !mind.progress.fits(ground) {
        mind.progress = Progress::default();
    }
    let moved = |it: Errand| {
        let to = sending::destination_of(scenery, walker.ground, it);
        Some(Errand { target: sending::kept_spot(scenery, walker, to)?, ..it })
    };
    match &mut mind.task {
        Task::Go(errand) if is_gone(errand.target) => {
            mind.task = moved(*errand).map(Task::Go).unwrap_or_else(|| {
                crowd.orders.finish(who.id, Outcome::Unreachable, &mut crowd.events);
                Task::hold(walker.resting_point(), None)
            })
        }
        // Their station gives them the point anew.
        Task::Duty(duty) if is_gone(duty.target) => mind.task = Task::wander(walker.heading, crowd.time.now),
        Task::Hold(hold) => {
            hold.errand = hold.errand.and_then(|it| if is_gone(it.target) { moved(it) } else { Some(it) })
        }
        Task::Alarmed(Alarmed { refuge, .. }) if refuge.is_some_and(is_gone) => {
            *refuge = refuge.and_then(|it| ground.nearest_within(ground.point(it), OFF_GROUND, |_| true))
        }
        _ => {}
    }
    let routes = &crowd.routing.all()[walker.ground as usize];
    mind.route.is_some_and(|route| is_gone(routes.spot(route))).then_some(row)
}

/// For someone whose tile has gone. On a link they go on to its end, whether or not it is still there.
fn find_footing(crowd: &mut Crowd, scenery: &Scenery, row: usize) {
    let (Record { who, mind }, walker) = crowd.roster.both_mut(row);
    let ground = scenery.ground(walker.ground).walkable(walker.size);
    let renewed = |spot: Spot| if ground.is_live(spot) { spot } else { ground.nearest(ground.point(spot)) };
    let is_same = |[former, new]: [Spot; 2]| {
        former.at.distance(new.at) < UNMOVED[0]
            && (ground.point(former).y - ground.point(new).y).abs() < UNMOVED[1]
    };
    let (former, spot) = (walker.spot, renewed(walker.spot));
    (walker.spot, walker.wall_free) = (spot, 0.0);
    let is_settled =
        match walker.link_exit().map(|exit| [exit, renewed(exit)].map(|it| (it, ground.point(it)))) {
            Some([(_, former), (exit, point)]) if former.distance(point) < OFF_GROUND => {
                (walker.intent.gait, walker.intent.aim) = (Gait::Cross(exit.triangle), exit.at);
                true
            }
            Some(_) => false,
            None => {
                matches!(mind.task, Task::TakenOver(_))
                    || walker.rides()
                    || is_same([former, spot]) && ground.fits(spot)
            }
        };
    if !is_settled {
        let (number, size) = (walker.ground, who.body.passing_size());
        let spot = on_own_floor(ground.walkable(size), former).unwrap_or(spot);
        placing::put_on(crowd, scenery, row, number, spot);
        if let (Record { mind: Mind { task: Task::Hold(hold), .. }, .. }, walker) = crowd.roster.both_mut(row)
        {
            hold.home = walker.spot.at;
        }
    }
}

/// The nearest place for the body that was in plain sight of the spot `former`, on the ground as it was.
fn on_own_floor(ground: Walkable, former: Spot) -> Option<Spot> {
    let sight = ground.walkable(Size::POINT);
    ground
        .nearest_within(ground.point(former), OWN_FLOOR, |spot| sight.sees(former, spot) && ground.fits(spot))
}

/// Moves those whose role walks on another ground now.
pub(super) fn follow_layers(crowd: &mut Crowd, scenery: &Scenery) {
    for row in 0..if scenery.networks().grounds().len() > 1 { crowd.roster.count() } else { 0 } {
        follow_layers_of(crowd, scenery, row);
    }
}

pub(super) fn follow_layers_of(crowd: &mut Crowd, scenery: &Scenery, row: usize) {
    if scenery.networks().of_role(crowd.roster[row].who.role) != crowd.roster.walker(row).ground {
        change_layers(crowd, scenery, row);
    }
}

/// Moves someone whose role has other layers now. They go on with their order.
fn change_layers(crowd: &mut Crowd, scenery: &Scenery, row: usize) {
    let (walker, id, task) =
        (*crowd.roster.walker(row), crowd.roster[row].who.id, crowd.roster[row].mind.task);
    let ordered_after = crowd.roster[row].mind.ordered_after;
    tasks::suspend(crowd, scenery, row);
    placing::put_down(crowd, scenery, row, walker.position + scenery.origin());
    match task {
        Task::Go(errand) if errand.is_return => {
            let (home, now) = (scenery.ground(walker.ground).point(errand.target), crowd.roster.walker(row));
            tasks::command(
                crowd,
                scenery,
                row,
                Task::Go(Errand::back_to(scenery.ground(now.ground).nearest(home))),
            )
        }
        Task::Go(errand) => {
            // It is given anew, unless a later one is pending.
            let to = sending::destination_of(scenery, walker.ground, errand);
            let pending = crowd.orders.pending(id);
            crowd.orders.withdraw(id);
            tasks::set_free(crowd, scenery, row);
            sending::send(crowd, scenery, row, to, &mut None);
            pending.into_iter().for_each(|order| crowd.orders.defer(id, order));
        }
        Task::Visit(visit) if visit.is_ordered && !visit.is_staying() => tasks::command(
            crowd,
            scenery,
            row,
            Task::Visit(Visit { post: None, ..visit.turned_back(crowd.time.now) }),
        ),
        Task::Hold(_) => {
            tasks::command(crowd, scenery, row, Task::hold(crowd.roster.walker(row).spot.at, None))
        }
        Task::Follow(_) | Task::Attack(_) | Task::TakenOver(_) | Task::Accompany(_) => {
            tasks::command(crowd, scenery, row, task)
        }
        Task::Alarmed(own) => tasks::command(
            crowd,
            scenery,
            row,
            Task::Alarmed(Alarmed { exit: None, is_jammed: false, refuge: None, ..own }),
        ),
        Task::Visit(_) | Task::Wander(_) | Task::Duty(_) => tasks::set_free(crowd, scenery, row),
    }
    crowd.roster[row].mind.ordered_after = ordered_after;
}
