//! Gives each post its keeper, and leads them along it and back to it.

use glam::{Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::population;
use crate::agents::{Companionship, Traits};
use crate::base::Id;
use crate::behavior::{Duty, Task};
use crate::crowd::{Crowd, placing, presence, tasks};
use crate::save::records::Keeper;
use crate::scenery::{Scenery, Station};
use crate::stepper::Stepper;

/// Metres from a point of a patrol at which they make for the next, and the seconds for which they stand at an end.
const PASSED: f32 = 1.0;
const PAUSE: f64 = 3.0;
/// Years.
const GROWN_UP: f32 = 15.0;

/// The keeper goes with a post that has gone, or that wants another role.
pub(super) fn set(stations: Vec<Station>, crowd: &mut Crowd, scenery: &mut Scenery, stepper: &mut Stepper) {
    let roles: FxHashMap<_, _> = stations.iter().map(|it| (it.key, &it.role)).collect();
    let ended = scenery.stations().iter().filter(|it| roles.get(&it.key) != Some(&&it.role));
    let dismissed: Vec<Id> = ended.filter_map(|it| Some(crowd.keepers.0.remove(&it.key)?.id)).collect();
    presence::despawn(crowd, scenery, &dismissed);
    scenery.set_stations(stations);
    staff(crowd, scenery, stepper);
}

pub(crate) fn staff(crowd: &mut Crowd, scenery: &Scenery, stepper: &mut Stepper) {
    let is_staffed = scenery.is_started() && crowd.mirror.is_none();
    for (number, station) in (0..).zip(scenery.stations()).filter(|_| is_staffed) {
        let keeper = crowd.keepers.0.get(&station.key).copied();
        let Some(mut keeper) = keeper.or_else(|| hire(station, crowd, scenery, stepper)) else { continue };
        crowd.for_each(&[keeper.id], |crowd, row| lead(&mut keeper, row, number, crowd, scenery));
        crowd.keepers.0.insert(station.key, keeper);
    }
}

/// None while it has no ground or no role.
fn hire(station: &Station, crowd: &mut Crowd, scenery: &Scenery, stepper: &mut Stepper) -> Option<Keeper> {
    let (table, point) = (scenery.roles(), station.end_of(0).0);
    let fits =
        |row: &u32| table.row(*row).age[0] >= GROWN_UP && table.row(*row).companionship != Companionship::Pet;
    let roles = match station.role.is_empty() {
        true => table.present_rows().iter().copied().filter(fits).collect(),
        false => table.matching(&station.role).ok()?,
    };
    let role =
        population::draw_role(if roles.is_empty() { table.present_rows() } else { &roles }, crowd, table);
    let ground = scenery.networks().of_role(role);
    let spot = scenery.ground(ground).nearest_within(point - scenery.origin(), Station::REACH, |_| true)?;
    population::make_room(1, crowd, scenery, stepper).ok()?;
    let row = population::add(role, Traits::default(), false, crowd, scenery);
    placing::put_on(crowd, scenery, row, ground, spot);
    crowd.roster.walker_mut(row).turn_to(station.facing);
    Some(Keeper { id: crowd.roster[row].who.id, leg: 0, pauses_until: None })
}

fn lead(keeper: &mut Keeper, row: usize, number: u32, crowd: &mut Crowd, scenery: &Scenery) {
    let (station, now) = (&scenery.stations()[number as usize], crowd.time.now);
    crowd.roster[row].mind.keeps_post = true;
    let (task, walker) = (crowd.roster[row].mind.task, *crowd.roster.walker(row));
    let ground = scenery.ground(walker.ground).walkable(walker.size);
    let held = match task {
        Task::Duty(duty) => Some(duty),
        Task::Wander(_) | Task::Visit(_) if !task.is_order() => None,
        _ => return,
    };
    let next = |keeper: &mut Keeper| {
        (keeper.leg, keeper.pauses_until) = (((keeper.leg as usize + 1) % station.legs()) as u32, None);
    };
    if let Some(duty) = held.filter(|_| station.legs() > 1) {
        let gap = duty.target.at.distance(walker.spot.at);
        let is_there = gap < PASSED || duty.is_near(walker.spot.at) && walker.is_standing();
        let pause = if station.end_of(keeper.leg as usize).1 { PAUSE } else { 0.0 };
        if is_there && *keeper.pauses_until.get_or_insert(now + pause) <= now
            || !ground.leads(walker.spot, duty.target)
        {
            next(keeper);
        }
    }
    let point = station.end_of(keeper.leg as usize).0 - scenery.origin();
    let facing = if station.legs() > 1 { Vec2::ZERO } else { station.facing };
    let is_current = |it: Duty| {
        let rise = (ground.point(it.target).y - point.y).abs();
        (it.station, it.facing) == (number, facing)
            && it.wish.distance(point.xz()) < 0.01
            && rise <= Station::REACH
    };
    if !held.is_some_and(is_current) {
        let near = || ground.nearest_within(point, Station::REACH, |_| true);
        match ground.nearest_reached(walker.spot, point, Station::REACH / 2.0).or_else(near) {
            Some(target) => {
                let duty = Duty { station: number, wish: point.xz(), target, facing };
                tasks::command(crowd, scenery, row, Task::Duty(duty));
            }
            None => next(keeper),
        }
    }
}
