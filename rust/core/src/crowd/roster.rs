//! Everyone who is in the simulation. An id leads to a row, which stays put from tick to tick, and a row leads
//! to a slot, which changes as people are sorted by cell.

use std::collections::TryReserveError;
use std::ops::{Index, IndexMut};
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::strays::Strays;
use crate::agents::{Identity, Movement, Ride, Sex, Walker};
use crate::base::plan::Rect;
use crate::base::workers::Team;
use crate::base::{Id, memory};
use crate::behavior::Record;
use crate::motion::Grid;

/// What drawing needs of a row, kept apart so that a frame reads little memory.
#[derive(Clone, Copy)]
pub(crate) struct DrawRecord {
    pub id: Id,
    pub size: Vec3,
    pub role: u32,
    pub age: f32,
    pub sex: Sex,
    /// Whether the game draws them itself.
    pub is_hidden: bool,
    /// The 255ths of them that have faded away.
    pub absence: u8,
}

/// Indexing it by row gives someone's record.
#[derive(Default)]
pub(crate) struct Roster {
    records: Vec<Record>,
    draw_records: Vec<DrawRecord>,
    /// Atomic only so that the threads of a sort can each write their own.
    slots: Vec<AtomicU32>,
    walkers: Vec<Walker>,
    touched: Vec<u32>,
    strays: Strays,
    /// Those whom carriers move.
    riders: Vec<Id>,
    top_speed: f32,
    largest: f32,
    row_of: FxHashMap<Id, u32>,
    first_id: Id,
    added: u64,
}

impl Index<usize> for Roster {
    type Output = Record;

    #[inline]
    fn index(&self, row: usize) -> &Record {
        &self.records[row]
    }
}

impl IndexMut<usize> for Roster {
    #[inline]
    fn index_mut(&mut self, row: usize) -> &mut Record {
        &mut self.records[row]
    }
}

/// Reading.
impl Roster {
    pub fn count(&self) -> usize {
        self.records.len()
    }

    pub fn next_id(&self) -> Id {
        self.first_id + self.added.cast_signed()
    }

    /// How many have ever been added.
    pub fn added(&self) -> u64 {
        self.added
    }

    #[inline]
    pub fn find(&self, id: Id) -> Option<usize> {
        self.row_of.get(&id).map(|&row| row as usize)
    }

    #[inline]
    pub fn slot(&self, row: usize) -> usize {
        self.slots[row].load(Ordering::Relaxed) as usize
    }

    #[inline]
    pub fn walker(&self, row: usize) -> &Walker {
        &self.walkers[self.slot(row)]
    }

    /// By row, as are the next two.
    #[inline]
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    #[inline]
    pub fn draw_records(&self) -> &[DrawRecord] {
        &self.draw_records
    }

    pub fn slots(&self) -> &[AtomicU32] {
        &self.slots
    }

    /// By slot, with those who have gone since the last sort.
    #[inline]
    pub fn walkers(&self) -> &[Walker] {
        &self.walkers
    }

    /// The slots of those who were changed since the last tick.
    pub fn touched(&self) -> &[u32] {
        &self.touched
    }

    pub fn strays(&self) -> &Strays {
        &self.strays
    }

    /// Calls `visit` once with the slot of each in `area` who is [off the grid](Walker::is_off_grid), and of some others.
    pub fn visit_off_grid(&self, area: Rect, mut visit: impl FnMut(usize)) {
        let is_carried = |slot: &usize| self.walkers[*slot].ride == Ride::Carrier;
        self.strays.visit(area, |slot| {
            Some(slot as usize).filter(|it| !is_carried(it)).into_iter().for_each(&mut visit)
        });
        self.riders
            .iter()
            .filter_map(|&id| Some(self.slot(self.find(id)?)))
            .filter(is_carried)
            .for_each(visit);
    }

    /// The most metres a second that anyone has meant to move at since the last sort.
    pub fn top_speed(&self) -> f32 {
        self.top_speed
    }

    /// Metres across the largest body that there has been.
    pub fn largest(&self) -> f32 {
        self.largest
    }
}

/// Changing.
impl Roster {
    /// With nobody in it, after `added` have been.
    pub fn new(next_id: Id, added: u64) -> Self {
        Self { first_id: next_id - added.cast_signed(), added, ..Self::default() }
    }

    /// For one that has never had anyone.
    pub fn count_from(&mut self, first_id: Id) {
        self.first_id = first_id;
    }

    /// Fills one that has nobody. `touched` is in the order in which they were.
    pub fn restore(
        &mut self,
        records: impl Iterator<Item = Record>,
        mut walkers: Vec<Walker>,
        touched: &[u32],
    ) {
        records.for_each(|record| _ = self.add_row(record, 0));
        for (slot, walker) in (0..).zip(&mut walkers) {
            if walker.is_stray {
                self.strays.note(slot, false);
            }
            walker.is_touched = false;
            if walker.is_gone {
                (walker.ground, walker.spot, walker.intent.gait) = Default::default();
            } else {
                *self.slots[walker.row as usize].get_mut() = slot;
            }
        }
        touched.iter().for_each(|&slot| walkers[slot as usize].is_touched = true);
        (self.walkers, self.touched) = (walkers, touched.to_vec());
    }

    /// Makes room for `total` people.
    pub fn reserve(&mut self, total: usize) -> Result<(), TryReserveError> {
        memory::reserve(&mut self.records, total)?;
        memory::reserve(&mut self.draw_records, total)?;
        memory::reserve(&mut self.slots, total)?;
        memory::reserve(&mut self.walkers, total)?;
        memory::reserve(&mut self.touched, total)?;
        self.row_of.try_reserve(total.saturating_sub(self.row_of.len()))
    }

