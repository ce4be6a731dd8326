//! The store of distance fields: one ring of bounded size, in which new fields overwrite the oldest.

use serde::{Deserialize, Serialize};

use super::TARGET;
use crate::base::plan::Rect;
use crate::nav::ground::{Change, Ground, Spot};

/// The ring holds this many fields that cover the whole ground, within the bounds below.
const WHOLE_FIELDS: usize = 128;
const FEWEST_STEPS: usize = 1 << 18;
const MOST_STEPS: usize = 1 << 23;
const PER_DESTINATION: usize = 256;

/// The way on from one node.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Step {
    pub node: u32,
    /// The corner to walk straight to, or `TARGET`. At the end of a stage, the node itself.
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
    /// That of the ground when it was made. Its steps on tiles that have changed since are void.
    generation: u32,
    /// Not if it is from a save, whose steps have to be checked.
    #[serde(skip)]
    is_trusted: bool,
    /// Round its nodes and its destination.
    area: Rect,
}

impl Field {
    pub const NONE: Self = Self {
        lap: 0,
        start: 0,
        length: 0,
        entry: None,
        generation: 0,
        is_trusted: false,
        area: Rect::EMPTY,
    };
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
    pub fn holds(&self, field: Field, ground: &Ground) -> bool {
        field.generation <= ground.generation()
            && field.lap <= self.lap
            && field.start.saturating_add(field.length) <= self.filled
    }

    pub fn fits(&self, ground: &Ground) -> bool {
        let least = 2 * ground.summary().nodes;
        let is_sound = |step: &Step| step.distance >= 0.0 && !(step.is_link && step.next == TARGET);
        (least.max(FEWEST_STEPS)..=(2 * least).max(MOST_STEPS)).contains(&self.size)
            && self.next <= self.filled
            && self.filled <= self.size
            && self.lap < 1 << 60
            && self.runs.iter().all(|(start, steps)| {
                start.saturating_add(steps.len()) <= self.filled && steps.iter().all(is_sound)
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

    pub fn fit(&mut self, ground: &Ground) {
        let nodes = ground.summary().nodes;
        let wanted = (WHOLE_FIELDS * nodes).clamp(FEWEST_STEPS, MOST_STEPS).max(2 * nodes);
        if self.size < (wanted / 2).max(2 * nodes) || self.size == 0 {
            // Reserved, not filled: the system lends the pages as they are written.
            self.size = wanted;
            self.ring.reserve_exact(wanted - self.ring.len());
        }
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
            size = (size + size / 2).min(MOST_STEPS);
        }
        size
    }

    /// Stores `steps`, which are in order of their nodes, of this generation of the ground and within this area.
    pub fn store(
        &mut self,
        steps: impl ExactSizeIterator<Item = Step>,
        entry: Option<u32>,
        (generation, area): (u32, Rect),
    ) -> Field {
        let length = steps.len();
        if self.next + length > self.size {
            (self.lap, self.next) = (self.lap + 1, 0);
        }
        let field =
            Field { lap: self.lap, start: self.next, length, entry, generation, is_trusted: true, area };
        self.next += length;
        self.ring.resize(self.ring.len().max(self.next), Step::default());
        for (slot, step) in self.ring[field.start..].iter_mut().zip(steps) {
            *slot = step;
        }
        field
    }

    /// None if the field does not reach `node`, has been overwritten, or the ground has changed there.
    #[inline]
    pub fn step(&self, ground: &Ground, field: Field, node: u32) -> Option<Step> {
        let is_current = |node: u32| ground.has_node_of(node, field.generation);
        let is_fresh = field.is_trusted && field.generation == ground.generation();
        self.find(field, node)
            .filter(|step| is_fresh || is_current(node) && (step.next == TARGET || is_current(step.next)))
    }

    /// Whether any of its legs, which lead to `target`, lies where the ground has changed.
    pub fn crosses(&self, ground: &Ground, field: Field, target: Spot, change: &Change) -> bool {
        let at =
            |node: u32| if (node as usize) < ground.ids() { ground.node(node).spot.at } else { target.at };
        let mut areas = change.areas.iter().filter(|area| area.meets(field.area));
        let steps = self.steps(field).unwrap_or_default();
        areas.any(|area| steps.iter().any(|step| area.meets_segment([step.node, step.next].map(at))))
    }

    fn find(&self, field: Field, node: u32) -> Option<Step> {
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
        let [first, second, third] = [1, 2, 3].map(|next| {
            fields.store((0..4).map(|node| Step { node, next, ..Step::default() }), None, (0, Rect::EMPTY))
        });
        let next = |field| fields.find(field, 2).map(|step| step.next);
        assert_eq!([next(first), next(second), next(third)], [None, Some(2), Some(3)]);
    }
}
