//! The level as each role sees it. Roles whose layers open the same parts share one ground and
//! its routes.

use crate::ground::{Ground, Terrain};
use crate::motion::{Grid, Obstacles, Scene};
use crate::people::Role;
use crate::plan::Rect;
use crate::routes::{DestinationId, Routes};

pub(crate) struct Networks {
    pub terrain: Terrain,
    pub grounds: Vec<Ground>,
    /// For each ground.
    pub routes: Vec<Routes>,
    /// Round all the grounds.
    pub bounds: Rect,
    /// The ground of each row of the role table, and whether its layers gave it none.
    pub of_role: Vec<(u32, bool)>,
    /// The handles that keep the routes to the places, each with its ground.
    pub kept_routes: Vec<(usize, DestinationId)>,
    /// For each ground, layers that open it.
    pub layers: Vec<u32>,
    /// Each set of layers that the terrain has.
    masks: Vec<u32>,
    /// For each ground, the masks that are open in it.
    open: Vec<Vec<u32>>,
}

impl Default for Networks {
    fn default() -> Self {
        Self::new(Terrain::default())
    }
}

impl Networks {
    pub fn new(terrain: Terrain) -> Self {
        let mut masks: Vec<_> = terrain.layers().collect();
        masks.sort_unstable();
        masks.dedup();
        let (grounds, routes, of_role, kept_routes, layers, open) = Default::default();
        Self { terrain, grounds, routes, bounds: Rect::EMPTY, of_role, kept_routes, layers, masks, open }
    }

    pub fn scene<'a>(&'a self, grid: &'a Grid, obstacles: &'a Obstacles) -> Scene<'a> {
        Scene { terrain: &self.terrain, grounds: &self.grounds, grid, obstacles }
    }

    /// Makes the grounds that `roles` lack.
    pub fn serve(&mut self, roles: &[Role]) {
        let ground_of = |role: &Role| match self.ground_for(role.layers) {
            Some(ground) => (ground, false),
            None => (self.ground_for(u32::MAX).unwrap_or_default(), true),
        };
        self.of_role = roles.iter().map(ground_of).collect();
    }

    /// The ground that a role with these `layers` would walk on, if it has been made.
    pub fn ground_of(&self, layers: u32) -> Option<u32> {
        let made = |layers: u32| self.open.iter().position(|known| *known == self.opened_by(layers));
        let has_ground = self.terrain.has_ground_on(layers);
        made(if has_ground { layers } else { u32::MAX }).map(|index| index as u32)
    }

    fn opened_by(&self, layers: u32) -> Vec<u32> {
        self.masks.iter().copied().filter(|mask| mask & layers != 0).collect()
    }

    /// Makes it if need be. None if `layers` open no ground.
    pub fn ground_for(&mut self, layers: u32) -> Option<u32> {
        let open = self.opened_by(layers);
        if let Some(known) = self.open.iter().position(|known| *known == open) {
            return Some(known as u32);
        }
        let ground = Ground::new(&self.terrain, layers)?;
        self.bounds = self.bounds.union(ground.bounds());
        self.routes.push(Routes::new(&ground));
        self.grounds.push(ground);
        self.layers.push(layers);
        self.open.push(open);
        Some(self.open.len() as u32 - 1)
    }
}
