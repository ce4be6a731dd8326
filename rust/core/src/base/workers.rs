//! Runs a stage over arrays on several threads. Each item is written by one thread and stages
//! read only what earlier stages wrote, so the division of the work cannot change the result.

use std::ops::Range;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::threads;

/// Items that one thread takes at a time.
const BATCH: usize = 512;
/// Below this many people, waking threads costs more than it saves.
const FEWEST_FOR_THREADS: usize = 1500;

/// The threads of one crowd.
#[derive(Default)]
pub(crate) struct Workers {
    count: usize,
    pool: Option<ThreadPool>,
}

impl Workers {
    /// Uses `count` threads from now on; 0 is as many as are useful. If the system refuses to start
    /// them, the calling thread does the work, with the same result.
    pub fn resize(&mut self, count: usize) {
        let count = if count == 0 || !threads::are_allowed() { threads::useful() } else { count };
        if count != self.count {
            let builder = ThreadPoolBuilder::new()
                .thread_name(|index| format!("gentio-{index}"))
                .start_handler(|_| give_way());
            self.pool = (count > 1).then(|| builder.num_threads(count).build().ok()).flatten();
            self.count = count;
        }
    }

    /// What `work` makes of consecutive ranges that cover so many `people`, in order.
    pub fn map_ranges<T: Send>(&self, people: usize, work: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
        const RANGE: usize = 4 * BATCH;
        let part = |index: usize| work(index * RANGE..people.min((index + 1) * RANGE));
        match &self.pool {
            Some(pool) if people > 2 * RANGE => {
                pool.install(|| (0..people.div_ceil(RANGE)).into_par_iter().map(part).collect())
            }
            _ => (0..people.div_ceil(RANGE)).map(part).collect(),
        }
    }

    /// Calls `work` with the team that suits a crowd of `people`.
    pub fn run(&self, people: usize, work: impl FnOnce(Team) + Send) {
        match &self.pool {
            Some(pool) if people >= FEWEST_FOR_THREADS => pool.install(|| work(Team::Pool)),
            _ => work(Team::Alone),
        }
    }
}

/// Has the game's own thread go before this one. On Linux it would else wait for some milliseconds when all cores tick.
fn give_way() {
    #[cfg(target_os = "linux")]
    rustix::process::nice(10).ok();
}

/// Who does the work of this tick.
#[derive(Clone, Copy)]
pub(crate) enum Team {
    Alone,
    Pool,
}

impl Team {
    /// Calls `work` on batches that cover `arrays`, each with the index of its first item.
    pub fn each<A: Arrays>(self, arrays: A, work: impl Fn(usize, A) + Sync) {
        match self {
            Team::Alone => work(0, arrays),
            Team::Pool => halve(0, arrays, &work),
        }
    }

    /// Calls `work` for each of `parts`, with its number and its stretch of `arrays`, which begins
    /// at `start` of that number.
    pub fn each_part<P: Send, A: Arrays>(
        self,
        parts: &mut [P],
        arrays: A,
        start: impl Fn(usize) -> usize + Sync,
        work: impl Fn(usize, &mut P, A) + Sync,
    ) {
        self.halve_parts(0, parts, arrays, &start, &work);
    }

    fn halve_parts<P: Send, A: Arrays>(
        self,
        first: usize,
        parts: &mut [P],
        arrays: A,
        start: &(impl Fn(usize) -> usize + Sync),
        work: &(impl Fn(usize, &mut P, A) + Sync),
    ) {
        if arrays.count() == 0 {
            return;
        }
        if let [part] = parts {
            return work(first, part, arrays);
        }
        let (middle, is_worth_threads) = (first + parts.len() / 2, arrays.count() > BATCH);
        let (parts, arrays) =
            (parts.split_at_mut(middle - first), arrays.split(start(middle) - start(first)));
        let low = || self.halve_parts(first, parts.0, arrays.0, start, work);
        let high = || self.halve_parts(middle, parts.1, arrays.1, start, work);
        match self {
            Team::Pool if is_worth_threads => rayon::join(low, high),
            _ => (low(), high()),
        };
    }
}

fn halve<A: Arrays>(first: usize, arrays: A, work: &(impl Fn(usize, A) + Sync)) {
    if arrays.count() <= BATCH {
        return work(first, arrays);
    }
    let middle = arrays.count() / 2;
    let (left, right) = arrays.split(middle);
    rayon::join(|| halve(first, left, work), || halve(first + middle, right, work));
}

/// Arrays of one length that can be split between threads.
pub(crate) trait Arrays: Send + Sized {
    fn count(&self) -> usize;
    fn split(self, middle: usize) -> (Self, Self);
}

impl<T: Send> Arrays for &mut [T] {
    fn count(&self) -> usize {
        self.len()
    }

    fn split(self, middle: usize) -> (Self, Self) {
        self.split_at_mut(middle)
    }
}

impl<A: Arrays, B: Arrays> Arrays for (A, B) {
    fn count(&self) -> usize {
        self.0.count()
    }

    fn split(self, middle: usize) -> (Self, Self) {
        let (a, b) = (self.0.split(middle), self.1.split(middle));
        ((a.0, b.0), (a.1, b.1))
    }
}

impl<T: Send, const N: usize> Arrays for [&mut [T]; N] {
    fn count(&self) -> usize {
        self[0].len()
    }

    fn split(mut self, middle: usize) -> (Self, Self) {
        let left = self.each_mut().map(|array| array.split_off_mut(..middle).unwrap_or_default());
        (left, self)
    }
}
