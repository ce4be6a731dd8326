//! Who is in each place, and who waits for room in it.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::claims::{Claim, Claims};
use super::vacancies::{Holders, Vacancies};
use super::{Activity, Post, Site};
use crate::base::Id;

/// The longest queue is half the capacity, within these bounds.
const QUEUE: [usize; 2] = [3, 24];

#[derive(Default)]
pub(crate) struct Attendance {
    /// One for each site.
    admissions: Vec<Admission>,
    /// What the level's other crowds hold, and whether each goes before this one.
    others: Vec<(Arc<Claims>, bool)>,
}

impl Attendance {
    /// Follows sites that were laid out anew. `renumbered` has the present number of each former one. Posts have to be
    /// held again after.
    pub fn fit(&mut self, sites: &[Site], renumbered: &[Option<u32>]) {
        let former =
            std::mem::replace(&mut self.admissions, sites.iter().map(|_| Admission::default()).collect());
        for (admission, site) in former.into_iter().zip(renumbered) {
            site.iter().zip([admission]).for_each(|(&site, admission)| self[site] = admission);
        }
        for (admission, site) in self.admissions.iter_mut().zip(sites) {
            admission.fit(site);
            admission.share(site, &self.others);
        }
    }

    pub fn claims(&self, sites: &[Site], rank: Id) -> Claims {
        let in_use = self.admissions.iter().zip(sites).filter(|it| it.0.booked > 0);
        let places = in_use.map(|(admission, site)| {
            let posts = admission.posts.holders().iter().map(|it| it.own).collect();
            (site.place.key, Claim { booked: admission.booked, posts })
        });
        Claims { rank, places: places.collect() }
    }

    /// Leaves to the level's `others` what they hold. Says whether anyone of this crowd has to give way for it.
    pub fn share(&mut self, sites: &[Site], rank: Id, others: impl Iterator<Item = Arc<Claims>>) -> bool {
        let was_alone = self.others.is_empty();
        self.others.clear();
        self.others.extend(others.map(|it| (it.clone(), it.rank < rank)));
        if was_alone && self.others.is_empty() {
            return false;
        }
        let all = self.admissions.iter_mut().zip(sites);
        all.fold(false, |is_contested, (admission, site)| admission.share(site, &self.others) | is_contested)
    }
}

impl Index<u32> for Attendance {
    type Output = Admission;

    #[inline]
    fn index(&self, site: u32) -> &Admission {
        &self.admissions[site as usize]
    }
}

impl IndexMut<u32> for Attendance {
    fn index_mut(&mut self, site: u32) -> &mut Admission {
        &mut self.admissions[site as usize]
    }
}

#[derive(Default)]
pub(crate) struct Admission {
    capacity: usize,
    longest_queue: usize,
    is_line: bool,
    booked: usize,
    /// By the level's other crowds, and by those of them that go first.
    booked_by_others: usize,
    booked_by_seniors: usize,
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

    /// Says whether anyone may have to give way. Nobody is put out of doors for it.
    fn share(&mut self, site: &Site, others: &[(Arc<Claims>, bool)]) -> bool {
        let claims =
            others.iter().filter_map(|(it, is_senior)| Some((it.places.get(&site.place.key)?, *is_senior)));
        let former =
            std::mem::replace(&mut self.booked_by_others, claims.clone().map(|it| it.0.booked).sum());
        self.booked_by_seniors = claims.clone().filter(|it| it.1).map(|it| it.0.booked).sum();
        if former == 0 && self.booked_by_others == 0 {
            return false;
        }
        let count = self.posts.holders().len();
        for post in (0..=u16::MAX).take(count) {
            self.posts.set_holders(
                post,
                Holders { own: self.posts.holders()[usize::from(post)].own, ..Holders::default() },
            );
        }
        for (claim, is_senior) in claims.filter(|it| it.0.posts.len() == count) {
            for (post, _) in (0..=u16::MAX).zip(&claim.posts).filter(|it| *it.1) {
                let held = self.posts.holders()[usize::from(post)];
                self.posts
                    .set_holders(post, Holders { other: true, senior: held.senior || is_senior, ..held });
            }
        }
        !site.is_door() && (self.is_overbooked() || self.posts.holders().iter().any(|it| it.own && it.senior))
    }

    /// Whether a crowd that goes first holds this post too.
    pub fn is_contested(&self, post: u16) -> bool {
        self.posts.holders()[usize::from(post)].senior
    }

    /// Whether it has promised room that such a crowd has.
    pub fn is_overbooked(&self) -> bool {
        self.booked_by_seniors > 0 && self.booked > self.capacity.saturating_sub(self.booked_by_seniors)
    }

    /// The visitors, and those who have been promised room, of every crowd.
    pub fn booked(&self) -> usize {
        self.booked + self.booked_by_others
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
        self.booked() + self.queue.len() + self.coming as usize
    }

    pub fn count_coming(&mut self, change: i32) {
        self.coming = self.coming.saturating_add_signed(change);
    }

    /// Whether there is room for `id` once those ahead in the queue have theirs.
    pub fn has_room_for(&self, id: Id) -> bool {
        let ahead = self.queue.iter().take_while(|&&waiting| waiting != id).count();
        self.booked() + ahead < self.capacity
    }

    pub fn is_queue_full(&self) -> bool {
        self.queue.len() >= self.longest_queue
    }

    /// Whether there is room neither in it nor in its queue.
    pub fn is_full(&self) -> bool {
        self.is_queue_full() && self.booked() + self.queue.len() >= self.capacity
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
        (usize::from(post) < self.posts.holders().len()).then(|| self.posts.set(post, true)).is_some()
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
        self.posts.holders()[post.circle[0].into()..post.circle[1].into()]
            .iter()
            .filter(|it| it.any())
            .count()
    }
}
