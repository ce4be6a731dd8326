//! Puts a save in place of the crowd.

use std::collections::{HashMap, HashSet};

use glam::Vec3;

use super::{LoadError, Save};
use crate::ground::{Ground, Likeness, Spot};
use crate::groups::{Drill, Groups};
use crate::minds::Task;
use crate::people::Role;
use crate::places::Crossings;
use crate::plan::lift;
use crate::routes::Routes;
use crate::world::roster::Roster;
use crate::world::scenery::renewal;
use crate::world::{Event, World};

/// Metres within which a place that has another name is taken for the same.
const SAME_SPOT: f32 = 0.01;
/// A name that holds this was made up by the engine, and differs from run to run.
const UNNAMED: char = '@';
/// In a level that has changed, the share of the people who still have ground within so many metres.
const AT_HOME: f32 = 0.8;
const UNDERFOOT: f32 = 1.0;

impl Save<'_> {
    /// Two levels may share most of their geometry, such as a backdrop, and little of where people walk.
    fn is_at_home_on(&self, grounds: &[Ground]) -> bool {
        let has_ground =
            |at: Vec3| grounds.iter().any(|ground| ground.nearest_within(at, UNDERFOOT, |_| true).is_some());
        let at_home = self.walkers.iter().filter(|it| !it.is_gone && has_ground(it.position)).count();
        at_home as f32 >= AT_HOME * self.records.len() as f32
    }
}

impl World {
    /// `save` is sound in itself. If it is refused, nothing has changed.
    pub(super) fn restore(&mut self, mut save: Save) -> Result<(), LoadError> {
        let level = self.renewal.latest_level();
        let likeness = Likeness::of(&level);
        if !likeness.resembles(&save.level) {
            return Err(LoadError::OtherLevel);
        }
        let mut roles = self.roles.clone();
        let as_role = |role: &super::SavedRole| {
            let (name, tags) = (role.name.clone(), role.tags.clone());
            Role { name, tags, color: role.color, layers: role.layers, ..Role::default() }
        };
        let rows = roles.adopt(save.roles.iter().map(as_role));
        let is_in_force = !self.is_renewing_ground()
            && roles.rows().len() == self.roles.rows().len()
            && (&*save.holes, save.origin) == (&self.renewal.holes[..], self.networks.terrain.origin);
        let built = match is_in_force {
            true => None,
            false => Some(
                renewal::build(&level, &save.holes, save.origin, roles.rows(), &self.places)
                    .map_err(|_| LoadError::OtherLevel)?,
            ),
        };
        let networks = built.as_ref().map_or(&self.networks, |built| &built.networks);
        let ground_of =
            |row: u32| networks.of_role[rows[save.records[row as usize].who.role as usize] as usize].0;
        let is_exact = save
            .networks
            .iter()
            .map(|it| it.fingerprint)
            .eq(networks.grounds.iter().map(|it| it.fingerprint()))
            && save.walkers.iter().all(|it| it.is_gone || it.ground == ground_of(it.row));
        if is_exact && !save.fits(&networks.grounds) {
            return Err(LoadError::Damaged);
        } else if likeness != save.level && !save.is_at_home_on(&networks.grounds) {
            return Err(LoadError::OtherLevel);
        }

        let before: HashSet<_> = self.ids().into_iter().collect();
        (self.roles, self.roster) = (roles, Roster::new(self.next_id()));
        self.groups = Groups { last_id: self.groups.last_id, ..Groups::default() };
        self.renewal.set_in_force(level, save.holes.to_vec());
        if let Some(built) = built {
            self.quarries.clear();
            self.move_onto(built);
        }
        save.records.to_mut().iter_mut().for_each(|record| record.who.role = rows[record.who.role as usize]);
        self.take_people(&mut save);
        let lost = if is_exact { self.take_routes(&mut save) } else { self.adapt(&save) };
        self.take_sites(&save, is_exact);
        match is_exact {
            true => self.ground_quarries(),
            false => self.finish_resettling(&lost),
        }
        self.make_room(0).ok();

        let now = self.ids();
        let mut gone: Vec<_> = before.iter().copied().filter(|&id| self.roster.find(id).is_none()).collect();
        gone.sort_unstable();
        self.events.extend(gone.into_iter().map(Event::Removed));
        self.events.extend(now.into_iter().filter(|id| !before.contains(id)).map(Event::Spawned));
        Ok(())
    }

