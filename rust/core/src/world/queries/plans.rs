//! Where people mean to go, for those who want to see why.

use glam::Vec3;

use crate::ground::Spot;
use crate::minds::Task;
use crate::places::Place;
use crate::world::{Id, World};

impl World {
    /// As they were last set.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// The key of the place that someone is heading for, waiting at or staying in.
    pub fn goal(&self, id: Id) -> Option<u64> {
        let site = self.roster.rows[self.roster.find(id)?].mind.task.visit()?.site;
        Some(self.sites[site].place.key)
    }

    /// The way that lies ahead of someone, along the ground from their feet. Empty if they are on no route.
    pub fn route(&self, id: Id) -> Vec<Vec3> {
        let Some(row) = self.roster.find(id).filter(|_| self.is_started()) else { return Vec::new() };
        let (mind, walker) = (&self.roster.rows[row].mind, self.roster.walker(row));
        let has_arrived = mind.task.stays_at().is_some() || matches!(mind.task, Task::Hold(_));
        let Some(route) = mind.route.filter(|_| !has_arrived) else { return Vec::new() };
        let ground = &self.networks.grounds[walker.ground as usize];
        let (mut points, mut from) = (Vec::new(), walker.spot);
        for to in self.networks.routes[walker.ground as usize].ahead(ground, route, mind.progress) {
            ground.trace_through(from, to.at, |triangle, [entered, _]| {
                points.push(ground.point(Spot { at: from.at.lerp(to.at, entered), triangle }));
            });
            points.push(ground.point(to));
            from = to;
        }
        points.dedup();
        let terrain = &self.networks.terrain;
        points.into_iter().map(|point| terrain.footing(point) + terrain.origin).collect()
    }
}
