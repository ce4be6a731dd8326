//! Gives orders. Those who are away keep theirs for when they come back.

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::Order;
use crate::agents::{Gait, Intent};
use crate::base::{Id, Refusal};
use crate::behavior::{Attack, Follow, Prey, Record, TakenOver, Task};
use crate::crowd::sending::Sending;
use crate::crowd::{Crowd, falling, membership, presence, sending, tasks};
use crate::groups::{GroupKey, Membership};
use crate::orders::{Destination, OrderKind, OrderStatus, Outcome, PendingOrder};
use crate::save::city::Stay;
use crate::save::records;
use crate::scenery::Scenery;

/// Metres from a target, for each of those who are sent to one of their own.
const OWN_RADIUS: f32 = 0.5;

pub(super) fn give(order: Order, ids: &[Id], crowd: &mut Crowd, scenery: &Scenery) -> Result<(), Refusal> {
    let (named, ids) = (ids, &crowd.living(ids)[..]);
    let is_release = matches!(order, Order::Release);
    match order {
        Order::Send { target, radius } => send(ids, Destination { point: target, radius }, crowd, scenery),
        Order::SendEach(targets) => send_each(named, &targets, crowd, scenery),
        Order::Visit(key) => visit(ids, key, crowd, scenery)?,
        Order::Follow { key, position } => {
            let target = crowd.targets.number_of(key, position, &crowd.away, scenery.networks());
            pursue(ids, (Task::Follow(Follow { target }), records::Task::Follow(target)), crowd, scenery)
        }
        Order::Chase { key, position, reach } => {
            let node = crowd.targets.number_of(key, position, &crowd.away, scenery.networks());
            let task = Task::Attack(Attack::new(Prey::Thing(node), reach));
            pursue(ids, (task, records::Task::Chase { node, reach }), crowd, scenery)
        }
        Order::Hunt { prey, reach } => {
            scenery.roles().matching(&prey)?;
            let kind = crowd.prey.number_of(&prey, scenery.roles()).ok_or(Refusal::TooMuchPrey)?;
            let task = Task::Attack(Attack::new(Prey::Kind(kind), reach));
            pursue(ids, (task, records::Task::Hunt { kind, reach }), crowd, scenery)
        }
        Order::Hold => hold(ids, crowd, scenery),
        Order::TakeOver => ids.iter().for_each(|&id| take_over(id, crowd, scenery)),
        Order::Release => release(ids, crowd, scenery),
    }
    if crowd.alarms.last_id() > 0 {
        obey(ids, if is_release { 0 } else { crowd.alarms.last_id() }, crowd);
    }
    Ok(())
}

/// Has them, and those whom they take along, heed only the alarms after this one.
fn obey(ids: &[Id], alarm: u32, crowd: &mut Crowd) {
    crowd.away.edit(ids, |person| person.action.ordered_after = alarm);
    crowd.for_each(ids, |crowd, row| {
        crowd.roster[row].mind.ordered_after = alarm;
        let led =
            crowd.roster[row].mind.membership.filter(|it| it.rank == 0).map(|it| &crowd.groups[it.group]);
        for &member in led.into_iter().flat_map(|it| &it.members[1..]) {
            let Record { who, mind } = &mut crowd.roster[member as usize];
            if matches!(mind.task, Task::Accompany(_))
                && (who.needs_a_grown_up() || led.is_some_and(|it| it.frame.is_some()))
            {
                mind.ordered_after = alarm;
            }
        }
    });
}

/// A leader takes a script's group along. A member who is sent without the leader leaves the group.
fn send(ids: &[Id], to: Destination, crowd: &mut Crowd, scenery: &Scenery) {
    crowd.away.edit(ids, |person| {
        person.pending = Some(records::Pending::Send { point: to.point, radius: to.radius })
    });
    let (mut lookup, mut led, mut members) = (None, FxHashMap::default(), Vec::new());
    crowd.for_each(ids, |crowd, row| match crowd.roster[row].mind.membership {
        Some(Membership { rank: 1.., .. }) => members.push(row),
        Some(Membership { group, .. }) => {
            let sending = sending::send(crowd, scenery, row, to, &mut lookup);
            led.entry(group).or_insert(sending);
            if sending == Sending::New {
                take_along(group, to, crowd, scenery);
            }
        }
        None => _ = sending::send(crowd, scenery, row, to, &mut lookup),
    });
    for row in members {
        let (id, mind) = (crowd.roster[row].who.id, crowd.roster[row].mind);
        match (mind.membership.and_then(|it| led.get(&it.group)), mind.task) {
            (Some(Sending::PutOff), _) => crowd.orders.defer(id, PendingOrder::Send(to)),
            (Some(Sending::New), _) => membership::fall_in(crowd, scenery, row, true),
            (Some(Sending::Repeated), Task::Accompany(own)) => {
                crowd.orders.drop_pending(id);
                if !own.is_sent && crowd.orders.status(id) != OrderStatus::Ended(Outcome::Arrived) {
                    membership::fall_in(crowd, scenery, row, true);
                }
            }
            (Some(Sending::Repeated), _) => _ = sending::send(crowd, scenery, row, to, &mut lookup),
            (None, _) => {
                membership::leave(crowd, scenery, row);
                sending::send(crowd, scenery, row, to, &mut lookup);
            }
        }
    }
}

