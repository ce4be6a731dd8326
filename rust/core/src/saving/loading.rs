//! Puts a save in place of the crowd.

use std::collections::HashSet;

use glam::Vec3;

use super::checkpoint::Resumption;
use super::ledger::Ledger;
use super::sections;
use crate::agents::{RoleTable, Row};
use crate::base::{Event, Id, Time, memory};
use crate::behavior::PreyKinds;
use crate::commands::{exploring, ground, population};
use crate::crowd::Keepers;
use crate::crowd::presence::RESCUE;
use crate::crowd::{Alarms, Away, Crowd, FollowTargets, Roster, admit, matching, visits};
use crate::groups::Groups;
use crate::nav::level::footprint;
use crate::nav::level::footprint::Corners;
use crate::save::{LoadError, Save};
use crate::scenery::{Renumbering, Scenery};
use crate::stepper::{BYTES_PER_PERSON, Sorting, Stepper};
use crate::zones::{DayClock, Sites};

/// What one person's ledgers take while a save is loaded.
const BYTES_TO_LOAD: usize = 400;
/// Seconds that stand for the last tick of a crowd that has had none.
const USUAL_TICK: f32 = 1.0 / 30.0;

/// Returns those whose removal the events tell of. If it is refused, nothing has changed.
pub(crate) fn load(
    save: &mut Save,
    untold: &[Event],
    crowd: &mut Crowd,
    scenery: &mut Scenery,
    stepper: &mut Stepper,
) -> Result<Vec<Id>, LoadError> {
    let by = shift_for(save, scenery).ok_or(LoadError::OtherLevel)?;
    let more = save.people.len().saturating_sub(stepper.room());
    memory::check_room(more * BYTES_PER_PERSON + (save.people.len() + crowd.count()) * BYTES_TO_LOAD, 1)?;
    save.shift_by(by);
    let found = matching::roles(&save.roles, scenery.roles()).into_iter().zip(&save.roles);
    let roles = scenery.roles().arranged(
        found.map(|(row, saved)| row.map_or_else(|| Row::New(sections::gone_role(saved)), Row::Own)),
    );
    let resumption = Resumption::prepare(save, &roles, scenery);

    if resumption.is_none() && exploring::want_round(save.people.iter().map(|it| it.foothold()), scenery) {
        ground::catch_up(crowd, scenery, stepper);
    }

    let earlier = || untold.iter().chain(&crowd.events).copied();
    let told = Ledger::of(crowd, scenery.sites()).before(earlier());
    let has_new_ground = earlier().any(|event| event == Event::GroundChanged);
    begin_anew(save, roles, crowd, scenery);
    stepper.restart(Sorting::default(), 0);
    let keys = matching::zones(&save.zones, scenery.places());
    let others = match resumption {
        Some(resumption) => save.people[resumption.apply(save, &keys, crowd, scenery, stepper)..].to_vec(),
        None => admit::admit(crowd, scenery, save.people.clone(), &save.zones, RESCUE),
    };
    crowd.away = Away::new(others, save.zones.clone());
    population::make_room(0, crowd, scenery, stepper).ok();

    let removed = tell(&told, save, &keys, crowd, scenery.sites());
    crowd.events.extend(has_new_ground.then_some(Event::GroundChanged));
    Ok(removed)
}

/// How far the level of `save` lies from where it did. None if this is another. A level of which nothing is known may
/// be any.
pub(super) fn shift_for(save: &Save, scenery: &Scenery) -> Option<Vec3> {
    let (saved, networks) = (&save.level, scenery.networks());
    if !scenery.is_started() || scenery.has_no_ground() || saved.points.is_empty() {
        return Some(Vec3::ZERO);
    }
    let (level, by) = (&networks.blueprint().level, networks.terrain().shift() - save.shift);
    let lies_there = |by: Vec3| {
        let points: Vec<_> =
            saved.points.iter().map(|point| point + save.shift + by - scenery.origin()).collect();
        footprint::covers_alike(networks.grounds(), footprint::area(level), &points, saved.area)
    };
    // A game may also start with its level where a shift had left it.
    (Corners::of(level).overlap(&saved.corners) || lies_there(by))
        .then_some(by)
        .or_else(|| lies_there(Vec3::ZERO).then_some(Vec3::ZERO))
}

/// Leaves the crowd with nobody in it, at the time of `save`.
fn begin_anew(save: &Save, roles: RoleTable, crowd: &mut Crowd, scenery: &mut Scenery) {
    let (saved, time) = (&save.crowd, crowd.time);

    *crowd = Crowd {
        seed: saved.seed,
        time: Time {
            now: saved.now,
            last_tick: if time.last_tick > 0.0 { time.last_tick } else { USUAL_TICK },
            ..time
        },
        roster: Roster::new(crowd.roster.next_id().max(saved.next_id), saved.added),
        groups: Groups::after(crowd.groups.last_id().max(saved.last_group)),
        orders: sections::orders(&save.orders),
        alarms: Alarms::new(sections::alarms(saved), crowd.alarms.last_id().max(saved.last_alarm)),
        targets: FollowTargets::at(&save.followed),
        cues: sections::cues(&save.cues, &save.clips),
        falls: sections::falls(&save.falls),
        prey: PreyKinds::named(&save.prey, &roles),
        corpses: crowd.corpses,
        keepers: Keepers::restored(&save.keepers, scenery.stations()),
        company_share: crowd.company_share,
        starts_warm: crowd.starts_warm,
        offers_all: crowd.offers_all,
        ..Crowd::default()
    };
    scenery.obstacles_mut().shift_time(saved.now - time.now);
    scenery.set_day(DayClock::new(saved.hour, saved.day_length));
    scenery.add_corners(&save.level.corners);
    scenery.set_roles(roles);
    visits::follow_sites(crowd, scenery, &Renumbering::default());
}

/// Puts in order what was due in the save, and what has come of fitting its people to the level.
fn tell(told: &Ledger, save: &Save, keys: &[Option<u64>], crowd: &mut Crowd, sites: &Sites) -> Vec<Id> {
    let due: Vec<_> = save.signals.iter().filter_map(|&signal| sections::event(signal, keys)).collect();
    let moves =
        |event: &Event| if let Event::Entered(id, _) | Event::Left(id, _) = *event { Some(id) } else { None };
    let (moved, now) = (due.iter().filter_map(moves).collect::<HashSet<_>>(), Ledger::of(crowd, sites));
    let mut saved = now.clone();
    for person in save.people.iter().filter(|it| moved.contains(&it.id)) {
        saved.set_place(person.id, person.stays_at().and_then(|zone| keys[zone as usize]));
    }
    let (fitting, mut events) = (saved.changes_to(&now), told.changes_to(&saved.before(due.iter().copied())));
    let removed =
        events.iter().filter_map(|it| if let Event::Removed(id) = *it { Some(id) } else { None }).collect();
    events.extend(
        due.into_iter().chain(fitting).chain(crowd.events.drain(..).filter(|it| moves(it).is_none())),
    );
    crowd.events = events;
    removed
}
