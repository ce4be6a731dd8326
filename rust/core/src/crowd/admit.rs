//! Makes people of records, on whatever ground and among whatever places the crowd has now.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Crowd, matching, membership, placing, sending, tasks, visits};
use crate::agents::{Body, Gait, Identity, Intent, Movement, Odometer, Personality, Ride, Sex};
use crate::base::limits;
use crate::base::plan::Rect;
use crate::behavior::VisitStage;
use crate::behavior::{
    Accompany, Alarmed, Aside, Attack, Errand, Follow, Mind, Prey, Record, TakenOver, Task, Visit,
};
use crate::groups::{Formation, FormationFrame};
use crate::nav::ground::{Ground, Spot};
use crate::orders::{Destination, Outcome, PendingOrder};
use crate::save::city::Riding;
use crate::save::records::{self, Footing, Pending, Person, VisitStage as SavedStage};
use crate::scenery::Scenery;

/// Metres by which the ground may lie off someone's feet, in plan and in height, and still be theirs.
const UNMOVED: [f32; 2] = [placing::UNMOVED, 0.5];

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

pub(crate) fn odometer(person: &Person) -> Odometer {
    Odometer { walked: person.steps.walked, run: person.steps.run }
}

/// Adds those of `people` who have ground within `reach` metres, and returns the others. Their roles are rows of
/// the table.
pub(crate) fn admit(
    crowd: &mut Crowd,
    scenery: &Scenery,
    people: Vec<Person>,
    zones: &[records::Zone],
    reach: f32,
) -> Vec<Person> {
    if !scenery.is_started() || scenery.has_no_ground() {
        return people;
    }
    let (mut admitted, mut others) = (Vec::new(), Vec::new());
    for person in people {
        let ground = scenery.networks().of_role(person.role);
        let rides = matches!(person.riding, Riding::Link | Riding::Carrier);
        let reach = if person.task == records::Task::TakenOver || rides { f32::INFINITY } else { reach };
        let point = person.foothold() - scenery.origin();
        match scenery.ground(ground).nearest_within(point, reach, |_| true) {
            Some(spot) => admitted.push((stand(crowd, scenery, &person, ground, spot), person)),
            None => others.push(person),
        }
    }
    if admitted.is_empty() {
        return others;
    }
    let keys = if zones.is_empty() { Vec::new() } else { matching::zones(zones, scenery.places()) };
    admitted.sort_by_key(|(_, person)| match person.task {
        records::Task::Visit(records::Visit { stage: SavedStage::Staying(_), turn, .. }) => (0, turn),
        records::Task::Visit(records::Visit { stage: SavedStage::Entering, .. }) => (1, 0),
        records::Task::Visit(visit) => (2, visit.turn),
        _ => (3, 0),
    });
    for (row, person) in &admitted {
        take_up(crowd, scenery, *row, person, &keys);
        keep_pending(crowd, person, &keys);
    }
    let mut members: Vec<_> =
        admitted.iter().filter_map(|(row, it)| Some((it.company?, *row as u32))).collect();
    members.sort_by_key(|(company, _)| (company.group, company.rank));
    members.chunk_by(|a, b| a.0.group == b.0.group).for_each(|members| regroup(crowd, members));
    crowd.targets.find_ground(scenery.networks());
    others
}

/// `keys` has the place of each zone that they may name.
pub(crate) fn keep_pending(crowd: &mut Crowd, person: &Person, keys: &[Option<u64>]) {
    let order = match person.pending {
        None => return,
        Some(Pending::Send { point, radius }) => PendingOrder::Send(Destination { point, radius }),
        Some(Pending::Visit(zone)) => match keys[zone as usize] {
            Some(key) => PendingOrder::Visit(key),
            None => return crowd.orders.refuse(person.id, &mut crowd.events),
        },
    };
    crowd.orders.defer(person.id, order);
}

