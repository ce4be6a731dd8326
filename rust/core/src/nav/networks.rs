//! The level as each role sees it. Roles whose layers open the same parts share one ground.

use glam::Vec3;

use super::ground::{Ground, Terrain};
use crate::base::plan::Rect;

#[derive(Default)]
pub(crate) struct Networks {
    terrain: Terrain,
    grounds: Vec<Ground>,
    /// The ground of each row of the role table, and whether its layers gave it none.
    of_role: Vec<(u32, bool)>,
    /// For each ground, layers that open it.
    layers: Vec<u32>,
    /// Each set of layers that the terrain has.
    masks: Vec<u32>,
}

impl Networks {
    pub fn new(terrain: Terrain) -> Self {
        let mut masks: Vec<_> = terrain.layers().collect();
        masks.sort_unstable();
        masks.dedup();
        Self { terrain, masks, ..Self::default() }
    }

    #[inline]
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    #[inline]
    pub fn grounds(&self) -> &[Ground] {
        &self.grounds
    }

    /// For each ground, layers that open it.
    pub fn layers(&self) -> &[u32] {
        &self.layers
    }

    /// Round all the grounds.
    pub fn bounds(&self) -> Rect {
        self.grounds.iter().fold(Rect::EMPTY, |rect, ground| rect.union(ground.bounds()))
    }

    /// The ground of a row of the role table.
    pub fn of_role(&self, role: u32) -> u32 {
        self.of_role[role as usize].0
    }

    /// Whether no ground is on the role's layers, so that it walks on all of it.
    pub fn is_stranded(&self, role: u32) -> bool {
        self.of_role.get(role as usize).is_some_and(|entry| entry.1)
    }

    /// Makes the grounds that are lacking for roles with these `layers`, one for each row of the table.
    pub fn serve(&mut self, layers: impl Iterator<Item = u32>) {
        let ground_of = |layers| match self.ground_for(layers) {
            Some(ground) => (ground, false),
            None => (self.ground_for(u32::MAX).unwrap_or_default(), true),
        };
        self.of_role = layers.map(ground_of).collect();
    }

    /// The ground that a role with these `layers` would walk on, if it has been made.
    pub fn ground_of(&self, layers: u32) -> Option<u32> {
        self.made(if self.terrain.has_ground_on(layers) { layers } else { u32::MAX })
    }

    /// Makes it if need be. None if `layers` open no ground.
    pub fn ground_for(&mut self, layers: u32) -> Option<u32> {
        self.made(layers).or_else(|| {
            self.grounds.push(Ground::new(&self.terrain, layers)?);
            self.layers.push(layers);
            Some(self.grounds.len() as u32 - 1)
        })
    }

    fn made(&self, layers: u32) -> Option<u32> {
        let opens_the_same =
            |other: &u32| self.masks.iter().all(|mask| (mask & layers == 0) == (mask & other == 0));
        self.layers.iter().position(opens_the_same).map(|index| index as u32)
    }

    /// Whether any ground lies within `reach` metres of the global `point`.
    pub fn has_ground_near(&self, point: Vec3, reach: f32) -> bool {
        let point = point - self.terrain.origin;
        point.is_finite() && self.grounds.iter().any(|it| it.nearest_within(point, reach, |_| true).is_some())
    }
}
