//! Raising and clearing alarms, passing them on, and leaving by an exit.

use glam::Vec3;

use crate::limits;
use crate::minds::{Alarm, Flee, Task, listeners};
use crate::world::refusal::{check_number, check_points};
use crate::world::{Refusal, Selection, World};

impl World {
    /// Until it is cleared, anyone within `radius` metres flees, and tells those whom they pass.
    pub fn raise_alarm(&mut self, position: Vec3, radius: f32) -> Result<i64, Refusal> {
        check_points("position", &[position])?;
        check_number("radius", radius, 0.0..=limits::DISTANCE)?;
        if self.alarms.len() >= limits::ALARMS {
            return Err(Refusal::TooManyAlarms);
        }
        self.last_alarm += 1;
        self.alarms.push(Alarm { id: self.last_alarm, position, radius });
        if self.is_started() {
            let near = self.within_radius(position, radius, &Selection::ALL)?;
            self.for_each(&near, |world, row| world.alarm(row, world.last_alarm));
        }
        Ok(self.last_alarm.into())
    }

    /// Those who flee from it go back to their own life. One that does not stand is no error.
    pub fn clear_alarm(&mut self, alarm: i64) {
        let Some(index) = self.alarms.iter().position(|it| i64::from(it.id) == alarm) else { return };
        let id = self.alarms.remove(index).id;
        for row in 0..self.roster.count() {
            if self.roster.rows[row].mind.task.flight().is_some_and(|flight| flight.alarm == id) {
                self.set_free(row);
            }
        }
    }

    fn alarm(&mut self, row: usize, alarm: u32) {
        if self.roster.rows[row].can_be_alarmed() {
            self.command(row, Task::Flee(Flee::new(alarm, self.now)));
        }
    }

    pub(crate) fn pass_warnings_on(&mut self) {
        let (mut tellers, mut told) = (std::mem::take(&mut self.tellers), std::mem::take(&mut self.slots));
        self.for_each(&tellers, |world, row| {
            let Some(flight) = world.roster.rows[row].mind.task.flight() else { return };
            let ground = &world.networks.grounds[world.roster.walker(row).ground as usize];
            told.extend(
                listeners(&world.grid, &world.roster.walkers, ground, world.roster.slot(row))
                    .map(|it| it.row),
            );
            told.drain(..).for_each(|row| world.alarm(row as usize, flight.alarm));
        });
        tellers.clear();
        (self.tellers, self.slots) = (tellers, told);
    }

    /// A pet goes with the last of its people.
    pub(crate) fn let_people_out(&mut self) {
        while let Some(id) = self.departures.pop() {
            let Some(row) = self.roster.find(id) else { continue };
            let members =
                self.roster.rows[row].mind.membership.iter().flat_map(|it| &self.groups[it.group].members);
            let others = members.map(|&row| &self.roster.rows[row as usize].who).filter(|who| who.id != id);
            if others.clone().all(|who| who.is_pet) {
                self.departures.extend(others.map(|who| who.id));
            }
            self.despawn(&[id]);
        }
    }
}
