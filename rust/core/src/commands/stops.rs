//! A carrier's stops are where it has stood beside other ground. Routes know a ride from each to every other.

use std::sync::Arc;

use crate::crowd::Crowd;
use crate::nav::level::{Link, Usage};
use crate::save::city::{Berth, Stop, Voyage};
use crate::scenery::Scenery;
use glam::{Vec2, Vec3Swizzles};

/// Metres from a gangway within which a stop that is known is the same.
const SAME: f32 = 2.5;
/// A stop is forgotten when the carrier has not come for so many seconds, and for so many of its intervals.
const FORGOTTEN: (f64, f64) = (900.0, 3.0);
/// What a metre of a ride counts for in a route, and the metres that the wait for it does.
const COST: f32 = 0.25;
const WAIT: f32 = 20.0;

/// Notes the stops of the `berth` of the carrier with this number. Those that any carrier has already keep their points.
pub(super) fn learn(number: usize, berth: &mut Berth, crowd: &mut Crowd, scenery: &Scenery) {
    let is_on_deck = |point| {
        let mut others = scenery.carriers().iter().zip(&crowd.transit.voyages);
        others.any(|(carrier, it)| {
            it.state.berth.as_ref().is_some_and(|berth| carrier.holds(berth.pose, point))
        })
    };
    berth.stops.retain(|&it| !is_on_deck(it));
    let (middle, now) = (glam::Vec3::from(berth.pose.translation), crowd.time.now);
    let opposite = berth.stops.clone();
    for point in &mut berth.stops {
        let is_by_gangway = |it: &&glam::Vec3| {
            berth.gangways.as_flattened().iter().any(|corner| corner.distance(**it) < SAME)
        };
        let is_on_its_side =
            |it: &&glam::Vec3| opposite.iter().all(|other| other.distance(**it) >= point.distance(**it));
        let known = crowd.transit.stops.iter().filter(is_by_gangway).filter(is_on_its_side);
        *point = known.min_by_key(|it| it.distance(middle).to_bits()).copied().unwrap_or(*point);
        let stops = &mut crowd.transit.voyages[number].state.stops;
        let former = stops.iter().position(|it| it.point == *point).map(|it| stops.remove(it));
        let nearest = berth.gangways.as_flattened().iter().min_by_key(|it| it.distance(*point).to_bits());
        stops.push(Stop {
            point: *point,
            to_track: nearest.map_or(Vec2::ZERO, |&it| (it - *point).xz().normalize_or_zero()),
            called_at: now,
            interval: former.map_or(0.0, |it| it.interval.max((now - it.called_at) as f32)),
        });
        stops.drain(..stops.len().saturating_sub(Voyage::STOPS));
    }
    crowd.transit.index();
}

/// Says whether there were any.
pub(super) fn forget_old(voyage: &mut Voyage, now: f64) -> bool {
    let (count, berth) = (voyage.stops.len(), voyage.berth.as_ref());
    voyage.stops.retain(|it| {
        now < it.called_at + FORGOTTEN.0.max(FORGOTTEN.1 * f64::from(it.interval))
            || berth.is_some_and(|berth| berth.stops.contains(&it.point))
    });
    voyage.stops.len() < count
}

/// Has the ground gain the decks that stand, and the rides.
pub(super) fn lay(crowd: &mut Crowd, scenery: &mut Scenery) {
    let (back, mut patches, mut links) = (-scenery.networks().terrain().shift(), Vec::new(), Vec::new());
    for (carrier, voyage) in scenery.carriers().iter().zip(crowd.transit.voyages.iter().map(|it| &it.state)) {
        let laid = voyage.berth.iter().flat_map(|berth| carrier.patches(berth, back));
        patches.extend(laid.filter(|it| !it.triangles.is_empty()).map(Arc::new));
        for (index, from) in voyage.stops.iter().enumerate() {
            // The two sides of one stop have one time.
            for to in voyage.stops[index + 1..].iter().filter(|it| it.called_at != from.called_at) {
                let mut ends = [from.point + back, to.point + back];
                ends.sort_by_key(|it| it.to_array().map(f32::to_bits));
                let layers = carrier.deck.patch.layers;
                links.push(Link {
                    ends,
                    is_two_way: true,
                    cost: COST,
                    enter_cost: WAIT,
                    layers,
                    usage: Usage::Ride,
                });
            }
        }
    }
    links.sort_by_key(|it| (it.ends.map(|end| end.to_array().map(f32::to_bits)), it.layers));
    links.dedup_by_key(|it| (it.ends, it.layers));
    scenery.builder_mut().want_additions(patches, links);
    crowd.transit.awaited = scenery.builder().changes()[0];
}
