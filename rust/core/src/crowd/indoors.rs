//! Those who are indoors are away, and stay on the books of their door.

use glam::{Vec2, Vec3Swizzles};

use super::presence::RESCUE;
use super::{Crowd, admit, capture, presence, tasks};
use crate::agents::{Gait, Intent};
use crate::base::plan::lift;
use crate::base::{Event, Id};
use crate::behavior::{Record, Task, Visit, VisitStage};
use crate::save::city::Stay;
use crate::save::records::{self, Footing, Person};
use crate::scenery::Scenery;
use crate::zones::Site;

/// Metres within which a small child or a pet goes in with whom they accompany, and the seconds after which they look
/// whether that one is still there.
const ALONG: f32 = 10.0;
pub(crate) const LOOK_AGAIN: f64 = 60.0;
/// Seconds after which those inside a door that has gone come out. Its ground may be about to go too.
const EVICTION: f64 = 2.0;
/// Seconds for which someone keeps from the door that they have come out of.
const SATED: f64 = 60.0;

/// Takes someone in who is staying at a door or, with any other task, at once. `stay` needs no address.
pub(crate) fn go_in(crowd: &mut Crowd, scenery: &Scenery, id: Id, site: &Site, stay: Stay, is_sudden: bool) {
    let Some(row) = crowd.roster.find(id) else { return };
    let (at, stay) = (
        crowd.roster.walker(row).position,
        Stay { address: crowd.addresses.of(site.number, scenery), ..stay },
    );
    let company = crowd.group_of(row).filter(|it| it.frame.is_none()).into_iter().flat_map(|it| &it.members);
    let is_along = |&row: &usize| {
        let (Record { who, mind }, walker) = (&crowd.roster[row], crowd.roster.walker(row));
        who.id != id
            && who.needs_a_grown_up()
            && mind.task.behaviour().is_free()
            && walker.can_think()
            && (is_sudden && crowd.lives.get(who.id).is_none_or(|it| it.places.is_empty())
                || !is_sudden && walker.position.distance(at) < ALONG)
    };
    let along: Vec<_> =
        company.map(|&it| it as usize).filter(is_along).map(|it| crowd.roster[it].who.id).collect();
    for other in along {
        let stay = Stay {
            until: crowd.time.now + LOOK_AGAIN,
            hour: None,
            is_visitor: false,
            is_ordered: false,
            ..stay
        };
        take_in(crowd, scenery, other, site, stay);
    }
    take_in(crowd, scenery, id, site, stay);
}

fn take_in(crowd: &mut Crowd, scenery: &Scenery, id: Id, site: &Site, stay: Stay) {
    let Some(row) = crowd.roster.find(id) else { return };
    let is_booked = stay.is_visitor && crowd.roster[row].mind.task.stays_at() == Some(site.number);
    if is_booked {
        crowd.roster[row].mind.task = Task::wander(Vec2::X, 0.0);
    } else {
        tasks::assign(crowd, scenery, row, Task::wander(Vec2::X, 0.0));
    }
    let mut person =
        Person { stay: Some(stay), riding: Default::default(), ..capture::person(crowd, scenery, row) };
    put_at(&mut person, site, scenery);
    if stay.is_visitor && !is_booked {
        book(crowd, id, site);
    }
    crowd.addresses.count_inside(stay.address, 1);
    crowd.away.add(person);
    presence::take_out(crowd, scenery, row);
}

/// Puts someone who is indoors behind another door. `stay` needs no address.
pub(crate) fn move_to(crowd: &mut Crowd, scenery: &Scenery, id: Id, site: &Site, stay: Stay) {
    let Some(mut person) = crowd.away.remove(id) else { return };
    end_stay(crowd, &mut person);
    let address = crowd.addresses.of(site.number, scenery);
    person.stay = Some(Stay { address, ..stay });
    put_at(&mut person, site, scenery);
    if stay.is_visitor {
        book(crowd, id, site);
    }
    crowd.addresses.count_inside(address, 1);
    crowd.away.add(person);
}

/// On its doorstep, facing out.
fn put_at(person: &mut Person, site: &Site, scenery: &Scenery) {
    let ground = scenery.networks().of_role(person.role);
    if let Some(floor) = site.floors[ground as usize] {
        person.position = scenery.networks().terrain().footing(scenery.ground(ground).point(floor.anchor))
            + scenery.origin();
        person.heading = (floor.anchor.at - site.centre()).normalize_or(-person.heading);
    }
    person.footing = Footing::Ground;
}

fn book(crowd: &mut Crowd, id: Id, site: &Site) {
    crowd.attendance[site.number].book();
    crowd.attendance[site.number].begin_stay(id);
    crowd.events.push(Event::Entered(id, site.place.key));
}

