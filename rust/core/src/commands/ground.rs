//! Carries people and what they are doing over from one ground to another.

use super::population;
use crate::agents::Gait;
use crate::base::plan::lift;
use crate::base::{Event, Id};
use crate::behavior::{Errand, Flee, Mind, Record, Task, Visit, VisitStage};
use crate::crowd::presence::RESCUE;
use crate::crowd::sending::OFF_GROUND;
use crate::crowd::{Crowd, Roster, placing, presence, sending, tasks, visits};
use crate::nav::Networks;
use crate::nav::ground::{GroundError, Level, Spot};
use crate::nav::routes::Progress;
use crate::orders::Outcome;
use crate::scenery::{Built, NewGround, Scenery, TriangleFinder};
use crate::stepper::Stepper;

/// Gives a crowd that has not started its ground.
pub(crate) fn start(
    level: Level,
    crowd: &mut Crowd,
    scenery: &mut Scenery,
    stepper: &mut Stepper,
) -> Result<(), GroundError> {
    let renumbering = scenery.start(level)?;
    stepper.follow_origin(scenery.origin());
    visits::follow_sites(crowd, scenery, &renumbering);
    crowd.targets.find_ground(scenery.networks());
    population::make_room(0, crowd, scenery, stepper).ok();
    for row in 0..crowd.roster.count() {
        placing::put_down(crowd, scenery, row, crowd.roster.walker(row).position);
        if let (Record { mind: Mind { task: Task::Hold(hold), .. }, .. }, walker) = crowd.roster.both_mut(row)
        {
            hold.home = walker.spot.at;
        }
    }
    Ok(())
}

/// Waits until the ground in force is that of the latest level: for the build under way, and for one more.
pub(crate) fn catch_up(crowd: &mut Crowd, scenery: &mut Scenery, stepper: &mut Stepper) {
    for _ in 0..2 {
        scenery.wait_for_ground().into_iter().for_each(|ground| take_up(ground, crowd, scenery, stepper));
    }
}

/// Puts a new ground in force. Those who have none of it near them go away, and those who have some again come back.
pub(crate) fn take_up(ground: NewGround, crowd: &mut Crowd, scenery: &mut Scenery, stepper: &mut Stepper) {
    match ground {
        NewGround::Built(built) => {
            move_onto(*built, crowd, scenery);
            population::make_room(0, crowd, scenery, stepper).ok();
            presence::bring_back(crowd, scenery);
        }
        NewGround::Nothing => {
            let everyone: Vec<_> = crowd.roster.records().iter().map(|it| it.who.id).collect();
            presence::send_away(crowd, scenery, &everyone);
        }
    }
    crowd.events.push(Event::GroundChanged);
}

pub(crate) fn move_onto(
    Built { mut networks, routing, sites, triangles, .. }: Built,
    crowd: &mut Crowd,
    scenery: &mut Scenery,
) {
    networks.serve(scenery.roles().rows().iter().map(|role| role.layers));
    presence::send_away(crowd, scenery, &stranded(&crowd.roster, scenery, &networks, &triangles));
    let (former, renumbering) = scenery.set_ground(networks, sites);
    crowd.routing = routing;
    for slot in 0..crowd.roster.walkers().len() {
        resettle(crowd, scenery, slot, &former, &triangles);
    }
    visits::follow_sites(crowd, scenery, &renumbering);
    for row in 0..crowd.roster.count() {
        if crowd.roster[row].mind.task.errand().is_some() {
            tasks::keep_route(crowd, scenery, row, None);
        }
    }
    crowd.targets.find_ground(scenery.networks());
    crowd.groups.for_each_scripted(|group| group.frame.iter_mut().for_each(|frame| frame.places.clear()));
}

/// Those who would have no ground near them among `networks`.
fn stranded(roster: &Roster, scenery: &Scenery, networks: &Networks, triangles: &TriangleFinder) -> Vec<Id> {
    let stranded = roster.walkers().iter().filter(|it| !it.is_gone).filter_map(|walker| {
        let record = &roster[walker.row as usize];
        let (to, point) = (networks.of_role(record.who.role), lift(walker.spot.at, walker.position.y));
        let has_ground = matches!(record.mind.task, Task::TakenOver(_))
            || triangles.same(scenery.ground(walker.ground), walker.spot, to).is_some()
            || networks.grounds()[to as usize].nearest_within(point, RESCUE, |_| true).is_some();
        (!has_ground).then_some(record.who.id)
    });
    stranded.collect()
}

