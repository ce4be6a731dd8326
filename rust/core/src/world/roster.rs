//! Everyone's records. An id leads to a row, which stays put from tick to tick, and a row leads
//! to a slot, which changes as people are sorted by cell.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Vec2, Vec3};

use super::Id;
use crate::minds::{Identity, Mind};
use crate::motion::Walker;
use crate::people::Sex;

pub(super) struct Row {
    pub who: Identity,
    pub mind: Mind,
    /// Whether they are of the population, and not spawned.
    pub is_resident: bool,
}

/// What drawing needs of a row, kept apart so that a frame reads little memory.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub id: Id,
    pub size: Vec3,
    pub role: u32,
    pub age: f32,
    pub sex: Sex,
}

#[derive(Default)]
pub(super) struct Roster {
    pub rows: Vec<Row>,
    pub looks: Vec<Look>,
    /// Atomic only so that the threads of a sort can each write their own.
    pub slots: Vec<AtomicU32>,
    /// By slot, with those who have gone since the last sort.
    pub walkers: Vec<Walker>,
    /// The slots of those who were changed since the last tick.
    pub touched: Vec<u32>,
    /// How many were put down since the last sort.
    pub newcomers: usize,
    /// Metres across the largest body that there has been.
    pub largest: f32,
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
        self.slots.push(AtomicU32::new(self.walkers.len() as u32));
        self.walkers.push(Walker::new(row, &body, position, heading));
        let size = Vec3::new(body.width(), body.height, body.depth());
        self.looks.push(Look { id, size, role, age: body.age, sex: body.sex });
        self.largest = self.largest.max(size.length());
        self.rows.push(record);
        self.row_of.insert(id, row);
        self.added += 1;
        row as usize
    }

    /// The last row takes the place of `row`.
    pub fn remove(&mut self, row: usize) {
        self.walker_mut(row).is_gone = true;
        self.row_of.remove(&self.rows.swap_remove(row).who.id);
        self.looks.swap_remove(row);
        self.slots.swap_remove(row);
        if let Some(moved) = self.rows.get(row) {
            self.row_of.insert(moved.who.id, row as u32);
            let slot = self.slot(row);
            self.walkers[slot].row = row as u32;
        }
    }

    pub fn find(&self, id: Id) -> Option<usize> {
        self.row_of.get(&id).map(|&row| row as usize)
    }

    pub fn slot(&self, row: usize) -> usize {
        self.slots[row].load(Ordering::Relaxed) as usize
    }

    pub fn walker(&self, row: usize) -> &Walker {
        &self.walkers[self.slot(row)]
    }

    /// For changes between ticks, which the next one takes up.
    pub fn walker_mut(&mut self, row: usize) -> &mut Walker {
        let slot = self.slot(row);
        if !std::mem::replace(&mut self.walkers[slot].is_touched, true) {
            self.touched.push(slot as u32);
        }
        &mut self.walkers[slot]
    }
}
