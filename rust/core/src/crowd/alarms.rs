//! The alarms that stand.

use glam::Vec3;

use crate::base::{Refusal, limits};
use crate::behavior::Alarm;

#[derive(Default)]
pub(crate) struct Alarms {
    all: Vec<Alarm>,
    last_id: u32,
}

impl Alarms {
    pub fn new(all: Vec<Alarm>, last_id: u32) -> Self {
        Self { all, last_id }
    }

    pub fn all(&self) -> &[Alarm] {
        &self.all
    }

    pub fn last_id(&self) -> u32 {
        self.last_id
    }

    pub fn raise(&mut self, position: Vec3, radius: f32) -> Result<u32, Refusal> {
        if self.all.len() >= limits::ALARMS {
            return Err(Refusal::TooManyAlarms);
        }
        self.last_id += 1;
        self.all.push(Alarm { id: self.last_id, position, radius });
        Ok(self.last_id)
    }

    pub fn shift(&mut self, by: Vec3) {
        self.all.iter_mut().for_each(|alarm| alarm.position += by);
    }

    /// Returns it, if it stood.
    pub fn clear(&mut self, id: i64) -> Option<Alarm> {
        Some(self.all.remove(self.all.iter().position(|it| i64::from(it.id) == id)?))
    }
}
