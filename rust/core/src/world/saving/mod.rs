//! Saving the crowd, and putting a save in its place.

pub mod admit;
pub mod capture;
mod check;
mod checkpoint;
mod ledger;
mod matching;

use std::collections::{HashMap, HashSet};

use self::checkpoint::Resumption;
use self::ledger::Ledger;
use super::roster::Roster;
use super::roster::away::Away;
use super::roster::population::BYTES_PER_PERSON;
use super::scenery::resettling::RESCUE;
use super::stages::days::Clock;
use super::{Event, Id, Refusal, World};
use crate::ground::footprint::{self, Corners};
use crate::groups::Groups;
use crate::minds::{Alarm, Quarry};
use crate::motion::Steering;
use crate::people::{Role, Row};
use crate::routes::Routes;
use crate::save::records::{self, Signal};
use crate::save::{EnginePart, LoadError, Save};
use crate::{limits, memory};

/// What one person's records and checkpoint take while a save is written, and their ledgers while one is loaded.
const BYTES_TO_SAVE: usize = 1500;
const BYTES_TO_LOAD: usize = 400;
/// Seconds that stand for the last tick of a crowd that has had none.
const USUAL_TICK: f32 = 1.0 / 30.0;

/// One that was loaded before the start. Its people are away until then.
pub(super) struct EarlySave {
    save: Save,
    /// As it was before.
    clock: Clock,
}

/// How a crowd began.
#[derive(Debug, PartialEq)]
pub enum Start {
    Fresh,
    /// With the save that was loaded before.
    Loaded,
    /// Without it, for this reason.
    Refused(LoadError),
}

impl World {
    /// `untold` are events that were taken and are still due, and `engine` is the engine's own part. A new ground
    /// that is on its way takes over first.
    pub fn save(&mut self, untold: &[Event], engine: &[u8]) -> Result<Vec<u8>, Refusal> {
        if !self.is_started() {
            return Err(Refusal::NotStarted);
        }
        self.catch_up_ground();
        memory::check_room(self.count(), BYTES_TO_SAVE)?;
        let mut zones = capture::zones(self);
        let mut people: Vec<_> = (0..self.roster.count()).map(|row| capture::person(self, row)).collect();
        let mut numbers = HashMap::new();
        for mut person in self.away.people().cloned() {
            person.renumber_zones(|own| {
                *numbers.entry(own).or_insert_with(|| {
                    let zone = &self.away.zones()[own as usize];
                    zones.iter().position(|it| it == zone).unwrap_or_else(|| {
                        zones.push(zone.clone());
                        zones.len() - 1
                    }) as u32
                })
            });
            people.push(person);
        }
        let (roles, renumbered) = self.roles.without_unused(people.iter().map(|it| it.role));
        people.iter_mut().for_each(|person| person.role = renumbered[person.role as usize]);
        let level = &self.renewal.level;
        let save = Save {
            crowd: capture::crowd(self),
            level: records::Level {
                corners: self.renewal.corners.hashes().collect(),
                points: footprint::points(level),
                area: Some(footprint::area(level)),
            },
            roles: roles.rows().iter().map(capture::role).collect(),
            zones,
            followed: self.quarries.iter().map(|it| it.position).collect(),
            people,
            signals: untold.iter().chain(&self.events).filter_map(|&it| capture::signal(self, it)).collect(),
            checkpoint: if self.renewal.has_no_ground { Vec::new() } else { checkpoint::write(self) },
            engine: EnginePart::Sealed(Vec::new()),
        };
        let bytes = save.write(engine);
        if bytes.len() > limits::SAVE { Err(Refusal::SaveTooLarge(bytes.len())) } else { Ok(bytes) }
    }

