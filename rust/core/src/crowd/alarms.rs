//! The alarms that stand, and those that people are still calming down from.

use glam::Vec3;

use crate::base::{Refusal, limits};
use crate::behavior::Alarm;

/// Past so many cleared ones, the people of the oldest calm down at once.
const MOST_CLEARED: usize = 16 * limits::ALARMS;

/// Both lists are in the order of the ids.
#[derive(Default)]
pub(crate) struct Alarms {
    standing: Vec<Alarm>,
    cleared: Vec<Alarm>,
    last_id: u32,
}

impl Alarms {
    pub fn new(all: impl IntoIterator<Item = Alarm>, last_id: u32) -> Self {
        let mut all = Vec::from_iter(all);
        all.sort_by_key(|it| it.id);
        let (standing, cleared) = all.into_iter().partition(|it| it.cleared_at.is_none());
        Self { standing, cleared, last_id }
    }

    pub fn standing(&self) -> &[Alarm] {
        &self.standing
    }

    pub fn cleared(&self) -> &[Alarm] {
        &self.cleared
    }

    pub fn last_id(&self) -> u32 {
        self.last_id
    }

    pub fn raise(&mut self, position: Vec3, radius: f32, spread: f32) -> Result<u32, Refusal> {
        if self.standing.len() >= limits::ALARMS {
            return Err(Refusal::TooManyAlarms);
        }
        self.last_id += 1;
        self.standing.push(Alarm { id: self.last_id, position, radius, spread, cleared_at: None });
        Ok(self.last_id)
    }

    pub fn shift(&mut self, by: Vec3) {
        self.standing.iter_mut().chain(&mut self.cleared).for_each(|alarm| alarm.position += by);
    }

    pub fn clear(&mut self, id: i64, now: f64) {
        let Some(index) = self.standing.iter().position(|it| i64::from(it.id) == id) else { return };
        self.cleared.retain(|it| it.cleared_at.is_some_and(|time| now < time + f64::from(Alarm::CALMING[1])));
        self.cleared.drain(..self.cleared.len().saturating_sub(MOST_CLEARED - 1));
        let alarm = Alarm { cleared_at: Some(now), ..self.standing.remove(index) };
        self.cleared.insert(self.cleared.partition_point(|it| it.id < alarm.id), alarm);
    }
}
