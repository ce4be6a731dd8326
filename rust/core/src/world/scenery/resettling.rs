//! Carries people and what they are doing over from one ground to another.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::ground::{Ground, Spot};
use crate::minds::{Errand, Task};
use crate::motion::Gait;
use crate::plan::lift;
use crate::routes::Progress;
use crate::world::orders::OFF_GROUND;
use crate::world::roster::away::Away;
use crate::world::saving::{admit, capture};
use crate::world::{Event, Id, Networks, World};

/// Metres within which someone whose ground has gone is put on other ground. Beyond that they are away.
pub(crate) const RESCUE: f32 = 8.0;

impl World {
    /// Those who would have no ground near them among `networks`. `same` may know a spot of one ground on another.
    pub(crate) fn stranded_on(
        &self,
        networks: &Networks,
        same: impl Fn(u32, u32, Spot) -> Option<Spot>,
    ) -> Vec<Id> {
        let stranded = self.roster.walkers.iter().filter(|it| !it.is_gone).filter_map(|walker| {
            let record = &self.roster.rows[walker.row as usize];
            let (to, point) =
                (networks.of_role[record.who.role as usize].0, lift(walker.spot.at, walker.position.y));
            let has_ground = matches!(record.mind.task, Task::Driven(_))
                || same(walker.ground, to, walker.spot).is_some()
                || networks.grounds[to as usize].nearest_within(point, RESCUE, |_| true).is_some();
            (!has_ground).then_some(record.who.id)
        });
        stranded.collect()
    }

    /// Takes these people out of the simulation, and keeps them for when their ground comes back.
    pub(crate) fn send_away(&mut self, ids: Vec<Id>) {
        if ids.is_empty() {
            return;
        }
        let (zones, mut numbers) = (capture::zones(self), HashMap::new());
        let rows = ids.into_iter().filter_map(|id| self.roster.find(id));
        let mut people: Vec<_> = rows.map(|row| capture::person(self, row)).collect();
        // Leaders go last, so that they hand their orders only to those who stay.
        people.sort_by_key(|person| Reverse(person.company.map(|it| it.rank)));
        for mut person in people {
            self.for_each(&[person.id], Self::take_out);
            person.renumber_zones(|site| {
                *numbers.entry(site).or_insert_with(|| self.away.number_of(zones[site as usize].clone()))
            });
            self.away.add(person);
        }
    }

    /// Those of them who have ground again go on with what they were doing.
    pub(crate) fn bring_back(&mut self) {
        if self.away.count() > 0 {
            let (people, zones) = std::mem::take(&mut self.away).into_parts();
            self.away = Away::new(admit::admit(self, people, &zones, RESCUE), zones);
            self.ground_quarries();
        }
    }

    /// Brings one of them back to the nearest ground, however far that is.
    pub(crate) fn recall(&mut self, id: Id) {
        if let Some(person) = self.away.remove(id) {
            let zones = self.away.zones().to_vec();
            admit::admit(self, vec![person], &zones, f32::INFINITY)
                .into_iter()
                .for_each(|it| self.away.add(it));
            self.ground_quarries();
        }
    }

    /// Everyone's spots are of the `former` grounds, and their routes are gone. `same` may know such a spot on a
    /// present ground.
    pub(crate) fn resettle(&mut self, former: &[Ground], same: impl Fn(u32, u32, Spot) -> Option<Spot>) {
        let point = |ground: u32, spot: Spot| former[ground as usize].point(spot);
        for slot in 0..self.roster.walkers.len() {
            let walker = &mut self.roster.walkers[slot];
            if walker.is_gone {
                // They are not stepped again, but until the next sort others may look at them.
                (walker.ground, walker.spot, walker.intent.gait, walker.settled_at) =
                    (0, Spot::default(), Gait::Stand, None);
                continue;
            }
            let (row, from) = (walker.row as usize, walker.ground);
            let record = &mut self.roster.rows[row];
            let (mind, id, to) =
                (&mut record.mind, record.who.id, self.networks.of_role[record.who.role as usize].0);
            let ground = &self.networks.grounds[to as usize];
            let near = |spot: Spot, reach: f32| {
                same(from, to, spot).or_else(|| ground.nearest_within(point(from, spot), reach, |_| true))
            };
            (mind.route, mind.is_on_detour, mind.progress, walker.settled_at) =
                (None, false, Progress::default(), None);
            let errand = mind
                .task
                .errand()
                .and_then(|it| Some(Errand { target: near(it.target, it.radius + OFF_GROUND)?, ..it }));
            match (&mut mind.task, errand) {
                (Task::Go(held), Some(errand)) => *held = errand,
                (Task::Go(_), None) => {
                    self.events.push(Event::OrderFailed(id));
                    mind.task = Task::hold(walker.spot.at, None);
                }
                (Task::Hold(hold), _) => hold.errand = errand,
                (Task::Flee(flight), _) => flight.refuge = flight.refuge.and_then(|it| near(it, OFF_GROUND)),
                _ => {}
            }

            // Someone on a link goes on along it, if it is still there.
            let exit =
                walker.is_on_link().then(|| ground.nodes.link_end_at(walker.intent.aim, walker.position.y));
            let start =
                if exit == Some(None) { walker.position } else { lift(walker.spot.at, walker.position.y) };
            let spot = same(from, to, walker.spot).filter(|_| exit != Some(None));

            let is_driven = matches!(mind.task, Task::Driven(_));

            let spot = spot.unwrap_or_else(|| ground.nearest(start));
            let has_moved = spot.at.distance(walker.spot.at) > 0.01
                || (ground.point(spot).y - start.y).abs() > 1.0 && exit.is_none();
            (walker.ground, walker.spot, walker.wall_free) = (to, spot, 0.0);
            match exit {
                Some(Some(exit)) if !has_moved => walker.intent.gait = Gait::Cross(exit),
                None if !has_moved || is_driven => {}
                _ => {
                    if let Task::Hold(hold) = &mut mind.task {
                        hold.home = spot.at;
                    }
                    self.put_on(row, to, spot);
                }
            }
        }
    }

    /// The rest of it, once the places lie on the present grounds.
    pub(crate) fn finish_resettling(&mut self) {
        for row in 0..self.roster.count() {
            if self.roster.rows[row].mind.task.errand().is_some() {
                self.keep_route(row, None);
            }
        }
        self.ground_quarries();
        for &group in &self.groups.drilled {
            self.groups.all[group as usize].drill.iter_mut().for_each(|drill| drill.places.clear());
        }
        self.make_room(0).ok();
    }
}