/// For a record that has been taken from those who are away. It is then like that of any other of them.
pub(crate) fn end_stay(crowd: &mut Crowd, person: &mut Person) {
    let key = crowd.door_of(person);
    let Some(stay) = person.stay.take() else { return };
    crowd.addresses.count_inside(stay.address, -1);
    if let Some((key, site)) = key.zip(crowd.addresses.site(stay.address)) {
        crowd.attendance[site].cancel(None);
        crowd.attendance[site].end_stay(person.id);
        crowd.events.push(Event::Left(person.id, key));
    }
}

/// Whether there is ground for them to come out onto.
pub(crate) fn can_come_out(crowd: &Crowd, scenery: &Scenery, person: &Person) -> bool {
    let ground = scenery.networks().of_role(person.role);
    let door = person.stay.and_then(|it| crowd.addresses.site(it.address));
    door.is_some_and(|site| scenery.sites()[site].floors[ground as usize].is_some())
        || scenery
            .ground(ground)
            .nearest_within(person.position - scenery.origin(), RESCUE, |_| true)
            .is_some()
}

/// Each steps out of their door, and takes up any order that they were given meanwhile.
pub(crate) fn come_out(crowd: &mut Crowd, scenery: &Scenery, ids: &[Id]) {
    let (mut people, mut doors) = (Vec::new(), Vec::new());
    for mut person in ids.iter().filter_map(|&id| crowd.away.remove(id)).collect::<Vec<_>>() {
        let site = person.stay.and_then(|it| crowd.addresses.site(it.address)).map(|it| &scenery.sites()[it]);
        // The visit of someone who goes on to another place ends as any other does.
        let goes_on = site.is_some_and(|it| !it.links.next.is_empty())
            && crowd.door_of(&person).is_some()
            && (person.task, person.pending) == (records::Task::Wander, None);
        match person.stay.filter(|_| goes_on) {
            Some(stay) => {
                crowd.addresses.count_inside(stay.address, -1);
                person.stay = None;
            }
            None => end_stay(crowd, &mut person),
        }
        site.into_iter().for_each(|site| put_at(&mut person, site, scenery));
        doors.extend(site.map(|site| (person.id, site, goes_on)));
        people.push(person);
    }
    let names_zones = people.iter().any(|it| it.pending.is_some() || it.task != records::Task::Wander);
    let zones = if names_zones { crowd.away.zones().to_vec() } else { Vec::new() };
    admit::admit(crowd, scenery, people, &zones, f32::INFINITY).into_iter().for_each(|it| crowd.away.add(it));
    for (id, site, goes_on) in doors {
        crowd.for_each(&[id], |crowd, row| step_out(crowd, scenery, row, site, goes_on));
    }
}

fn step_out(crowd: &mut Crowd, scenery: &Scenery, row: usize, site: &Site, goes_on: bool) {
    let (Record { who, mind }, walker) = crowd.roster.both_mut(row);
    mind.done_with = Some((site.number, crowd.time.now + SATED));
    if walker.is_up() {
        let (feet, aside) = (walker.position, walker.heading.perp() * 0.25 * ((who.number % 3) as f32 - 1.0));
        let inner = lift(site.threshold(walker.spot.at) + aside, feet.y);
        walker.spot = scenery.ground(walker.ground).walkable(walker.size).slide(walker.spot, aside);
        let (speed, facing) = (who.body.preferred_speed, walker.heading);
        walker.intent =
            Intent { gait: Gait::Carried(feet.y), aim: feet.xz(), speed, facing, ..Intent::default() };
        (walker.position, walker.previous) = (inner, inner);
    }
    if goes_on {
        mind.task = Task::Visit(Visit::new(site.number, VisitStage::Staying(walker.spot.at), 0.0));
        tasks::keep_route(crowd, scenery, row, None);
    }
}

/// After the sites were laid out anew.
pub(crate) fn follow_sites(crowd: &mut Crowd, scenery: &Scenery) {
    crowd.lives.forget_vacancies();
    let changed = crowd.addresses.follow(scenery);
    let stays =
        crowd.away.people().take_while(|_| !changed.is_empty()).filter_map(|it| Some((it.id, it.stay?)));
    let moved: Vec<_> = stays.filter(|it| changed.contains_key(&it.1.address)).collect();
    for (id, stay) in moved {
        crowd
            .events
            .extend(changed[&stay.address].filter(|_| stay.is_visitor).map(|key| Event::Left(id, key)));
        match crowd.addresses.site(stay.address) {
            Some(site) if stay.is_visitor => book(crowd, id, &scenery.sites()[site]),
            Some(_) => {}
            None => {
                crowd.away.set_stay(id, Stay { until: stay.until.min(crowd.time.now + EVICTION), ..stay })
            }
        }
    }
}
