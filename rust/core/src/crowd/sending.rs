//! Sets one person off to a point or a place.

use glam::Vec3Swizzles;

use super::{Crowd, tasks};
use crate::agents::{Ride, Walker};
use crate::base::Id;
use crate::behavior::{Errand, Task, Visit, VisitStage};
use crate::nav::Size;
use crate::nav::ground::Spot;
use crate::orders::{Destination, OrderKind, OrderStatus, Outcome, PendingOrder, REPEAT};
use crate::scenery::Scenery;

/// Metres beyond the radius within which ground stands for a target that is off it.
pub(crate) const OFF_GROUND: f32 = 2.0;
/// The same for a target on ground that cannot be reached, such as a table.
pub(crate) const OUT_OF_REACH: f32 = 1.0;
/// Metres within which a target is on the ground.
const UNDERFOOT: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sending {
    New,
    Repeated,
    /// There is no way just now, and the order is pending.
    PutOff,
}

/// The ground nearest to the last target that was looked up, with its number.
pub(crate) type Lookup = Option<(u32, Spot)>;

/// `lookup` may be kept from one call to the next while `to` is the same.
pub(crate) fn send(
    crowd: &mut Crowd,
    scenery: &Scenery,
    row: usize,
    to: Destination,
    lookup: &mut Lookup,
) -> Sending {
    let id = crowd.roster[row].who.id;
    if !scenery.is_started() || crowd.roster.walker(row).ride == Ride::Carrier {
        crowd.orders.defer(id, PendingOrder::Send(to));
        return Sending::New;
    }
    // Ground beside the target must not stand for ground under it that is yet to be baked.
    if scenery.has_further_ground() && !scenery.networks().has_ground_near(to.point, UNDERFOOT) {
        crowd.orders.defer(id, PendingOrder::Send(to));
        return Sending::PutOff;
    }
    set_off(crowd, scenery, row, to, lookup)
}

fn set_off(
    crowd: &mut Crowd,
    scenery: &Scenery,
    row: usize,
    to: Destination,
    lookup: &mut Lookup,
) -> Sending {
    let (walker, id, task) =
        (crowd.roster.walker(row), crowd.roster[row].who.id, crowd.roster[row].mind.task);
    let Some(spot) = spot_for(scenery, walker, to, lookup) else {
        // The level may have just gained the way there.
        crowd.orders.defer(id, PendingOrder::Send(to));
        return Sending::PutOff;
    };
    let errand = Errand::new(spot, to.radius, crowd.time.now);
    match (task, task.errand().filter(|held| (held.target, held.radius) == (spot, to.radius))) {
        (Task::Hold(hold), Some(held)) => {
            crowd.orders.drop_pending(id);
            if crowd.time.now > held.given_at + REPEAT
                || crowd.orders.status(id) != OrderStatus::Ended(Outcome::Arrived)
            {
                crowd.orders.arrive_at_once(id, &mut crowd.events);
            }
            tasks::assign(crowd, scenery, row, Task::hold(hold.home, Some(errand)));
            Sending::Repeated
        }
        (_, Some(_)) => {
            tasks::assign(crowd, scenery, row, Task::Go(errand));
            crowd.orders.repeat(id, OrderKind::Journey);
            Sending::Repeated
        }
        (_, None) => {
            tasks::command(crowd, scenery, row, Task::Go(errand));
            crowd.orders.begin(id, OrderKind::Journey);
            Sending::New
        }
    }
}

