//! From the crowd to a save, and back.

mod check;
mod checkpoint;
mod early;
mod ledger;
mod loading;
mod sections;

use std::collections::HashMap;

pub(crate) use self::early::EarlySave;
pub use self::early::Start;
pub(crate) use self::loading::load;
use crate::base::{Event, Refusal, limits, memory};
use crate::crowd::{Crowd, capture};
use crate::nav::level::footprint;
use crate::save::{EnginePart, Save, records};
use crate::scenery::Scenery;
use crate::stepper::Stepper;

/// What one person's records and checkpoint take while a save is written.
const BYTES_TO_SAVE: usize = 1500;

pub(crate) fn save(
    crowd: &Crowd,
    scenery: &Scenery,
    stepper: &Stepper,
    untold: &[Event],
    engine: &[u8],
) -> Result<Vec<u8>, Refusal> {
    if !scenery.is_started() {
        return Err(Refusal::NotStarted);
    }
    memory::check_room(crowd.count(), BYTES_TO_SAVE)?;
    let (mut people, zones) = everyone(crowd, scenery);
    let (roles, renumbered) = scenery.roles().without_unused(people.iter().map(|it| it.role));
    people.iter_mut().for_each(|person| person.role = renumbered[person.role as usize]);
    let (networks, level) = (scenery.networks(), scenery.builder().level());
    let save = Save {
        crowd: sections::crowd(crowd, scenery.day()),
        level: records::Level {
            corners: networks.corners().hashes().collect(),
            points: footprint::points(level),
            area: Some(footprint::area(level)),
        },
        shift: networks.terrain().shift(),
        roles: roles.rows().iter().map(capture::role).collect(),
        zones,
        followed: crowd.targets.all().iter().map(|it| it.position).collect(),
        people,
        keepers: crowd.keepers.saved(scenery.stations()),
        orders: sections::order_records(&crowd.orders),
        cues: sections::cue_records(&crowd.cues),
        falls: sections::fall_records(&crowd.falls),
        prey: crowd.prey.0.iter().map(|it| it.word.clone()).collect(),
        clips: crowd.cues.clip_names().iter().map(|it| it.to_string()).collect(),
        signals: untold.iter().chain(&crowd.events).filter_map(|&it| sections::signal(it, scenery)).collect(),
        lives: crowd.lives.saved(&crowd.addresses),
        conveyors: crowd.transit.passages.iter().map(|it| (it.node.clone(), it.state.clone())).collect(),
        carriers: crowd.transit.voyages.iter().map(|it| (it.node.clone(), it.state.clone())).collect(),
        population: crowd.population.map(|it| it as u32),
        tick_count: Some(crowd.tick_count),
        habits: roles.rows().iter().map(sections::habits).collect(),
        checkpoint: if scenery.has_no_ground() {
            Vec::new()
        } else {
            checkpoint::write(crowd, scenery, stepper)
        },
        engine: EnginePart::Sealed(Vec::new()),
    };
    let bytes = save.write(engine);
    if bytes.len() > limits::SAVE { Err(Refusal::SaveTooLarge(bytes.len())) } else { Ok(bytes) }
}

/// With the zones that they name: one for each site, and then any others of those who are away.
fn everyone(crowd: &Crowd, scenery: &Scenery) -> (Vec<records::Person>, Vec<records::Zone>) {
    let (mut zones, mut numbers) = (capture::zones(scenery), HashMap::new());
    let mut people: Vec<_> =
        (0..crowd.roster.count()).map(|row| capture::person(crowd, scenery, row)).collect();
    for mut person in crowd.away.people().cloned() {
        person.renumber_zones(|own| {
            *numbers.entry(own).or_insert_with(|| {
                let zone = &crowd.away.zones()[own as usize];
                zones.iter().position(|it| it == zone).unwrap_or_else(|| {
                    zones.push(zone.clone());
                    zones.len() - 1
                }) as u32
            })
        });
        people.push(person);
    }
    (people, zones)
}
