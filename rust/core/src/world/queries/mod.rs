//! Reading the crowd, as of the last tick. Positions are global, at the feet.

pub mod floors;
pub mod nearby;
pub mod plans;
pub mod poses;

use glam::Vec3;

use crate::detail::COARSEST;
use crate::groups::GroupId;
use crate::motion::Walker;
use crate::people::{Body, Personality, Role};
use crate::places::Diagram;
use crate::plan::lift;
use crate::world::saving::admit;
use crate::world::{Id, Profile, World};

/// All that is known of one person.
#[derive(Clone, Copy, Debug)]
pub struct Person<'a> {
    pub role: &'a Role,
    pub body: Body,
    pub personality: Personality,
    pub position: Vec3,
    pub velocity: Vec3,
    pub heading: Vec3,
    /// The name of what they do, such as `wandering`.
    pub state: &'static str,
    /// The key of the place where they are staying.
    pub place: Option<u64>,
    pub group: Option<GroupId>,
}

/// How the crowd is simulated just now.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    /// People at each grade of detail.
    pub grades: [usize; COARSEST as usize + 1],
    pub clusters: usize,
    /// People in those, stand-ins included.
    pub clustered: usize,
    /// Destinations that wait for a route.
    pub awaited_routes: usize,
}

impl World {
    /// With those who are away.
    pub fn count(&self) -> usize {
        self.roster.count() + self.away.count()
    }

    /// How many are of the population, and not spawned.
    pub fn residents(&self) -> usize {
        self.roster.rows.iter().filter(|record| record.who.is_resident).count()
            + self.away.people().filter(|it| it.is_resident).count()
    }

    /// The id that the next person will get.
    pub fn next_id(&self) -> Id {
        self.roster.next_id()
    }

    /// In ascending order.
    pub fn ids(&self) -> Vec<Id> {
        let mut ids: Vec<_> =
            self.roster.looks.iter().map(|look| look.id).chain(self.away.people().map(|it| it.id)).collect();
        ids.sort_unstable();
        ids
    }

    pub fn roles(&self) -> &[Role] {
        self.roles.present()
    }

    /// Empty before the start.
    pub fn diagram(&self) -> &Diagram {
        &self.sites.diagram
    }

    /// Those who are staying at the place with this key, in ascending order.
    pub fn visitors(&self, key: u64) -> Vec<Id> {
        let mut ids = self
            .sites
            .find(key)
            .map_or(Vec::new(), |site| self.sites[site].admission.visitors.iter().copied().collect());
        ids.sort_unstable();
        ids
    }

    /// The names of the places, each with how many are staying there.
    pub fn attendance(&self) -> impl Iterator<Item = (&str, usize)> {
        self.sites.all().iter().map(|site| (site.place.name.as_str(), site.admission.visitors.len()))
    }

    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        self.now
    }

    pub fn person(&self, id: Id) -> Option<Person<'_>> {
        let Some(row) = self.roster.find(id) else { return self.person_away(id) };
        let record = &self.roster.rows[row];
        let (visit, at) = (record.mind.task.visit(), self.walker(id)?.spot.at);
        let state = match visit {
            _ if self.early_orders.contains_key(&id) => "sent",
            Some(visit) if visit.awaits_the_queue(&self.sites[visit.site], at) => "waiting",
            _ => record.mind.state(),
        };
        Some(Person {
            role: self.roles.row(record.who.role),
            body: record.who.body,
            personality: record.who.personality,
            group: record.mind.membership.map(|it| self.groups[it.group].id),
            position: self.position(id)?,
            velocity: self.velocity(id)?,
            heading: self.heading(id)?,
            state,
            place: record.mind.task.stays_at().map(|site| self.sites[site].place.key),
        })
    }

    fn person_away(&self, id: Id) -> Option<Person<'_>> {
        let record = self.away.get(id)?;
        let who = admit::identity(record);
        Some(Person {
            role: self.roles.row(who.role),
            body: who.body,
            personality: who.personality,
            position: record.position,
            velocity: Vec3::ZERO,
            heading: lift(record.heading, 0.0),
            state: "away",
            place: None,
            group: record.company.map(|it| it.group),
        })
    }

    /// Whether they wait for their ground to come back.
    pub fn is_away(&self, id: Id) -> bool {
        self.away.get(id).is_some()
    }

    pub fn position(&self, id: Id) -> Option<Vec3> {
        let present =
            self.walker(id).map(|walker| walker.at(self.ticks, 1.0).0 + self.networks.terrain.origin);
        present.or_else(|| Some(self.away.get(id)?.position))
    }

    /// Metres a second over the last tick.
    pub fn velocity(&self, id: Id) -> Option<Vec3> {
        self.walker(id)
            .map(|walker| walker.velocity(self.last_tick))
            .or_else(|| Some(self.away.get(id)?.velocity))
    }

    /// The level unit vector that they face along.
    pub fn heading(&self, id: Id) -> Option<Vec3> {
        let present = self.walker(id).map(|walker| walker.at(self.ticks, 1.0).1);
        present.or_else(|| Some(self.away.get(id)?.heading)).map(|heading| lift(heading, 0.0))
    }

    /// It looks at everyone.
    pub fn census(&self) -> Census {
        let awaited_routes = self.networks.routes.iter().map(|routes| routes.backlog()).sum();
        let mut census = Census { awaited_routes, ..Census::default() };
        for (slot, walker) in self.roster.walkers.iter().enumerate().filter(|it| !it.1.is_gone) {
            let lead = self.sorting.lead_of(slot);
            census.grades[usize::from(walker.grade)] += 1;
            census.clusters += usize::from(lead == Some(slot));
            census.clustered += usize::from(lead.is_some());
        }
        census
    }

    /// Of everyone's id, position and state. It is the same on every system and thread count.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        for (id, person) in self.ids().into_iter().filter_map(|id| Some((id, self.person(id)?))) {
            hasher.update(&id.to_le_bytes());
            hasher.update(person.position.to_array().map(f32::to_le_bytes).as_flattened());
            hasher.update(person.state.as_bytes());
        }
        hasher.digest()
    }

    pub fn profile(&self) -> Profile {
        self.profile
    }

    fn walker(&self, id: Id) -> Option<&Walker> {
        self.roster.find(id).map(|row| self.roster.walker(row))
    }
}
