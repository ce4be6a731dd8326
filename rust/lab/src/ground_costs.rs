//! What it takes to start on a ground, and to change one tile of it.

use std::time::Instant;

use gentio_core::{Event, Level, Obstacle, World};
use glam::Vec3;

use crate::levels::{self, at, crate_between};
use crate::{Calls, Reads, Run, TICK};

/// Changes that are timed in each town.
const CHANGES: usize = 100;
/// Metres between links, and between outlines.
const PITCH: f32 = 1.55;

pub fn print() {
    println!("| Town | People | A tick, ms | A tick that changes a tile, ms more |\n|---|---|---|---|");
    for (blocks, people) in [(10, 1000), (32, 1000), (32, 10_000)] {
        let [plain, changing] = ticks(blocks, people);
        println!("| {} blocks | {people} | {plain:.2} | {:.2} |", blocks * blocks, changing - plain);
    }
    println!("\n| The start, on open ground with one to 2.4 m² | A tenth, ms | All, ms |\n|---|---|---|");
    let links = |count| {
        let links = lattice(count).map(|point| levels::link(point, point + Vec3::X)).collect();
        start(Level { links, ..levels::square(90.0) }, &[])
    };
    println!("| 10,000 links | {:.0} | {:.0} |", links(1000), links(10_000));
    let outlines = |count| {
        let outline =
            |(key, it): (u64, Vec3)| crate_between(key, [it.x - 0.5, it.z - 0.5], [it.x + 0.5, it.z + 0.5]);
        start(levels::square(90.0), &(1..).zip(lattice(count)).map(outline).collect::<Vec<_>>())
    };
    println!("| 5,000 standing outlines | {:.0} | {:.0} |", outlines(500), outlines(5000));
}

fn lattice(count: usize) -> impl Iterator<Item = Vec3> {
    let columns = count.isqrt() + 1;
    let line = move |index: usize| (index as f32 - columns as f32 / 2.0) * PITCH;
    (0..count).map(move |index| at(line(index % columns), line(index / columns)))
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1e3
}

fn start(level: Level, obstacles: &[Obstacle]) -> f64 {
    let mut world = World::new(1);
    world.set_obstacles(obstacles);
    milliseconds(|| {
        world.start(level).expect("the level has ground");
        world.set_population(100).expect("it has started");
    })
}

/// The median milliseconds of a tick with no change, and of one in which a crate comes or goes. Everyone is sent to a
/// point of their own.
fn ticks(blocks: u32, people: usize) -> [f64; 2] {
    let mut run = Run::new(levels::streets(blocks, 30.0, 10.0), 1);
    run.world.set_population(people).expect("it has started");
    let ids = run.world.ids();
    let targets: Vec<_> = ids.iter().rev().map(|&id| run.position(id)).collect();
    run.world.send_each(&ids, &targets).expect("the targets are in range");
    run.advance(30.0);
    let mut times = [Vec::new(), Vec::new()];
    for change in 0..CHANGES {
        run.world.set_obstacles(&[crate_between(1, [202.0, 215.0], [204.0, 217.0])][..change % 2]);
        for _ in 0..30 {
            run.events.clear();
            let time = milliseconds(|| run.advance(TICK));
            times[usize::from(run.events.contains(&Event::GroundChanged))].push(time);
        }
    }
    times.map(|mut all| {
        all.sort_by(f64::total_cmp);
        all[all.len() / 2]
    })
}