    /// Whether they are here, and walk or run.
    pub fn is_moving(&self, id: Id) -> bool {
        self.find(id).is_some_and(|row| self.walker(row).legs.movement != Movement::Stand)
    }

    /// Adds someone who has the next id or has had theirs before, and returns their row.
    pub fn add(&mut self, record: Record, position: Vec3, heading: Vec2) -> usize {
        let (row, who) = (self.records.len() as u32, record.who);
        self.added += u64::from(who.id == self.next_id());
        self.walkers.push(Walker::new(row, &who.body, who.personality.firmness(), position, heading));
        self.add_row(record, self.walkers.len() as u32 - 1)
    }

    fn add_row(&mut self, record: Record, slot: u32) -> usize {
        let (row, Identity { id, role, body, .. }) = (self.records.len() as u32, record.who);
        self.draw_records.push(DrawRecord {
            id,
            size: body.size(),
            role,
            age: body.age,
            sex: body.sex,
            is_hidden: false,
            absence: 0,
        });
        self.largest = self.largest.max(body.size().length());
        self.slots.push(AtomicU32::new(slot));
        self.records.push(record);
        self.row_of.insert(id, row);
        row as usize
    }

    /// The last row takes the place of `row`.
    pub fn remove(&mut self, row: usize) {
        self.walker_mut(row).is_gone = true;
        self.row_of.remove(&self.records.swap_remove(row).who.id);
        self.draw_records.swap_remove(row);
        self.slots.swap_remove(row);
        if let Some(moved) = self.records.get(row) {
            self.row_of.insert(moved.who.id, row as u32);
            let slot = self.slot(row);
            self.walkers[slot].row = row as u32;
        }
    }

    /// For changes between ticks, which the next one takes up.
    pub fn walker_mut(&mut self, row: usize) -> &mut Walker {
        let slot = self.slot(row);
        if !std::mem::replace(&mut self.walkers[slot].is_touched, true) {
            self.touched.push(slot as u32);
        }
        &mut self.walkers[slot]
    }

    /// The same for one who is put somewhere else, where the grid does not have them.
    pub fn stray_mut(&mut self, row: usize) -> &mut Walker {
        let was_stray = std::mem::replace(&mut self.walker_mut(row).is_stray, true);
        self.strays.note(self.slot(row) as u32, was_stray);
        self.walker_mut(row)
    }

    pub fn set_riders(&mut self, ids: impl Iterator<Item = Id>) {
        self.riders.clear();
        self.riders.extend(ids);
    }

    /// Has queries find those who were put down by where they are.
    pub fn file_strays(&mut self) {
        self.strays.file(&self.walkers);
    }

    /// For changes that others need not see before their next step, as are the next two.
    #[inline]
    pub fn both_mut(&mut self, row: usize) -> (&mut Record, &mut Walker) {
        self.both_at_mut(self.slot(row))
    }

    #[inline]
    pub fn both_at_mut(&mut self, slot: usize) -> (&mut Record, &mut Walker) {
        let walker = &mut self.walkers[slot];
        (&mut self.records[walker.row as usize], walker)
    }

    pub fn all_mut(&mut self) -> (&mut [Record], &mut [Walker]) {
        (&mut self.records, &mut self.walkers)
    }

    pub fn walkers_mut(&mut self) -> &mut [Walker] {
        &mut self.walkers
    }

    #[inline]
    pub fn note_speed(&mut self, speed: f32) {
        self.top_speed = self.top_speed.max(speed);
    }

    pub fn set_hidden(&mut self, row: usize, is_hidden: bool) {
        self.draw_records[row].is_hidden = is_hidden;
    }

    pub fn set_absence(&mut self, row: usize, absence: u8) {
        self.draw_records[row].absence = absence;
    }

    pub fn set_role(&mut self, row: usize, role: u32) {
        (self.records[row].who.role, self.draw_records[row].role) = (role, role);
    }

    pub fn renumber_roles(&mut self, new: &[u32]) {
        for (record, drawn) in self.records.iter_mut().zip(&mut self.draw_records) {
            drawn.role = new[drawn.role as usize];
            record.who.role = drawn.role;
        }
    }

    /// Calls `visit` with each who was changed since the last tick, and their slot.
    pub fn drain_touched(&mut self, mut visit: impl FnMut(usize, &mut Walker)) {
        for slot in self.touched.drain(..).map(|slot| slot as usize) {
            self.walkers[slot].is_touched = false;
            visit(slot, &mut self.walkers[slot]);
        }
    }

    /// Sorts everyone into `grid`, and returns the highest speed at full detail.
    pub fn sort(&mut self, grid: &mut Grid, team: Team, bounds: Rect) -> f32 {
        let fastest;
        [fastest, self.top_speed] = grid.sort(team, &mut self.walkers, &mut self.slots, bounds);
        self.strays.clear();
        fastest
    }

    /// The same for one strip of it, with the highest speed of all too, and whether everyone has to be sorted soon.
    pub fn sort_strip(&mut self, grid: &mut Grid, team: Team, strip: usize) -> ([f32; 2], bool) {
        let (speeds, has_left) = grid.sort_strip(team, &mut self.walkers, &self.slots, strip);
        self.note_speed(speeds[1]);
        (speeds, has_left)
    }

    /// Whether anyone has come, gone or been put elsewhere since the last sort of all.
    pub fn has_newcomers(&self) -> bool {
        self.strays.count() > 0 || self.walkers.len() != self.count()
    }
}
