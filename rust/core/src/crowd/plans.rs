//! Where someone's schedule and needs would have them be.

use glam::Vec3;
use smallvec::SmallVec;

use super::lives::urgency;
use super::{Crowd, admit};
use crate::agents::{Identity, Routine, Slot};
use crate::base::plan::lift;
use crate::base::random::{self, Purpose};
use crate::base::{GroupId, Id};
use crate::nav::ground::Spot;
use crate::save::city::Need;
use crate::save::records::Person;
use crate::scenery::Scenery;
use crate::zones::{Activity, Site};

/// The most metres from where someone is to where they look for a home; and from that to where they look for any other
/// place, at middling curiosity.
const NEIGHBOURHOOD: f32 = 15.0;
const COMMUTE: f32 = 200.0;
/// Of the nearest places that satisfy a need, so many are tried.
const MOST_TRIED: usize = 24;
/// The least seconds, and the share of its time, after which someone indoors thinks again of a need that nothing satisfied.
const RETRY: [f64; 2] = [30.0, 0.05];

/// Someone who makes plans, out of doors or in.
#[derive(Clone, Copy)]
pub(crate) struct Planner {
    pub who: Identity,
    pub group: Option<GroupId>,
    pub ground: u32,
    pub spot: Spot,
}

impl Planner {
    pub fn outdoors(crowd: &Crowd, row: usize) -> Self {
        let (walker, group) = (crowd.roster.walker(row), crowd.group_of(row).filter(|it| it.frame.is_none()));
        Self {
            who: crowd.roster[row].who,
            group: group.map(|it| it.id),
            ground: walker.ground,
            spot: walker.spot,
        }
    }

    /// None if their door has gone, or has no ground.
    pub fn indoors(crowd: &Crowd, scenery: &Scenery, person: &Person) -> Option<Self> {
        let (site, ground) =
            (crowd.addresses.site(person.stay?.address)?, scenery.networks().of_role(person.role));
        let group = person.company.filter(|it| it.formation.is_none()).map(|it| it.group);
        Some(Self {
            who: admit::identity(person),
            group,
            ground,
            spot: scenery.sites()[site].floors[ground as usize]?.anchor,
        })
    }

