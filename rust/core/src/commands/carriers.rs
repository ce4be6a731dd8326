//! While a carrier stands, its deck is ground like any other. While it moves, it takes those who were on that along.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3Swizzles};

use super::{ground, stops};
use crate::agents::{Gait, Intent, Ride, Stance};
use crate::base::plan::{Rect, lift};
use crate::base::{Event, Id};
use crate::behavior::{Task, Visit, VisitStage};
use crate::crowd::presence::RESCUE;
use crate::crowd::{Crowd, matching, sending, tasks};
use crate::lod::ticks_within;
use crate::orders::{Destination, PendingOrder};
use crate::save::city::{self, Rider, Voyage};
use crate::save::records::Zone;
use crate::scenery::{Scenery, layout};
use crate::snapshot::{Selection, Snapshot};
use crate::stepper::{Stepper, conveying};
use crate::zones::{Carrier, Tracked};

/// Seconds for which a carrier has to stand before its deck is ground.
const STANDING: f64 = 0.6;
/// Seconds between looks for the ground that is nearest to each rider.
const LOOKING: f32 = 0.55;

/// Has `states` be one for each of `nodes`, and after those any whose node has gone. Says whether they were not.
pub(super) fn fit<T: Default>(states: &mut Vec<Tracked<T>>, nodes: &[(u64, &str, Vec3)]) -> bool {
    let is_same =
        states.len() == nodes.len() && states.iter().zip(nodes).all(|(it, node)| it.key == Some(node.0));
    if !is_same {
        let is_taken = |key: u64| states.iter().any(|it| it.key == Some(key));
        let unclaimed: Vec<_> = nodes.iter().copied().filter(|it| !is_taken(it.0)).collect();
        let mut loaded: Vec<_> = states.iter_mut().filter(|it| it.key.is_none()).collect();
        let keys = matching::nodes(&Vec::from_iter(loaded.iter().map(|it| it.node.clone())), &unclaimed);
        loaded.iter_mut().zip(keys).for_each(|(it, key)| it.key = key);
        let mut former: Vec<_> = std::mem::take(states).into_iter().map(Some).collect();
        let known: rustc_hash::FxHashMap<_, _> =
            former.iter().enumerate().filter_map(|(index, it)| Some((it.as_ref()?.key?, index))).collect();
        for &(key, name, position) in nodes {
            let state =
                known.get(&key).and_then(|&it| former[it].take()).map(|it| it.state).unwrap_or_default();
            states.push(Tracked { key: Some(key), node: Zone { name: name.into(), position }, state });
        }
        states.extend(former.into_iter().flatten());
    }
    for (state, &(_, name, position)) in states.iter_mut().zip(nodes) {
        state.node.position = position;
        name.clone_into(&mut state.node.name);
    }
    !is_same
}

/// After the scenery's conveyors have changed, or a load.
pub(crate) fn follow_conveyors(crowd: &mut Crowd, scenery: &Scenery) {
    let nodes: Vec<_> =
        scenery.conveyors().all().iter().map(|it| (it.key, it.name.as_str(), it.ends[0])).collect();
    fit(&mut crowd.transit.passages, &nodes);
}

pub(super) fn set(mut carriers: Vec<Carrier>, crowd: &mut Crowd, scenery: &mut Scenery) {
    carriers.retain(|it| city::is_rigid(it.pose));
    let has_new_decks = !carriers
        .iter()
        .map(|it| Arc::as_ptr(&it.deck))
        .eq(scenery.carriers().iter().map(|it| Arc::as_ptr(&it.deck)));
    scenery.set_carriers(carriers);
    follow(has_new_decks, crowd, scenery);
}

/// After the scenery's carriers have changed, a start or a load. One that is new is taken to stand.
pub(crate) fn follow(is_stale: bool, crowd: &mut Crowd, scenery: &mut Scenery) {
    let nodes: Vec<_> =
        scenery.carriers().iter().map(|it| (it.key, it.name.as_str(), it.pose.translation.into())).collect();
    let is_stale = fit(&mut crowd.transit.voyages, &nodes) | is_stale;
    crowd.transit.index();
    if is_stale && scenery.is_started() {
        for (number, carrier) in scenery.carriers().iter().enumerate() {
            let voyage = &mut crowd.transit.voyages[number].state;
            if voyage.pose.is_none() {
                (voyage.pose, voyage.rest) = (Some(carrier.pose), (carrier.pose, crowd.time.now));
                dock(number, crowd, scenery);
            }
        }
        stops::lay(crowd, scenery);
    }
}

