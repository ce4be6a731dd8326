//! The crowds' counts and costs among the debugger's monitors.

use gentio_core::{Snapshot, Stage};
use godot::classes::Performance;
use godot::prelude::*;

use crate::runner::Runner;

pub type Reading = Box<dyn Fn(&Runner) -> f64>;

/// Adds them, unless they are there.
pub fn add(sum_over_crowds: fn(&Reading) -> f64) {
    let mut performance = Performance::singleton();
    for (name, read) in readings() {
        let sum = move |_: &[&Variant]| sum_over_crowds(&read);
        if !performance.has_custom_monitor(&name) {
            performance.add_custom_monitor(&name, &Callable::from_fn("read_monitor", sum));
        }
    }
}

/// They must not outlive the library's code.
pub fn remove() {
    let mut performance = Performance::singleton();
    for (name, _) in readings() {
        if performance.has_custom_monitor(&name) {
            performance.remove_custom_monitor(&name);
        }
    }
}

fn readings() -> impl Iterator<Item = (String, Reading)> {
    type Count = fn(Snapshot) -> usize;
    let counts: [(&str, Count); 6] = [
        ("People", |snapshot| snapshot.people().count()),
        ("Visitors", |snapshot| {
            snapshot.places().all().iter().map(|place| snapshot.places().visitors(place.key).len()).sum()
        }),
        ("At full detail", |snapshot| snapshot.census().grades[0]),
        ("Stepped in a tick", |snapshot| snapshot.profile().steps),
        ("Clusters", |snapshot| snapshot.census().clusters),
        ("Awaited routes", |snapshot| snapshot.census().awaited_routes),
    ];
    let counts = counts.map(|(name, count)| {
        (name.into(), Box::new(move |it: &Runner| count(it.snapshot()) as f64) as Reading)
    });
    let stages = Stage::ALL.map(|stage| {
        let read = move |it: &Runner| it.snapshot().profile().times[stage as usize].as_secs_f64() * 1000.0;
        (format!("{stage:?} (ms)"), Box::new(read) as Reading)
    });
    let tick = (String::from("Tick (ms)"), Box::new(|it: &Runner| f64::from(it.tick_cost())) as Reading);
    counts.into_iter().chain([tick]).chain(stages).map(|(name, read)| (format!("Gentio/{name}"), read))
}
