//! What the device that the game runs on can bear, as its feature tags tell.

use std::sync::atomic::{AtomicBool, Ordering};

use gentio_core::threads;
use godot::classes::{Engine, Os};
use godot::obj::Singleton;

/// Those of a phone, and of a browser on one.
const PHONE_TAGS: [&str; 3] = ["mobile", "web_android", "web_ios"];
/// Godot's own, which only its build decides, and one that tries a game that way on a computer.
const NO_THREADS_TAGS: [&str; 2] = ["nothreads", "gentio_no_threads"];
/// Most of a phone's cores are slow, and every one that works warms it.
const PHONE_THREADS: usize = 2;

static IS_PHONE: AtomicBool = AtomicBool::new(false);

/// Comes before any node is made. An editor has a computer's defaults wherever it runs, as it saves what differs.
pub fn read() {
    let has = |tag: &str| !Engine::singleton().is_editor_hint() && Os::singleton().has_feature(tag);
    IS_PHONE.store(PHONE_TAGS.into_iter().any(has), Ordering::Relaxed);
    if NO_THREADS_TAGS.into_iter().any(has) {
        threads::limit(0);
    } else if is_phone() {
        threads::limit(PHONE_THREADS);
    }
}

pub fn is_phone() -> bool {
    IS_PHONE.load(Ordering::Relaxed)
}