/// The same, and it waits for the ground.
pub(crate) fn restore(crowd: &mut Crowd, scenery: &mut Scenery, stepper: &mut Stepper) {
    follow_conveyors(crowd, scenery);
    let before = scenery.builder().changes()[0];
    follow(true, crowd, scenery);
    if scenery.builder().changes()[0] != before {
        ground::catch_up(crowd, scenery, stepper);
    }
    crowd.roster.set_riders(crowd.transit.voyages.iter().flat_map(|it| &it.state.riders).map(|it| it.id));
}

/// Comes before a tick's step: carriers set off, stop, and put their riders down.
pub(crate) fn run(crowd: &mut Crowd, scenery: &mut Scenery, stepper: &Stepper) {
    if crowd.transit.voyages.is_empty() {
        return;
    }
    let gone = crowd.transit.voyages.split_off(scenery.carriers().len());
    let (now, mut has_changed) = (crowd.time.now, !gone.is_empty());
    gone.into_iter().for_each(|it| abandon(it, crowd, scenery));
    for (number, carrier) in scenery.carriers().iter().enumerate() {
        let voyage = &mut crowd.transit.voyages[number].state;
        if !carrier.is_at(voyage.rest.0) {
            voyage.rest = (carrier.pose, now);
        }
        match &voyage.berth {
            Some(berth) if !carrier.is_at(berth.pose) => depart(number, crowd, scenery, stepper),
            None if now >= voyage.rest.1 + STANDING => dock(number, crowd, scenery),
            Some(berth)
                if berth.landed_at.is_none() && scenery.builder().changes()[1] >= crowd.transit.awaited =>
            {
                land(number, crowd, scenery);
                continue;
            }
            _ => {
                has_changed |= stops::forget_old(voyage, now);
                continue;
            }
        }
        has_changed = true;
    }
    if has_changed {
        crowd.transit.index();
        stops::lay(crowd, scenery);
    }
}

fn dock(number: usize, crowd: &mut Crowd, scenery: &Scenery) {
    let (carrier, empty) = (&scenery.carriers()[number], Default::default());
    let mut berth = carrier.berth(layout::main_ground(scenery).map_or(&empty, |it| it.1), scenery.origin());
    stops::learn(number, &mut berth, crowd, scenery);
    crowd.transit.voyages[number].state.berth = Some(berth);
}

fn depart(number: usize, crowd: &mut Crowd, scenery: &Scenery, stepper: &Stepper) {
    let (carrier, voyage) = (&scenery.carriers()[number], &mut crowd.transit.voyages[number].state);
    let Some(pose) = voyage.berth.take().map(|it| it.pose) else { return };
    voyage.alighting.clear();
    let area =
        Rect::around(carrier.deck.bounds.corners().map(|it| pose.transform_point3(lift(it, 0.0)).xz()))
            .grown(1.0);
    // Someone on a seat is where they got onto it.
    let is_aboard = |walker: &crate::agents::Walker| {
        !walker.rides()
            && !walker.is_on_link()
            && carrier.holds(pose, scenery.ground(walker.ground).point(walker.spot) + scenery.origin())
    };
    let mut ids =
        Snapshot::new(crowd, scenery, stepper)
            .nearby()
            .ids_where(area, &Selection::ALL, |_, it| is_aboard(it));
    let dead = crowd.falls.all().filter(|it| it.1.is_deadly()).map(|it| it.0);
    ids.extend(
        dead.filter(|&id| crowd.roster.find(id).is_some_and(|row| is_aboard(crowd.roster.walker(row)))),
    );
    ids.sort_unstable();
    crowd.for_each(&ids, |crowd, row| {
        let at = crowd.roster.walker(row).at(crowd.time.ticks, 1.0).0 + scenery.origin();
        take_aboard(row, number, (pose, at), crowd, scenery)
    });
    let Voyage { passengers, riders, .. } = &mut crowd.transit.voyages[number].state;
    passengers.retain(|it| riders.iter().any(|rider| rider.id == it.id));
}

