//! The level, the roles and the places, and what follows when they change.

pub mod layout;
pub mod networks;
pub mod renewal;
pub mod resettling;

use std::collections::HashSet;
use std::sync::atomic::Ordering;

use glam::Vec3Swizzles;

use crate::ground::{GroundError, Level};
use crate::limits;
use crate::minds::{Flee, Task, Visit};
use crate::people::Role;
use crate::places::{Activity, Crossing, Crossings, Place, Sites};
use crate::world::orders::Target;
use crate::world::roster::starts::inhabited_pieces;
use crate::world::{Event, Notice, Refusal, Selection, Start, World};

impl World {
    /// Gives the crowd its ground. It does nothing to a crowd that has started.
    pub fn start(&mut self, level: Level) -> Result<Start, GroundError> {
        if self.is_started() {
            return Ok(Start::Fresh);
        }
        let positions: Vec<_> =
            (0..self.roster.count()).map(|row| self.roster.walker(row).position).collect();
        self.lay_first_ground(level)?;
        self.lay_out_places();
        self.crossings = Crossings::new(&self.given_crossings, self.networks.terrain.origin);
        self.ground_quarries();
        self.make_room(0).ok();
        for (row, position) in positions.into_iter().enumerate() {
            self.put_down(row, position);
            let at = self.roster.walker(row).spot.at;
            if let Task::Hold(hold) = &mut self.roster.rows[row].mind.task {
                hold.home = at;
            }
        }
        let start = self.take_early_save();
        self.take_early_orders();
        Ok(start)
    }

    /// Replaces the role table; none means the default roles. People keep their bodies.
    pub fn set_roles(&mut self, roles: Vec<Role>) {
        if !self.roles.set(&roles) {
            return;
        }
        let used = self.roster.looks.iter().map(|it| it.role).chain(self.away.people().map(|it| it.role));
        let (roles, renumbered) = self.roles.without_unused(used);
        self.roles = roles;
        self.away.renumber_roles(&renumbered);
        for (record, look) in self.roster.rows.iter_mut().zip(&mut self.roster.looks) {
            look.role = renumbered[look.role as usize];
            record.who.role = look.role;
        }
        (0..self.roster.count()).for_each(|row| self.give_steering(row));
        if !self.is_started() {
            return;
        }
        self.networks.serve(self.roles.rows());
        self.lay_out_places();
        self.ground_quarries();
        for row in 0..self.roster.count() {
            if self.networks.of_role[self.roster.rows[row].who.role as usize].0
                != self.roster.walker(row).ground
            {
                self.change_ground(row);
            }
        }
        self.bring_back();
    }

    /// Replaces the places. Visits go on at those whose key remains.
    pub fn set_places(&mut self, places: Vec<Place>) -> Result<(), Refusal> {
        if places.len() > limits::PLACES {
            return Err(Refusal::TooManyPlaces(places.len()));
        }
        let mut keys = HashSet::new();
        let places: Vec<_> = places.into_iter().filter(|place| keys.insert(place.key)).collect();
        if places != self.places {
            self.places = places;
            if self.is_started() {
                self.lay_out_places();
            }
        }
        Ok(())
    }

    /// Replaces the crossings. Those who are near one that closes heed it at once.
    pub fn set_crossings(&mut self, crossings: Vec<Crossing>) {
        const HEEDED: f32 = 6.0;
        if crossings == self.given_crossings {
            return;
        }
        let (former, origin) =
            (std::mem::replace(&mut self.given_crossings, crossings), self.networks.terrain.origin);
        self.crossings = Crossings::new(&self.given_crossings, origin);
        for index in 0..self.given_crossings.len() {
            if self.is_started()
                && !self.given_crossings[index].is_open
                && !former.contains(&self.given_crossings[index])
            {
                let area = self.crossings.bounds(index).moved(origin.xz()).grown(HEEDED);
                let near = self.ids_where(area, &Selection::ALL, |_, walker| walker.is_walking());
                self.for_each(&near, |world, row| world.roster.walker_mut(row).until_thought = 0.0);
            }
        }
    }

    /// The same for the crossings of a save that has just been loaded, which its people have heeded already.
    pub fn restore_crossings(&mut self, crossings: Vec<Crossing>) {
        self.crossings = Crossings::new(&crossings, self.networks.terrain.origin);
        self.given_crossings = crossings;
    }

    pub fn notices(&self) -> Vec<Notice> {
        let grounds = &self.networks.grounds;
        let inhabited: Vec<_> =
            (0..grounds.len()).map(|it| inhabited_pieces(&grounds[it], it, &self.sites)).collect();
        let of_places = self.sites.all().iter().filter_map(|site| {
            let floors = site.floors.iter().zip(grounds.iter().zip(&inhabited));
            let reached = floors.filter_map(|(floor, (ground, pieces))| {
                let piece = ground.piece_at(floor.as_ref()?.anchor);
                Some(pieces.iter().any(|&from| ground.leads(from, piece)))
            });
            match reached.max() {
                None => Some(Notice::PlaceOffGround(site.place.key)),
                Some(false) => Some(Notice::PlaceCutOff(site.place.key)),
                Some(true) => {
                    let lost = if site.place.activity == Activity::Sit {
                        site.place.seats.len() - site.posts.len()
                    } else {
                        0
                    };
                    (lost > 0).then_some(Notice::SeatsOutOfReach(site.place.key, lost))
                }
            }
        });
        let is_stranded = |row: &&u32| self.networks.of_role.get(**row as usize).is_some_and(|entry| entry.1);
        let stranded = self.roles.present_rows().iter().filter(is_stranded);
        of_places.chain(stranded.map(|&row| Notice::RoleWithoutGround(self.roles.row(row).key))).collect()
    }

