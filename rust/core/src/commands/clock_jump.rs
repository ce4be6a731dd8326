//! Puts people where their schedule would have them at this hour.

use glam::Vec3;

use super::routines;
use crate::base::Id;
use crate::base::random::{self, Purpose};
use crate::behavior::Task;
use crate::crowd::plans::Planner;
use crate::crowd::{Crowd, indoors, placing, presence, tasks};
use crate::nav::ground::Spot;
use crate::save::city::Stay;
use crate::scenery::Scenery;
use crate::zones::Site;

/// The way there over the straight line.
const DETOUR: f32 = 1.3;
/// Metres from the straight line within which ground is looked for, and by which people are spread from there.
const BLOCK: f32 = 150.0;
const SPREAD: f32 = 6.0;
/// The most metres that someone with time of their own has strayed from their last place.
const STROLL: f32 = 60.0;

pub(super) fn put_everyone(crowd: &mut Crowd, scenery: &Scenery) {
    let present = crowd.roster.records().iter().map(|it| it.who.id);
    let mut ids: Vec<_> = present.filter(|&it| crowd.lives.get(it).is_some()).collect();
    ids.sort_unstable();
    ids.extend(
        crowd
            .away
            .people()
            .filter(|it| it.stay.is_some_and(|it| it.is_visitor && !it.is_ordered))
            .map(|it| it.id),
    );
    for id in ids {
        let stay = crowd.away.get(id).and_then(|it| it.stay);
        let is_closed =
            |it: Stay| crowd.addresses.site(it.address).is_some_and(|site| !scenery.sites()[site].is_open);
        // With no clock, nothing would end a stay that waits for an hour.
        let is_over = stay
            .is_some_and(|it| is_closed(it) || it.hour.is_some() && scenery.day().running_hour().is_none());
        if !put(id, |_, _| true, crowd, scenery) && is_over {
            routines::rouse(id, crowd);
        }
    }
}

/// Says whether they follow a schedule. They are put only where `is_fit` takes the point, and whether it is indoors.
pub(super) fn put(id: Id, is_fit: impl Fn(Vec3, bool) -> bool, crowd: &mut Crowd, scenery: &Scenery) -> bool {
    let planner = match crowd.roster.find(id) {
        Some(row) => routines::is_at_liberty(row, crowd).then(|| Planner::outdoors(crowd, row)),
        None => crowd
            .away
            .get(id)
            .filter(|it| !it.is_directed())
            .and_then(|it| Planner::indoors(crowd, scenery, it)),
    };
    let Some((planner, slot)) = planner.and_then(|it| Some((it, it.slot(crowd, scenery)?))) else {
        return false;
    };
    let (count, ground) = (planner.routine(scenery).schedule.len(), scenery.ground(planner.ground));
    let [from, to] = [slot.entry + count - 1, slot.entry].map(|entry| {
        let site = &scenery.sites()[planner.site_for(entry % count, crowd, scenery)?];
        Some((site, site.floors[planner.ground as usize]?.anchor))
    });
    let walked =
        (slot.hours * scenery.day().hour_length()) as f32 * planner.who.body.preferred_speed / DETOUR;
    let mut random = random::keyed(crowd.seed, planner.who.number, Purpose::Start, slot.hours.to_bits());
    let floor = ground.walkable(planner.who.body.passing_size());
    let mut near = |spot: Spot, metres: f32| {
        let end = floor.trace(spot, spot.at + random::direction(&mut random) * metres).end;
        floor.off_walls(
            floor.trace(spot, spot.at.lerp(end.at, random::between(&mut random, 0.1, 0.9))).end,
            0.5,
        )
    };
    let spot = match (from, to) {
        (Some((_, start)), Some((_, end))) if walked < start.at.distance(end.at) => {
            let point = ground.point(start).move_towards(ground.point(end), walked);
            near(floor.nearest_reached(start, point, BLOCK).unwrap_or(start), SPREAD)
        }
        (_, Some((site, _)))
            if site.is_door()
                && is_fit(site.place.position, true)
                && put_inside(&planner, site, crowd, scenery) =>
        {
            return true;
        }
        (_, Some((site, anchor))) => near(anchor, site.bounds().size().min_element() / 2.0),
        (from, None) if crowd.roster.find(id).is_none() => {
            near(from.map_or(planner.spot, |it| it.1), walked.min(STROLL))
        }
        (_, None) => planner.spot,
    };
    if !is_fit(ground.point(spot), false) {
        return true;
    }
    // Small children and pets with no schedule of their own go along.
    let was_inside = crowd.away.get(id).and_then(|it| it.stay).map(|it| it.address);
    let along = planner.companions(crowd).into_iter().filter(|&other| match crowd.roster.find(other) {
        Some(row) => {
            crowd.roster[row].who.needs_a_grown_up()
                && crowd.lives.get(other).is_none()
                && routines::is_at_liberty(row, crowd)
        }
        None => crowd
            .away
            .get(other)
            .and_then(|it| it.stay)
            .is_some_and(|it| !it.is_visitor && Some(it.address) == was_inside),
    });
    for id in std::iter::once(id).chain(along).collect::<Vec<_>>() {
        presence::recall(crowd, scenery, id);
        crowd.for_each(&[id], |crowd, row| {
            let is_there = to.is_some_and(|it| crowd.roster[row].mind.task.stays_at() == Some(it.0.number));
            if !is_there && spot != planner.spot {
                tasks::command(
                    crowd,
                    scenery,
                    row,
                    Task::wander(crowd.roster.walker(row).heading, crowd.time.now),
                );
                placing::put_down(crowd, scenery, row, ground.point(near(spot, 1.0)) + scenery.origin());
            }
            routines::plan(row, crowd, scenery);
        });
    }
    true
}

/// Says whether there is room.
fn put_inside(planner: &Planner, site: &Site, crowd: &mut Crowd, scenery: &Scenery) -> bool {
    let (id, stay) = (planner.who.id, routines::settled_stay(planner, crowd, scenery));
    let is_booked = crowd.attendance[site.number].visitors().contains(&id);
    if !is_booked && crowd.attendance[site.number].booked() >= site.capacity {
        return false;
    }
    match crowd.away.get(id).and_then(|it| it.stay) {
        None => indoors::go_in(crowd, scenery, id, site, stay, true),
        Some(former) if is_booked => crowd.away.set_stay(id, Stay { address: former.address, ..stay }),
        Some(former) => {
            for other in planner.companions(crowd) {
                let along = crowd
                    .away
                    .get(other)
                    .and_then(|it| it.stay)
                    .filter(|it| !it.is_visitor && it.address == former.address);
                along.into_iter().for_each(|stay| indoors::move_to(crowd, scenery, other, site, stay));
            }
            indoors::move_to(crowd, scenery, id, site, stay);
        }
    }
    true
}