/// Has someone ride who was put at the global `point` of a carrier that moves.
pub(super) fn catch(row: usize, point: Vec3, crowd: &mut Crowd, scenery: &Scenery) {
    for (number, carrier) in scenery.carriers().iter().enumerate().filter(|_| scenery.is_started()) {
        let voyage = &crowd.transit.voyages[number].state;
        let Some(floor) = carrier.deck.floor_at(carrier.pose.inverse().transform_point3(point)) else {
            continue;
        };
        if voyage.berth.as_ref().is_none_or(|it| {
            !carrier.is_at(it.pose) || scenery.builder().changes()[1] < crowd.transit.awaited
        }) {
            let feet =
                carrier.pose.transform_point3(carrier.pose.inverse().transform_point3(point).with_y(floor));
            crowd.transit.voyages[number].state.berth.iter_mut().for_each(|it| it.landed_at = None);
            take_aboard(row, number, (carrier.pose, feet), crowd, scenery);
            return crowd
                .roster
                .set_riders(crowd.transit.voyages.iter().flat_map(|it| &it.state.riders).map(|it| it.id));
        }
    }
}

/// They are at the global point `at`, as the carrier is at `pose`. A walk to a point of the deck waits for the next stop.
fn take_aboard(
    row: usize,
    number: usize,
    (pose, at): (Affine3A, Vec3),
    crowd: &mut Crowd,
    scenery: &Scenery,
) {
    let (id, task, walker) =
        (crowd.roster[row].who.id, crowd.roster[row].mind.task, *crowd.roster.walker(row));
    if matches!(task, Task::TakenOver(_)) {
        return;
    }
    let (carrier, inverse) = (&scenery.carriers()[number], pose.inverse());
    let errand = task.errand().map(|it| (sending::destination_of(scenery, walker.ground, it), it.is_return));
    let mut target = None;
    if let Some((to, is_return)) = errand.filter(|it| carrier.holds(pose, it.0.point)) {
        if matches!(task, Task::Go(_)) && !is_return && crowd.orders.pending(id).is_none() {
            crowd.orders.withdraw(id);
            crowd.orders.defer(id, PendingOrder::Send(to));
            target = Some((to.point, true));
        }
        tasks::assign(crowd, scenery, row, Task::hold(walker.spot.at, None));
    }
    let own = inverse.transform_point3(at);
    let floor = carrier.deck.floor_at(own).filter(|_| crowd.roster[row].mind.stance != Stance::Sit);
    let heading = inverse.transform_vector3(lift(walker.heading, 0.0)).xz();
    crowd.transit.voyages.iter_mut().for_each(|it| it.state.riders.retain(|it| it.id != id));
    crowd.transit.voyages[number].state.riders.push(Rider {
        id,
        position: own.with_y(floor.unwrap_or(own.y)),
        heading,
        target,
    });
    let (feet, walker) = ((at - scenery.origin(), walker.heading), crowd.roster.walker_mut(row));
    walker.ride = Ride::Carrier;
    walker.convey(feet, feet, crowd.time.ticks);
    crowd.roster[row].mind.awaits_ride = false;
}

/// Comes after a tick's step.
pub(crate) fn carry(seconds: f32, crowd: &mut Crowd, scenery: &Scenery) {
    let looks = crowd.time.ticks.is_multiple_of(ticks_within(LOOKING, seconds));
    for (carrier, Tracked { state: voyage, .. }) in scenery.carriers().iter().zip(&mut crowd.transit.voyages)
    {
        let poses = [voyage.pose.replace(carrier.pose).unwrap_or(carrier.pose), carrier.pose];
        voyage.riders.retain_mut(|rider| {
            let Some(row) = crowd.roster.find(rider.id) else { return crowd.away.get(rider.id).is_some() };
            let walker = crowd.roster.walker_mut(row);
            if walker.ride != Ride::Carrier || matches!(walker.intent.gait, Gait::Carried(_)) {
                return false;
            }
            let [from, to] = poses.map(|pose| {
                let heading =
                    pose.transform_vector3(lift(rider.heading, 0.0)).xz().normalize_or(walker.heading);
                (pose.transform_point3(rider.position) - scenery.origin(), heading)
            });
            walker.convey(from, to, crowd.time.ticks);
            if looks && !scenery.ground(walker.ground).is_empty() {
                walker.spot = scenery.ground(walker.ground).nearest(walker.position);
            }
            if let Some(PendingOrder::Send(to)) = crowd.orders.pending(rider.id) {
                let known = rider.target.filter(|it| it.0 == to.point).map(|it| it.1);
                let moved = poses[1].transform_point3(poses[0].inverse().transform_point3(to.point));
                let point = if known == Some(true) { moved } else { to.point };
                rider.target = Some((point, known.unwrap_or_else(|| carrier.holds(poses[1], point))));
                crowd.orders.defer(rider.id, PendingOrder::Send(Destination { point, ..to }));
            }
            true
        });
        let is_aboard = |id: &Id| {
            crowd.roster.find(*id).is_some_and(|row| {
                carrier.holds(carrier.pose, crowd.roster.walker(row).position + scenery.origin())
            })
        };
        voyage.alighting.retain(is_aboard);
    }
    crowd.roster.set_riders(crowd.transit.voyages.iter().flat_map(|it| &it.state.riders).map(|it| it.id));
}

