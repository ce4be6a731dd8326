//! Everyone's records. An id leads to a row, which stays put from tick to tick, and a row leads
//! to a slot, which changes as people are sorted by cell.

pub mod away;
pub mod companions;
pub mod population;
pub mod starts;
pub mod tasks;

use std::collections::TryReserveError;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use crate::memory;
use crate::minds::{Identity, Record};
use crate::motion::Walker;
use crate::people::Sex;
use crate::world::Id;

/// What drawing needs of a row, kept apart so that a frame reads little memory.
#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub id: Id,
    pub size: Vec3,
    pub role: u32,
    pub age: f32,
    pub sex: Sex,
    /// Whether the game draws them itself.
    pub is_hidden: bool,
}

#[derive(Default)]
pub(crate) struct Roster {
    pub rows: Vec<Record>,
    pub looks: Vec<Look>,
    /// Atomic only so that the threads of a sort can each write their own.
    pub slots: Vec<AtomicU32>,
    /// By slot, with those who have gone since the last sort.
    pub walkers: Vec<Walker>,
    /// The slots of those who were changed since the last tick.
    pub touched: Vec<u32>,
    /// The slots of those who were put down since the last sort.
    pub strays: Vec<u32>,
    /// The most metres a second that anyone has meant to move at since then.
    pub top_speed: f32,
    /// Metres across the largest body that there has been.
    pub largest: f32,
    row_of: FxHashMap<Id, u32>,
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

    /// With nobody in it, after `added` have been.
    pub fn continuing(next_id: Id, added: u64) -> Self {
        Self { added, ..Self::new(next_id - added.cast_signed()) }
    }

    pub fn count(&self) -> usize {
        self.rows.len()
    }

    /// Makes room for `total` people.
    pub fn reserve(&mut self, total: usize) -> Result<(), TryReserveError> {
        memory::reserve(&mut self.rows, total)?;
        memory::reserve(&mut self.looks, total)?;
        memory::reserve(&mut self.slots, total)?;
        memory::reserve(&mut self.walkers, total)?;
        memory::reserve(&mut self.touched, total)?;
        self.row_of.try_reserve(total.saturating_sub(self.row_of.len()))
    }

    /// Adds someone who has the next id, and returns their row.
    pub fn add(&mut self, record: Record, position: Vec3, heading: Vec2) -> usize {
        self.added += 1;
        self.insert(record, position, heading)
    }

    /// The same for someone who has had their id before.
    pub fn insert(&mut self, record: Record, position: Vec3, heading: Vec2) -> usize {
        let (row, who) = (self.rows.len() as u32, record.who);
        self.slots.push(AtomicU32::new(self.walkers.len() as u32));
        self.walkers.push(Walker::new(row, &who.body, who.personality.firmness(), position, heading));
        self.add_row(record)
    }

    /// `touched` is in the order in which they were.
    pub fn restored(
        rows: Vec<Record>,
        mut walkers: Vec<Walker>,
        touched: &[u32],
        next_id: Id,
        added: u64,
    ) -> Self {
        let mut roster = Self { touched: touched.to_vec(), ..Self::continuing(next_id, added) };
        roster.slots.resize_with(rows.len(), AtomicU32::default);
        rows.into_iter().for_each(|record| _ = roster.add_row(record));
        for (slot, walker) in (0..).zip(&mut walkers) {
            roster.strays.extend(walker.is_stray.then_some(slot));
            walker.is_touched = false;
            if walker.is_gone {
                (walker.ground, walker.spot, walker.intent.gait) = Default::default();
            } else {
                *roster.slots[walker.row as usize].get_mut() = slot;
            }
        }
        touched.iter().for_each(|&slot| walkers[slot as usize].is_touched = true);
        Self { walkers, ..roster }
    }

    fn add_row(&mut self, record: Record) -> usize {
        let (row, Identity { id, role, body, .. }) = (self.rows.len() as u32, record.who);
        let size = Vec3::new(body.width(), body.height, body.depth());
        self.looks.push(Look { id, size, role, age: body.age, sex: body.sex, is_hidden: false });
        self.largest = self.largest.max(size.length());
        self.rows.push(record);
        self.row_of.insert(id, row);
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
