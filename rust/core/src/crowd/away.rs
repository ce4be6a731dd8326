//! People whose ground is away, or who are indoors. They are kept as a save keeps them, and no tick looks at them.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::timers::Timers;
use crate::base::{GroupId, Id};
use crate::save::city::Stay;
use crate::save::records::{Company, Person, Steps, Task, Zone};

#[derive(Default)]
pub(crate) struct Away {
    /// Their roles are rows of the role table, and what they follow is a target.
    people: BTreeMap<Id, Box<Person>>,
    /// Those who are not indoors.
    stranded: BTreeSet<Id>,
    /// For the others, when they next think of leaving: by the time, and by the hour of the day.
    by_time: Timers,
    by_hour: Timers,
    /// Those that they name.
    zones: Vec<Zone>,
    /// By group and rank, and by target.
    members: BTreeSet<(GroupId, u16, Id)>,
    followers: BTreeSet<(u32, Id)>,
    is_edited: bool,
}

impl Away {
    pub fn new(people: Vec<Person>, zones: Vec<Zone>) -> Self {
        let mut away = Self { zones, ..Self::default() };
        people.into_iter().for_each(|person| away.add(person));
        away
    }

    /// Takes out those who are not indoors.
    pub fn take_stranded(&mut self) -> Vec<Person> {
        std::mem::take(&mut self.stranded).into_iter().filter_map(|id| self.remove(id)).collect()
    }

    pub fn by_time(&self) -> &Timers {
        &self.by_time
    }

    pub fn by_hour(&self) -> &Timers {
        &self.by_hour
    }

    pub fn indoors(&self) -> usize {
        self.people.len() - self.stranded.len()
    }

    pub fn has_any_indoors(&self, group: GroupId) -> bool {
        self.members(group).any(|id| !self.stranded.contains(&id))
    }

    /// For someone who is indoors.
    pub fn set_stay(&mut self, id: Id, stay: Stay) {
        let former =
            self.people.get_mut(&id).and_then(|it| it.stay.as_mut()).map(|it| std::mem::replace(it, stay));
        self.time(id, former, former.and(Some(stay)));
    }

    fn time(&mut self, id: Id, former: Option<Stay>, new: Option<Stay>) {
        let [was, is] = [former, new].map(|it| it.map(|it| it.until).filter(|&until| until < f64::MAX));
        self.by_time.change(id, was, is);
        self.by_hour.change(id, former.and_then(|it| it.hour), new.and_then(|it| it.hour));
    }

    pub fn count(&self) -> usize {
        self.people.len()
    }

    /// In ascending order of their ids.
    pub fn people(&self) -> impl Iterator<Item = &Person> {
        self.people.values().map(|it| &**it)
    }

    pub fn get(&self, id: Id) -> Option<&Person> {
        self.people.get(&id).map(|it| &**it)
    }

    /// For when nobody names any.
    pub fn forget_zones(&mut self) {
        self.zones.clear();
    }

    pub fn zones(&self) -> &[Zone] {
        &self.zones
    }

    /// The number by which they name `zone`.
    pub fn number_of(&mut self, zone: Zone) -> u32 {
        let known = self.zones.iter().position(|it| *it == zone);
        known.unwrap_or_else(|| {
            self.zones.push(zone);
            self.zones.len() - 1
        }) as u32
    }

    /// In the order of their ranks.
    pub fn members(&self, group: GroupId) -> impl Iterator<Item = Id> {
        self.members.range((group, 0, Id::MIN)..=(group, u16::MAX, Id::MAX)).map(|it| it.2)
    }

    pub fn followers(&self, target: u32) -> impl Iterator<Item = Id> {
        self.followers.range((target, Id::MIN)..=(target, Id::MAX)).map(|it| it.1)
    }

    /// Whether anyone was removed or given an order since it was made.
    pub fn is_edited(&self) -> bool {
        self.is_edited
    }

    pub fn add(&mut self, person: Person) {
        self.members.extend(person.company.map(|it| (it.group, it.rank, person.id)));
        if let Some(target) = person.followed() {
            self.followers.insert((target, person.id));
        }
        let steps = Steps { movement: 0, ..person.steps };
        let at_rest =
            Person { steps, is_away: true, is_at_kerb: false, velocity: glam::Vec3::ZERO, ..person };
        self.stranded.extend(at_rest.stay.is_none().then_some(at_rest.id));
        self.time(at_rest.id, None, at_rest.stay);
        self.people.insert(at_rest.id, Box::new(at_rest));
    }

    pub fn remove(&mut self, id: Id) -> Option<Person> {
        let person = *self.people.remove(&id)?;
        self.stranded.remove(&id);
        self.time(id, person.stay, None);
        if let Some(company) = person.company {
            self.members.remove(&(company.group, company.rank, id));
        }
        if let Some(target) = person.followed() {
            self.followers.remove(&(target, id));
        }
        self.is_edited = true;
        Some(person)
    }

    /// Changes those of `ids` who are away. An order brings someone out of doors.
    pub fn edit(&mut self, ids: &[Id], mut change: impl FnMut(&mut Person)) {
        for &id in if self.people.is_empty() { &[] } else { ids } {
            if let Some(mut person) = self.remove(id) {
                change(&mut person);
                if person.pending.is_some() || person.task != Task::Wander {
                    person.stay.iter_mut().for_each(|stay| stay.until = 0.0);
                }
                self.add(person);
            }
        }
    }

    /// Gives them `task` in place of any order that they had.
    pub fn assign(&mut self, ids: &[Id], task: impl Fn(&Person) -> Task) {
        self.edit(ids, |person| {
            (person.task, person.pending) = (task(person), None);
            (person.action.aside, person.action.is_return) = (None, false);
        });
    }

    /// Changes what the members of `group` know of it.
    pub fn edit_company(&mut self, group: GroupId, change: impl Fn(Company) -> Option<Company>) {
        let members: Vec<_> = self.members(group).collect();
        self.edit(&members, |person| person.company = person.company.and_then(&change));
    }

    pub fn shift(&mut self, by: glam::Vec3) {
        self.people.values_mut().for_each(|person| person.shift_by(by));
        self.zones.iter_mut().for_each(|zone| zone.position += by);
    }

    pub fn renumber_roles(&mut self, new: &[u32]) {
        self.people.values_mut().for_each(|person| person.role = new[person.role as usize]);
    }
}
