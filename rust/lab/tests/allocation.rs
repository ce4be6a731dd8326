//! The allocator counts for the whole program, so this test has one to itself.

use std::alloc::System;

use gentio_core::Place;
use gentio_lab::levels::{self, at};
use gentio_lab::{Run, TICK};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn a_tick_allocates_nothing() {
    let mut run = Run::new(levels::streets(4, 20.0, 8.0), 1);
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
    run.advance(1.0);
    run.events.reserve(100_000);

    let (region, before) = (Region::new(ALLOCATOR), run.events.len());
    for _ in 0..3000 {
        run.advance(TICK);
    }
    let change = region.change();
    assert_eq!((change.allocations, change.reallocations), (0, 0));
    assert!(run.events.len() > before + 500, "people came and went");
}