    /// Replaces the crowd. The events that follow lead from what the game has been told, which leaves out `untold`,
    /// to the crowd of the save. Returns those of the former crowd whose removal they tell of.
    ///
    /// Before the start everyone is away, and the level is judged at the start.
    pub fn load(&mut self, save: Save, untold: &[Event]) -> Result<Vec<Id>, LoadError> {
        self.catch_up_ground();
        if !self.is_level_of(&save.level) {
            return Err(LoadError::OtherLevel);
        }
        let more = save.people.len().saturating_sub(self.room);
        memory::check_room(more * BYTES_PER_PERSON + (save.people.len() + self.count()) * BYTES_TO_LOAD, 1)?;
        let found = matching::roles(&save.roles, &self.roles).into_iter().zip(&save.roles);
        let roles = self
            .roles
            .arranged(found.map(|(row, saved)| row.map_or_else(|| Row::New(gone_role(saved)), Row::Own)));
        let resumption = Resumption::prepare(self, &save, &roles);

        let earlier = || untold.iter().chain(&self.events).copied();
        let told = self.ledger().before(earlier());
        let has_new_ground = earlier().any(|event| event == Event::GroundChanged);
        let clock = self.early_save.take().map_or(self.clock, |early| early.clock);
        self.roles = roles;
        self.begin_anew(&save);
        let keys = matching::zones(&save.zones, &self.places);
        let others = match resumption {
            Some(resumption) => save.people[resumption.apply(self, &save, &keys)..].to_vec(),
            None => admit::admit(self, save.people.clone(), &save.zones, RESCUE),
        };
        self.away = Away::new(others, save.zones.clone());
        self.ground_quarries();
        self.make_room(0).ok();

        let removed = self.tell_of_load(&told, &save, &keys);
        self.events.extend(has_new_ground.then_some(Event::GroundChanged));
        self.early_save = (!self.is_started()).then(|| Box::new(EarlySave { save, clock }));
        Ok(removed)
    }

    /// Whether a save was loaded before the start, and waits for it.
    pub fn has_early_save(&self) -> bool {
        self.early_save.is_some()
    }

    /// The crowd has just got its ground.
    pub(super) fn take_early_save(&mut self) -> Start {
        let Some(early) = self.early_save.take() else { return Start::Fresh };
        let EarlySave { save, clock } = *early;
        if !self.is_level_of(&save.level) {
            let told = self.ledger().before(self.events.iter().copied());
            (self.away, self.clock) = (Away::default(), clock);
            self.alarms.retain(|alarm| alarm.id > save.crowd.last_alarm);
            let is_of_the_crowd =
                |it: &Event| matches!(*it, Event::OrderFailed(id) if self.roster.find(id).is_some());
            self.events = told
                .changes_to(&self.ledger())
                .into_iter()
                .chain(self.events.iter().copied().filter(is_of_the_crowd))
                .collect();
            return Start::Refused(LoadError::OtherLevel);
        }
        // A save that nobody has touched since can resume bit for bit.
        let is_untouched = self.roster.count() == 0 && !self.away.is_edited();
        if !(is_untouched && self.load(Save { crowd: capture::crowd(self), ..save }, &[]).is_ok()) {
            self.bring_back();
        }
        Start::Loaded
    }

    /// A level of which nothing is known may be any.
    fn is_level_of(&self, saved: &records::Level) -> bool {
        if !self.is_started() || self.renewal.has_no_ground || saved.points.is_empty() {
            return true;
        }
        let (level, origin) = (&self.renewal.level, self.networks.terrain.origin);
        let points: Vec<_> = saved.points.iter().map(|point| point - origin).collect();
        Corners::of(level).overlap(&saved.corners)
            || footprint::covers_alike(&self.networks.grounds, footprint::area(level), &points, saved.area)
    }

