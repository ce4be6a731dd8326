//! The crowd where no thread may start. The limit holds for the whole program, so this is one of its own.

use gentio_core::{Obstacle, Setting, World, threads};
use gentio_lab::levels::{self, at};
use gentio_lab::{Calls, TICK};
use glam::Vec2;

#[derive(Debug)]
struct Outcome {
    hash: u64,
    steps_of_start: usize,
    /// Those that were running during a change of ground. It is 0 where the system does not tell.
    threads: usize,
}

fn count_threads() -> usize {
    std::fs::read_dir("/proc/self/task").map_or(0, Iterator::count)
}

/// Starts a town with at most so many steps beforehand, and changes its ground twice.
fn play(most_steps: usize) -> Outcome {
    let mut world = World::new(1);
    world.set_threads(3);
    let mut ground = world.prepare_start(levels::streets(24, 20.0, 10.0))().unwrap();
    let steps_of_start = (0..most_steps).take_while(|_| ground.step()).count();
    world.start_on(ground).unwrap();
    world.set_population(2000).unwrap();
    world.set_level(levels::streets(22, 20.0, 11.0));
    world.tick(TICK);
    let threads = count_threads();
    (0..60).for_each(|_| world.tick(TICK));
    let outline = levels::rectangle([30.0, 6.0], [32.0, 9.0]).into_iter().map(Vec2::from).collect();
    world.set_obstacles(&[Obstacle { key: 1, position: at(31.0, 7.0), outline, ..Obstacle::default() }]);
    (0..60).for_each(|_| world.tick(TICK));
    Outcome { hash: world.snapshot().state_hash(), steps_of_start, threads }
}

/// The ticks of a game until a larger level is in force.
fn ticks_for_a_new_level() -> usize {
    let mut world = World::new(1);
    world.start(levels::streets(2, 20.0, 10.0)).unwrap();
    world.apply(Setting::NeverWaits(true)).unwrap();
    world.set_level(levels::streets(24, 20.0, 10.0));
    let is_there = |world: &World| world.snapshot().ground().is_near(at(605.0, 605.0), 1.0);
    (1..1000)
        .find(|_| {
            world.tick(TICK);
            is_there(&world)
        })
        .expect("the new level takes over")
}

#[test]
fn with_no_threads_the_ground_comes_in_steps_and_the_crowd_is_the_same() {
    let before = count_threads();
    threads::limit(0);
    let alone = [usize::MAX, 2].map(play);
    assert!(alone[0].steps_of_start > 4, "{alone:?}");
    assert_eq!(alone.each_ref().map(|it| it.threads), [before; 2]);
    assert!(ticks_for_a_new_level() > 4);

    threads::limit(usize::MAX);
    let shared = play(usize::MAX);
    assert_eq!(alone.map(|it| it.hash), [shared.hash; 2]);
    assert!(shared.threads > before || !cfg!(target_os = "linux"), "{shared:?}");
}
