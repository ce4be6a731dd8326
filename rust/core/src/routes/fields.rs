//! The store of distance fields: one ring of fixed size, in which new fields overwrite the oldest.

use crate::ground::Ground;

/// The ring holds this many fields that cover the whole ground, within the bounds below.
const WHOLE_FIELDS: usize = 128;
const FEWEST_STEPS: usize = 1 << 18;
const MOST_STEPS: usize = 1 << 23;

/// The way on from one node.
#[derive(Clone, Copy, Debug, Default)]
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
#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    /// Counts every step ever stored, so it tells whether this field has been overwritten.
    start: u64,
    length: usize,
    /// The node at which the person who asked for it joins it.
    pub entry: Option<u32>,
}

impl Field {
    pub const NONE: Self = Self { start: 0, length: 0, entry: None };
}

#[derive(Default)]
pub(super) struct Fields {
    ring: Vec<Step>,
    size: usize,
    stored: u64,
}

impl Fields {
    pub fn new(ground: &Ground) -> Self {
        let nodes = ground.nodes.count();
        let size = (WHOLE_FIELDS * nodes).clamp(FEWEST_STEPS, MOST_STEPS).max(2 * nodes);
        // Reserved, not filled: the system lends the pages as they are written.
        Self { ring: Vec::with_capacity(size), size, stored: 0 }
    }

    /// Stores `steps`, which are in order of their nodes.
    pub fn store(&mut self, steps: impl ExactSizeIterator<Item = Step>, entry: Option<u32>) -> Field {
        let length = steps.len();
        if self.offset(self.stored) + length > self.size {
            self.stored = self.stored.next_multiple_of(self.size as u64);
        }
        let field = Field { start: self.stored, length, entry };
        let offset = self.offset(field.start);
        self.ring.resize(self.ring.len().max(offset + length), Step::default());
        for (slot, step) in self.ring[offset..].iter_mut().zip(steps) {
            *slot = step;
        }
        self.stored += length as u64;
        field
    }

    /// None if the field does not reach `node`, or has been overwritten.
    pub fn step(&self, field: Field, node: u32) -> Option<Step> {
        if field.length == 0 || self.stored > field.start + self.size as u64 {
            return None;
        }
        let steps = &self.ring[self.offset(field.start)..][..field.length];
        steps.binary_search_by_key(&node, |step| step.node).ok().map(|index| steps[index])
    }

    fn offset(&self, position: u64) -> usize {
        (position % self.size as u64) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_field_is_forgotten_and_never_misread() {
        let mut fields = Fields { ring: Vec::new(), size: 10, stored: 0 };
        let [first, second, third] = [1, 2, 3]
            .map(|next| fields.store((0..4).map(|node| Step { node, next, ..Step::default() }), None));
        let next = |field| fields.step(field, 2).map(|step| step.next);
        assert_eq!([next(first), next(second), next(third)], [None, Some(2), Some(3)]);
    }
}
