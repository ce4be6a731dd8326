//! Leaving the simulation: for good, or until the ground comes back.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Crowd, admit, capture, indoors, membership, tasks};
use crate::base::{Event, Id};
use crate::orders::Outcome;
use crate::scenery::Scenery;

/// Metres within which someone whose ground has gone is put on other ground. Beyond that they are away.
pub(crate) const RESCUE: f32 = 8.0;

pub(crate) fn despawn(crowd: &mut Crowd, scenery: &Scenery, ids: &[Id]) {
    for &id in ids {
        match crowd.roster.find(id) {
            Some(row) => take_out(crowd, scenery, row),
            None => match crowd.away.remove(id) {
                Some(mut person) => indoors::end_stay(crowd, &mut person),
                None => continue,
            },
        }
        crowd.lives.end(id, &mut crowd.addresses, scenery);
        crowd.orders.forget(id);
        crowd.cues.forget(id);
        crowd.falls.set(id, None);
        crowd.events.push(Event::Removed(id));
    }
}

pub(super) fn take_out(crowd: &mut Crowd, scenery: &Scenery, row: usize) {
    crowd.orders.drop_pending(crowd.roster[row].who.id);
    membership::leave(crowd, scenery, row);
    tasks::suspend(crowd, scenery, row);
    crowd.transit.drop_passenger(crowd.roster[row].who.id);
    crowd.roster.remove(row);
    if let Some(moved) = crowd.roster.records().get(row).and_then(|record| record.mind.membership) {
        crowd.groups[moved.group].members[usize::from(moved.rank)] = row as u32;
    }
}

/// Removes those who have reached an exit. A pet goes with the last of its people.
pub(crate) fn let_people_out(crowd: &mut Crowd, scenery: &Scenery) {
    while let Some(id) = crowd.departures.pop() {
        let Some(row) = crowd.roster.find(id) else { continue };
        let members = crowd.roster[row].mind.membership.iter().flat_map(|it| &crowd.groups[it.group].members);
        let others = members.map(|&row| &crowd.roster[row as usize].who).filter(|who| who.id != id);
        if others.clone().all(|who| who.is_pet) {
            crowd.departures.extend(others.map(|who| who.id));
        }
        crowd.orders.finish(id, Outcome::Interrupted, &mut crowd.events);
        despawn(crowd, scenery, &[id]);
    }
}

/// Takes these people out of the simulation, and keeps them for when their ground comes back.
pub(crate) fn send_away(crowd: &mut Crowd, scenery: &Scenery, ids: &[Id]) {
    if ids.is_empty() {
        return;
    }
    let (zones, mut numbers) = (capture::zones(scenery), HashMap::new());
    let rows = ids.iter().filter_map(|&id| crowd.roster.find(id));
    let mut people: Vec<_> = rows.map(|row| capture::person(crowd, scenery, row)).collect();
    // Leaders go last, so that they hand their orders only to those who stay.
    people.sort_by_key(|person| Reverse(person.company.map(|it| it.rank)));
    for mut person in people {
        crowd.for_each(&[person.id], |crowd, row| take_out(crowd, scenery, row));
        person.renumber_zones(|site| {
            *numbers.entry(site).or_insert_with(|| crowd.away.number_of(zones[site as usize].clone()))
        });
        crowd.away.add(person);
    }
}

/// Those who have ground again go on with what they were doing.
pub(crate) fn bring_back(crowd: &mut Crowd, scenery: &Scenery) {
    let people = crowd.away.take_stranded();
    if !people.is_empty() {
        let zones = crowd.away.zones().to_vec();
        admit::admit(crowd, scenery, people, &zones, RESCUE).into_iter().for_each(|it| crowd.away.add(it));
    }
    if crowd.away.count() == 0 {
        crowd.away.forget_zones();
    }
}

/// Brings one of them back to the nearest ground, however far that is.
pub(crate) fn recall(crowd: &mut Crowd, scenery: &Scenery, id: Id) {
    if let Some(mut person) = crowd.away.remove(id) {
        indoors::end_stay(crowd, &mut person);
        let zones = crowd.away.zones().to_vec();
        admit::admit(crowd, scenery, vec![person], &zones, f32::INFINITY)
            .into_iter()
            .for_each(|it| crowd.away.add(it));
    }
}