/// Adds them at `spot`, with nothing to do yet, and returns their row.
fn stand(crowd: &mut Crowd, scenery: &Scenery, person: &Person, ground: u32, spot: Spot) -> usize {
    let (origin, heading) = (scenery.origin(), person.heading.normalize_or(Vec2::X));
    let mut mind = Mind::new(Task::wander(heading, crowd.time.now));
    (mind.pace, mind.looks_at, mind.is_at_kerb) = (person.pace, person.looks_at, person.is_at_kerb);
    (mind.ordered_after, mind.awaits_ride) = (person.action.ordered_after, person.riding == Riding::Waits);
    mind.awaits_room = person.riding == Riding::WaitsForRoom;
    let (feet, foothold) = (person.position - origin, person.foothold() - origin);
    let row = crowd.roster.add(Record { who: identity(person), mind }, feet, heading);
    placing::give_steering(crowd, scenery.roles(), row);
    placing::put_on(crowd, scenery, row, ground, spot);

    let (ground, spot) = (scenery.ground(ground), crowd.roster.walker(row).spot);
    let is_unmoved = spot.at.distance(foothold.xz()) < UNMOVED[0]
        && (ground.point(spot).y - foothold.y).abs() < UNMOVED[1];
    let (walker, aloft) = (crowd.roster.walker_mut(row), Gait::Placed(feet.y));
    walker.odometer = odometer(person);
    walker.condition = crowd.falls.condition(person.id);
    if let Riding::Link | Riding::Carrier = person.riding {
        walker.ride = if person.riding == Riding::Link { Ride::Link } else { Ride::Carrier };
        walker.convey((feet, heading), (feet, heading), crowd.time.ticks);
        return row;
    }
    if !walker.is_up() {
        return row;
    }
    match person.footing {
        _ if person.task == records::Task::TakenOver => {
            (walker.intent.gait, walker.intent.aim) = (aloft, feet.xz())
        }
        Footing::Above(_) => (walker.intent.gait, walker.intent.aim) = (aloft, feet.xz()),
        Footing::Ground if is_unmoved => {}
        Footing::Ground => return row,
        Footing::Link { to, covered, .. } => {
            let Some(exit) = link_exit(ground, foothold, feet, to - origin.xz()) else { return row };
            let speed = person.body.preferred_speed * person.pace;
            walker.intent =
                Intent { gait: Gait::Cross(exit.triangle), aim: exit.at, speed, ..Intent::default() };
            walker.covered = covered;
        }
    }
    let velocity = person.velocity.clamp_length_max(*limits::SPEED.end());
    (walker.position, walker.previous) = (feet, feet - velocity * crowd.time.last_tick);
    (walker.course, walker.speed) = (velocity.xz().normalize_or(heading), velocity.xz().length());
    walker.legs.movement = Movement::ALL.get(usize::from(person.steps.movement)).copied().unwrap_or_default();
    crowd.roster.note_speed(velocity.length());
    row
}

/// The ground at `aim` that the line `from` a link's start through someone's `feet` leads to.
fn link_exit(ground: &Ground, from: Vec3, feet: Vec3, aim: Vec2) -> Option<Spot> {
    const SAME: f32 = 0.3;
    let near = ground.triangles_within(Rect::around([aim]).grown(SAME));
    let spots = near.map(|(triangle, it)| Spot { at: it.inward(it.nearest(aim)), triangle });
    let detour = |spot: &Spot| {
        let to = ground.point(*spot);
        from.distance(feet) + feet.distance(to) - from.distance(to) + spot.at.distance(aim)
    };
    spots.filter(|it| it.at.distance(aim) < SAME).min_by(|a, b| detour(a).total_cmp(&detour(b)))
}

fn take_up(crowd: &mut Crowd, scenery: &Scenery, row: usize, person: &Person, keys: &[Option<u64>]) {
    let (origin, walker) = (scenery.origin(), *crowd.roster.walker(row));
    let errand = |it: records::Target| {
        let target =
            sending::kept_spot(scenery, &walker, Destination { point: it.point, radius: it.radius })?;
        Some(Errand { is_return: person.action.is_return, ..Errand::new(target, it.radius, it.given_at) })
    };
    let site = |zone: u32| keys[zone as usize].and_then(|key| scenery.sites().find(key));
    let is_unmoved = walker.position == person.position - origin;
    let task = match person.task {
        records::Task::Wander => return,
        records::Task::Visit(it) => {
            let onward = records::Onward { goal: person.onward.goal.and_then(site), ..person.onward };
            return take_up_visit(crowd, scenery, row, (it, onward), site(it.zone), person.is_away);
        }
        records::Task::Go(target) => errand(target).map(Task::Go).unwrap_or_else(|| {
            crowd.orders.finish(person.id, Outcome::Unreachable, &mut crowd.events);
            Task::hold(walker.spot.at, None)
        }),
        records::Task::Hold { home, reached } => {
            Task::hold(if is_unmoved { home - origin.xz() } else { walker.spot.at }, reached.and_then(errand))
        }
        records::Task::Accompany { is_sent } => {
            Task::Accompany(Accompany { is_sent, ..Accompany::default() })
        }
        records::Task::Flee { alarm } => {
            let (response, aside) =
                (scenery.roles().row(person.role).alarm_response, aside(person, origin).renumbered(site));
            Task::Alarmed(Alarmed {
                has_taken_it_in: true,
                ..Alarmed::new(alarm, response, crowd.time.now, aside)
            })
        }
        records::Task::Hunt { kind, reach } => Task::Attack(Attack::new(Prey::Kind(kind), reach)),
        records::Task::Chase { node, reach } => Task::Attack(Attack::new(Prey::Thing(node), reach)),
        records::Task::Follow(target) => Task::Follow(Follow { target }),
        records::Task::TakenOver => Task::TakenOver(TakenOver),
    };
    tasks::assign(crowd, scenery, row, task);
}

