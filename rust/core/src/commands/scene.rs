//! Changes of the scene and the settings, and what follows for the people.

use std::collections::{BTreeSet, HashSet};

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::stations;
use super::{SceneChange, Setting, carriers, exploring, ground, replica, routines, shift};
use crate::agents::Role;
use crate::base::limits;
use crate::base::plan::Rect;
use crate::behavior::Prey;
use crate::crowd::{Crowd, placing, presence, tasks, visits};
use crate::lod::{Budget, Viewpoint};
use crate::orders::Outcome;
use crate::save::records;
use crate::scenery::{Player, Scenery};
use crate::snapshot::{Selection, Snapshot};
use crate::stepper::Stepper;
use crate::zones::{Crossing, DayClock, Place};

pub(super) fn apply(change: SceneChange, crowd: &mut Crowd, scenery: &mut Scenery, stepper: &mut Stepper) {
    match change {
        SceneChange::Level(level) => scenery.builder_mut().want_level(level),
        SceneChange::Shift(by) => shift::apply(by, crowd, scenery, stepper),
        SceneChange::WaitForGround => ground::catch_up(crowd, scenery, stepper),
        SceneChange::Explore(point, id) => exploring::explore(point, id, crowd, scenery, stepper),
        SceneChange::Roles(roles) => set_roles(&roles, crowd, scenery),
        SceneChange::Places(places) => set_places(places, crowd, scenery),
        SceneChange::Place(place) => set_place(*place, crowd, scenery),
        SceneChange::Crossings(crossings) => set_crossings(crossings, crowd, scenery, stepper),
        SceneChange::LoadedCrossings(crossings) => _ = scenery.set_crossings(crossings),
        SceneChange::Sources(sources) => scenery.set_sources(&sources),
        SceneChange::Conveyors(all) => {
            scenery.set_conveyors(all);
            carriers::follow_conveyors(crowd, scenery)
        }
        SceneChange::Carriers(all) => {
            if crowd.mirror.is_none() {
                carriers::hold_on(&all, crowd, scenery, stepper);
            }
            carriers::set(all, crowd, scenery)
        }
        SceneChange::Kept(ids) => {
            crowd.kept.clear();
            crowd.kept.extend(ids)
        }
        SceneChange::Areas(areas) => scenery.set_areas(areas),
        SceneChange::Stations(all) => stations::set(all, crowd, scenery, stepper),
        SceneChange::Obstacles(all) => {
            scenery.obstacles_mut().set(all.iter().filter(|it| it.is_usable()), crowd.time.now)
        }
        SceneChange::MovedObstacles(moved) => {
            scenery.obstacles_mut().update(moved.iter().filter(|it| it.is_usable()), crowd.time.now)
        }
        SceneChange::Players(players) => {
            stepper.players = players.into_iter().filter(Player::is_usable).collect()
        }
        SceneChange::Passers(passers) => {
            visits::share(crowd, scenery, passers.iter().map(|it| it.claims.clone()));
            stepper.passers = passers
        }
        SceneChange::Viewpoints(all) => {
            stepper.set_cameras(&all, scenery.origin());
            set_viewpoints(all, crowd, scenery, stepper)
        }
        SceneChange::Marks(marks) => set_viewpoints(marks, crowd, scenery, stepper),
        SceneChange::Cameras(cameras) => stepper.set_cameras(&cameras, scenery.origin()),
        SceneChange::Followed(positions) => move_followed(&positions, crowd, scenery),
        SceneChange::FollowedKeys(keys) => crowd.targets.name(&keys),
    }
}

pub(super) fn set(setting: Setting, crowd: &mut Crowd, scenery: &mut Scenery, stepper: &mut Stepper) {
    let day = scenery.day();
    match setting {
        Setting::Seed(seed) => crowd.seed = seed,
        Setting::Threads(count) => stepper.set_threads(count),
        Setting::PlainVectors(is_plain) => stepper.settings.has_plain_vectors = is_plain,
        Setting::WalkingSide(side) => stepper.settings.steering.side = side.sign(),
        Setting::Steering(params) => stepper.settings.steering = params,
        Setting::Detail(detail) => stepper.settings.detail = detail,
        Setting::Load(Some(load)) => stepper.settings.budget.report(load),
        Setting::Load(None) => stepper.settings.budget = Budget::default(),
        Setting::NeverWaits(never_waits) => scenery.builder_mut().set_never_waits(never_waits),
        Setting::Hour(hour) => scenery.set_day(DayClock::new(hour, day.day_length())),
        Setting::DayLength(seconds) => scenery.set_day(DayClock::new(day.hour(), seconds)),
        Setting::CompanyShare(share) => crowd.company_share = share,
        Setting::WarmStart(is_warm) => crowd.starts_warm = is_warm,
        Setting::Corpses(corpses) => crowd.corpses = corpses,
        Setting::OpenWorld(settings) => crowd.open_world = settings,
        Setting::OffersAll(offers_all) => crowd.offers_all = offers_all,
        Setting::Lockstep(is_lockstep) => crowd.is_lockstep = is_lockstep,
        Setting::Replica(is_replica) => replica::set(is_replica, crowd, scenery, stepper),
        Setting::History(_) => {}
    }
    routines::follow_clock(day, true, crowd, scenery);
}

