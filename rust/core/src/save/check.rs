//! A checksum finds accidents. These checks see to it that no records at all can make the crowd fail.

use std::collections::{HashMap, HashSet};

use glam::{Vec2, Vec3};

use super::Save;
use super::records::{Crowd, Fall, FallEnd, Footing, Pending, Person, Signal, Target, Task, VisitStage};
use crate::base::limits;
use crate::base::plan::lift;

/// Seconds: longer than any game has run.
const AGES: f64 = 1e12;
/// More ids than any game uses up.
const IDS: u64 = 1 << 60;

fn is_near(point: Vec3) -> bool {
    limits::is_in_range(point / 2.0)
}

fn is_near_in_plan(at: Vec2) -> bool {
    is_near(lift(at, 0.0))
}

fn is_time(time: f64) -> bool {
    time.abs() < AGES
}

fn is_fall_sound(fall: &Fall) -> bool {
    let (FallEnd::Up(end) | FallEnd::Died(end) | FallEnd::Gone(end)) = fall.end;
    [fall.at, fall.thrown_at, end].into_iter().all(is_time) && limits::SPEED.contains(&fall.rise)
}

fn is_circle(centre: Vec3, radius: f32) -> bool {
    is_near(centre) && (0.0..=limits::DISTANCE).contains(&radius)
}

pub(super) fn is_sound(save: &Save) -> bool {
    let mut ids = HashSet::new();
    let is_signal_sound = |signal: &Signal| match *signal {
        Signal::Entered(_, zone) | Signal::Left(_, zone) => (zone as usize) < save.zones.len(),
        Signal::Hit(_, _, speed, impulse) => {
            limits::IMPULSE.contains(&speed) && limits::IMPULSE.contains(&impulse)
        }
        _ => true,
    };
    is_crowd_sound(&save.crowd)
        && save.people.len() <= limits::PEOPLE
        && save.people.iter().all(|person| ids.insert(person.id) && is_person_sound(person, save))
        && save
            .orders
            .iter()
            .map(|it| it.id)
            .chain(save.cues.iter().map(|it| it.id))
            .chain(save.falls.iter().map(|it| it.id))
            .chain(save.lives.all.iter().map(|it| it.0))
            .all(|id| ids.contains(&id))
        && save.cues.iter().flat_map(|it| &it.clip).all(|clip| clip.1.abs() < AGES)
        && save.cues.iter().all(|it| it.looks.props.len() <= limits::PROPS)
        && save.cues.iter().flat_map(|it| &it.acting.once).all(|clip| is_time(clip.1) && is_time(clip.2))
        && save.cues.iter().flat_map(|it| it.acting.jostled_at).all(is_time)
        && save.falls.iter().all(is_fall_sound)
        && save.prey.len() <= limits::PREY
        && save.roles.iter().all(|role| (0.0..=1.0).contains(&role.pushy_share))
        && save.followed.iter().all(|&it| limits::is_in_range(it))
        && save
            .keepers
            .iter()
            .all(|it| it.1.id < save.crowd.next_id && it.1.pauses_until.is_none_or(f64::is_finite))
        && is_near(save.shift)
        && save.level.points.iter().all(|&point| is_near(point))
        && save.signals.iter().all(is_signal_sound)
        && save.lives.is_sound()
        && save.conveyors.iter().all(|it| it.1.is_sound())
        && save.carriers.iter().all(|it| it.1.is_sound())
        && save.population.is_none_or(|it| it as usize <= limits::PEOPLE)
        && are_groups_sound(save)
}

fn is_crowd_sound(crowd: &Crowd) -> bool {
    (0.0..AGES).contains(&crowd.now)
        && crowd.hour.is_none_or(|hour| (0.0..=24.0).contains(&hour))
        && (crowd.day_length == 0.0 || crowd.day_length >= 1.0)
        && crowd.added.max(crowd.next_id.cast_unsigned()).max(crowd.last_group.cast_unsigned()) < IDS
        && crowd.last_alarm < u32::MAX / 2
        && crowd.alarms.len() <= limits::ALARMS
        && crowd.cleared_alarms.iter().all(|it| is_time(it.1))
        && crowd
            .alarms
            .iter()
            .chain(crowd.cleared_alarms.iter().map(|it| &it.0))
            .all(|it| limits::is_in_range(it.position) && is_circle(it.position, it.radius))
}

fn is_person_sound(person: &Person, save: &Save) -> bool {
    let is_zone = |zone: u32| (zone as usize) < save.zones.len();
    let is_target = |target: Target| is_circle(target.point, target.radius);
    let is_reach = |reach: f32| (0.0..=limits::DISTANCE).contains(&reach);
    let is_task_sound = |task: Task| match task {
        Task::Visit(visit) => match visit.stage {
            VisitStage::Waiting(at) | VisitStage::Staying(at) => is_zone(visit.zone) && is_near_in_plan(at),
            VisitStage::Approaching | VisitStage::Entering => is_zone(visit.zone),
        },
        Task::Go(target) => is_target(target),
        Task::Hold { home, reached } => is_near_in_plan(home) && reached.is_none_or(is_target),
        Task::Follow(node) => (node as usize) < save.followed.len(),
        Task::Chase { node, reach } => (node as usize) < save.followed.len() && is_reach(reach),
        Task::Hunt { kind, reach } => (kind as usize) < save.prey.len() && is_reach(reach),
        Task::Wander | Task::Accompany { .. } | Task::Flee { .. } | Task::TakenOver => true,
    };
    let is_pending_sound = match person.pending {
        Some(Pending::Send { point, radius }) => is_circle(point, radius),
        Some(Pending::Visit(zone)) => is_zone(zone),
        None => true,
    };
    let is_link_sound = match person.footing {
        Footing::Link { to, covered, .. } => {
            is_near_in_plan(to) && (0.0..limits::DISTANCE).contains(&covered)
        }
        Footing::Ground | Footing::Above(_) => true,
    };
    person.tasks().all(is_task_sound)
        && person.onward.goal.is_none_or(is_zone)
        && person.stay.is_none_or(|it| {
            person.is_away && (it.address as usize) < save.lives.addresses.len() && it.until >= 0.0
        })
        && is_pending_sound
        && is_link_sound
        && (0..save.crowd.next_id).contains(&person.id)
        && (person.role as usize) < save.roles.len()
        && limits::AGE.contains(&person.body.age)
        && limits::HEIGHT.contains(&person.body.height)
        && limits::WEIGHT.contains(&person.body.weight)
        && limits::SPEED.contains(&person.body.preferred_speed)
        && person.personality.iter().all(|it| (0.0..=1.0).contains(it))
        && [person.position, person.foothold()].into_iter().all(is_near)
        && person.heading.is_finite()
        && person.velocity.is_finite()
        && limits::PACE.contains(&person.pace)
        && person.looks_at.is_none_or(is_near_in_plan)
}

fn are_groups_sound(save: &Save) -> bool {
    let mut sizes = HashMap::<i64, usize>::new();
    for company in save.people.iter().filter(|it| !it.is_away).filter_map(|it| it.company) {
        *sizes.entry(company.group).or_default() += 1;
    }
    sizes.values().all(|&size| size <= limits::GROUP)
        && save.people.iter().filter_map(|it| it.company).all(|it| it.group <= save.crowd.last_group)
}
