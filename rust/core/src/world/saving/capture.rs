//! The crowd as records.

use std::collections::HashMap;

use glam::{Vec2, Vec3Swizzles};

use crate::minds::{Errand, Record, Stage, Task, Visit};
use crate::motion::{Gait, Steering};
use crate::people::{Role, Sex};
use crate::save::records::{self, Footing, Pending, Signal, VisitStage};
use crate::world::orders::EarlyOrder;
use crate::world::{Event, World};

pub(super) fn crowd(world: &World) -> records::Crowd {
    let alarms = world.alarms.iter();
    records::Crowd {
        seed: world.seed,
        now: world.now,
        hour: world.hour(),
        day_length: world.day_length(),
        next_id: world.next_id(),
        added: world.roster.added,
        last_group: world.groups.last_id,
        last_alarm: world.last_alarm,
        alarms: alarms
            .map(|it| records::Alarm { id: it.id, position: it.position, radius: it.radius })
            .collect(),
    }
}

pub(super) fn role(role: &Role) -> records::Role {
    records::Role {
        name: role.name.clone(),
        tags: role.tags.clone(),
        color: role.color,
        layers: role.layers,
        steering: Steering::ALL.iter().position(|&it| it == role.steering).unwrap_or_default() as u8,
        pushy_share: role.pushy_share,
        bodies: Some([role.age, role.height, role.weight]),
    }
}

/// One for each site.
pub(crate) fn zones(world: &World) -> Vec<records::Zone> {
    let positions: HashMap<_, _> = world.places.iter().map(|place| (place.key, place.position)).collect();
    let places = world.sites.all().iter().map(|site| &site.place);
    places.map(|it| records::Zone { name: it.name.clone(), position: positions[&it.key] }).collect()
}

/// Their zone is a site, and their role a row of the table.
pub(crate) fn person(world: &World, row: usize) -> records::Person {
    let (Record { who, mind }, walker) = (&world.roster.rows[row], world.roster.walker(row));
    let (origin, ground) = (world.networks.terrain.origin, &world.networks.grounds[walker.ground as usize]);
    let global = |at: Vec2| at + origin.xz();
    let ((feet, heading), foothold) = (walker.at(world.ticks, 1.0), ground.point(walker.spot) + origin);
    let target = |it: Errand| records::Target {
        point: ground.point(it.target) + origin,
        radius: it.radius,
        given_at: it.given_at,
    };
    let company = mind.membership.map(|membership| {
        let group = &world.groups[membership.group];

        let formation = group.drill.as_ref().map(|it| (it.formation.number(), it.is_formed()));
        records::Company { group: group.id, rank: membership.rank, formation }
    });
    records::Person {
        id: who.id,
        number: who.number,
        role: who.role,
        body: records::Body {
            is_female: who.body.sex == Sex::Female,
            age: who.body.age,
            height: who.body.height,
            weight: who.body.weight,
            preferred_speed: who.body.preferred_speed,
        },
        personality: who.personality.to_array(),
        is_resident: who.is_resident,
        is_pet: who.is_pet,
        is_away: false,
        position: feet + origin,
        heading,
        velocity: walker.velocity(world.last_tick),
        footing: match walker.intent.gait {
            Gait::Stand | Gait::Walk | Gait::Halt => Footing::Ground,
            Gait::Perch(_) | Gait::Carried(_) => Footing::Above(foothold),
            Gait::Cross(_) => {
                Footing::Link { from: foothold, to: global(walker.intent.aim), covered: walker.covered }
            }
        },
        pace: mind.pace,
        looks_at: mind.looks_at,
        is_at_kerb: mind.is_at_kerb,
        task: match mind.task {
            Task::Wander(_) | Task::Retreat(_) => records::Task::Wander,
            Task::Visit(it) => records::Task::Visit(visit(world, who.id, it)),
            Task::Go(errand) => records::Task::Go(target(errand)),
            Task::Hold(hold) => {
                records::Task::Hold { home: global(hold.home), reached: hold.errand.map(target) }
            }
            Task::Accompany(it) => records::Task::Accompany { is_sent: it.is_sent },
            Task::Flee(flight) => records::Task::Flee { alarm: flight.alarm },
            Task::Follow(follow) => records::Task::Follow(follow.quarry),
            Task::Driven(_) => records::Task::TakenOver,
        },
        pending: world.early_orders.get(&who.id).and_then(|order| match *order {
            EarlyOrder::Send(target) => Some(Pending::Send { point: target.point, radius: target.radius }),
            EarlyOrder::Visit(key) => world.sites.find(key).map(Pending::Visit),
        }),
        company,
    }
}

fn visit(world: &World, id: i64, visit: Visit) -> records::Visit {
    let (admission, origin) = (&world.sites[visit.site].admission, world.networks.terrain.origin.xz());
    let (stage, turn) = match visit.stage {
        Stage::Approaching => (VisitStage::Approaching, None),
        Stage::Waiting(at) => {
            (VisitStage::Waiting(at + origin), admission.queue.iter().position(|&it| it == id))
        }
        Stage::Entering => (VisitStage::Entering, None),
        Stage::Staying(at) => (VisitStage::Staying(at + origin), admission.visitors.get_index_of(&id)),
    };
    records::Visit {
        zone: visit.site,
        stage,
        until: visit.until,
        is_ordered: visit.is_bidden,
        is_escort: visit.is_escort,
        turn: turn.unwrap_or_default() as u32,
    }
}

/// None if it is about a zone that has gone.
pub(super) fn signal(world: &World, event: Event) -> Option<Signal> {
    Some(match event {
        Event::Spawned(id) => Signal::Spawned(id),
        Event::Removed(id) => Signal::Removed(id),
        Event::Arrived(id) => Signal::Arrived(id),
        Event::OrderFailed(id) => Signal::OrderFailed(id),
        Event::Entered(id, key) => Signal::Entered(id, world.sites.find(key)?),
        Event::Left(id, key) => Signal::Left(id, world.sites.find(key)?),
        Event::Undecided(id) => Signal::Undecided(id),
        Event::Formed(group) => Signal::Formed(group),
        Event::GroundChanged => Signal::GroundChanged,
    })
}
