//! Gives those who wait at a stop a place on a carrier that stands there and is bound for theirs.

use glam::Vec3Swizzles;
use rustc_hash::FxHashSet;

use crate::base::Id;
use crate::base::random::{self, Purpose};
use crate::crowd::Crowd;
use crate::save::city::{Passenger, Voyage};
use crate::scenery::Scenery;

/// Seconds after its arrival before anyone boards, and for which they let others off.
const OPENING: f64 = 0.5;
const ALIGHTING: f64 = 8.0;
/// Metres further that someone walks for a seat, and the most by which they prefer one place to another for no reason.
const SEAT: f32 = 12.0;
const WHIM: f32 = 4.0;
/// Of the best places, so many are tried for a way there, which ends within so many metres.
const MOST_TRIED: usize = 32;
const REACH: f32 = 1.0;

/// `stops` are the numbers of the one that they are at, and of theirs.
pub(super) fn offer_place(id: Id, stops: [u16; 2], crowd: &mut Crowd, scenery: &Scenery) {
    let Some(row) = crowd.roster.find(id).filter(|_| crowd.transit.passenger(id).is_none()) else { return };
    let ([from, goal], now) = (stops.map(|it| crowd.transit.stops[usize::from(it)]), crowd.time.now);
    let is_boarding = |voyage: &Voyage| {
        let landed_at =
            voyage.berth.as_ref().filter(|it| it.stops.contains(&from)).and_then(|it| it.landed_at);
        landed_at.is_some_and(|at| now > at + if voyage.alighting.is_empty() { OPENING } else { ALIGHTING })
            && voyage.stops.iter().any(|it| it.point == goal)
    };
    let (walker, number) = (crowd.roster.walker(row), crowd.roster[row].who.number);
    let ground = scenery.ground(walker.ground).walkable(walker.size);
    let mut boarding = scenery
        .carriers()
        .iter()
        .zip(&crowd.transit.voyages)
        .enumerate()
        .filter(|it| is_boarding(&it.1.1.state));
    let found = boarding.find_map(|(index, (carrier, voyage))| {
        let (deck, pose) = (&carrier.deck, voyage.state.berth.as_ref()?.pose);
        let taken: FxHashSet<_> = voyage.state.passengers.iter().map(|it| it.place).collect();
        let mut random = random::keyed(crowd.seed, number, Purpose::Posts, now.to_bits());
        let mut free =
            Vec::from_iter((0..).zip(&deck.places).filter(|it| !taken.contains(&it.0)).map(|(place, it)| {
                let point = pose.transform_point3(it.position) - scenery.origin();
                let drawback = if (place as usize) < deck.seats { 0.0 } else { SEAT }
                    + random::between(&mut random, 0.0, WHIM);
                // A deck that is a region may have the roof too.
                (
                    point.xz().distance(walker.spot.at)
                        + SEAT * ((point.y - walker.position.y).abs() - REACH).max(0.0)
                        + drawback,
                    place,
                    point,
                )
            }));
        free.sort_by(|a, b| a.0.total_cmp(&b.0));
        let best = free
            .iter()
            .take(MOST_TRIED)
            .find(|it| ground.nearest_reached(walker.spot, it.2, REACH / 2.0).is_some())?;
        Some((index, best.1))
    });
    found
        .into_iter()
        .for_each(|(carrier, place)| crowd.transit.add_passenger(carrier, Passenger { id, place, goal }));
}
