//! The allocator counts for the whole program, so this test has one to itself.

use std::alloc::System;
use std::time::Duration;

use gentio_core::{Clustering, Detail, Place};
use gentio_lab::levels::{self, at};
use gentio_lab::scenes::camera_along_x;
use gentio_lab::{Calls, Reads, Run, TICK};
use glam::Vec3;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Ticks before the count, and in it.
const WARM_UP: usize = 30;
const TICKS: usize = 3000;

#[test]
fn a_tick_allocates_nothing() {
    let clustered = Detail { clustering: Clustering::Always, ..Detail::REDUCED };
    for (threads, detail) in [(1, Detail::FULL), (1, Detail::REDUCED), (3, Detail::FULL), (3, clustered)] {
        // After a minute the test runner says that this is slow, once, and allocates for that.
        let (least, count) = (handing_over(threads), ticking(threads, detail));
        let is_least = count == least || ticking(threads, detail) == handing_over(threads);
        assert!(is_least, "{count} allocations, not {least}, on {threads} threads with {detail:?}");
    }
}

fn ticking(threads: usize, detail: Detail) -> usize {
    let mut run = town(threads, detail);
    let (before, mut coarse, mut clusters) = (run.events.len(), 0, 0);
    let count = allocations(|tick| {
        run.advance(TICK);
        if tick % 100 == 0 {
            let census = run.world.snapshot().census();
            (coarse, clusters) =
                (coarse + census.grades[1..].iter().sum::<usize>(), clusters + census.clusters);
        }
    });
    let case = format!("on {threads} threads, with level of detail: {}", detail.is_enabled);
    assert!(run.events.len() > before + 500, "people came and went {case}");
    assert_eq!(coarse > 0, detail.is_enabled, "some had less detail {case}");
    assert!(clusters > 0 || detail.clustering != Clustering::Always, "there were clusters {case}");
    count
}

fn town(threads: usize, detail: Detail) -> Run {
    let mut run = Run::new(levels::streets(4, 20.0, 8.0), 1);
    run.world.set_threads(threads);
    run.world.set_detail(detail);
    run.world.set_viewpoints(&[camera_along_x(Vec3::new(4.0, 5.0, 4.0))]);
    let place = |(key, tag): (u64, &str)| Place {
        key,
        position: at(4.0 + 28.0 * key as f32, 60.0),
        interests: vec![(tag.into(), 1.0)],
        ..Place::default()
    };
    run.world.set_places((0..).zip(["child", "young", "adult", "elderly"]).map(place).collect()).unwrap();
    run.world.set_population(2000).unwrap();
    let sent = run.world.ids()[..300].to_vec();
    run.send(&sent, at(116.0, 116.0), 3.0);
    // A thread allocates as it starts.
    std::thread::sleep(Duration::from_millis(200));
    run.advance(WARM_UP as f32 * TICK);
    run.events.reserve(100_000);
    run
}

/// What rayon itself allocates: its queue takes a new block for every few dozen jobs from outside the pool.
fn handing_over(threads: usize) -> usize {
    if threads == 1 {
        return 0;
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.broadcast(|_| rayon::yield_now());
    (0..WARM_UP).for_each(|_| pool.install(|| ()));
    allocations(|_| pool.install(|| ()))
}

fn allocations(tick: impl FnMut(usize)) -> usize {
    let region = Region::new(ALLOCATOR);
    (0..TICKS).for_each(tick);
    region.change().allocations + region.change().reallocations
}
