//! Battles and explosions, and what they cost beside a crowd that walks.

use std::time::Instant;

use gentio_core::{Detail, Event, Id};
use glam::Vec3;
use rand::RngExt;

use crate::levels::{self, at};
use crate::scenes::camera_along_x;
use crate::{Calls, Reads, Run, TICK};

const PEOPLE: usize = 20_000;
/// People a square metre, in ranks.
const DENSITY: f32 = 2.0;
/// Ticks that are timed.
const TICKS: usize = 300;

pub fn print() {
    println!(
        "| Scene | Detail | Walking, ms | Scene, ms | Ratio | Blows a second |\n|---|---|---|---|---|---|"
    );
    for (name, detail) in [("full", Detail::FULL), ("reduced", Detail::REDUCED)] {
        for (scene, ranks) in
            [("A front of 500 m, 20 deep", 20), ("A front of 2.5 km, 4 deep", 4), ("A melee", 0)]
        {
            let [walking, fighting] = [false, true].map(|fights| {
                let (mut run, sides) = armies(ranks, detail);
                if fights {
                    fight(&mut run, &sides)
                } else {
                    march(&mut run)
                }
                run.advance(5.0);
                run.events.clear();
                (mean(&mut run, TICKS, 0.05), run)
            });
            let blows = fighting.1.events.iter().filter(|it| matches!(it, Event::InReach(..))).count() as f32
                / (TICKS as f32 * TICK);
            println!(
                "| {scene} | {name} | {:.2} | {:.2} | {:.2} | {blows:.0} |",
                walking.0,
                fighting.0,
                fighting.0 / walking.0
            );
        }
    }
    println!(
        "\n| An explosion | Caught | A tick before, ms | The call, ms | The longest tick after, ms |\n|---|---|---|---|---|"
    );
    for (name, detail) in [("full", Detail::FULL), ("reduced", Detail::REDUCED)] {
        let (mut run, _) = armies(0, detail);
        march(&mut run);
        run.advance(3.0);
        let (before, middle) = (
            mean(&mut run, 60, 0.0),
            run.world.poses(1.0).map(|it| it.position).sum::<Vec3>() / PEOPLE as f32,
        );
        let (radius, began) = ((5000.0 / DENSITY / std::f32::consts::PI).sqrt(), Instant::now());
        let caught = run.world.explode(middle, radius, 900.0).expect("it is in range").len();
        let call = began.elapsed().as_secs_f64() * 1e3;
        let longest = (0..TICKS).map(|_| mean(&mut run, 1, 0.0)).fold(0.0, f64::max);
        println!("| {name} | {caught} | {before:.2} | {call:.2} | {longest:.2} |");
    }
}

/// Men and women who face each other along z = 0, so many `ranks` deep each. With none they are mixed, in a square.
fn armies(ranks: usize, detail: Detail) -> (Run, [Vec<Id>; 2]) {
    let area = PEOPLE as f32 / DENSITY;
    let depth = if ranks == 0 { area.sqrt() / 2.0 } else { ranks as f32 * 0.5 };
    let half = area / depth / 4.0;
    let mut run = Run::new(
        levels::room(&levels::rectangle([-half - 20.0, -depth - 20.0], [half + 20.0, depth + 60.0])),
        1,
    );
    run.world.set_threads(0);
    run.world.set_detail(detail);
    run.world.set_viewpoints(&[camera_along_x(at(-20.0, 0.0) + Vec3::Y * 5.0)]);
    let mut sides = [Vec::new(), Vec::new()];
    for [x, z] in run.lattice([-half, -depth], [half, depth], PEOPLE) {
        let side = usize::from(if ranks == 0 { run.random.random() } else { z > 0.0 });
        sides[side].push(run.spawn(["AdultMale", "AdultFemale"][side], at(x, z), Default::default()));
    }
    (run, sides)
}

fn fight(run: &mut Run, [men, women]: &[Vec<Id>; 2]) {
    run.world
        .hunt(men, "female", 1.2)
        .and_then(|_| run.world.hunt(women, "male", 1.2))
        .expect("the roles exist");
}

/// Each to a point of their own, 50 m ahead.
fn march(run: &mut Run) {
    let ids = run.world.ids();
    let targets: Vec<_> = ids.iter().map(|&id| run.position(id) + at(0.0, 50.0)).collect();
    run.world.send_each(&ids, &targets).expect("they are in range");
}

/// The milliseconds of a tick. A blow kills at these `odds`, which is timed too.
fn mean(run: &mut Run, ticks: usize, odds: f32) -> f64 {
    let began = Instant::now();
    for _ in 0..ticks {
        let first = run.events.len();
        run.advance(TICK);
        let struck = run.events[first..]
            .iter()
            .filter_map(|it| if let Event::InReach(_, target) = it { *target } else { None });
        let dead: Vec<_> = struck.filter(|_| run.random.random::<f32>() < odds).collect();
        run.world.kill(&dead);
    }
    began.elapsed().as_secs_f64() * 1e3 / ticks as f64
}
