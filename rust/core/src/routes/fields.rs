//! The store of distance fields: one ring of bounded size, in which new fields overwrite the oldest.

use crate::ground::Ground;

/// The ring holds this many fields that cover the whole ground, within the bounds below.
const WHOLE_FIELDS: usize = 128;
const FEWEST_STEPS: usize = 1 << 18;
const MOST_STEPS: usize = 1 << 23;
const PER_DESTINATION: usize = 256;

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

impl Fields {
    pub fn new(ground: &Ground) -> Self {
        let nodes = ground.nodes.count();
        let size = (WHOLE_FIELDS * nodes).clamp(FEWEST_STEPS, MOST_STEPS).max(2 * nodes);
        // Reserved, not filled: the system lends the pages as they are written.
        Self { ring: Vec::with_capacity(size), size, ..Self::default() }
    }

    /// Widens the ring, so that each of so many destinations can keep a path.
    pub fn make_room_for(&mut self, destinations: usize) {
        if self.size < (destinations * PER_DESTINATION).min(MOST_STEPS) {
            self.size = (2 * self.size).min(MOST_STEPS);
            self.ring.reserve_exact(self.size - self.ring.len());
        }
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
        if (self.lap, self.next) > (field.lap + 1, field.start) {
            return None;
        }
        let steps = &self.ring[field.start..][..field.length];
        steps.binary_search_by_key(&node, |step| step.node).ok().map(|index| steps[index])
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
