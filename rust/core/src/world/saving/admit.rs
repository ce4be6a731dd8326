//! Makes people of records, on whatever ground and among whatever places the crowd has now.

use glam::{Vec2, Vec3Swizzles};

use super::matching;
use crate::ground::Spot;
use crate::groups::{Drill, Formation};
use crate::limits;
use crate::minds::{Accompany, Driven, Errand, Flee, Follow, Identity, Mind, Record, Stage, Task, Visit};
use crate::motion::{Gait, Intent};
use crate::people::{Body, Personality, Sex};
use crate::places::Activity;
use crate::save::records::{self, Footing, Pending, Person, VisitStage};
use crate::world::orders::{EarlyOrder, OFF_GROUND, Target};
use crate::world::{Event, World};

/// Metres by which the ground may lie off someone's feet, in plan and in height, and still be theirs.
const UNMOVED: [f32; 2] = [0.01, 0.5];

pub(crate) fn identity(person: &Person) -> Identity {
    let records::Body { is_female, age, height, weight, preferred_speed } = person.body;
    let [patience, sociability, assertiveness, curiosity] = person.personality;
    Identity {
        id: person.id,
        number: person.number,
        role: person.role,
        body: Body {
            sex: if is_female { Sex::Female } else { Sex::Male },
            age,
            height,
            weight,
            preferred_speed,
        },
        personality: Personality { patience, sociability, assertiveness, curiosity },
        is_resident: person.is_resident,
        is_pet: person.is_pet,
    }
}

/// Adds those of `people` who have ground within `reach` metres, and returns the others. Their roles are rows of
/// the table.
pub(crate) fn admit(
    world: &mut World,
    people: Vec<Person>,
    zones: &[records::Zone],
    reach: f32,
) -> Vec<Person> {
    if !world.is_started() || world.renewal.has_no_ground {
        return people;
    }
    let (mut admitted, mut others) = (Vec::new(), Vec::new());
    for person in people {
        let ground = world.networks.of_role[person.role as usize].0;
        let reach = if person.task == records::Task::TakenOver { f32::INFINITY } else { reach };
        let point = person.foothold() - world.networks.terrain.origin;
        match world.networks.grounds[ground as usize].nearest_within(point, reach, |_| true) {
            Some(spot) => admitted.push((stand(world, &person, ground, spot), person)),
            None => others.push(person),
        }
    }
    if admitted.is_empty() {
        return others;
    }
    let keys = matching::zones(zones, &world.places);
    admitted.sort_by_key(|(_, person)| match person.task {
        records::Task::Visit(records::Visit { stage: VisitStage::Staying(_), turn, .. }) => (0, turn),
        records::Task::Visit(records::Visit { stage: VisitStage::Entering, .. }) => (1, 0),
        records::Task::Visit(visit) => (2, visit.turn),
        _ => (3, 0),
    });
    for (row, person) in &admitted {
        take_up(world, *row, person, &keys);
        keep_pending(world, person, &keys);
    }
    let mut members: Vec<_> =
        admitted.iter().filter_map(|(row, it)| Some((it.company?, *row as u32))).collect();
    members.sort_by_key(|(company, _)| (company.group, company.rank));
    members.chunk_by(|a, b| a.0.group == b.0.group).for_each(|members| regroup(world, members));
    others
}

/// `keys` has the place of each zone that they may name.
pub(super) fn keep_pending(world: &mut World, person: &Person, keys: &[Option<u64>]) {
    let order = match person.pending {
        None => return,
        Some(Pending::Send { point, radius }) => EarlyOrder::Send(Target { point, radius }),
        Some(Pending::Visit(zone)) => match keys[zone as usize] {
            Some(key) => EarlyOrder::Visit(key),
            None => return world.events.push(Event::OrderFailed(person.id)),
        },
    };
    world.early_orders.insert(person.id, order);
}

/// Adds them at `spot`, with nothing to do yet, and returns their row.
fn stand(world: &mut World, person: &Person, ground: u32, spot: Spot) -> usize {
    let (origin, heading) = (world.networks.terrain.origin, person.heading.normalize_or(Vec2::X));
    let mut mind = Mind::new(Task::wander(heading, world.now));
    (mind.pace, mind.looks_at, mind.is_at_kerb) = (person.pace, person.looks_at, person.is_at_kerb);
    let (feet, foothold) = (person.position - origin, person.foothold() - origin);
    let row = world.roster.insert(Record { who: identity(person), mind }, feet, heading);
    world.give_steering(row);
    world.put_on(row, ground, spot);

    let ground = &world.networks.grounds[ground as usize];
    let is_unmoved = spot.at.distance(foothold.xz()) < UNMOVED[0]
        && (ground.point(spot).y - foothold.y).abs() < UNMOVED[1];
    let (walker, aloft) = (world.roster.walker_mut(row), Gait::Perch(feet.y));
    match person.footing {
        _ if person.task == records::Task::TakenOver => {
            (walker.intent.gait, walker.intent.aim) = (aloft, feet.xz())
        }
        Footing::Above(_) => (walker.intent.gait, walker.intent.aim) = (aloft, feet.xz()),
        Footing::Ground if is_unmoved => {}
        Footing::Ground => return row,
        Footing::Link { to, covered, .. } => {
            let aim = to - origin.xz();
            let Some(exit) = ground.nodes.link_end_at(aim, feet.y) else { return row };
            let speed = person.body.preferred_speed * person.pace;
            walker.intent = Intent { gait: Gait::Cross(exit), aim, speed, ..Intent::default() };
            walker.covered = covered;
        }
    }
    let velocity = person.velocity.clamp_length_max(*limits::SPEED.end());
    (walker.position, walker.previous) = (feet, feet - velocity * world.last_tick);
    (walker.course, walker.speed) = (velocity.xz().normalize_or(heading), velocity.xz().length());
    world.roster.top_speed = world.roster.top_speed.max(velocity.length());
    row
}

