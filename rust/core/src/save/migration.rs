//! Makes records of what earlier versions of the format held.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::records::{self, Footing, Task, VisitStage};
use super::{EnginePart, Save, version_1 as old};
use crate::base::plan::lift;

/// Version 1 has no points of its level, so those where so many of its people stand serve.
const LEVEL_POINTS: usize = 256;
const PUSHY_SHARE: f32 = 0.2;

/// None if its parts do not fit each other.
pub(super) fn from_version_1(save: old::Save) -> Option<Save> {
    let origin = Vec3::from(save.origin);
    let lines = save.sites.iter().flat_map(|site| [&site.visitors, &site.queue]);
    let lookups = Lookups {
        heights: save.heights.iter().copied().collect(),
        turns: lines.flat_map(|ids| ids.iter().copied().zip(0..)).collect(),
    };
    let mut walkers: Vec<_> = save.walkers.iter().filter(|it| !it.is_gone).collect();
    walkers.sort_by_key(|walker| walker.row);
    if !walkers.iter().map(|it| it.row as usize).eq(0..save.people.len()) {
        return None;
    }
    let pairs = || save.people.iter().zip(&walkers);
    let people: Vec<_> =
        pairs().map(|(it, walker)| person(it, walker, &save, &lookups)).collect::<Option<_>>()?;
    let steering: HashMap<_, _> = pairs().map(|(it, walker)| (it.role, walker.steering as u8)).collect();
    let role = |(row, role): (u32, old::Role)| records::Role {
        name: role.name,
        tags: role.tags,
        color: role.color,
        layers: role.layers,
        steering: steering.get(&row).copied().unwrap_or_default(),
        pushy_share: PUSHY_SHARE,
        bodies: None,
    };
    let alarm = |(id, position, radius): (_, old::Point, _)| records::Alarm {
        id,
        position: position.into(),
        radius,
        spread: None,
    };
    let zone =
        |site: old::Site| records::Zone { name: site.name, position: Vec3::from(site.position) + origin };
    let (paths, followed): (_, Vec<_>) = save.followed.into_iter().unzip();
    let points = people.iter().step_by(people.len().div_ceil(LEVEL_POINTS).max(1)).map(|it| it.foothold());
    Some(Save {
        falls: Vec::new(),
        prey: Vec::new(),
        clips: Vec::new(),
        crowd: records::Crowd {
            cleared_alarms: Vec::new(),
            seed: save.seed,
            now: save.now,
            hour: save.hour,
            day_length: save.day_length,
            next_id: save.next_id,
            added: save.added,
            last_group: save.last_group,
            last_alarm: save.last_alarm,
            alarms: save.alarms.into_iter().map(alarm).collect(),
        },
        level: records::Level { corners: save.corners, points: points.collect(), area: None },
        roles: (0..).zip(save.roles).map(role).collect(),
        zones: save.sites.into_iter().map(zone).collect(),
        followed: followed.into_iter().map(Vec3::from).collect(),
        keepers: Vec::new(),
        orders: people.iter().filter_map(order).collect(),
        people,
        cues: Vec::new(),
        signals: Vec::new(),
        shift: glam::Vec3::ZERO,
        lives: Default::default(),
        conveyors: Vec::new(),
        carriers: Vec::new(),
        population: None,
        tick_count: None,
        habits: Vec::new(),
        checkpoint: Vec::new(),
        engine: EnginePart::Bare { bytes: save.engine, followed: paths },
    })
}

/// Version 1 knew of orders only by what people were doing.
fn order(person: &records::Person) -> Option<records::Order> {
    let (open, outcome) = match person.task {
        _ if !person.has_order() => return None,
        _ if person.stays_at().is_some() => (None, Some(0)),
        Task::Hold { reached: Some(_), .. } => (None, Some(0)),
        Task::Hold { .. } | Task::Follow(_) | Task::TakenOver => (Some(false), None),
        _ => (Some(true), None),
    };
    Some(records::Order { id: person.id, open, outcome })
}