/// Its sites are the numbers of the save's zones.
fn aside(person: &Person, origin: Vec3) -> Aside {
    let records::Onward { is_led, goal, .. } = person.onward;
    match person.action.aside {
        Some(records::Task::Go(target)) => Aside::Hold(target.point - origin),
        Some(records::Task::Follow(node)) => Aside::Follow(node),
        Some(records::Task::Hunt { kind, reach }) => Aside::Attack(Prey::Kind(kind), reach),
        Some(records::Task::Chase { node, reach }) => Aside::Attack(Prey::Thing(node), reach),
        Some(records::Task::Visit(visit)) => {
            Aside::Visit { site: visit.zone, beyond: goal.map(|it| it as u16), is_led }
        }
        _ => Aside::Nothing,
    }
}

fn take_up_visit(
    crowd: &mut Crowd,
    scenery: &Scenery,
    row: usize,
    (saved, onward): (records::Visit, records::Onward),
    site: Option<u32>,
    was_away: bool,
) {
    let (Record { who, mind }, origin) = (crowd.roster[row].clone(), scenery.origin().xz());
    let stage = match saved.stage {
        SavedStage::Approaching => VisitStage::Approaching,
        SavedStage::Waiting(at) => VisitStage::Waiting(at - origin),
        SavedStage::Entering => VisitStage::Entering,
        SavedStage::Staying(at) => VisitStage::Staying(at - origin),
    };
    let is_staying = matches!(stage, VisitStage::Staying(_));
    let Some(site) = site else {
        return crowd.orders.finish(who.id, Outcome::Unreachable, &mut crowd.events);
    };
    let visit = Visit {
        is_ordered: saved.is_ordered,
        is_escort: saved.is_escort,
        is_led: onward.is_led,
        is_cleared: onward.is_cleared,
        ..Visit::new(site, stage, saved.until).on_the_way_to(onward.goal)
    };
    let visit = visit.with_an_end(scenery.sites()[site].place.activity, crowd.time.now);
    // Room was not kept for them meanwhile.
    if was_away && !visits::may_take_up(&crowd.attendance, who.id, mind.task, Task::Visit(visit)) {
        if !is_staying {
            tasks::assign(crowd, scenery, row, Task::Visit(visit.turned_back(crowd.time.now)));
        }
        return;
    }
    tasks::assign(crowd, scenery, row, Task::Visit(visit));
    // They keep the seat that they are on, though another may be better.
    let at = crowd.roster.walker(row).position;
    if let Task::Visit(Visit { post: Some(post), stage: VisitStage::Staying(_), .. }) =
        &mut crowd.roster[row].mind.task
    {
        *post = crowd.attendance[site].trade_for_nearest(*post, &scenery.sites()[site].posts, at.xz());
    }
}

/// Puts those of one group, each with their row, behind any members that it has.
fn regroup(crowd: &mut Crowd, members: &[(records::Company, u32)]) {
    let records::Company { group: id, formation, .. } = members[0].0;
    let known = crowd.groups.find(id);
    let group = match known {
        Some(group) => group,
        None if members.len() < 2 && formation.is_none() && !crowd.away.has_any_indoors(id) => return,
        None => {
            let group = crowd.groups.add_with_id(id);
            if let Some((shape, is_formed)) = formation {
                let shape = Formation::ALL.get(usize::from(shape)).copied().unwrap_or_default();
                crowd.groups.set_frame(group, FormationFrame::resumed(shape, is_formed));
            }
            group
        }
    };
    let room = limits::GROUP - crowd.groups[group].members.len();
    membership::add(crowd, group, &members.iter().take(room).map(|it| it.1).collect::<Vec<_>>());
    if known.is_some() && crowd.groups[group].frame.is_none() {
        membership::put_eldest_first(crowd, group);
    }
}