fn take_up(world: &mut World, row: usize, person: &Person, keys: &[Option<u64>]) {
    let (origin, walker) = (world.networks.terrain.origin, *world.roster.walker(row));
    let errand = |it: records::Target| {
        let ground = &world.networks.grounds[walker.ground as usize];
        let target = ground.nearest_within(it.point - origin, it.radius + OFF_GROUND, |_| true)?;
        Some(Errand { target, radius: it.radius, given_at: it.given_at })
    };
    let is_unmoved = walker.position == person.position - origin;
    let task = match person.task {
        records::Task::Wander => return,
        records::Task::Visit(it) => {
            let site = keys[it.zone as usize].and_then(|key| world.sites.find(key));
            return take_up_visit(world, row, it, site);
        }
        records::Task::Go(target) => errand(target).map(Task::Go).unwrap_or_else(|| {
            world.events.push(Event::OrderFailed(person.id));
            Task::hold(walker.spot.at, None)
        }),
        records::Task::Hold { home, reached } => {
            Task::hold(if is_unmoved { home - origin.xz() } else { walker.spot.at }, reached.and_then(errand))
        }
        records::Task::Accompany { is_sent } => {
            Task::Accompany(Accompany { is_sent, ..Accompany::default() })
        }
        records::Task::Flee { alarm } => Task::Flee(Flee::new(alarm, world.now)),
        records::Task::Follow(quarry) => Task::Follow(Follow { quarry }),
        records::Task::TakenOver => Task::Driven(Driven),
    };
    world.assign(row, task);
}

fn take_up_visit(world: &mut World, row: usize, saved: records::Visit, site: Option<u32>) {
    let (Record { who, mind }, origin) = (world.roster.rows[row].clone(), world.networks.terrain.origin.xz());
    let stage = match saved.stage {
        VisitStage::Approaching => Stage::Approaching,
        VisitStage::Waiting(at) => Stage::Waiting(at - origin),
        VisitStage::Entering => Stage::Entering,
        VisitStage::Staying(at) => Stage::Staying(at - origin),
    };
    let is_staying = matches!(stage, Stage::Staying(_));
    let Some(site) = site else {
        return world.events.extend((saved.is_ordered && !is_staying).then_some(Event::OrderFailed(who.id)));
    };
    // Only a line's stay has no end, and the place may have ceased to be one.
    let is_endless =
        is_staying && saved.until == f64::MAX && world.sites[site].place.activity != Activity::Queue;
    let until = if is_endless { world.now } else { saved.until };
    let visit =
        Visit { is_bidden: saved.is_ordered, is_escort: saved.is_escort, ..Visit::new(site, stage, until) };
    if !world.may_take_up(who.id, mind.task, Task::Visit(visit)) {
        if !is_staying {
            world.assign(row, Task::Visit(Visit { stage: Stage::Approaching, ..visit }));
        }
        return;
    }
    world.assign(row, Task::Visit(visit));
    // They keep the seat that they are on, though another may be better.
    let (at, site) = (world.roster.walker(row).position, &mut world.sites[site]);
    if let Task::Visit(Visit { post: Some(post), stage: Stage::Staying(_), .. }) =
        &mut world.roster.rows[row].mind.task
    {
        *post = site.admission.trade_for_nearest(*post, &site.posts, at.xz());
    }
}

/// Puts those of one group, each with their row, behind any members that it has.
fn regroup(world: &mut World, members: &[(records::Company, u32)]) {
    let records::Company { group: id, formation, .. } = members[0].0;
    let group = match world.groups.find(id) {
        Some(group) => group,
        None if members.len() < 2 && formation.is_none() => return,
        None => {
            let group = world.groups.add_with_id(id);
            if let Some((shape, is_formed)) = formation {
                let shape = Formation::ALL.get(usize::from(shape)).copied().unwrap_or_default();
                world.groups.set_drill(group, Drill::resumed(shape, is_formed));
            }
            group
        }
    };
    let room = limits::GROUP - world.groups[group].members.len();
    world.add_members(group, &members.iter().take(room).map(|it| it.1).collect::<Vec<_>>());
}