/// Its deck is ground again.
fn land(number: usize, crowd: &mut Crowd, scenery: &Scenery) {
    let voyage = &mut crowd.transit.voyages[number].state;
    let Some(berth) = &mut voyage.berth else { return };
    berth.landed_at = Some(crowd.time.now);
    let goes_on =
        |goal: &Vec3| !berth.stops.contains(goal) && voyage.stops.iter().any(|it| it.point == *goal);
    voyage.alighting = voyage.passengers.extract_if(.., |it| !goes_on(&it.goal)).map(|it| it.id).collect();
    let (pose, riders) = (berth.pose, std::mem::take(&mut voyage.riders));
    crowd.transit.index();
    for rider in riders {
        put_down(rider.id, pose.transform_point3(rider.position), crowd, scenery);
    }
}

/// Someone who sits stays on their seat.
fn put_down(id: Id, point: Vec3, crowd: &mut Crowd, scenery: &Scenery) {
    crowd.away.edit(&[id], |it| {
        (it.position, it.footing, it.riding) =
            (point, crate::save::records::Footing::Ground, city::Riding::No)
    });
    let Some(row) = crowd.roster.find(id).filter(|&row| crowd.roster.walker(row).ride == Ride::Carrier)
    else {
        return;
    };
    conveying::put_down(row, point, crowd, scenery);
    let (record, walker) = crowd.roster.both_mut(row);
    let feet = point - scenery.origin();
    if let Task::Visit(Visit { stage: VisitStage::Staying(home) | VisitStage::Waiting(home), .. }) =
        &mut record.mind.task
    {
        *home = walker.spot.at;
    }
    if record.mind.stance == Stance::Sit && walker.position.distance(feet) < 2.0 {
        walker.intent = Intent { gait: Gait::Placed(feet.y), aim: feet.xz(), ..Intent::default() };
        (walker.position, walker.previous) = (feet, feet);
    }
}

/// Those who were moving with a carrier that has gone are put on ground near by, or else at its last stop.
fn abandon(Tracked { key, state: voyage, .. }: Tracked<Voyage>, crowd: &mut Crowd, scenery: &Scenery) {
    let stop = voyage.stops.iter().max_by(|a, b| a.called_at.total_cmp(&b.called_at)).map(|it| it.point);
    for rider in &voyage.riders {
        let at = voyage.pose.unwrap_or_default().transform_point3(rider.position);
        // They are spread as they stood.
        let at_stop = stop.map(|it| it + (rider.position * 0.5).with_y(0.0).clamp_length_max(RESCUE / 2.0));
        put_down(
            rider.id,
            at_stop.filter(|_| !scenery.networks().has_ground_near(at, RESCUE)).unwrap_or(at),
            crowd,
            scenery,
        );
    }
    let count = voyage.riders.len() as u32;
    crowd.events.extend(key.filter(|_| count > 0).map(|key| Event::CarrierLost(key, count)));
}

/// Before the carriers with no place among `kept` go: those on their decks become riders, so that none is left on
/// ground that is about to go.
pub(super) fn hold_on(kept: &[Carrier], crowd: &mut Crowd, scenery: &Scenery, stepper: &Stepper) {
    for (number, carrier) in scenery.carriers().iter().enumerate().filter(|_| scenery.is_started()) {
        if kept.get(number).is_none_or(|it| it.key != carrier.key)
            && kept.iter().all(|it| it.key != carrier.key)
        {
            depart(number, crowd, scenery, stepper);
        }
    }
}
