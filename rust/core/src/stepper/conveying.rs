//! Works the conveyors: calls those whose turn it is, and moves those who are on them.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::agents::{Movement, Ride};
use crate::base::{Event, Id, LinkEvent};
use crate::behavior::Task;
use crate::crowd::{Crowd, placing};
use crate::save::city::{LinkRider, Passage, Waiter};
use crate::scenery::Scenery;
use crate::zones::{Conveyor, LinkKind};

/// Seconds after which someone who has not been heard of is out of the line, and someone who was called loses their turn.
const FORGOTTEN: f64 = 3.0;
const TARDY: f64 = 10.0;
/// Seconds before their turn at which someone is called, as they have to walk up.
const WALKING_UP: f32 = 1.2;
/// Those who take a ladder in a row, while others wait at its other end.
const BATCH: u32 = 6;
/// Seconds for which a lift waits for more, and between those who get out.
const DOORS: f64 = 2.5;
const GETTING_OUT: f32 = 0.5;
/// Radians a second at which riders turn.
const TURNING: f32 = 8.0;

/// Takes note of someone who means to take a conveyor, and lets them on if they are ready and it is their turn.
pub(super) fn note(
    id: Id,
    (number, side, is_ready): (usize, u8, bool),
    crowd: &mut Crowd,
    scenery: &Scenery,
) {
    let (conveyor, passage) = (&scenery.conveyors().all()[number], &mut crowd.transit.passages[number].state);
    let Some(row) = crowd.roster.find(id).filter(|&row| !crowd.roster.walker(row).rides()) else { return };
    let rank = passage.line.iter().position(|it| (it.id, it.side) == (id, side)).unwrap_or_else(|| {
        passage.line.push(Waiter { id, side, seen_at: 0.0, called_at: None });
        passage.line.len() - 1
    });
    passage.line[rank].seen_at = crowd.time.now;
    let walker = crowd.roster.walker_mut(row);
    let may_get_on = match conveyor.kind {
        LinkKind::Walk => walker.is_on_link(),
        _ => {
            walker.can_think()
                && passage.line[rank].called_at.is_some()
                && since_last(passage, side) >= conveyor.headway()
        }
    };
    if !(is_ready && may_get_on) {
        return;
    }
    let (ground, origin) = (scenery.ground(walker.ground), scenery.origin());
    let exit = ground.nearest(conveyor.ends[usize::from(1 - side)] - origin);
    let exit = ground
        .walkable(walker.size)
        .slide(exit, beyond(conveyor, side) * if conveyor.kind == LinkKind::Lift { 0.6 } else { 0.3 });
    let (from, to) = (
        walker.at(crowd.time.ticks, 1.0).0 + origin,
        scenery.networks().terrain().footing(ground.point(exit)) + origin,
    );
    let place = (0..).find(|&place| passage.riders.iter().all(|it| it.place != place)).unwrap_or_default();
    passage.line.remove(rank);
    passage.riders.push(LinkRider { id, side, from, to, seconds: 0.0, place });
    (passage.passed, passage.opened_at) = (passage.passed.saturating_add(1), crowd.time.now);
    if conveyor.kind != LinkKind::Walk {
        (walker.ride, walker.position) = (Ride::Link, from - origin);
    }
    crowd.events.push(Event::Link(conveyor.key, LinkEvent::Entered(id)));
}

/// The level unit vector along which someone from this `side` gets off.
fn beyond(conveyor: &Conveyor, side: u8) -> Vec2 {
    (conveyor.ends[usize::from(1 - side)] - conveyor.ends[usize::from(side)]).xz().normalize_or_zero()
}

/// The seconds since someone last got on at this side.
fn since_last(passage: &Passage, side: u8) -> f32 {
    passage.riders.iter().rfind(|it| it.side == side).map_or(f32::MAX, |it| it.seconds)
}

pub(super) fn run(crowd: &mut Crowd, scenery: &Scenery, seconds: f32) {
    let conveyors = scenery.conveyors().all();
    for rider in crowd.transit.passages.split_off(conveyors.len()).into_iter().flat_map(|it| it.state.riders)
    {
        crowd.for_each(&[rider.id], |crowd, row| {
            let at = crowd.roster.walker(row).position + scenery.origin();
            if crowd.roster.walker(row).rides() {
                put_down(
                    row,
                    if at.distance(rider.from) < at.distance(rider.to) { rider.from } else { rider.to },
                    crowd,
                    scenery,
                );
            }
        });
    }
    for (number, conveyor) in conveyors.iter().enumerate() {
        let passage = &mut crowd.transit.passages[number].state;
        if passage.line.is_empty() && passage.riders.is_empty() && !passage.is_occupied && passage.left == 0.0
        {
            continue;
        }
        let (mut passage, now) = (std::mem::take(passage), crowd.time.now);
        let is_occupied = !(passage.line.is_empty() && passage.riders.is_empty());
        if std::mem::replace(&mut passage.is_occupied, is_occupied) != is_occupied {
            crowd.events.push(Event::Link(
                conveyor.key,
                if is_occupied { LinkEvent::Occupied } else { LinkEvent::Vacated },
            ));
        }
        passage
            .line
            .retain(|it| now < it.seen_at + FORGOTTEN && it.called_at.is_none_or(|at| now < at + TARDY));
        let ends = conveyor.ends.map(|it| it - scenery.origin());
        let is_open = !scenery.crossings().bars_link(ends[0], ends[1]);
        if conveyor.kind == LinkKind::Lift {
            crowd.events.extend(
                move_cabin(conveyor, &mut passage, now, seconds).map(|it| Event::Link(conveyor.key, it)),
            );
        }
        move_riders(conveyor, &mut passage, seconds, crowd, scenery);
        match is_open {
            true => call(conveyor, &mut passage, now),
            false => passage.line.iter_mut().for_each(|it| it.called_at = None),
        }
        crowd.transit.passages[number].state = passage;
    }
}

