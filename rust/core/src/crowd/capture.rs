//! The crowd as records.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Crowd;
use crate::agents::{Gait, Odometer, Ride, Role, Sex, Steering};
use crate::behavior::VisitStage;
use crate::behavior::{Aside, Errand, Prey, Record, Task, Visit};
use crate::orders::PendingOrder;
use crate::save::city::Riding;
use crate::save::records::{self, Footing, Pending, VisitStage as SavedStage};
use crate::scenery::Scenery;

pub(crate) fn role(role: &Role) -> records::Role {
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
pub(crate) fn zones(scenery: &Scenery) -> Vec<records::Zone> {
    let positions: HashMap<_, _> = scenery.places().iter().map(|place| (place.key, place.position)).collect();
    let places = scenery.sites().all().iter().map(|site| &site.place);
    places.map(|it| records::Zone { name: it.name.clone(), position: positions[&it.key] }).collect()
}

/// Their zone is a site, and their role a row of the table.
pub(crate) fn person(crowd: &Crowd, scenery: &Scenery, row: usize) -> records::Person {
    let (Record { who, mind }, walker) = (&crowd.roster[row], crowd.roster.walker(row));
    let (origin, ground) = (scenery.origin(), scenery.ground(walker.ground));
    let global = |at: Vec2| at + origin.xz();
    let ((feet, heading), foothold) = (walker.at(crowd.time.ticks, 1.0), ground.point(walker.spot) + origin);
    let target = |it: Errand| records::Target {
        point: ground.point(it.target) + origin,
        radius: it.radius,
        given_at: it.given_at,
    };
    let company = mind.membership.zip(crowd.group_of(row)).map(|(membership, group)| {
        let formation = group.frame.as_ref().map(|it| (it.formation.number(), it.is_formed()));
        records::Company { group: group.id, rank: membership.rank, formation }
    });
    let aside = mind.task.alarmed().map_or(Aside::Nothing, |it| it.aside);
    let action = records::Action {
        ordered_after: mind.ordered_after,
        is_return: mind.task.errand().is_some_and(|it| it.is_return),
        aside: aside_task(aside, origin),
    };
    let onward = match (mind.task, aside) {
        (Task::Visit(it), _) => {
            records::Onward { is_led: it.is_led, is_cleared: it.is_cleared, goal: it.goal() }
        }
        (_, Aside::Visit { beyond, is_led, .. }) => {
            records::Onward { is_led, is_cleared: false, goal: beyond.map(u32::from) }
        }
        _ => records::Onward::default(),
    };
    let Odometer { walked, run } = walker.odometer_at(crowd.time, 1.0);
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
        velocity: walker.velocity(crowd.time.last_tick),
        footing: match walker.intent.gait {
            Gait::Stand | Gait::Walk | Gait::Halt => Footing::Ground,
            Gait::Placed(_) | Gait::Carried(_) => Footing::Above(foothold),
            Gait::Cross(_) => {
                Footing::Link { from: foothold, to: global(walker.intent.aim), covered: walker.covered }
            }
        },
        pace: mind.pace,
        looks_at: mind.looks_at,
        is_at_kerb: mind.is_at_kerb,
        task: match mind.task {
            // A keeper finds the way back by themselves.
            Task::Wander(_) | Task::Duty(_) => records::Task::Wander,
            Task::Visit(it) => records::Task::Visit(visit(crowd, scenery, who.id, it)),
            Task::Go(errand) => records::Task::Go(target(errand)),
            Task::Hold(hold) => {
                records::Task::Hold { home: global(hold.home), reached: hold.errand.map(target) }
            }
            Task::Accompany(it) => records::Task::Accompany { is_sent: it.is_sent },
            Task::Alarmed(it) => records::Task::Flee { alarm: it.alarm },
            Task::Attack(it) => attack(it.prey, it.reach),
            Task::Follow(follow) => records::Task::Follow(follow.target),
            Task::TakenOver(_) => records::Task::TakenOver,
        },
        pending: crowd.orders.pending(who.id).and_then(|order| match order {
            PendingOrder::Send(target) => Some(Pending::Send { point: target.point, radius: target.radius }),
            PendingOrder::Visit(key) => scenery.sites().find(key).map(Pending::Visit),
        }),
        company,
        onward,
        action,
        stay: None,
        riding: match walker.ride {
            Ride::None if mind.awaits_ride => Riding::Waits,
            Ride::None if mind.awaits_room => Riding::WaitsForRoom,
            Ride::None => Riding::No,
            Ride::Carrier => Riding::Carrier,
            _ => Riding::Link,
        },
        steps: records::Steps { walked, run, movement: walker.legs.movement as u8 },
    }
}

fn visit(crowd: &Crowd, scenery: &Scenery, id: i64, visit: Visit) -> records::Visit {
    let (admission, origin) = (&crowd.attendance[visit.site], scenery.origin().xz());
    let (stage, turn) = match visit.stage {
        VisitStage::Approaching => (SavedStage::Approaching, None),
        VisitStage::Waiting(at) => {
            (SavedStage::Waiting(at + origin), admission.queue().iter().position(|&it| it == id))
        }
        VisitStage::Entering => (SavedStage::Entering, None),
        VisitStage::Staying(at) => (SavedStage::Staying(at + origin), admission.visitors().get_index_of(&id)),
    };
    records::Visit {
        zone: visit.site,
        stage,
        until: visit.until,
        is_ordered: visit.is_ordered,
        is_escort: visit.is_escort,
        turn: turn.unwrap_or_default() as u32,
    }
}

fn attack(prey: Prey, reach: f32) -> records::Task {
    match prey {
        Prey::Thing(node) => records::Task::Chase { node, reach },
        Prey::Kind(kind) => records::Task::Hunt { kind, reach },
    }
}

fn aside_task(aside: Aside, origin: Vec3) -> Option<records::Task> {
    Some(match aside {
        Aside::Nothing => return None,
        Aside::Hold(home) => {
            records::Task::Go(records::Target { point: home + origin, radius: 0.0, given_at: 0.0 })
        }
        Aside::Follow(node) => records::Task::Follow(node),
        Aside::Attack(prey, reach) => attack(prey, reach),
        Aside::Visit { site, .. } => records::Task::Visit(records::Visit {
            zone: site,
            stage: SavedStage::Approaching,
            until: 0.0,
            is_ordered: false,
            is_escort: false,
            turn: 0,
        }),
    })
}
