//! Who is in a place, and who waits for room in it.

use std::collections::VecDeque;

use crate::world::Id;

/// The longest queue is half the capacity, within these bounds.
const QUEUE: [usize; 2] = [3, 24];

#[derive(Default)]
pub(crate) struct Admission {
    capacity: usize,
    /// The visitors, and those who have been promised room.
    pub booked: usize,
    pub visitors: Vec<Id>,
    /// Longest waiting first.
    pub queue: VecDeque<Id>,
}

impl Admission {
    /// `expected` is the most visitors that are likely.
    pub fn resize(&mut self, capacity: usize, expected: usize) {
        self.capacity = capacity;
        self.visitors.reserve(capacity.min(expected).saturating_sub(self.visitors.len()));
        self.queue.reserve(QUEUE[1] - self.queue.len());
    }

    /// Whether there is room for `id` once those ahead in the queue have theirs.
    pub fn has_room_for(&self, id: Id) -> bool {
        let ahead = self.queue.iter().take_while(|&&waiting| waiting != id).count();
        self.booked + ahead < self.capacity
    }

    pub fn is_queue_full(&self) -> bool {
        self.queue.len() >= (self.capacity / 2).clamp(QUEUE[0], QUEUE[1])
    }
}