/// Of a company, only those come along who would be left with no grown-up.
fn take_along(group: GroupKey, to: Destination, crowd: &mut Crowd, scenery: &Scenery) {
    crowd.groups[group].frame.iter_mut().for_each(|frame| frame.aim_at((to.point - scenery.origin()).xz()));
    let (is_scripted, members) = (crowd.groups[group].frame.is_some(), crowd.groups[group].members.clone());
    let is_free = |record: &Record| !record.mind.task.is_order() && record.mind.task.alarmed().is_none();
    let is_minder = |&row: &u32| {
        is_free(&crowd.roster[row as usize]) && !crowd.roster[row as usize].who.needs_a_grown_up()
    };
    if !is_scripted && members[1..].iter().any(is_minder) {
        return;
    }
    for row in members[1..].iter().map(|&row| row as usize) {
        let record = &crowd.roster[row];
        if is_free(record) || is_scripted && !matches!(record.mind.task, Task::TakenOver(_)) {
            membership::fall_in(crowd, scenery, row, false);
        }
    }
}

fn send_each(ids: &[Id], targets: &[Vec3], crowd: &mut Crowd, scenery: &Scenery) {
    crowd.for_each(ids, |crowd, row| {
        if crowd.roster[row].mind.membership.is_some_and(|it| it.rank > 0) {
            // They are about to get an order of their own.
            crowd.orders.withdraw(crowd.roster[row].who.id);
            membership::leave(crowd, scenery, row);
        }
    });
    for (&id, &point) in ids.iter().zip(targets) {
        if !crowd.falls.is_dead(id) {
            send(&[id], Destination { point, radius: OWN_RADIUS }, crowd, scenery);
        }
    }
}

fn visit(ids: &[Id], key: u64, crowd: &mut Crowd, scenery: &Scenery) -> Result<(), Refusal> {
    let place = scenery.places().iter().find(|place| place.key == key).ok_or(Refusal::UnknownPlace)?;
    let is_inside = |id: &Id| {
        crowd.away.get(*id).is_some_and(|it| {
            crowd.door_of(it) == Some(key) && it.task == records::Task::Wander && it.pending.is_none()
        })
    };
    let (inside, ids): (Vec<_>, Vec<_>) = ids.iter().partition(|it| is_inside(it));
    let ids = &ids[..];
    for id in inside {
        let is_answered = crowd.orders.note_visit(id, crowd.time.now);
        let Some(stay) =
            crowd.away.get(id).and_then(|it| it.stay).filter(|it| !(it.is_ordered && is_answered))
        else {
            continue;
        };
        let until = stay.until.min(crowd.time.now + f64::from(place.stay[1].max(0.0)));
        crowd.away.set_stay(id, Stay { is_ordered: true, until, hour: None, ..stay });
        crowd.orders.arrive_at_once(id, &mut crowd.events);
    }
    if ids.iter().any(|&id| crowd.away.get(id).is_some()) {
        let zone = crowd.away.number_of(records::Zone { name: place.name.clone(), position: place.position });
        crowd.away.edit(ids, |person| person.pending = Some(records::Pending::Visit(zone)));
    }
    crowd.for_each(ids, |crowd, row| sending::visit(crowd, scenery, row, key));
    Ok(())
}

/// `task` comes with its record, for those who are away. Giving it again changes nothing.
fn pursue(ids: &[Id], (task, record): (Task, records::Task), crowd: &mut Crowd, scenery: &Scenery) {
    crowd.away.assign(ids, |_| record);
    crowd.for_each(ids, |crowd, row| match (crowd.roster[row].mind.task, task) {
        (Task::Attack(held), Task::Attack(new)) if (held.prey, held.reach) == (new.prey, new.reach) => {}
        (Task::Attack(held), Task::Attack(new)) => {
            tasks::command(crowd, scenery, row, Task::Attack(Attack { strikes_at: held.strikes_at, ..new }))
        }
        (held, _) if held == task => {}
        _ => tasks::command(crowd, scenery, row, task),
    });
    begin_standing(ids, crowd);
}

fn hold(ids: &[Id], crowd: &mut Crowd, scenery: &Scenery) {
    crowd.away.assign(ids, |person| records::Task::Hold { home: person.foothold().xz(), reached: None });
    crowd.for_each(ids, |crowd, row| {
        if !matches!(crowd.roster[row].mind.task, Task::Hold(_)) {
            tasks::command(crowd, scenery, row, Task::hold(crowd.roster.walker(row).resting_point(), None));
        }
    });
    begin_standing(ids, crowd);
}

fn take_over(id: Id, crowd: &mut Crowd, scenery: &Scenery) {
    crowd.away.assign(&[id], |_| records::Task::TakenOver);
    presence::recall(crowd, scenery, id);
    if crowd.falls.get(id).is_some() {
        falling::stand_up(crowd, scenery, id);
    }
    crowd.for_each(&[id], |crowd, row| {
        tasks::command(crowd, scenery, row, Task::TakenOver(TakenOver));
        if crowd.roster.walker(row).rides() {
            crowd.roster.stray_mut(row).ride = Default::default();
        }
        let walker = crowd.roster.walker_mut(row);
        walker.intent =
            Intent { gait: Gait::Placed(walker.position.y), aim: walker.position.xz(), ..Intent::default() };
    });
    begin_standing(&[id], crowd);
}

fn begin_standing(ids: &[Id], crowd: &mut Crowd) {
    for &id in ids {
        if crowd.has(id) {
            crowd.orders.begin(id, OrderKind::Standing);
        }
    }
}

fn release(ids: &[Id], crowd: &mut Crowd, scenery: &Scenery) {
    ids.iter().for_each(|&id| crowd.orders.withdraw(id));
    crowd.away.edit(ids, |person| {
        person.pending = None;
        person.stay.iter_mut().for_each(|it| it.is_ordered = false);
        if person.has_order() {
            (person.task, person.action) = (records::Task::Wander, Default::default());
        }
    });
    crowd.away.edit(ids, |person| person.looks_at = None);
    crowd.for_each(ids, |crowd, row| {
        crowd.roster[row].mind.looks_at = None;
        tasks::drop_order(crowd, scenery, row);
    });
}
