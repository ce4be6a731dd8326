//! The store of distance fields: one ring of bounded size, in which new fields overwrite the oldest.

use serde::{Deserialize, Serialize};

use crate::nav::ground::Ground;

/// The ring holds this many fields that cover the whole ground, within the bounds below.
const WHOLE_FIELDS: usize = 128;
const FEWEST_STEPS: usize = 1 << 18;
const MOST_STEPS: usize = 1 << 23;
const PER_DESTINATION: usize = 256;

/// The way on from one node.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Step {
    pub node: u32,
    /// The corner to walk straight to, or `TARGET`.
    pub next: u32,
    /// What is left, in metres of the cheapest ground.
    pub distance: f32,
    /// Whether `next` is the other end of a link.
    pub is_link: bool,
}

/// A handle to stored steps.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Field {
    /// How often the ring had gone round, which tells whether this field has been overwritten.
    lap: u64,
    start: usize,
    length: usize,
    /// The node at which the person who asked for it joins it.
    pub entry: Option<u32>,
}

impl Field {
    pub const NONE: Self = Self { lap: 0, start: 0, length: 0, entry: None };
}

#[derive(Default)]
pub(super) struct Fields {
    ring: Vec<Step>,
    size: usize,
    lap: u64,
    /// Where the next field goes.
    next: usize,
}

/// The ring, with only the fields that are in use.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedFields {
    size: usize,
    filled: usize,
    lap: u64,
    next: usize,
    /// Each with its start.
    runs: Vec<(usize, Vec<Step>)>,
}

impl SavedFields {
    pub fn holds(&self, field: Field) -> bool {
        field.lap <= self.lap && field.start.saturating_add(field.length) <= self.filled
    }

    pub fn fits(&self, ground: &Ground, is_step: impl Fn(&Step) -> bool) -> bool {
        let least = 2 * ground.nodes.count();
        (least.max(FEWEST_STEPS)..=least.max(MOST_STEPS)).contains(&self.size)
            && self.next <= self.filled
            && self.filled <= self.size
            && self.lap < 1 << 60
            && self.runs.iter().all(|(start, steps)| {
                start.saturating_add(steps.len()) <= self.filled && steps.iter().all(&is_step)
            })
    }
}

impl Fields {
    pub fn saved(&self, in_use: impl Iterator<Item = Field>) -> SavedFields {
        let runs = in_use.filter_map(|field| Some((field.start, self.steps(field)?.to_vec()))).collect();
        SavedFields { size: self.size, filled: self.ring.len(), lap: self.lap, next: self.next, runs }
    }

    pub fn restore(&mut self, SavedFields { size, filled, lap, next, runs }: SavedFields) {
        *self = Self { ring: Vec::with_capacity(size), size, lap, next };
        self.ring.resize(filled, Step::default());
        runs.into_iter().for_each(|(start, steps)| self.ring[start..][..steps.len()].copy_from_slice(&steps));
    }

    pub fn new(ground: &Ground) -> Self {
        let nodes = ground.nodes.count();
        let size = (WHOLE_FIELDS * nodes).clamp(FEWEST_STEPS, MOST_STEPS).max(2 * nodes);
        // Reserved, not filled: the system lends the pages as they are written.
        Self { ring: Vec::with_capacity(size), size, ..Self::default() }
    }

    /// Widens the ring, so that each of so many destinations can keep a path.
    pub fn make_room_for(&mut self, destinations: usize) {
        self.size = self.size_for(destinations);
        self.ring.reserve_exact(self.size - self.ring.len());
    }

    /// What that would allocate.
    pub fn bytes_for(&self, destinations: usize) -> usize {
        let size = self.size_for(destinations);
        if size > self.size { size * size_of::<Step>() } else { 0 }
    }

    fn size_for(&self, destinations: usize) -> usize {
        let mut size = self.size;
        while size < (destinations * PER_DESTINATION).min(MOST_STEPS) {
            size = (2 * size).min(MOST_STEPS);
        }
        size
    }

    /// Stores `steps`, which are in order of their nodes.
    pub fn store(&mut self, steps: impl ExactSizeIterator<Item = Step>, entry: Option<u32>) -> Field {
        let length = steps.len();
        if self.next + length > self.size {
            (self.lap, self.next) = (self.lap + 1, 0);
        }
        let field = Field { lap: self.lap, start: self.next, length, entry };
        self.next += length;
        self.ring.resize(self.ring.len().max(self.next), Step::default());
        for (slot, step) in self.ring[field.start..].iter_mut().zip(steps) {
            *slot = step;
        }
        field
    }

    /// None if the field does not reach `node`, or has been overwritten.
    pub fn step(&self, field: Field, node: u32) -> Option<Step> {
        let steps = self.steps(field)?;
        steps.binary_search_by_key(&node, |step| step.node).ok().map(|index| steps[index])
    }

    fn steps(&self, field: Field) -> Option<&[Step]> {
        ((self.lap, self.next) <= (field.lap + 1, field.start))
            .then(|| &self.ring[field.start..][..field.length])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_field_is_forgotten_and_never_misread() {
        let mut fields = Fields { size: 10, ..Fields::default() };
        let [first, second, third] = [1, 2, 3]
            .map(|next| fields.store((0..4).map(|node| Step { node, next, ..Step::default() }), None));
        let next = |field| fields.step(field, 2).map(|step| step.next);
        assert_eq!([next(first), next(second), next(third)], [None, Some(2), Some(3)]);
    }
}
