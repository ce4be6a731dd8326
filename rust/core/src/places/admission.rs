//! Who is in a place, and who waits for room in it.

use std::collections::VecDeque;

use glam::{Vec2, Vec3Swizzles};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Post;
use crate::world::Id;

/// The longest queue is half the capacity, within these bounds.
const QUEUE: [usize; 2] = [3, 24];

#[derive(Default)]
pub(crate) struct Admission {
    capacity: usize,
    longest_queue: usize,
    /// The visitors, and those who have been promised room.
    pub booked: usize,
    /// At a line, in the order in which they came.
    pub visitors: IndexSet<Id, FxBuildHasher>,
    /// Longest waiting first.
    pub queue: VecDeque<Id>,
    /// For each post, whether someone holds it.
    pub taken: Vec<bool>,
    /// Those who flee by this exit and are held up on the way.
    pub jammed: u32,
}

impl Admission {
    /// `expected` is the most visitors that are likely. Those who wait for room in a `line` stand on in it.
    pub fn resize(&mut self, capacity: usize, expected: usize, line: Option<usize>) {
        self.capacity = capacity;
        self.longest_queue =
            line.map_or((capacity / 2).clamp(QUEUE[0], QUEUE[1]), |posts| posts.saturating_sub(capacity));
        // A hash table that is over half full grows as people come and go.
        self.visitors.reserve((2 * capacity.min(expected) + 2).saturating_sub(self.visitors.len()));
        self.queue.reserve(self.longest_queue.saturating_sub(self.queue.len()));
    }

    pub fn clear(&mut self) {
        (self.booked, self.jammed) = (0, 0);
        self.visitors.clear();
        self.queue.clear();
        self.taken.fill(false);
    }

    /// Whether there is room for `id` once those ahead in the queue have theirs.
    pub fn has_room_for(&self, id: Id) -> bool {
        let ahead = self.queue.iter().take_while(|&&waiting| waiting != id).count();
        self.booked + ahead < self.capacity
    }

    /// Takes the best free post for someone at `from`. A circle that has begun comes before a new one.
    pub fn claim(&mut self, posts: &[Post], from: Vec2) -> Option<u16> {
        const COMPANY: f32 = 1000.0;
        let cost = |&index: &usize| {
            let post = &posts[index];
            post.spot.at.distance(from) + post.drawback - COMPANY * f32::from(self.company_at(post) > 0)
        };
        let free = (0..posts.len()).filter(|&index| !self.taken[index]);
        let best = free.min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
        self.taken[best] = true;
        Some(best as u16)
    }

    /// Gives up the post that is `held` for the free one that is nearest to `at`.
    pub fn trade_for_nearest(&mut self, held: u16, posts: &[Post], at: Vec2) -> u16 {
        self.taken[usize::from(held)] = false;
        let gap =
            |&index: &usize| posts[index].seat.map_or(posts[index].spot.at, |seat| seat.xz()).distance(at);
        let free = (0..posts.len()).filter(|&index| !self.taken[index]);
        let nearest = free.min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(held.into());
        self.taken[nearest] = true;
        nearest as u16
    }

    /// How many hold a post in the circle of `post`.
    pub fn company_at(&self, post: &Post) -> usize {
        self.taken[post.circle[0].into()..post.circle[1].into()].iter().filter(|&&it| it).count()
    }

    pub fn is_queue_full(&self) -> bool {
        self.queue.len() >= self.longest_queue
    }
}
