//! Puts a save in place of the crowd.

use std::collections::HashSet;

use glam::Vec3;

use super::checkpoint::Resumption;
use super::ledger::Ledger;
use super::sections;
use crate::agents::{RoleTable, Row};
use crate::base::{Event, Id, Time, memory};
use crate::behavior::PreyKinds;
use crate::commands::{carriers, exploring, ground, population, routines};
use crate::crowd::Keepers;
use crate::crowd::presence::RESCUE;
use crate::crowd::{
    Addresses, Alarms, Away, Crowd, FollowTargets, Lives, Roster, admit, indoors, matching, visits,
};
use crate::groups::Groups;
use crate::nav::level::footprint;
use crate::nav::level::footprint::Corners;
use crate::save::{LoadError, Save};
use crate::scenery::{Renumbering, Scenery};
use crate::stepper::{BYTES_PER_PERSON, Sorting, Stepper};
use crate::zones::DayClock;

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
    let found = matching::roles(&save.roles, scenery.roles()).into_iter().enumerate();
    let roles = scenery.roles().arranged(found.map(|(saved, row)| {
        row.map_or_else(
            || Row::New(sections::gone_role(&save.roles[saved], save.habits.get(saved)).into()),
            Row::Own,
        )
    }));
    let earlier = || untold.iter().chain(&crowd.events).copied();
    let told = Ledger::of(crowd, scenery.sites()).before(earlier());
    let has_new_ground = earlier().any(|event| event == Event::GroundChanged);
    let has_routines = !save.lives.all.is_empty() || roles.rows().iter().any(|it| !it.routine.is_empty());
    begin_anew(save, roles, crowd, scenery);
    stepper.restart(Sorting::default(), 0);
    carriers::restore(crowd, scenery, stepper);
    let resumption = Resumption::prepare(save, scenery.roles(), scenery);
    if resumption.is_none() && exploring::want_round(save.people.iter().map(|it| it.foothold()), scenery) {
        ground::catch_up(crowd, scenery, stepper);
    }
    let has_new_ground = has_new_ground || crowd.events.drain(..).any(|it| it == Event::GroundChanged);
    let keys = matching::zones(&save.zones, scenery.places());
    let taken = resumption.map(|it| it.apply(save, &keys, crowd, scenery, stepper));
    let (inside, others): (Vec<_>, Vec<_>) =
        save.people[taken.unwrap_or(0)..].iter().cloned().partition(|it| it.stay.is_some());
    crowd.addresses = Addresses::restored(&save.lives.addresses);
    crowd.lives = Lives::restored(&save.lives, &mut crowd.addresses);
    inside.iter().filter_map(|it| it.stay).for_each(|stay| crowd.addresses.count_inside(stay.address, 1));
    crowd.away = Away::new(inside, save.zones.clone());
    if scenery.is_started() {
        indoors::follow_sites(crowd, scenery);
    }
    let others =
        if taken.is_some() { others } else { admit::admit(crowd, scenery, others, &save.zones, RESCUE) };
    others.into_iter().for_each(|it| crowd.away.add(it));
    if has_routines {
        routines::fit_lives(&Vec::from_iter(save.people.iter().map(|it| it.id)), crowd, scenery);
    }
    crowd.roster.set_riders(crowd.transit.voyages.iter().flat_map(|it| &it.state.riders).map(|it| it.id));
    population::make_room(0, crowd, scenery, stepper).ok();

    let removed = tell(&told, save, &keys, crowd, scenery);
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
    let latest = |own: i64, saved: i64| if crowd.is_lockstep { saved } else { own.max(saved) };

    *crowd = Crowd {
        seed: saved.seed,
        time: Time {
            now: saved.now,
            last_tick: if time.last_tick > 0.0 { time.last_tick } else { USUAL_TICK },
            ..time
        },
        roster: Roster::new(latest(crowd.roster.next_id(), saved.next_id), saved.added),
        groups: Groups::after(latest(crowd.groups.last_id(), saved.last_group)),
        orders: sections::orders(&save.orders),
        alarms: Alarms::new(
            sections::alarms(saved),
            if crowd.is_lockstep { saved.last_alarm } else { crowd.alarms.last_id().max(saved.last_alarm) },
        ),
        targets: FollowTargets::at(&save.followed),
        cues: sections::cues(&save.cues, &save.clips),
        falls: sections::falls(&save.falls),
        prey: PreyKinds::named(&save.prey, &roles),
        corpses: crowd.corpses,
        transit: sections::transit(save),
        open_world: crowd.open_world,
        population: save.population.map(|it| it as usize),
        keepers: Keepers::restored(&save.keepers, scenery.stations()),
        company_share: crowd.company_share,
        starts_warm: crowd.starts_warm,
        offers_all: crowd.offers_all,
        is_lockstep: crowd.is_lockstep,
        tick_count: save.tick_count.unwrap_or((saved.now / f64::from(USUAL_TICK)).round() as u64),
        ..Crowd::default()
    };
    scenery.obstacles_mut().shift_time(saved.now - time.now);
    scenery.set_day(DayClock::new(saved.hour, saved.day_length));
    scenery.add_corners(&save.level.corners);
    scenery.set_roles(roles);
    visits::follow_sites(crowd, scenery, &Renumbering::default());
}

/// Puts in order what was due in the save, and what has come of fitting its people to the level.
fn tell(told: &Ledger, save: &Save, keys: &[Option<u64>], crowd: &mut Crowd, scenery: &Scenery) -> Vec<Id> {
    let (sites, conveyors) =
        (scenery.sites(), scenery.conveyors().all().iter().map(|it| (it.key, it.name.as_str(), it.ends[0])));
    let links = matching::nodes(
        &Vec::from_iter(save.conveyors.iter().map(|it| it.0.clone())),
        &Vec::from_iter(conveyors),
    );
    let due: Vec<_> =
        save.signals.iter().filter_map(|&signal| sections::event(signal, keys, &links)).collect();
    let moves =
        |event: &Event| if let Event::Entered(id, _) | Event::Left(id, _) = *event { Some(id) } else { None };
    let (moved, now) = (due.iter().filter_map(moves).collect::<HashSet<_>>(), Ledger::of(crowd, sites));
    let mut saved = now.clone();
    for person in save.people.iter().filter(|it| moved.contains(&it.id) && it.stay.is_none()) {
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
