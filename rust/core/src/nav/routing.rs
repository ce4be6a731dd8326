//! The routes over every ground.

use super::ground::{Change, Ground, Spot};
use super::routes::{DestinationId, Routes};

#[derive(Default)]
pub(crate) struct Routing {
    /// For each ground.
    routes: Vec<Routes>,
    /// The handles that keep the routes to the places, each with its ground.
    kept: Vec<(usize, DestinationId)>,
}

impl Routing {
    pub fn new(grounds: &[Ground]) -> Self {
        let mut routing = Self::default();
        routing.fit(grounds);
        routing
    }

    /// Follows `grounds`, which may have grown.
    pub fn fit(&mut self, grounds: &[Ground]) {
        self.routes.extend(grounds.iter().skip(self.routes.len()).map(Routes::new));
    }

    /// Follows the `changes` of the first of `grounds`.
    pub fn follow(&mut self, grounds: &[Ground], changes: &[Change]) {
        let changed =
            self.routes.iter_mut().zip(grounds).zip(changes).filter(|(_, change)| !change.is_empty());
        changed.for_each(|((routes, ground), change)| routes.follow_change(ground, change));
        self.fit(grounds);
    }

    pub fn all(&self) -> &[Routes] {
        &self.routes
    }

    pub fn all_mut(&mut self) -> &mut [Routes] {
        &mut self.routes
    }

    pub fn kept(&self) -> &[(usize, DestinationId)] {
        &self.kept
    }

    /// Keeps routes to these spots, each with its ground, in place of those that it kept.
    pub fn keep(&mut self, spots: impl Iterator<Item = (usize, Spot)>) {
        let kept = spots.map(|(ground, spot)| (ground, self.routes[ground].acquire(spot, false))).collect();
        for (ground, route) in std::mem::replace(&mut self.kept, kept) {
            self.routes[ground].release(route);
        }
    }

    /// For routes that were restored with these handles counted.
    pub fn restore_kept(&mut self, kept: Vec<(usize, DestinationId)>) {
        self.kept = kept;
    }
}
