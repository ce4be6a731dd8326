//! The instances of one mesh. Each person keeps their slot from one filling to the next, since a renderer takes
//! motion from what a slot held before.

use gentio_core::Id;
use glam::Vec3;
use rustc_hash::FxHashMap;

/// With more than one slot in so many empty, a few people move down from the last ones in each filling.
const HOLES: usize = 8;
const MOVERS: usize = 32;

/// Each instance has `FLOATS` numbers. All are 0 in an empty slot.
#[derive(Default)]
pub struct Batch<const FLOATS: usize> {
    pub instances: Vec<[f32; FLOATS]>,
    /// The corners of a box that holds them.
    pub low: Vec3,
    pub high: Vec3,
    /// For each slot, whose it is and whether they have been put there in this filling.
    owners: Vec<Option<(Id, bool)>>,
    slot_of: FxHashMap<Id, usize>,
    /// Those that were empty in the last filling, the lowest last.
    free: Vec<usize>,
    has_changed: bool,
}

impl<const FLOATS: usize> Batch<FLOATS> {
    /// Those of the slots that are not empty.
    pub fn people(&self) -> impl Iterator<Item = &[f32; FLOATS]> {
        self.instances.iter().zip(&self.owners).filter(|it| it.1.is_some()).map(|it| it.0)
    }

    /// Whether it has changed since the last call.
    pub fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    pub(crate) fn begin(&mut self) {
        (self.low, self.high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        if self.free.len() * HOLES > self.owners.len() {
            let movers = self.free.len().min(self.owners.len().div_ceil(MOVERS));
            for (id, _) in self.owners.iter_mut().rev().take(movers).filter_map(Option::take) {
                self.slot_of.remove(&id);
            }
        }
    }

    /// All of the instance is within `reach` metres of `feet`.
    #[inline]
    pub(crate) fn put(&mut self, id: Id, instance: [f32; FLOATS], feet: Vec3, reach: f32) {
        let slot = *self.slot_of.entry(id).or_insert_with(|| self.free.pop().unwrap_or(self.owners.len()));
        if slot == self.owners.len() {
            self.owners.push(None);
            self.instances.push([0.0; FLOATS]);
        }
        self.has_changed = self.has_changed || self.instances[slot] != instance;
        (self.instances[slot], self.owners[slot]) = (instance, Some((id, true)));
        (self.low, self.high) = (self.low.min(feet - reach), self.high.max(feet + reach));
    }

    /// Empties the slots of those who were not put since [`Self::begin`].
    pub(crate) fn end(&mut self) {
        let (slots, mut used) = (self.owners.len(), 0);
        self.free.clear();
        for (slot, owner) in self.owners.iter_mut().enumerate().rev() {
            if let Some((_, was_put @ true)) = owner {
                (*was_put, used) = (false, used.max(slot + 1));
                continue;
            }
            owner.take().into_iter().for_each(|(id, _)| _ = self.slot_of.remove(&id));
            self.has_changed |= std::mem::replace(&mut self.instances[slot], [0.0; FLOATS]) != [0.0; FLOATS];
            self.free.extend((used > 0).then_some(slot));
        }
        self.has_changed |= used < slots;
        self.owners.truncate(used);
        self.instances.truncate(used);
        if 4 * used < self.instances.capacity() {
            self.instances.shrink_to(2 * used);
            self.owners.shrink_to(2 * used);
            self.slot_of.shrink_to(2 * used);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(batch: &mut Batch<1>, ids: impl Iterator<Item = Id>) -> Vec<Id> {
        batch.begin();
        ids.for_each(|id| batch.put(id, [id as f32], Vec3::ZERO, 0.0));
        batch.end();
        batch.instances.iter().map(|it| it[0] as Id).collect()
    }

    #[test]
    fn a_slot_is_empty_for_a_filling_before_another_has_it() {
        let (mut batch, mut before) = (Batch::default(), Vec::new());
        for turn in 0..200 {
            let ids: Vec<Id> = (1..500).rev().filter(|id| (id * 7 + turn) % 90 > turn / 3).collect();
            let now = fill(&mut batch, ids.iter().copied());
            assert!(now.iter().zip(&before).all(|(&a, &b)| a == b || a == 0 || b == 0), "in turn {turn}");
            assert_eq!(batch.people().count(), ids.len());
            assert!(ids.iter().all(|id| now.contains(id)));
            before = now;
        }
    }

    #[test]
    fn holes_close_by_degrees_and_then_nothing_changes() {
        let mut batch = Batch::default();
        fill(&mut batch, 1..=1000);
        (0..100).for_each(|_| _ = fill(&mut batch, 901..=1000));
        assert!(batch.take_change() && batch.instances.len() < 115, "{}", batch.instances.len());
        fill(&mut batch, 901..=1000);
        assert!(!batch.take_change());
    }
}