    pub fn routine<'a>(&self, scenery: &'a Scenery) -> &'a Routine {
        &scenery.roles().row(self.who.role).routine
    }

    pub fn slot(&self, crowd: &Crowd, scenery: &Scenery) -> Option<Slot> {
        self.routine(scenery).slot(scenery.day().running_hour()?, crowd.seed, self.who.number)
    }

    /// Their own site for an entry of their schedule, if there is a way to it. They take one if they have none.
    pub fn site_for(&self, entry: usize, crowd: &mut Crowd, scenery: &Scenery) -> Option<u32> {
        let tag = Some(&self.routine(scenery).schedule[entry].1).filter(|it| !it.is_empty())?;
        let site = self.own(tag, crowd, scenery).or_else(|| {
            self.take_places(crowd, scenery);
            self.own(tag, crowd, scenery)
        })?;
        self.can_visit(&scenery.sites()[site], scenery).then_some(site)
    }

    /// Their needs that are urgent, the most so first.
    pub fn urgent(&self, crowd: &Crowd) -> SmallVec<[Need; 2]> {
        let (needs, now) =
            (crowd.lives.get(self.who.id).into_iter().flat_map(|it| &it.needs), crowd.time.now);
        let mut urgent: SmallVec<[_; 2]> =
            needs.filter(|it| it.value_at(now) >= urgency(&self.who)).copied().collect();
        urgent.sort_by(|a, b| b.value_at(now).total_cmp(&a.value_at(now)));
        urgent
    }

    /// For someone who has settled at `site`: it satisfies what has become urgent.
    pub fn satisfy_at(&self, site: &Site, crowd: &mut Crowd) {
        crowd.lives.satisfy(self.who.id, &site.place, urgency(&self.who), crowd.time.now);
    }

    /// Whether `site` satisfies a need of theirs that is urgent.
    pub fn is_relieved_by(&self, site: &Site, crowd: &Crowd) -> bool {
        self.urgent(crowd).iter().any(|it| site.place.relief(crowd.lives.word(it.word)) > 0.0)
    }

    /// Whether `site` is full, and all its room is that of others, who stay for as long as their schedule says.
    pub fn is_shut_out_of(&self, site: &Site, crowd: &Crowd) -> bool {
        crowd.attendance[site.number].booked() >= site.capacity
            && site.place.activity != Activity::Queue
            && crowd.addresses.tenants_at(site.place.key) >= site.capacity
            && !self.is_own(site.number, crowd)
    }

    /// The nearest open site that satisfies an urgent need, other than `shunned`. One with room comes first.
    pub fn site_for_needs(&self, shunned: Option<u32>, crowd: &Crowd, scenery: &Scenery) -> Option<u32> {
        let sites = scenery.sites();
        self.urgent(crowd).into_iter().map(|it| crowd.lives.word(it.word)).find_map(|need| {
            let home =
                self.own(Routine::HOME, crowd, scenery).filter(|&it| sites[it].place.relief(need) > 0.0);
            let fit = sites
                .satisfying(need, self.spot.at)
                .take(MOST_TRIED)
                .chain(home)
                .map(|it| &sites[it])
                .filter(|it| {
                    Some(it.number) != shunned
                        && it.is_open
                        && self.suits(it)
                        && !self.is_shut_out_of(it, crowd)
                        && self.can_visit(it, scenery)
                });
            let order = |it: &&Site| {
                (
                    crowd.attendance[it.number].load() >= it.capacity,
                    it.centre().distance(self.spot.at).to_bits(),
                )
            };
            fit.min_by_key(order).map(|it| it.number)
        })
    }

    /// When a need next calls for a thought.
    pub fn next_need(&self, crowd: &Crowd) -> f64 {
        let now = crowd.time.now;
        let seconds = |need: &Need| match f64::from(urgency(&self.who) - need.value_at(now)) {
            left if left > 0.0 => left * f64::from(need.seconds) + 1.0,
            _ => RETRY[0].max(RETRY[1] * f64::from(need.seconds)),
        };
        crowd
            .lives
            .get(self.who.id)
            .into_iter()
            .flat_map(|it| &it.needs)
            .map(|it| now + seconds(it))
            .fold(f64::MAX, f64::min)
    }

    pub fn is_own(&self, site: u32, crowd: &Crowd) -> bool {
        let places = crowd.lives.get(self.who.id).into_iter().flat_map(|it| &it.places);
        places.filter_map(|it| crowd.addresses.site(it.1?)).any(|it| it == site)
    }

    /// The others of their company, out of doors and in.
    pub fn companions(&self, crowd: &Crowd) -> SmallVec<[Id; 4]> {
        let rows = self
            .group
            .and_then(|it| crowd.groups.find(it))
            .into_iter()
            .flat_map(|it| &crowd.groups[it].members);
        let away = self.group.into_iter().flat_map(|it| crowd.away.members(it));
        rows.map(|&row| crowd.roster[row as usize].who.id)
            .chain(away)
            .filter(|&it| it != self.who.id)
            .collect()
    }

    fn own(&self, tag: &str, crowd: &Crowd, scenery: &Scenery) -> Option<u32> {
        own_site(self.who.id, tag, crowd, scenery)
    }

    fn suits(&self, site: &Site) -> bool {
        let [youngest, oldest] = site.place.age;
        (youngest..=oldest).contains(&self.who.body.age.floor())
            && site.interests[self.who.role as usize] >= 0.0
    }

    fn can_visit(&self, site: &Site, scenery: &Scenery) -> bool {
        let ground = scenery.ground(self.ground).walkable(self.who.body.passing_size());
        site.is_usable()
            && site.floors[self.ground as usize].is_some_and(|it| ground.leads(self.spot, it.anchor))
    }

    /// Takes those that they lack: a home near by, with their company, and the others round that.
    fn take_places(&self, crowd: &mut Crowd, scenery: &Scenery) {
        let (id, schedule) = (self.who.id, &self.routine(scenery).schedule);
        let mut centre: Vec3 = scenery.ground(self.ground).point(self.spot);
        let is_home = |tag: &&String| *tag == Routine::HOME;
        let tags = || schedule.iter().map(|it| &it.1).filter(|it| !it.is_empty());
        for (index, tag) in
            (0..).zip(tags().find(is_home).into_iter().chain(tags().filter(|it| !is_home(it))))
        {
            if self.own(tag, crowd, scenery).is_none() {
                let mut family = if is_home(&tag) { self.companions(crowd) } else { SmallVec::new() };
                let shared =
                    family.iter().find_map(|&it| own_site(it, tag, crowd, scenery)).filter(|&site| {
                        crowd.addresses.tenants_at(scenery.sites()[site].place.key)
                            < scenery.sites()[site].capacity
                    });
                let has_tag = |it: Id| {
                    crowd
                        .lives
                        .get(it)
                        .is_some_and(|life| life.places.iter().any(|it| crowd.lives.word(it.0) == tag))
                };
                family.retain(|it| {
                    shared.is_none() && has_tag(*it) && own_site(*it, tag, crowd, scenery).is_none()
                });
                let mut random = random::keyed(crowd.seed, self.who.number, Purpose::Address, index);
                let reach =
                    if is_home(&tag) { NEIGHBOURHOOD } else { COMMUTE * self.who.personality.range().sqrt() };
                let point = centre
                    + lift(random::direction(&mut random) * random::between(&mut random, 0.0, reach), 0.0);
                let suits = |site: &Site| self.suits(site) && self.can_visit(site, scenery);
                let mut vacancy =
                    |tenants| crowd.lives.vacancy((tag, tenants), point, suits, &crowd.addresses, scenery);
                let site = shared
                    .or_else(|| vacancy(1 + family.len()))
                    .or_else(|| (!std::mem::take(&mut family).is_empty()).then(|| vacancy(1))?);
                if let Some(address) = site.map(|it| crowd.addresses.of(it, scenery)) {
                    family
                        .into_iter()
                        .chain([id])
                        .for_each(|it| crowd.lives.settle(it, tag, Some(address), &mut crowd.addresses));
                }
            }
            if let Some(home) = self.own(tag, crowd, scenery).filter(|_| is_home(&tag)) {
                centre = scenery.sites()[home].place.position;
            }
        }
    }
}

/// Their site of this tag, while it is there and has the tag.
pub(crate) fn own_site(id: Id, tag: &str, crowd: &Crowd, scenery: &Scenery) -> Option<u32> {
    crowd
        .addresses
        .site(crowd.lives.address_of(id, tag)?)
        .filter(|&it| scenery.sites()[it].place.is_tagged(tag))
}
