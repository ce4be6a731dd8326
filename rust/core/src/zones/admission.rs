//! Who is in each place, and who waits for room in it.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};

use glam::{Vec2, Vec3Swizzles};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::vacancies::Vacancies;
use super::{Activity, Post, Site};
use crate::base::Id;

/// The longest queue is half the capacity, within these bounds.
const QUEUE: [usize; 2] = [3, 24];

/// One admission for each site.
#[derive(Default)]
pub(crate) struct Attendance(Vec<Admission>);

impl Attendance {
    /// Follows sites that were laid out anew. `renumbered` has the present number of each former one. Posts have to be
    /// held again after.
    pub fn fit(&mut self, sites: &[Site], renumbered: &[Option<u32>]) {
        let former = std::mem::replace(&mut self.0, sites.iter().map(|_| Admission::default()).collect());
        for (admission, site) in former.into_iter().zip(renumbered) {
            site.iter().zip([admission]).for_each(|(&site, admission)| self[site] = admission);
        }
        self.0.iter_mut().zip(sites).for_each(|(admission, site)| admission.fit(site));
    }
}

impl Index<u32> for Attendance {
    type Output = Admission;

    #[inline]
    fn index(&self, site: u32) -> &Admission {
        &self.0[site as usize]
    }
}

impl IndexMut<u32> for Attendance {
    fn index_mut(&mut self, site: u32) -> &mut Admission {
        &mut self.0[site as usize]
    }
}

#[derive(Default)]
pub(crate) struct Admission {
    capacity: usize,
    longest_queue: usize,
    is_line: bool,
    booked: usize,
    visitors: IndexSet<Id, FxBuildHasher>,
    queue: VecDeque<Id>,
    posts: Vacancies,
    jammed: u32,
    coming: u32,
}

impl Admission {
    /// Those who wait for room in a line stand on in it.
    fn fit(&mut self, site: &Site) {
        (self.capacity, self.is_line) = (site.capacity, site.place.activity == Activity::Queue);
        self.longest_queue = match self.is_line {
            true => site.posts.len().saturating_sub(site.capacity),
            false => (site.capacity / 2).clamp(QUEUE[0], QUEUE[1]),
        };
        (self.posts, self.jammed, self.coming) = (Vacancies::new(&site.posts), 0, 0);
        // A hash table that is over half full grows as people come and go.
        self.visitors
            .reserve((2 * site.capacity.min(site.most_expected) + 2).saturating_sub(self.visitors.len()));
        self.queue.reserve(self.longest_queue.saturating_sub(self.queue.len()));
    }

    /// The visitors, and those who have been promised room.
    pub fn booked(&self) -> usize {
        self.booked
    }

    /// At a line, in the order in which they came.
    pub fn visitors(&self) -> &IndexSet<Id, FxBuildHasher> {
        &self.visitors
    }

    /// Longest waiting first.
    pub fn queue(&self) -> &VecDeque<Id> {
        &self.queue
    }

    /// Those who flee by this exit and are held up on the way.
    pub fn jammed(&self) -> u32 {
        self.jammed
    }

    pub fn count_jammed(&mut self, change: i32) {
        self.jammed = self.jammed.saturating_add_signed(change);
    }

    /// Those who are in it, wait for it or are on their way.
    pub fn load(&self) -> usize {
        self.booked + self.queue.len() + self.coming as usize
    }

    pub fn count_coming(&mut self, change: i32) {
        self.coming = self.coming.saturating_add_signed(change);
    }

    /// Whether there is room for `id` once those ahead in the queue have theirs.
    pub fn has_room_for(&self, id: Id) -> bool {
        let ahead = self.queue.iter().take_while(|&&waiting| waiting != id).count();
        self.booked + ahead < self.capacity
    }

    pub fn is_queue_full(&self) -> bool {
        self.queue.len() >= self.longest_queue
    }

    /// Whether there is room neither in it nor in its queue.
    pub fn is_full(&self) -> bool {
        self.is_queue_full() && self.booked + self.queue.len() >= self.capacity
    }

    pub fn join_queue(&mut self, id: Id) {
        self.queue.push_back(id);
    }

    pub fn leave_queue(&mut self, id: Id) {
        self.queue.retain(|&waiting| waiting != id);
    }

    pub fn book(&mut self) {
        self.booked += 1;
    }

    /// Gives the room back, and the post that went with it.
    pub fn cancel(&mut self, post: Option<u16>) {
        self.booked -= 1;
        post.into_iter().for_each(|post| self.posts.set(post, false));
    }

    pub fn begin_stay(&mut self, id: Id) {
        self.visitors.insert(id);
    }

    pub fn end_stay(&mut self, id: Id) {
        _ = if self.is_line { self.visitors.shift_remove(&id) } else { self.visitors.swap_remove(&id) };
    }

    /// Takes the best free post for someone at `from`. A circle that has begun comes before a new one. A line has
    /// none to take.
    pub fn claim(&mut self, posts: &[Post], from: Vec2) -> Option<u16> {
        const COMPANY: f32 = 1000.0;
        let cost = |index: u16| {
            let post = &posts[usize::from(index)];
            post.spot.at.distance(from) + post.drawback - COMPANY * f32::from(self.company_at(post) > 0)
        };
        let has_circles = posts.first().filter(|_| !self.is_line)?.circle != [0; 2];
        let best = self.posts.cheapest(from, if has_circles { COMPANY } else { 0.0 }, cost)?;
        self.posts.set(best, true);
        Some(best)
    }

    /// Takes this post, and says whether there is such a one.
    pub fn hold(&mut self, post: u16) -> bool {
        (usize::from(post) < self.posts.taken().len()).then(|| self.posts.set(post, true)).is_some()
    }

    /// Gives up the post that is `held` for the free one that is nearest to `at`.
    pub fn trade_for_nearest(&mut self, held: u16, posts: &[Post], at: Vec2) -> u16 {
        self.posts.set(held, false);
        let gap = |index: u16| {
            let post = &posts[usize::from(index)];
            post.seat.map_or(post.spot.at, |seat| seat.xz()).distance(at)
        };
        let nearest = self.posts.cheapest(at, 0.0, gap).unwrap_or(held);
        self.posts.set(nearest, true);
        nearest
    }

    /// How many hold a post in the circle of `post`.
    pub fn company_at(&self, post: &Post) -> usize {
        self.posts.taken()[post.circle[0].into()..post.circle[1].into()].iter().filter(|&&it| it).count()
    }
}
