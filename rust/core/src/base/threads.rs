//! How many threads the program may use. All work that can do without one asks here first.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{Builder, JoinHandle, available_parallelism};

const SYSTEM_HAS_THREADS: bool = !cfg!(target_family = "wasm") || cfg!(target_feature = "atomics");

static LIMIT: AtomicUsize = AtomicUsize::new(usize::MAX);

/// From now on, work that is split of its own accord takes at most so many threads. With 0 none is ever started.
pub fn limit(most: usize) {
    LIMIT.store(most, Ordering::Relaxed);
}

/// If not, long work is done a step at a time by whoever waits for it.
pub fn are_allowed() -> bool {
    SYSTEM_HAS_THREADS && LIMIT.load(Ordering::Relaxed) > 0
}

/// How many should share one piece of work, the calling thread included.
pub fn useful() -> usize {
    let cores = || available_parallelism().map_or(1, usize::from);
    if are_allowed() { cores().min(LIMIT.load(Ordering::Relaxed)).max(1) } else { 1 }
}

/// None if threads are not allowed, or the system refuses one.
pub fn spawn<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<JoinHandle<T>> {
    are_allowed().then(|| Builder::new().name(name.into()).spawn(work).ok()).flatten()
}
