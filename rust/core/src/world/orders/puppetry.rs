//! People who go after something of the game's, or whom the game moves itself.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::limits;
use crate::minds::{Driven, Follow, Quarry, Task};
use crate::motion::{Gait, Intent};
use crate::save::records;
use crate::world::refusal::check_points;
use crate::world::{Id, Refusal, World};

/// Metres in one move above which someone is put down there, and does not pass what lies between.
const JUMP: f32 = 1.5;
/// Metres a second below which someone who is moved stands.
const STILL: f32 = 0.05;

impl World {
    /// They follow the thing with this `key`, which is at `position` until [`Self::move_quarries`] says otherwise.
    pub fn follow(&mut self, ids: &[Id], key: u64, position: Vec3) -> Result<(), Refusal> {
        check_points("the node's position", &[position])?;
        let known = (0..self.quarries.len()).find(|&it| self.is_followed(it) && self.quarries[it].key == key);
        let quarry = known.unwrap_or_else(|| {
            let free =
                (0..self.quarries.len()).find(|&it| !self.is_followed(it)).unwrap_or(self.quarries.len());
            self.quarries.resize_with(self.quarries.len().max(free + 1), Quarry::default);
            self.quarries[free] = Quarry { key, position, ..Quarry::default() };
            free
        });
        self.away.assign(ids, |_| records::Task::Follow(quarry as u32));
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

    /// The key of each thing that is followed, by the number that it has in a save.
    pub fn quarry_keys(&self) -> Vec<Option<u64>> {
        (0..self.quarries.len())
            .map(|index| self.is_followed(index).then_some(self.quarries[index].key))
            .collect()
    }

    /// After a load, `key_of` gives the key of each, by that number.
    pub fn name_quarries(&mut self, key_of: impl Fn(usize) -> Option<u64>) {
        for (index, quarry) in self.quarries.iter_mut().enumerate().filter(|it| it.1.key == 0) {
            quarry.key = key_of(index).unwrap_or_default();
        }
    }

    /// `locate` gives the position of each thing that is followed, from its key. The followers of one that it does
    /// not find are free again.
    pub fn move_quarries(&mut self, locate: impl Fn(u64) -> Option<Vec3>) {
        for index in 0..self.quarries.len() {
            if !self.is_followed(index) {
                continue;
            }
            let quarry = &mut self.quarries[index];
            match locate(quarry.key) {
                Some(position) if limits::is_in_range(position) => quarry.position = position,
                Some(_) => {}
                None => {
                    let task = Task::Follow(Follow { quarry: index as u32 });
                    (0..self.roster.count()).for_each(|row| {
                        _ = (self.roster.rows[row].mind.task == task).then(|| self.set_free(row))
                    });
                    let away: Vec<_> = self.away.followers(index as u32).collect();
                    self.away.edit(&away, |person| person.task = records::Task::Wander);
                }
            }
        }
        self.ground_quarries();
    }

    fn is_followed(&self, quarry: usize) -> bool {
        self.quarries[quarry].followers > 0 || self.away.followers(quarry as u32).next().is_some()
    }

    pub(crate) fn ground_quarries(&mut self) {
        for quarry in self.quarries.iter_mut().filter(|it| it.followers > 0) {
            let point = quarry.position - self.networks.terrain.origin;
            quarry.spots = self.networks.grounds.iter().map(|ground| ground.nearest(point)).collect();
        }
    }

    /// From now on only [`Self::drive`] moves them, until they get another order. Others make way for them.
    pub fn take_over(&mut self, id: Id) {
        self.away.assign(&[id], |_| records::Task::TakenOver);
        self.recall(id);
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
            .chain(self.away.people().filter(|it| it.task == records::Task::TakenOver).map(|it| it.id))
            .collect()
    }

    pub fn is_taken_over(&self, id: Id) -> bool {
        self.roster.find(id).is_some_and(|row| self.roster.rows[row].mind.task == Task::Driven(Driven))
            || self.away.get(id).is_some_and(|it| it.task == records::Task::TakenOver)
    }

    /// Moves someone who was taken over to `position` in the next `seconds`, facing along `heading`.
    pub fn drive(&mut self, id: Id, position: Vec3, heading: Vec2, seconds: f32) {
        if !self.is_taken_over(id) || !self.is_started() || !limits::is_in_range(position) {
            return;
        }
        self.away
            .edit(&[id], |person| (person.position, person.footing) = (position, records::Footing::Ground));
        let Some(row) = self.roster.find(id) else { return };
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