    /// Leaves the crowd with nobody in it, at the time of `save`.
    fn begin_anew(&mut self, save: &Save) {
        let crowd = &save.crowd;
        self.obstacles.shift_time(crowd.now - self.now);
        (self.seed, self.now, self.clock) = (crowd.seed, crowd.now, Clock::new(crowd.hour, crowd.day_length));
        self.last_tick = if self.last_tick > 0.0 { self.last_tick } else { USUAL_TICK };
        self.roster = Roster::continuing(self.next_id().max(crowd.next_id), crowd.added);
        self.groups = Groups { last_id: self.groups.last_id.max(crowd.last_group), ..Groups::default() };
        let alarm = |it: &records::Alarm| Alarm { id: it.id, position: it.position, radius: it.radius };
        (self.alarms, self.last_alarm) =
            (crowd.alarms.iter().map(alarm).collect(), self.last_alarm.max(crowd.last_alarm));
        self.quarries =
            save.followed.iter().map(|&position| Quarry { position, ..Quarry::default() }).collect();
        (self.away, self.grid, self.sorting, self.room, self.profile) = Default::default();
        (self.events, self.departures, self.early_orders) = Default::default();
        self.renewal.corners.add(save.level.corners.iter().copied());
        if self.is_started() {
            self.networks.kept_routes.clear();
            self.networks.routes = self.networks.grounds.iter().map(Routes::new).collect();
            self.networks.serve(self.roles.rows());
            self.sites.all_mut().iter_mut().for_each(|site| site.admission.clear());
            self.lay_out_places();
        }
    }

    fn ledger(&self) -> Ledger {
        let place = |site: u32| self.sites[site].place.key;
        let present = self.roster.rows.iter().map(|it| (it.who, it.mind.task.stays_at().map(place)));
        Ledger::new(present.chain(self.away.people().map(|it| (admit::identity(it), None))))
    }

    /// Puts in order what was due in the save, and what has come of fitting its people to the level.
    fn tell_of_load(&mut self, told: &Ledger, save: &Save, keys: &[Option<u64>]) -> Vec<Id> {
        let due: Vec<_> = save.signals.iter().filter_map(|&signal| event(signal, keys)).collect();
        let moves = |event: &Event| {
            if let Event::Entered(id, _) | Event::Left(id, _) = *event { Some(id) } else { None }
        };
        let (moved, now) = (due.iter().filter_map(moves).collect::<HashSet<_>>(), self.ledger());
        let mut saved = now.clone();
        for person in save.people.iter().filter(|it| moved.contains(&it.id)) {
            saved.set_place(person.id, person.stays_at().and_then(|zone| keys[zone as usize]));
        }
        let (fitting, mut events) =
            (saved.changes_to(&now), told.changes_to(&saved.before(due.iter().copied())));
        let removed = events
            .iter()
            .filter_map(|it| if let Event::Removed(id) = *it { Some(id) } else { None })
            .collect();
        events.extend(
            due.into_iter().chain(fitting).chain(self.events.drain(..).filter(|it| moves(it).is_none())),
        );
        self.events = events;
        removed
    }
}

fn gone_role(saved: &records::Role) -> Role {
    let usual = Role::default();
    let [age, height, weight] = saved.bodies.unwrap_or([usual.age, usual.height, usual.weight]);
    Role {
        key: Role::NO_KEY,
        name: saved.name.clone(),
        tags: saved.tags.clone(),
        color: saved.color,
        layers: saved.layers,
        steering: Steering::ALL.get(usize::from(saved.steering)).copied().unwrap_or_default(),
        pushy_share: saved.pushy_share,
        age,
        height,
        weight,
        ..usual
    }
}

/// None if it is about a zone that has gone.
fn event(signal: Signal, keys: &[Option<u64>]) -> Option<Event> {
    Some(match signal {
        Signal::Spawned(id) => Event::Spawned(id),
        Signal::Removed(id) => Event::Removed(id),
        Signal::Arrived(id) => Event::Arrived(id),
        Signal::OrderFailed(id) => Event::OrderFailed(id),
        Signal::Entered(id, zone) => Event::Entered(id, keys[zone as usize]?),
        Signal::Left(id, zone) => Event::Left(id, keys[zone as usize]?),
        Signal::Undecided(id) => Event::Undecided(id),
        Signal::Formed(group) => Event::Formed(group),
        Signal::GroundChanged => Event::GroundChanged,
    })
}
