//! How the crowd is run, and what watches it and moves through it.

use super::World;
use crate::detail::{Budget, Detail, Eye};
use crate::limits;
use crate::motion::{Manners, Obstacle};
use crate::plan::lift;

impl World {
    /// Keys every draw from now on.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    /// 0 is one for each core. The result does not depend on it.
    pub fn set_threads(&mut self, count: usize) {
        self.workers.resize(count);
    }

    /// Keeps to the vector instructions that every processor of this family has. The result does
    /// not depend on it.
    pub fn set_plain_vectors(&mut self, is_plain: bool) {
        self.has_plain_vectors = is_plain;
    }

    pub fn set_manners(&mut self, manners: Manners) {
        self.manners = manners;
    }

    pub fn set_detail(&mut self, detail: Detail) {
        self.detail = detail;
    }

    /// Adapts the detail to a cost, given as a share of what is allowed. None returns to the settings.
    pub fn report_load(&mut self, load: Option<f32>) {
        match load {
            Some(load) => self.budget.report(load),
            None => self.budget = Budget::default(),
        }
    }

    /// Replaces the cameras and marked points, and says whether that changed them. Only once started.
    pub fn set_eyes(&mut self, eyes: &[Eye]) -> bool {
        let usable = eyes.iter().filter(|eye| eye.position.is_finite());
        let local = usable.map(|eye| eye.moved(-self.networks.terrain.origin));
        let has_changed = !local.clone().eq(self.eyes.iter().copied());
        self.eyes.clear();
        self.eyes.extend(local);
        has_changed
    }

    pub fn eyes_include_a_camera(&self) -> bool {
        self.eyes.iter().any(Eye::is_camera)
    }

    /// Replaces the obstacles. Those out of range, with no size or with too many corners are left out.
    pub fn set_obstacles(&mut self, obstacles: &[Obstacle]) {
        let is_usable = |it: &&Obstacle| {
            let has_size = it.outline.len() >= 3 || it.radius > 0.0 && it.radius <= limits::DISTANCE;
            let mut corners = it.outline.iter().map(|&corner| lift(corner, 0.0)).chain([it.position]);
            has_size && it.outline.len() <= limits::OUTLINE && corners.all(limits::is_in_range)
        };
        self.obstacles.set(obstacles.iter().filter(is_usable), self.now);
    }
}
