//! What in the level cannot work as it was meant to.

use super::Scenery;
use super::starts::Inhabited;
use crate::nav::Size;
use crate::zones::Activity;
use crate::zones::Site;

/// Each holds a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    PlaceOffGround(u64),
    /// The place lies on an island, such as the inside of a closed house, where nobody starts.
    PlaceCutOff(u64),
    /// No ground is on the role's layers, so it walks on all of it.
    RoleWithoutGround(u64),
    /// So many of the place's seats have no ground near them that its visitors can get to.
    SeatsOutOfReach(u64, usize),
    /// Its sequence leads back to it.
    Loop(u64),
    /// The second, which it leads on to, is none of the level's places.
    NextUnknown(u64, u64),
    /// There is no way from it to the second.
    NextUnreachable(u64, u64),
    /// The role has a schedule, and the crowd no clock.
    NoClock(u64),
    /// No place has the tag of this entry of the role's schedule; or so many people find no room in those that have it.
    UnknownTag(u64, usize),
    TooFewPlaces(u64, usize, usize),
    /// No place satisfies this one of the role's needs.
    Unsatisfied(u64, usize),
}

/// The people whom the places with this tag hold together. None if there is no such place.
pub(crate) fn room_of(scenery: &Scenery, tag: &str) -> Option<usize> {
    let tagged = scenery.sites().all().iter().filter(|it| it.place.is_tagged(tag));
    tagged.map(|it| it.capacity).reduce(usize::saturating_add)
}

/// `wanting` says how many people need a place of their own with a tag.
pub(crate) fn of_routines(scenery: &Scenery, wanting: impl Fn(&str) -> usize) -> Vec<Notice> {
    let (sites, mut notices, mut seen) = (scenery.sites().all(), Vec::new(), Vec::new());
    for role in scenery.roles().present().iter().filter(|_| scenery.is_started()) {
        let has_no_clock = !role.routine.schedule.is_empty() && scenery.day().running_hour().is_none();
        notices.extend(has_no_clock.then_some(Notice::NoClock(role.key)));
        for (entry, (_, tag)) in role.routine.schedule.iter().enumerate() {
            if tag.is_empty() || seen.contains(&tag) {
                continue;
            }
            seen.push(tag);
            notices.extend(match room_of(scenery, tag) {
                None => Some(Notice::UnknownTag(role.key, entry)),
                Some(room) => {
                    (wanting(tag) > room).then(|| Notice::TooFewPlaces(role.key, entry, wanting(tag) - room))
                }
            });
        }
        let unsatisfied = role
            .routine
            .needs
            .iter()
            .enumerate()
            .filter(|(_, need)| sites.iter().all(|it| it.place.relief(&need.0) == 0.0));
        notices.extend(unsatisfied.map(|it| Notice::Unsatisfied(role.key, it.0)));
    }
    notices
}

pub(crate) fn find(scenery: &Scenery) -> Vec<Notice> {
    if scenery.has_no_ground() {
        return Vec::new();
    }
    let (grounds, sites, roles) = (scenery.networks().grounds(), scenery.sites(), scenery.roles());
    let inhabited: Vec<_> =
        (0..grounds.len()).map(|it| Inhabited::of(&grounds[it], it, sites, Size::ORDINARY)).collect();
    let of_places = sites.all().iter().filter_map(|site| {
        let floors = site.floors.iter().zip(&inhabited);
        let reached =
            floors.filter_map(|(floor, it)| Some(it.lead_to(it.piece_of(floor.as_ref()?.anchor.triangle))));
        match reached.max() {
            None => Some(Notice::PlaceOffGround(site.place.key)),
            Some(false) => Some(Notice::PlaceCutOff(site.place.key)),
            Some(true)
                if site.place.activity == Activity::Sit && site.place.seats.len() > site.posts.len() =>
            {
                Some(Notice::SeatsOutOfReach(site.place.key, site.place.seats.len() - site.posts.len()))
            }
            Some(true) => None,
        }
    });
    let stranded = roles.present_rows().iter().filter(|&&row| scenery.networks().is_stranded(row));
    of_places
        .chain(sites.all().iter().flat_map(|site| of_sequence(scenery, site)))
        .chain(stranded.map(|&row| Notice::RoleWithoutGround(roles.row(row).key)))
        .collect()
}

fn of_sequence(scenery: &Scenery, site: &Site) -> impl Iterator<Item = Notice> {
    let (key, sites) = (site.place.key, scenery.sites());
    let leads = move |next: &Site| {
        let mut floors = scenery.networks().grounds().iter().zip(site.floors.iter().zip(&next.floors));
        floors.any(|(ground, (from, to))| {
            from.zip(*to)
                .is_some_and(|(from, to)| ground.walkable(Size::ORDINARY).leads(from.anchor, to.anchor))
        })
    };
    let is_on_ground = site.floors.iter().any(Option::is_some);
    let of_link = move |&next: &u64| match sites.find(next) {
        None => Some(Notice::NextUnknown(key, next)),
        Some(found) => (is_on_ground && !leads(&sites[found])).then_some(Notice::NextUnreachable(key, next)),
    };
    site.place.next.iter().filter_map(of_link).chain(site.links.ring.map(|_| Notice::Loop(key)))
}