/// The spot that stands for a destination to `walker`, if their body has a way there.
pub(crate) fn spot_for(
    scenery: &Scenery,
    walker: &Walker,
    to: Destination,
    lookup: &mut Lookup,
) -> Option<Spot> {
    let (ground, point) = (scenery.ground(walker.ground).walkable(walker.size), to.point - scenery.origin());
    let known = lookup.filter(|known| known.0 == walker.ground);
    let nearest = lookup.insert(known.unwrap_or_else(|| (walker.ground, ground.nearest(point)))).1;
    if ground.leads(walker.spot, nearest) {
        return (nearest.at.distance(point.xz()) <= to.radius + OFF_GROUND).then_some(nearest);
    }
    // The middle of a wide body does not get as near to the edge of its ground.
    let bulk = (walker.size.gap() - Size::ORDINARY.gap()).max(0.0) / 2.0;
    ground.nearest_reached(walker.spot, point, to.radius + OUT_OF_REACH - bulk)
}

/// The same for a destination that they have already, on ground that may have changed. With no way there, it is the
/// ground near it, if there is any.
pub(crate) fn kept_spot(scenery: &Scenery, walker: &Walker, to: Destination) -> Option<Spot> {
    let (ground, point) = (scenery.ground(walker.ground), to.point - scenery.origin());
    let nearest = ground.nearest_within(point, to.radius + OFF_GROUND, |_| true)?;
    Some(spot_for(scenery, walker, to, &mut Some((walker.ground, nearest))).unwrap_or(nearest))
}

/// Where the `errand` of someone on the ground with this number leads.
pub(crate) fn destination_of(scenery: &Scenery, ground: u32, errand: Errand) -> Destination {
    Destination {
        point: scenery.ground(ground).point(errand.target) + scenery.origin(),
        radius: errand.radius,
    }
}

/// Has them visit the place with this key, whatever their interests and its hours.
pub(crate) fn visit(crowd: &mut Crowd, scenery: &Scenery, row: usize, key: u64) {
    let (id, held) = (crowd.roster[row].who.id, crowd.roster[row].mind.task);
    let site = match scenery.sites().find(key) {
        Some(site) => site,
        None if scenery.is_started() => return crowd.orders.refuse(id, &mut crowd.events),
        None => return crowd.orders.defer(id, PendingOrder::Visit(key)),
    };
    crowd.orders.drop_pending(id);
    let is_answered = crowd.orders.note_visit(id, crowd.time.now);
    match held.visit().filter(|visit| visit.goal().unwrap_or(visit.site) == site) {
        Some(visit) if visit.is_staying() && visit.site == site => {
            tasks::assign(
                crowd,
                scenery,
                row,
                Task::Visit(Visit { is_ordered: true, is_led: false, is_escort: false, ..visit }),
            );
            if !(visit.is_ordered && is_answered) {
                crowd.orders.arrive_at_once(id, &mut crowd.events);
            }
            return;
        }
        Some(visit) if visit.is_ordered => {
            tasks::assign(crowd, scenery, row, Task::Visit(Visit { is_led: false, ..visit }));
            return crowd.orders.repeat(id, OrderKind::Journey);
        }
        _ => tasks::command(crowd, scenery, row, Task::Visit(Visit::ordered(site, VisitStage::Approaching))),
    }
    crowd.orders.begin(id, OrderKind::Journey);
}

/// Carries out the orders that have waited for the ground, or refuses them.
pub(crate) fn carry_out(orders: Vec<(Id, PendingOrder)>, crowd: &mut Crowd, scenery: &Scenery) {
    let (mut lookup, mut last) = (None, None);
    for (id, order) in orders {
        crowd.for_each(&[id], |crowd, row| match order {
            // It waits for the next stop.
            PendingOrder::Send(_) if crowd.roster.walker(row).ride == Ride::Carrier => {
                crowd.orders.defer(id, order)
            }
            PendingOrder::Send(to) => {
                lookup = lookup.filter(|_| last == Some((to.point, to.radius)));
                last = Some((to.point, to.radius));
                if set_off(crowd, scenery, row, to, &mut lookup) == Sending::PutOff {
                    crowd.orders.refuse(id, &mut crowd.events);
                }
            }
            PendingOrder::Visit(key) => visit(crowd, scenery, row, key),
        });
    }
}
