//! The things of the game's that people follow. Each keeps its number while anyone follows it.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::Away;
use crate::behavior::FollowTarget;
use crate::nav::Networks;
use crate::nav::Size;

#[derive(Default)]
pub(crate) struct FollowTargets {
    all: Vec<FollowTarget>,
    by_key: FxHashMap<u64, u32>,
    /// All below this number are taken to be followed.
    first_free: u32,
}

impl FollowTargets {
    /// Those of a save, which have no keys yet.
    pub fn at(positions: &[Vec3]) -> Self {
        let all =
            positions.iter().map(|&position| FollowTarget { position, ..FollowTarget::default() }).collect();
        Self { all, ..Self::default() }
    }

    pub fn all(&self) -> &[FollowTarget] {
        &self.all
    }

    /// The number and the key of each that anyone follows, here or `away`.
    pub fn followed(&self, away: &Away) -> impl Iterator<Item = (u32, u64)> {
        (0..)
            .zip(&self.all)
            .filter(|(number, it)| is_followed(*number, it, away))
            .map(|(number, it)| (number, it.key))
    }

    /// The number of the one with this key, which is added if need be.
    pub fn number_of(&mut self, key: u64, position: Vec3, away: &Away, networks: &Networks) -> u32 {
        let is_taken = |number: &u32| is_followed(*number, &self.all[*number as usize], away);
        let number = self.by_key.get(&key).copied().filter(is_taken).unwrap_or_else(|| {
            let count = self.all.len() as u32;
            let free = (self.first_free..count).find(|it| !is_followed(*it, &self.all[*it as usize], away));
            self.put(free.unwrap_or(count), FollowTarget { key, position, ..FollowTarget::default() })
        });
        find_ground(&mut self.all[number as usize], networks);
        number
    }

    fn put(&mut self, number: u32, target: FollowTarget) -> u32 {
        self.all.resize_with(self.all.len().max(number as usize + 1), FollowTarget::default);
        let (key, former) = (target.key, std::mem::replace(&mut self.all[number as usize], target).key);
        if self.by_key.get(&former) == Some(&number) {
            self.by_key.remove(&former);
        }
        self.by_key.insert(key, number);
        self.first_free = number;
        number
    }

    pub fn count_followers(&mut self, number: u32, change: i32) {
        let followers = &mut self.all[number as usize].followers;
        *followers = followers.saturating_add_signed(change);
        if *followers == 0 {
            self.first_free = self.first_free.min(number);
        }
    }

    /// Gives those that have no key theirs, by their numbers.
    pub fn name(&mut self, keys: &[Option<u64>]) {
        for (number, (target, key)) in (0..).zip(self.all.iter_mut().zip(keys)).filter(|it| it.1.0.key == 0) {
            target.key = key.unwrap_or_default();
            self.by_key.extend(key.map(|key| (key, number)));
        }
    }

    pub fn move_to(&mut self, number: u32, position: Vec3, networks: &Networks) {
        let target = &mut self.all[number as usize];
        if std::mem::replace(&mut target.position, position) != position {
            find_ground(target, networks);
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        self.all.iter_mut().for_each(|target| target.position += by);
    }

    /// Finds the ground under each, after that has changed.
    pub fn find_ground(&mut self, networks: &Networks) {
        self.first_free = 0;
        self.all.iter_mut().filter(|it| it.followers > 0).for_each(|target| find_ground(target, networks));
    }
}

fn is_followed(number: u32, target: &FollowTarget, away: &Away) -> bool {
    target.followers > 0 || away.followers(number).next().is_some()
}

fn find_ground(target: &mut FollowTarget, networks: &Networks) {
    let point = target.position - networks.terrain().origin;
    let grounds = networks.grounds().iter();
    target.spots =
        grounds.map(|ground| ground.walkable(Size::ORDINARY).fitting(ground.nearest(point))).collect();
}