    fn take_people(&mut self, save: &mut Save) {
        use std::mem::take;
        (self.seed, self.now, self.last_tick, self.ticks, self.clock) =
            (save.seed, save.now, save.last_tick, save.ticks, save.clock);
        let (records, walkers) = (take(&mut save.records).into_owned(), take(&mut save.walkers).into_owned());
        self.roster = Roster::restored(
            records,
            walkers,
            &save.schedule.touched,
            self.next_id().max(save.next_id),
            save.added,
        );
        (self.roster.top_speed, self.profile.steps) = (save.schedule.top_speed, save.schedule.steps);
        self.grid.restore(take(&mut save.schedule.cells), &self.roster.walkers);
        self.sorting.restore(take(&mut save.schedule.sorting), self.roster.walkers.len());
        let all = take(&mut save.groups).into_owned();
        self.groups = Groups {
            by_id: all
                .iter()
                .zip(0..)
                .filter(|it| !it.0.members.is_empty())
                .map(|(group, index)| (group.id, index))
                .collect(),
            drilled: save.drilled.to_vec(),
            free: save.ended.to_vec(),
            last_id: self.groups.last_id.max(save.last_group),
            all,
        };
        (self.alarms, self.last_alarm) = (save.alarms.to_vec(), self.last_alarm.max(save.last_alarm));
        self.quarries = save.quarries.to_vec();
        self.obstacles.restore(save.movers.0.to_vec(), save.movers.1, save.origin);
        self.crossings = Crossings::new(&self.given_crossings, save.origin);
        self.departures.clear();
        self.early_orders.clear();
        for row in 0..self.count() {
            let (role, slot) = (self.roster.rows[row].who.role, self.roster.slot(row));
            (self.roster.walkers[slot].kin, self.roster.walkers[slot].steering) =
                (role as u16, self.roles.row(role).steering);
            self.grid.write(slot, &self.roster.walkers[slot]);
            if let Task::Follow(follow) = self.roster.rows[row].mind.task {
                self.quarries[follow.quarry as usize].followers += 1;
            }
        }
    }

    /// Nobody is lost.
    fn take_routes(&mut self, save: &mut Save) -> Vec<crate::Id> {
        let networks = &mut self.networks;
        networks.kept_routes = std::mem::take(&mut save.kept_routes);
        for (index, saved) in save.networks.drain(..).enumerate() {
            let walkers =
                || self.roster.walkers.iter().filter(|it| !it.is_gone && it.ground as usize == index);
            let held = walkers().filter_map(|it| self.roster.rows[it.row as usize].mind.route);
            let kept = networks.kept_routes.iter().filter(|it| it.0 == index).map(|it| it.1);
            networks.routes[index].restore(
                saved.routes,
                held.chain(kept),
                walkers().filter_map(|it| it.settled_at),
            );
        }
        Vec::new()
    }

    /// For a ground that is cut otherwise than it was. Returns those who have none near them.
    fn adapt(&mut self, save: &Save) -> Vec<crate::Id> {
        self.networks.kept_routes.clear();
        self.networks.routes = self.networks.grounds.iter().map(Routes::new).collect();
        for drill in self.groups.all.iter_mut().filter_map(|group| group.drill.as_deref_mut()) {
            *drill = Drill::new(drill.formation);
        }
        let heights: HashMap<_, _> = save.heights.iter().copied().collect();
        let point = |ground, spot: Spot| {
            lift(spot.at, heights.get(&[ground, spot.triangle]).copied().unwrap_or_default())
        };
        self.resettle(point, |_, _, _| None)
    }

    /// For each site of the save, the present one: by name and position, then by name, then by position. Those with
    /// no name of their own then pair off in order.
    fn match_sites(&self, save: &Save) -> Vec<Option<u32>> {
        let mut matches = vec![None; save.sites.len()];
        for (by_name, by_position) in [(true, true), (true, false), (false, true), (false, false)] {
            let key = |name: &'_ str, position: Vec3| {
                let name = if name.contains(UNNAMED) { String::new() } else { name.into() };
                let counts = by_position || by_name != name.is_empty();
                counts.then(|| {
                    (by_name.then_some(name), by_position.then(|| (position / SAME_SPOT).round().as_ivec3()))
                })
            };
            let (taken, mut free) =
                (matches.iter().flatten().copied().collect::<HashSet<u32>>(), HashMap::<_, Vec<_>>::new());
            for index in (0..self.sites.all().len() as u32).rev().filter(|index| !taken.contains(index)) {
                let place = &self.sites[index].place;
                key(&place.name, place.position)
                    .into_iter()
                    .for_each(|key| free.entry(key).or_default().push(index));
            }
            for (found, saved) in matches.iter_mut().zip(&save.sites).filter(|it| it.0.is_none()) {
                *found = key(&saved.name, saved.position).and_then(|key| free.get_mut(&key)?.pop());
            }
        }
        matches
    }

    fn take_sites(&mut self, save: &Save, is_exact: bool) {
        let renumbered = self.match_sites(save);
        self.sites.all_mut().iter_mut().for_each(|site| site.admission.clear());
        for (saved, site) in
            save.sites.iter().zip(&renumbered).filter_map(|(saved, site)| Some((saved, (*site)?)))
        {
            let site = &mut self.sites[site];
            site.admission.visitors.extend(&saved.visitors);
            site.admission.queue.extend(&saved.queue);
            if is_exact && site.place.position == saved.position {
                site.move_anchors(&saved.anchors, &self.networks.grounds);
            }
        }
        for visit in self.roster.rows.iter().filter_map(|it| it.mind.task.visit()).filter(|it| it.is_booked())
        {
            renumbered[visit.site as usize]
                .into_iter()
                .for_each(|site| self.sites[site].admission.booked += 1);
        }
        self.keep_routes_to_sites();
        self.show_hour();
        self.renumber_sites(&renumbered, &vec![0; renumbered.len()]);
    }
}