    pub(crate) fn lay_out_places(&mut self) {
        let former = std::mem::take(&mut self.sites);
        let former_keys: Vec<_> = former.all().iter().map(|site| site.place.key).collect();
        let networks = &mut self.networks;
        self.sites =
            Sites::new(&self.places, self.roles.rows(), &networks.grounds, networks.terrain.origin, former);
        self.keep_routes_to_sites();
        self.show_hour();
        let renumbered: Vec<_> = former_keys.iter().map(|&key| self.sites.find(key)).collect();
        self.renumber_sites(&renumbered, &former_keys);
    }

    pub(crate) fn keep_routes_to_sites(&mut self) {
        let networks = &mut self.networks;
        let floors = self.sites.all().iter().flat_map(|site| site.floors.iter().enumerate());
        let kept = floors.filter_map(|(ground, floor)| {
            Some((ground, networks.routes[ground].acquire(floor.as_ref()?.anchor, false)))
        });
        for (ground, route) in std::mem::replace(&mut networks.kept_routes, kept.collect()) {
            networks.routes[ground].release(route);
        }
    }

    /// Takes everyone's tasks from the former numbers of the sites to the present ones, and has them claim their
    /// posts again.
    pub(crate) fn renumber_sites(&mut self, renumbered: &[Option<u32>], former_keys: &[u64]) {
        self.sites.all_mut().iter_mut().for_each(|site| site.admission.jammed = 0);
        for row in 0..self.roster.count() {
            let record = &mut self.roster.rows[row];
            let mind = &mut record.mind;
            mind.done_with =
                mind.done_with.and_then(|(site, until)| Some((renumbered[site as usize]?, until)));
            mind.task = match mind.task {
                Task::Flee(flight) => {
                    let exit = flight
                        .exit
                        .and_then(|exit| renumbered[exit as usize])
                        .filter(|it| self.sites.exits.contains(it));
                    exit.filter(|_| flight.is_jammed)
                        .into_iter()
                        .for_each(|exit| self.sites[exit].admission.jammed += 1);
                    Task::Flee(Flee { exit, ..flight })
                }
                Task::Visit(visit) => match renumbered[visit.site as usize] {
                    Some(site) => {
                        let (activity, taken) =
                            (self.sites[site].place.activity, &mut self.sites[site].admission.taken);
                        let claim =
                            |post: &u16| taken.get_mut(usize::from(*post)).map(|it| *it = true).is_some();
                        self.departures.extend(
                            (activity == Activity::Exit && visit.is_staying()).then_some(record.who.id),
                        );
                        // Only a line's stay has no end, and the place may have ceased to be one.
                        let is_endless =
                            visit.is_staying() && visit.until == f64::MAX && activity != Activity::Queue;
                        let until = if is_endless { self.now } else { visit.until };
                        Task::Visit(Visit {
                            site,
                            until,
                            post: visit.post.filter(|_| visit.is_booked()).filter(claim),
                            ..visit
                        })
                    }
                    None => {
                        let (id, key) = (record.who.id, former_keys[visit.site as usize]);
                        self.events.extend(visit.is_staying().then_some(Event::Left(id, key)));
                        self.events.extend(
                            (visit.is_bidden && !visit.is_staying()).then_some(Event::OrderFailed(id)),
                        );
                        Task::wander(
                            self.roster.walkers[self.roster.slots[row].load(Ordering::Relaxed) as usize]
                                .heading,
                            self.now,
                        )
                    }
                },
                _ => continue,
            };
            if !mind.is_on_detour {
                self.keep_route(row, None);
            }
        }
    }

    /// Moves someone whose role has other layers now, and gives them their order again.
    fn change_ground(&mut self, row: usize) {
        let (walker, task) = (*self.roster.walker(row), self.roster.rows[row].mind.task);
        let origin = self.networks.terrain.origin;
        self.set_free(row);
        self.put_down(row, walker.position + origin);
        match task {
            Task::Go(errand) => {
                let point = self.networks.grounds[walker.ground as usize].point(errand.target) + origin;
                self.send_one(row, Target { point, radius: errand.radius }, &mut None);
            }
            Task::Hold(_) => self.command(row, Task::hold(self.roster.walker(row).spot.at, None)),
            Task::Follow(_) | Task::Driven(_) | Task::Accompany(_) => self.command(row, task),
            Task::Flee(flight) => self.command(row, Task::Flee(Flee::new(flight.alarm, self.now))),
            _ => {}
        }
    }
}