/// The spots of the person in `slot` are of the `former` grounds, and their route is gone.
fn resettle(
    crowd: &mut Crowd,
    scenery: &Scenery,
    slot: usize,
    former: &Networks,
    triangles: &TriangleFinder,
) {
    let walker = &mut crowd.roster.walkers_mut()[slot];
    if walker.is_gone {
        // They are not stepped again, but until the next sort others may look at them.
        return (walker.ground, walker.spot, walker.intent.gait, walker.settled_at) =
            (0, Spot::default(), Gait::Stand, None);
    }
    let (Record { who, mind }, walker) = crowd.roster.both_at_mut(slot);
    let (from, to) = (&former.grounds()[walker.ground as usize], scenery.networks().of_role(who.role));
    let ground = scenery.ground(to);
    let near = |spot: Spot, reach: f32| {
        triangles.same(from, spot, to).or_else(|| ground.nearest_within(from.point(spot), reach, |_| true))
    };
    (mind.route, mind.is_on_detour, mind.progress, walker.settled_at) =
        (None, false, Progress::default(), None);
    let errand = mind
        .task
        .errand()
        .and_then(|it| Some(Errand { target: near(it.target, it.radius + OFF_GROUND)?, ..it }));
    match (&mut mind.task, errand) {
        (Task::Go(held), Some(errand)) => *held = errand,
        (Task::Go(_), None) => {
            crowd.orders.finish(who.id, Outcome::Unreachable, &mut crowd.events);
            mind.task = Task::hold(walker.spot.at, None);
        }
        (Task::Hold(hold), _) => hold.errand = errand,
        (Task::Flee(flight), _) => flight.refuge = flight.refuge.and_then(|it| near(it, OFF_GROUND)),
        _ => {}
    }

    // Someone on a link goes on along it, if it is still there.
    let exit = walker.is_on_link().then(|| ground.nodes.link_end_at(walker.intent.aim, walker.position.y));
    let start = if exit == Some(None) { walker.position } else { lift(walker.spot.at, walker.position.y) };
    let spot = triangles
        .same(from, walker.spot, to)
        .filter(|_| exit != Some(None))
        .unwrap_or_else(|| ground.nearest(start));
    let has_moved = spot.at.distance(walker.spot.at) > 0.01
        || (ground.point(spot).y - start.y).abs() > 1.0 && exit.is_none();
    (walker.ground, walker.spot, walker.wall_free) = (to, spot, 0.0);
    match exit {
        Some(Some(exit)) if !has_moved => walker.intent.gait = Gait::Cross(exit),
        None if !has_moved || matches!(mind.task, Task::TakenOver(_)) => {}
        _ => {
            if let Task::Hold(hold) = &mut mind.task {
                hold.home = spot.at;
            }
            let row = walker.row as usize;
            placing::put_on(crowd, scenery, row, to, spot);
        }
    }
}

/// Moves someone whose role has other layers now. They go on with their order.
pub(super) fn change_layers(crowd: &mut Crowd, scenery: &Scenery, row: usize) {
    let (walker, id, task) =
        (*crowd.roster.walker(row), crowd.roster[row].who.id, crowd.roster[row].mind.task);
    tasks::suspend(crowd, scenery, row);
    placing::put_down(crowd, scenery, row, walker.position + scenery.origin());
    match task {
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
            Task::Visit(Visit::ordered(visit.site, VisitStage::Approaching)),
        ),
        Task::Hold(_) => {
            tasks::command(crowd, scenery, row, Task::hold(crowd.roster.walker(row).spot.at, None))
        }
        Task::Follow(_) | Task::TakenOver(_) | Task::Accompany(_) => {
            tasks::command(crowd, scenery, row, task)
        }
        Task::Flee(flight) => {
            tasks::command(crowd, scenery, row, Task::Flee(Flee::new(flight.alarm, crowd.time.now)))
        }
        Task::Visit(_) | Task::Wander(_) | Task::Retreat(_) => tasks::set_free(crowd, scenery, row),
    }
}
