//! The level, the roles and the places, and what follows when they change.

use std::collections::HashSet;

use super::networks::Networks;
use super::orders::Target;
use super::starts::inhabited_pieces;
use super::{Event, Notice, Refusal, World};
use crate::ground::{GroundError, Level, Terrain};
use crate::limits;
use crate::minds::Task;
use crate::people::Role;
use crate::places::{Place, Sites};

impl World {
    /// Gives the crowd its ground. It does nothing to a crowd that has started.
    pub fn start(&mut self, level: Level) -> Result<(), GroundError> {
        if self.is_started() {
            return Ok(());
        }
        let positions: Vec<_> = (0..self.count()).map(|row| self.roster.walker(row).position).collect();
        self.networks = Networks::new(Terrain::new(&level)?);
        self.networks.serve(self.roles.rows());
        self.lay_out_places();
        for (row, position) in positions.into_iter().enumerate() {
            self.put_down(row, position);
            let at = self.roster.walker(row).spot.at;
            if let Task::Hold { home, .. } = &mut self.roster.rows[row].mind.task {
                *home = at;
            }
        }
        for (id, target) in std::mem::take(&mut self.early_orders) {
            self.for_each(&[id], |world, row| world.send_one(row, target, &mut None));
        }
        Ok(())
    }

    /// Replaces the role table; none means the default roles. People keep their bodies.
    pub fn set_roles(&mut self, roles: Vec<Role>) {
        if !self.roles.set(&roles, self.count() > 0) {
            return;
        }
        (0..self.count()).for_each(|row| self.give_steering(row));
        if !self.is_started() {
            return;
        }
        self.networks.serve(self.roles.rows());
        self.lay_out_places();
        for row in 0..self.count() {
            if self.networks.of_role[self.roster.rows[row].who.role as usize].0
                != self.roster.walker(row).ground
            {
                self.change_ground(row);
            }
        }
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
                Some(true) => None,
            }
        });
        let is_stranded = |row: &&u32| self.networks.of_role.get(**row as usize).is_some_and(|entry| entry.1);
        let stranded = self.roles.present_rows().iter().filter(is_stranded);
        of_places.chain(stranded.map(|&row| Notice::RoleWithoutGround(self.roles.row(row).key))).collect()
    }

    fn lay_out_places(&mut self) {
        let former = std::mem::take(&mut self.sites);
        let former_keys: Vec<_> = former.all().iter().map(|site| site.place.key).collect();
        let networks = &mut self.networks;
        self.sites =
            Sites::new(&self.places, self.roles.rows(), &networks.grounds, networks.terrain.origin, former);

        let floors = self.sites.all().iter().flat_map(|site| site.floors.iter().enumerate());
        let kept = floors.filter_map(|(ground, floor)| {
            Some((ground, networks.routes[ground].acquire(floor.as_ref()?.anchor)))
        });
        for (ground, route) in std::mem::replace(&mut networks.kept_routes, kept.collect()) {
            networks.routes[ground].release(route);
        }

        let renumbered: Vec<_> = former_keys.iter().map(|&key| self.sites.find(key)).collect();
        for row in 0..self.count() {
            let (heading, record) = (self.roster.walker(row).heading, &mut self.roster.rows[row]);
            let mind = &mut record.mind;
            mind.done_with =
                mind.done_with.and_then(|(site, until)| Some((renumbered[site as usize]?, until)));
            let Task::Visit { site, stage, until } = mind.task else { continue };
            let left = mind.task.stays_at().filter(|_| renumbered[site as usize].is_none());
            self.events.extend(left.map(|site| Event::Left(record.who.id, former_keys[site as usize])));
            mind.task = match renumbered[site as usize] {
                Some(site) => Task::Visit { site, stage, until },
                None => Task::wander(heading, self.now),
            };
            self.keep_route(row);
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
            Task::Hold { .. } => {
                self.command(row, Task::Hold { home: self.roster.walker(row).spot.at, errand: None })
            }
            _ => {}
        }
    }
}
