//! Under a cap on memory, whatever is too large is refused, and whatever is accepted runs.

use std::alloc::System;

use cap::Cap;
use gentio_core::{Detail, LoadError, Refusal, Save};
use gentio_lab::{Calls, Reads, Run, TICK, levels};

#[global_allocator]
static MEMORY: Cap<System> = Cap::new(System, usize::MAX);

#[test]
fn a_crowd_that_does_not_fit_is_refused_and_the_largest_that_fits_runs() {
    let mut run = Run::new(levels::square(300.0), 1);
    run.world.set_population(20_000).unwrap();
    let large = run.world.save(&[], &[]).unwrap();
    run = Run::new(levels::square(300.0), 1);
    run.world.set_detail(Detail::REDUCED);
    run.world.set_population(100).unwrap();
    let (ids, large) = (run.world.ids(), Save::read(&large).unwrap());
    MEMORY.set_limit(MEMORY.allocated() + 20_000_000).unwrap();

    assert!(matches!(run.world.set_population(4_000_000), Err(Refusal::OutOfMemory(_))));
    assert!(matches!(run.world.load(large, &[]), Err(LoadError::OutOfMemory(_))));
    assert_eq!(run.world.ids(), ids);

    let mut count = 100;
    while run.world.set_population(count + 2000).is_ok() {
        count += 2000;
        (0..5).for_each(|_| run.world.tick(TICK));
        run.world.take_events(&mut Vec::new());
    }
    assert!(count > 10_000 && run.world.count() == count, "{count} people fit");
    assert!(matches!(run.world.save(&[], &[]), Err(Refusal::OutOfMemory(_))));
    MEMORY.set_limit(usize::MAX).unwrap();
}
