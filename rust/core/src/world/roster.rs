//! Everyone's records. An id leads to a row, which stays put from tick to tick, and a row leads
//! to a slot, which changes as people are sorted by cell.

use std::collections::HashMap;

use glam::{Vec2, Vec3};

use super::Id;
use crate::minds::{Identity, Mind};
use crate::motion::Walker;

pub(super) struct Row {
    pub who: Identity,
    pub mind: Mind,
    /// Whether they are of the population, and not spawned.
    pub is_resident: bool,
}

/// What drawing needs of a row, kept apart so that a frame reads little memory.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub size: Vec3,
    pub role: u32,
}

#[derive(Default)]
pub(super) struct Roster {
    pub rows: Vec<Row>,
    pub looks: Vec<Look>,
    pub slots: Vec<u32>,
    /// By slot.
    pub walkers: Vec<Walker>,
    row_of: HashMap<Id, u32>,
    first_id: Id,
    /// How many have ever been added.
    pub added: u64,
}

impl Roster {
    pub fn new(first_id: Id) -> Self {
        Self { first_id, ..Self::default() }
    }

    pub fn next_id(&self) -> Id {
        self.first_id + self.added.cast_signed()
    }

    pub fn reserve(&mut self, more: usize) {
        self.rows.reserve(more);
        self.looks.reserve(more);
        self.slots.reserve(more);
        self.walkers.reserve(more);
        self.row_of.reserve(more);
    }

    /// Adds someone who has the next id, and returns their row.
    pub fn add(&mut self, record: Row, position: Vec3, heading: Vec2) -> usize {
        let (row, Identity { id, role, body, .. }) = (self.rows.len() as u32, record.who);
        self.slots.push(self.walkers.len() as u32);
        self.walkers.push(Walker::new(row, &body, position, heading));
        self.looks.push(Look { size: Vec3::new(body.width(), body.height, body.depth()), role });
        self.rows.push(record);
        self.row_of.insert(id, row);
        self.added += 1;
        row as usize
    }

    /// The last row takes the place of `row`.
    pub fn remove(&mut self, row: usize) {
        let slot = self.slots[row] as usize;
        self.walkers.swap_remove(slot);
        if let Some(moved) = self.walkers.get(slot) {
            self.slots[moved.row as usize] = slot as u32;
        }
        self.row_of.remove(&self.rows.swap_remove(row).who.id);
        self.looks.swap_remove(row);
        self.slots.swap_remove(row);
        if let Some(moved) = self.rows.get(row) {
            self.row_of.insert(moved.who.id, row as u32);
            self.walker_mut(row).row = row as u32;
        }
    }

    pub fn find(&self, id: Id) -> Option<usize> {
        self.row_of.get(&id).map(|&row| row as usize)
    }

    pub fn walker(&self, row: usize) -> &Walker {
        &self.walkers[self.slots[row] as usize]
    }

    pub fn walker_mut(&mut self, row: usize) -> &mut Walker {
        &mut self.walkers[self.slots[row] as usize]
    }
}
