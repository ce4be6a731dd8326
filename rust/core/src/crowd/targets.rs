//! The things of the game's that people follow. Each keeps its number while anyone follows it.

use glam::Vec3;

use super::Away;
use crate::behavior::FollowTarget;
use crate::nav::Networks;
use crate::nav::Size;

#[derive(Default)]
pub(crate) struct FollowTargets(Vec<FollowTarget>);

impl FollowTargets {
    /// Those of a save, which have no keys yet.
    pub fn at(positions: &[Vec3]) -> Self {
        Self(positions.iter().map(|&position| FollowTarget { position, ..FollowTarget::default() }).collect())
    }

    pub fn all(&self) -> &[FollowTarget] {
        &self.0
    }

    /// The number and the key of each that anyone follows, here or `away`.
    pub fn followed(&self, away: &Away) -> impl Iterator<Item = (u32, u64)> {
        (0..)
            .zip(&self.0)
            .filter(|(number, it)| is_followed(*number, it, away))
            .map(|(number, it)| (number, it.key))
    }

    /// The number of the one with this key, which is added if need be.
    pub fn number_of(&mut self, key: u64, position: Vec3, away: &Away) -> u32 {
        if let Some((number, _)) = self.followed(away).find(|it| it.1 == key) {
            return number;
        }
        let free = (0..)
            .zip(&self.0)
            .position(|(number, it)| !is_followed(number, it, away))
            .unwrap_or(self.0.len());
        self.0.resize_with(self.0.len().max(free + 1), FollowTarget::default);
        self.0[free] = FollowTarget { key, position, ..FollowTarget::default() };
        free as u32
    }

    pub fn count_followers(&mut self, number: u32, change: i32) {
        let followers = &mut self.0[number as usize].followers;
        *followers = followers.saturating_add_signed(change);
    }

    /// Gives those that have no key theirs, by their numbers.
    pub fn name(&mut self, keys: &[Option<u64>]) {
        for (target, key) in self.0.iter_mut().zip(keys).filter(|it| it.0.key == 0) {
            target.key = key.unwrap_or_default();
        }
    }

    pub fn move_to(&mut self, number: u32, position: Vec3) {
        self.0[number as usize].position = position;
    }

    pub fn shift(&mut self, by: Vec3) {
        self.0.iter_mut().for_each(|target| target.position += by);
    }

    /// Finds the ground under each, after a move or a change of either.
    pub fn find_ground(&mut self, networks: &Networks) {
        for target in self.0.iter_mut().filter(|it| it.followers > 0) {
            let point = target.position - networks.terrain().origin;
            target.spots = networks
                .grounds()
                .iter()
                .map(|ground| ground.walkable(Size::ORDINARY).fitting(ground.nearest(point)))
                .collect();
        }
    }
}

fn is_followed(number: u32, target: &FollowTarget, away: &Away) -> bool {
    target.followers > 0 || away.followers(number).next().is_some()
}
