//! People who go after something of the game's, or whom the game moves itself.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::limits;
use crate::minds::{Driven, Follow, Quarry, Task};
use crate::motion::{Gait, Intent};
use crate::world::refusal::check_points;
use crate::world::{Id, Refusal, World};

/// Metres in one move above which someone is put down there, and does not pass what lies between.
const JUMP: f32 = 1.5;
/// Metres a second below which someone who is moved stands.
const STILL: f32 = 0.05;

impl World {
    /// They follow the thing with this `key`, which is at `position` until [`Self::move_quarries`] says otherwise.
    /// Its `name` tells it from the others in a save.
    pub fn follow(&mut self, ids: &[Id], key: u64, name: &str, position: Vec3) -> Result<(), Refusal> {
        check_points("the node's position", &[position])?;
        let known = self.quarries.iter().position(|it| it.followers > 0 && it.key == key);
        let quarry = known.unwrap_or_else(|| {
            let free = self.quarries.iter().position(|it| it.followers == 0).unwrap_or(self.quarries.len());
            self.quarries.resize_with(self.quarries.len().max(free + 1), Quarry::default);
            self.quarries[free] = Quarry { key, name: name.into(), position, ..Quarry::default() };
            free
        });
        let task = Task::Follow(Follow { quarry: quarry as u32 });
        self.for_each(ids, |world, row| {
            world.early_orders.remove(&world.roster.rows[row].who.id);
            if world.roster.rows[row].mind.task != task {
                world.command(row, task);
            }
        });
        self.ground_quarries();
        Ok(())
    }

    /// `locate` gives the key and position of each thing that is followed, from its key and name. The followers
    /// of one that it does not find are free again.
    pub fn move_quarries(&mut self, locate: impl Fn(u64, &str) -> Option<(u64, Vec3)>) {
        for index in 0..self.quarries.len() {
            let quarry = &mut self.quarries[index];
            if quarry.followers == 0 {
                continue;
            }
            match locate(quarry.key, &quarry.name) {
                Some((key, position)) if limits::is_in_range(position) => {
                    (quarry.key, quarry.position) = (key, position)
                }
                Some(_) => {}
                None => {
                    let task = Task::Follow(Follow { quarry: index as u32 });
                    (0..self.count()).for_each(|row| {
                        _ = (self.roster.rows[row].mind.task == task).then(|| self.set_free(row))
                    });
                }
            }
        }
        self.ground_quarries();
    }

    pub(crate) fn ground_quarries(&mut self) {
        for quarry in self.quarries.iter_mut().filter(|it| it.followers > 0) {
            let point = quarry.position - self.networks.terrain.origin;
            quarry.spots = self.networks.grounds.iter().map(|ground| ground.nearest(point)).collect();
        }
    }

    /// From now on only [`Self::drive`] moves them, until they get another order. Others make way for them.
    pub fn take_over(&mut self, id: Id) {
        self.for_each(&[id], |world, row| {
            world.early_orders.remove(&id);
            world.command(row, Task::Driven(Driven));
            let walker = world.roster.walker_mut(row);
            walker.intent = Intent {
                gait: Gait::Perch(walker.position.y),
                aim: walker.position.xz(),
                ..Intent::default()
            };
        });
    }

    /// All who were taken over.
    pub fn taken_over(&self) -> Vec<Id> {
        self.roster
            .rows
            .iter()
            .filter(|it| it.mind.task == Task::Driven(Driven))
            .map(|it| it.who.id)
            .collect()
    }

    pub fn is_taken_over(&self, id: Id) -> bool {
        self.roster.find(id).is_some_and(|row| self.roster.rows[row].mind.task == Task::Driven(Driven))
    }

    /// Moves someone who was taken over to `position` in the next `seconds`, facing along `heading`.
    pub fn drive(&mut self, id: Id, position: Vec3, heading: Vec2, seconds: f32) {
        let row = self
            .roster
            .find(id)
            .filter(|_| self.is_taken_over(id) && self.is_started() && limits::is_in_range(position));
        let Some(row) = row else { return };
        let (point, now) = (position - self.networks.terrain.origin, self.ticks);
        if self.roster.walker(row).position.distance(point) > JUMP {
            self.put_down(row, position);
            let walker = self.roster.walker_mut(row);
            (walker.position, walker.previous) = (point, point);
        }
        let walker = self.roster.walker_mut(row);
        walker.cut_step_short(&self.networks.terrain, &self.networks.grounds, now);
        walker.spot = self.networks.grounds[walker.ground as usize].nearest(point);
        let speed = walker.position.distance(point) / seconds.max(1e-3);
        let gait = if speed < STILL { Gait::Perch(point.y) } else { Gait::Carried(point.y) };
        walker.intent =
            Intent { gait, aim: point.xz(), speed, facing: heading.normalize_or_zero(), ..Intent::default() };
        self.roster.top_speed = self.roster.top_speed.max(speed.min(*limits::SPEED.end()));
    }
}