fn move_cabin(conveyor: &Conveyor, passage: &mut Passage, now: f64, seconds: f32) -> Option<LinkEvent> {
    if passage.left > 0.0 {
        passage.left = (passage.left - seconds / conveyor.seconds()).max(0.0);
        if passage.left > 0.0 {
            return None;
        }
        (0..)
            .zip(&mut passage.riders)
            .for_each(|(rank, it): (u16, _)| it.seconds = -GETTING_OUT * f32::from(rank + 1));
        passage.opened_at = now;
        return Some(LinkEvent::LiftArrived(passage.side));
    }
    let side = passage.side;
    let is_loaded = passage.riders.iter().all(|it| it.side == side && Conveyor::has_boarded(it));
    let is_wanted = !passage.riders.is_empty() || passage.line.iter().any(|it| it.side != side);
    let has_waited = now > passage.opened_at + DOORS || passage.riders.len() >= conveyor.capacity();
    (is_loaded && is_wanted && has_waited && passage.line.iter().all(|it| it.called_at.is_none())).then(
        || {
            (passage.side, passage.left) = (1 - side, 1.0);
            LinkEvent::LiftDeparted(passage.side, conveyor.seconds())
        },
    )
}

fn call(conveyor: &Conveyor, passage: &mut Passage, now: f64) {
    let called = |line: &[Waiter], side: u8| {
        line.iter().filter(|it| it.side == side && it.called_at.is_some()).count()
    };
    let waits = |side: u8| passage.line.iter().any(|it| it.side == side);
    let is_turn_over = waits(1 - passage.side) && (passage.passed >= BATCH || !waits(passage.side));
    if conveyor.kind == LinkKind::Ladder && is_turn_over {
        if passage.riders.is_empty() && called(&passage.line, passage.side) == 0 {
            (passage.side, passage.passed) = (1 - passage.side, 0);
        }
        return;
    }
    let mut counts = [0, 1].map(|side| called(&passage.line, side));
    let is_due = [0, 1].map(|side| match conveyor.kind {
        LinkKind::Walk => true,
        LinkKind::Lift => {
            side == passage.side && passage.left == 0.0 && passage.riders.iter().all(|it| it.side == side)
        }
        LinkKind::Ladder if side != passage.side => false,
        _ => since_last(passage, side) >= conveyor.headway() - WALKING_UP,
    });
    let at_once = match conveyor.kind {
        LinkKind::Walk | LinkKind::Lift => usize::MAX,
        LinkKind::Escalator => 2,
        LinkKind::Jump | LinkKind::Ladder => 1,
    };
    for waiter in passage.line.iter_mut().filter(|it| it.called_at.is_none()) {
        let side = usize::from(waiter.side);
        if is_due[side]
            && counts[side] < at_once
            && passage.riders.len() + counts[0] + counts[1] < conveyor.capacity()
        {
            (waiter.called_at, counts[side]) = (Some(now), counts[side] + 1);
        }
    }
}

fn move_riders(
    conveyor: &Conveyor,
    passage: &mut Passage,
    seconds: f32,
    crowd: &mut Crowd,
    scenery: &Scenery,
) {
    let mut riders = std::mem::take(&mut passage.riders);
    riders.retain_mut(|rider| {
        rider.seconds = (rider.seconds + seconds).min(1e8);
        let is_on = crowd.roster.find(rider.id).is_some_and(|row| match crowd.roster.walker(row).ride {
            Ride::None => conveyor.kind == LinkKind::Walk && crowd.roster.walker(row).is_on_link(),
            Ride::Carrier => false,
            _ => move_rider(row, conveyor, (rider, passage), seconds, crowd, scenery),
        });
        crowd.events.extend((!is_on).then_some(Event::Link(conveyor.key, LinkEvent::Left(rider.id))));
        is_on
    });
    passage.riders = riders;
}

/// Says whether they are still on it.
fn move_rider(
    row: usize,
    conveyor: &Conveyor,
    (rider, passage): (&LinkRider, &Passage),
    seconds: f32,
    crowd: &mut Crowd,
    scenery: &Scenery,
) -> bool {
    let (moment, walker) = (conveyor.moment(rider, passage), crowd.roster.walker_mut(row));
    let (from, feet) = ((walker.position, walker.heading), moment.position - scenery.origin());
    let facing = moment.facing.normalize_or(from.1);
    let toward =
        if facing.dot(from.1) < 0.0 { from.1.perp() * from.1.perp_dot(facing).signum() } else { facing };
    let heading = from.1.move_towards(toward, TURNING * seconds).normalize_or(facing);
    let speed = feet.distance(from.0) / seconds;
    walker.ride = moment.ride;
    walker.convey(from, (feet, heading), crowd.time.ticks);
    if moment.is_walking {
        (walker.speed, walker.legs.movement) = (speed.min(3.0), Movement::Walk);
        walker.odometer.add(Movement::Walk, walker.speed * seconds);
    }
    crowd.roster.note_speed(speed.min(10.0));
    if moment.is_over {
        put_down(row, rider.to, crowd, scenery);
        crowd.roster.walker_mut(row).previous = from.0;
    }
    !moment.is_over
}

/// They go on from the global `point` with what they were doing.
pub(crate) fn put_down(row: usize, point: Vec3, crowd: &mut Crowd, scenery: &Scenery) {
    placing::put_down(crowd, scenery, row, point);
    let (record, walker) = crowd.roster.both_mut(row);
    if let Task::Hold(hold) = &mut record.mind.task {
        hold.home = walker.spot.at;
    }
}