struct Lookups {
    heights: HashMap<[u32; 2], f32>,
    /// Each visitor's place among those who stay or wait.
    turns: HashMap<i64, u32>,
}

fn person(
    it: &old::Person,
    walker: &old::Walker,
    save: &old::Save,
    lookups: &Lookups,
) -> Option<records::Person> {
    let origin = Vec3::from(save.origin);
    let global = |at: old::Plan| Vec2::from(at) + origin.xz();
    let (end, step) =
        (Vec3::from(walker.position), Vec3::from(walker.position) - Vec3::from(walker.previous));
    let (span, ticks_left) = (f32::from(walker.span), walker.due.wrapping_sub(save.ticks));
    let position = end - step * (f32::from(ticks_left.min(walker.span.checked_sub(1)?)) / span) + origin;
    let foothold = lift(global(walker.spot.at), position.y);
    let target = |errand: old::Errand| {
        let height = lookups.heights.get(&[walker.ground, errand.target.triangle]).unwrap_or(&end.y);
        let point = lift(global(errand.target.at), height + origin.y);
        records::Target { point, radius: errand.radius, given_at: errand.given_at }
    };
    let task = match it.task {
        old::Task::Wander { .. } | old::Task::Retreat { .. } => Task::Wander,
        old::Task::Visit { site, stage, until, is_ordered, is_escort, .. } => {
            let stage = match stage {
                old::Stage::Approaching => VisitStage::Approaching,
                old::Stage::Waiting(at) => VisitStage::Waiting(global(at)),
                old::Stage::Entering => VisitStage::Entering,
                old::Stage::Staying(at) => VisitStage::Staying(global(at)),
            };
            let turn = lookups.turns.get(&it.id).copied().unwrap_or_default();
            Task::Visit(records::Visit { zone: site, stage, until, is_ordered, is_escort, turn })
        }
        old::Task::Go(errand) => Task::Go(target(errand)),
        old::Task::Hold { home, errand } => Task::Hold { home: global(home), reached: errand.map(target) },
        old::Task::Accompany { is_sent, .. } => Task::Accompany { is_sent },
        old::Task::Flee { alarm, .. } => Task::Flee { alarm },
        old::Task::Follow(node) => Task::Follow(node),
        old::Task::TakenOver => Task::TakenOver,
    };
    let company = match it.membership {
        Some((group, rank)) => {
            let group = save.groups.get(group as usize)?;
            let formation = group.formation.as_ref().map(|it| (it.shape as u8, it.is_formed));
            Some(records::Company { group: group.id, rank, formation })
        }
        None => None,
    };
    Some(records::Person {
        stay: None,
        riding: Default::default(),
        action: Default::default(),
        id: it.id,
        number: it.number,
        role: it.role,
        body: records::Body {
            is_female: it.sex == 1,
            age: it.age,
            height: it.height,
            weight: it.weight,
            preferred_speed: it.preferred_speed,
        },
        personality: it.personality,
        is_resident: it.is_resident,
        is_pet: it.is_pet,
        is_away: false,
        position,
        heading: walker.heading.into(),
        velocity: if save.last_tick > 0.0 { step / (span * save.last_tick) } else { Vec3::ZERO },
        footing: match walker.gait {
            old::Gait::Stand | old::Gait::Walk | old::Gait::Halt => Footing::Ground,
            old::Gait::Seated { .. } | old::Gait::Carried { .. } => Footing::Above(foothold),
            old::Gait::Cross { .. } => {
                Footing::Link { from: foothold, to: global(walker.aim), covered: walker.covered }
            }
        },
        pace: it.pace,
        looks_at: it.looks_at.map(Vec2::from),
        is_at_kerb: it.is_at_kerb,
        task,
        pending: None,
        company,
        steps: records::Steps::default(),
        onward: records::Onward::default(),
    })
}