fn set_roles(roles: &[Role], crowd: &mut Crowd, scenery: &mut Scenery) {
    let mut table = scenery.roles().clone();
    if !table.set(roles) {
        return;
    }
    let used =
        crowd.roster.draw_records().iter().map(|it| it.role).chain(crowd.away.people().map(|it| it.role));
    let routine = |rows: &[Role], row: usize| rows.get(row).map(|it| it.routine.clone()).unwrap_or_default();
    let has_new_routine =
        (0..table.rows().len()).any(|row| routine(table.rows(), row) != routine(scenery.roles().rows(), row));
    let (table, renumbered) = table.without_unused(used);
    crowd.away.renumber_roles(&renumbered);
    crowd.roster.renumber_roles(&renumbered);
    (0..crowd.roster.count()).for_each(|row| placing::give_steering(crowd, &table, row));
    crowd.prey.follow_roles(&table);
    let renumbering = scenery.set_roles(table);
    let everyone = |crowd: &Crowd| -> Vec<_> {
        if has_new_routine {
            crowd
                .roster
                .records()
                .iter()
                .map(|it| it.who.id)
                .chain(crowd.away.people().map(|it| it.id))
                .collect()
        } else {
            Vec::new()
        }
    };
    if !scenery.is_started() {
        return routines::follow_roles(&everyone(crowd), crowd, scenery);
    }
    visits::follow_sites(crowd, scenery, &renumbering);
    routines::follow_roles(&everyone(crowd), crowd, scenery);
    crowd.targets.find_ground(scenery.networks());
    ground::follow_layers(crowd, scenery);
    (0..crowd.roster.count()).for_each(|row| tasks::follow_response(crowd, scenery, row));
    presence::bring_back(crowd, scenery);
}

fn set_places(mut places: Vec<Place>, crowd: &mut Crowd, scenery: &mut Scenery) {
    let mut keys = HashSet::new();
    places.retain(|place| keys.insert(place.key));
    if places != scenery.places() {
        let renumbering = scenery.set_places(places);
        visits::follow_sites(crowd, scenery, &renumbering);
    }
}

fn set_place(place: Place, crowd: &mut Crowd, scenery: &mut Scenery) {
    if let Some(renumbering) = scenery.set_place(place) {
        visits::follow_sites(crowd, scenery, &renumbering);
    }
}

/// Those to whom a viewpoint has jumped break off their long steps.
fn set_viewpoints(viewpoints: Vec<Viewpoint>, crowd: &mut Crowd, scenery: &Scenery, stepper: &mut Stepper) {
    /// Metres.
    const JUMP: f32 = 60.0;
    let former: Vec<_> = stepper.viewpoints().iter().map(|it| it.position + scenery.origin()).collect();
    let has_jumped = |at: &Vec3| !former.is_empty() && former.iter().all(|it| it.distance(*at) > JUMP);
    for at in viewpoints.iter().map(|it| it.position).filter(has_jumped) {
        let (area, nearby) =
            (Rect::around([at.xz()]).grown(JUMP), Snapshot::new(crowd, scenery, stepper).nearby());
        let far = nearby.ids_where(area, &Selection::ALL, |_, it| it.is_far());
        crowd.for_each(&far, |crowd, row| {
            let walker = crowd.roster.walker_mut(row);
            (walker.until_decision, walker.remoteness) = (0.0, 0);
        });
    }
    stepper.set_viewpoints(viewpoints, scenery.origin());
}

fn set_crossings(crossings: Vec<Crossing>, crowd: &mut Crowd, scenery: &mut Scenery, stepper: &Stepper) {
    /// Metres from a crossing within which people see it close.
    const HEEDED: f32 = 6.0;
    let former = scenery.set_crossings(crossings.clone());
    for (index, _) in crossings.iter().enumerate().filter(|&(index, it)| {
        scenery.is_started() && !it.is_open && former.get(index) != Some(it) && !former.contains(it)
    }) {
        let area = scenery.crossings().bounds(index).moved(scenery.origin().xz()).grown(HEEDED);
        let near =
            Snapshot::new(crowd, scenery, stepper)
                .nearby()
                .ids_where(area, &Selection::ALL, |_, it| it.is_walking());
        crowd.for_each(&near, |crowd, row| crowd.roster.walker_mut(row).until_decision = 0.0);
    }
}

fn move_followed(positions: &[(u64, Vec3)], crowd: &mut Crowd, scenery: &Scenery) {
    let (positions, mut lost): (FxHashMap<_, _>, _) = (positions.iter().copied().collect(), BTreeSet::new());
    for (target, key) in crowd.targets.followed(&crowd.away).collect::<Vec<_>>() {
        match positions.get(&key) {
            Some(&at) if limits::is_in_range(at) => crowd.targets.move_to(target, at, scenery.networks()),
            Some(_) => {}
            None => _ = lost.insert(target),
        }
    }
    for row in 0..if lost.is_empty() { 0 } else { crowd.roster.count() } {
        if matches!(crowd.roster[row].mind.task.prey(), Some(Prey::Thing(target)) if lost.contains(&target)) {
            tasks::drop_order(crowd, scenery, row);
        }
    }
    let away: Vec<_> = lost.into_iter().flat_map(|target| crowd.away.followers(target)).collect();
    if !away.is_empty() {
        away.iter().for_each(|&id| crowd.orders.finish(id, Outcome::Interrupted, &mut crowd.events));
        crowd
            .away
            .edit(&away, |person| (person.task, person.action) = (records::Task::Wander, Default::default()));
    }
}
