//! Reading the crowd, as of the last tick. Positions are global, at the feet.

use glam::{Vec2, Vec3};

use super::{Id, World};
use crate::motion::Walker;
use crate::people::{Body, Role};
use crate::places::Diagram;
use crate::plan::lift;

/// All that is known of one person.
#[derive(Clone, Copy, Debug)]
pub struct Person<'a> {
    pub role: &'a Role,
    pub body: Body,
    pub position: Vec3,
    pub velocity: Vec3,
    pub heading: Vec3,
    /// `wandering`, `approaching`, `waiting`, `entering`, `visiting`, `sent` or `holding`.
    pub state: &'static str,
    /// The key of the place where they are staying.
    pub place: Option<u64>,
}

/// What is drawn of one person.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub position: Vec3,
    /// The x and z of the unit vector that they face along.
    pub heading: Vec2,
    /// Width, height and depth.
    pub size: Vec3,
    pub color: [f32; 4],
}

impl World {
    pub fn count(&self) -> usize {
        self.roster.rows.len()
    }

    /// The id that the next person will get.
    pub fn next_id(&self) -> Id {
        self.roster.next_id()
    }

    /// In ascending order.
    pub fn ids(&self) -> Vec<Id> {
        let mut ids: Vec<_> = self.roster.rows.iter().map(|record| record.who.id).collect();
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
        let mut ids =
            self.sites.find(key).map_or(Vec::new(), |site| self.sites[site].admission.visitors.clone());
        ids.sort_unstable();
        ids
    }

    pub fn person(&self, id: Id) -> Option<Person<'_>> {
        let record = &self.roster.rows[self.roster.find(id)?];
        Some(Person {
            role: self.roles.row(record.who.role),
            body: record.who.body,
            position: self.position(id)?,
            velocity: self.velocity(id)?,
            heading: self.heading(id)?,
            state: if self.early_orders.contains_key(&id) { "sent" } else { record.mind.task.name() },
            place: record.mind.task.stays_at().map(|site| self.sites[site].place.key),
        })
    }

    pub fn position(&self, id: Id) -> Option<Vec3> {
        self.walker(id).map(|walker| walker.position + self.networks.terrain.origin)
    }

    /// Metres a second over the last tick.
    pub fn velocity(&self, id: Id) -> Option<Vec3> {
        self.walker(id)
            .map(|walker| (walker.position - walker.previous) / self.last_tick.max(f32::MIN_POSITIVE))
    }

    /// The level unit vector that they face along.
    pub fn heading(&self, id: Id) -> Option<Vec3> {
        self.walker(id).map(|walker| lift(walker.heading, 0.0))
    }

    /// Everyone, in no fixed order, `blend` of the way through the last tick.
    pub fn poses(&self, blend: f32) -> impl ExactSizeIterator<Item = Pose> {
        self.roster.walkers.iter().map(move |walker| {
            let look = self.roster.looks[walker.row as usize];
            Pose {
                position: walker.previous
                    + (walker.position - walker.previous) * blend
                    + self.networks.terrain.origin,
                heading: walker.previous_heading.lerp(walker.heading, blend).normalize_or(walker.heading),
                size: look.size,
                color: self.roles.row(look.role).color,
            }
        })
    }

    fn walker(&self, id: Id) -> Option<&Walker> {
        self.roster.find(id).map(|row| self.roster.walker(row))
    }
}
