//! Runs scenes with and without the level of detail, and reports how far they part.

use std::collections::HashMap;
use std::time::Instant;

use gentio_core::{Clustering, Detail, Event, Steering, SteeringParams, Viewpoint};
use gentio_lab::recording::flow;
use gentio_lab::scenes::{MARCH, Scene, Staged};
use gentio_lab::trials::Trial;
use gentio_lab::{Calls, Reads, Run};
use glam::Vec3;

use crate::compare::mean;

const MARCHERS: usize = 3000;
const CITIZENS: usize = 6000;
const DOOR_SEEDS: u64 = 3;
/// Seconds after which paths are compared, and after which a march is given up.
const DRIFT_AFTER: usize = 30;
const LONGEST_MARCH: usize = 200;

struct Outcome {
    /// Of the march: where each was after `DRIFT_AFTER`, the seconds to their goal, the share in
    /// clusters, and the milliseconds of a tick.
    positions: Vec<Vec3>,
    times: Vec<f32>,
    clustered: f32,
    cost: f32,
    /// People a second.
    door_flow: f32,
    /// At each place of the city, on average over its second minute.
    visitors: Vec<f32>,
}

pub fn run(caps: &[u32]) {
    println!(
        "Nobody is seen, and one thread runs. Each figure but the share in clusters is against full detail."
    );
    println!(
        "A march of {MARCHERS}: the mean drift after {DRIFT_AFTER} s, the time to goal, and the gain in cost."
    );
    println!("The flow through a door of 1.6 m. The visitors in a city of {CITIZENS}, in all and by place.");
    println!("\"Chance\" is full detail again, with everyone put down 1 cm away.\n");
    println!(
        "| Model | Detail | In clusters | Drift | Time to goal | Each one's | Door flow | Visitors | Each place's | Gain |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|");
    let clusters = |cluster_size| Detail { clustering: Clustering::Always, cluster_size, ..Detail::REDUCED };
    let mut variants = vec![("Chance".to_owned(), Detail::FULL), ("Default".into(), Detail::REDUCED)];
    variants.extend(
        caps.iter().map(|&cap| (format!("Clusters of {cap}"), Detail { longest_step: 0.0, ..clusters(cap) })),
    );
    variants.push(("Both forced".into(), clusters(Detail::REDUCED.cluster_size)));
    for steering in Steering::ALL {
        let full = observe(steering, Detail::FULL, 0.0);
        for (name, detail) in &variants {
            let it = observe(steering, *detail, if detail.is_enabled { 0.0 } else { 0.01 });
            let drift = mean(it.positions.iter().zip(&full.positions).map(|(a, b)| a.distance(*b)));
            let [times, visitors] =
                [(&it.times, &full.times), (&it.visitors, &full.visitors)].map(|(ours, theirs)| {
                    let usual = mean(theirs.iter().copied());
                    let each = mean(ours.iter().zip(theirs).map(|(a, b)| (a - b).abs())) / usual;
                    format!(
                        "{:+.1}% | ±{:.1}%",
                        100.0 * (mean(ours.iter().copied()) / usual - 1.0),
                        100.0 * each
                    )
                });
            println!(
                "| {steering:?} | {name} | {:.0}% | {drift:.2} m | {times} | {:+.1}% | {visitors} | {:.1} |",
                100.0 * it.clustered,
                100.0 * (it.door_flow / full.door_flow - 1.0),
                full.cost / it.cost,
            );
        }
    }
}

/// Compares full detail with the default, where the only viewpoint is far off and the crowd is large.
pub fn run_far() {
    println!("| Far off | Full detail | Default | Difference | Gain |\n|---|---|---|---|---|");
    type Measure = fn(Detail) -> Vec<f32>;
    let measures: [(&str, Measure); 3] = [
        ("Through their door in 40 s, and arrived, of 20,000", far_doors),
        ("Metres marched in 30 s", far_march),
        ("In a city of 30,000: visitors, visits begun, and m/s", far_city),
    ];
    for (name, measure) in measures {
        let [full, far] = [Detail::FULL, Detail::REDUCED].map(|detail| {
            let began = Instant::now();
            (measure(detail), began.elapsed().as_secs_f32())
        });
        let changes: Vec<_> =
            far.0.iter().zip(&full.0).map(|(a, b)| format!("{:+.1}%", 100.0 * (a / b - 1.0))).collect();
        println!(
            "| {name} | {:.2?} | {:.2?} | {} | {:.1} |",
            full.0,
            far.0,
            changes.join(", "),
            full.1 / far.1
        );
    }
}

fn far_off(scene: Scene, people: usize, detail: Detail) -> Staged {
    let mut staged = scene.stage(people, 1);
    staged.run.world.set_detail(detail);
    staged.run.world.set_threads(0);
    staged.run.world.set_viewpoints(&[Viewpoint::mark(Vec3::NEG_X * 5000.0)]);
    staged
}

fn far_doors(detail: Detail) -> Vec<f32> {
    let Staged { mut run, goals, .. } = far_off(Scene::Door, 20_000, detail);
    run.advance(40.0);
    let through = goals.iter().filter(|(id, goal)| run.position(*id).x > goal.x - 14.5).count();
    let arrived = run.events.iter().filter(|it| matches!(it, Event::Arrived(_))).count();
    vec![through as f32, arrived as f32]
}

fn far_march(detail: Detail) -> Vec<f32> {
    let Staged { mut run, goals, .. } = far_off(Scene::March, 20_000, detail);
    run.advance(30.0);
    vec![MARCH - mean(goals.iter().map(|(id, goal)| run.position(*id).distance(*goal)))]
}

fn far_city(detail: Detail) -> Vec<f32> {
    let Staged { mut run, places, .. } = far_off(Scene::City, 30_000, detail);
    run.advance(120.0);
    let visitors = (0..places).map(|key| run.world.visitors(key).len() as f32).sum();
    let visits = run.events.iter().filter(|it| matches!(it, Event::Entered(..))).count();
    let before: Vec<_> = run.world.ids().into_iter().map(|id| (id, run.position(id))).collect();
    run.advance(2.0);
    vec![visitors, visits as f32, mean(before.iter().map(|(id, at)| run.position(*id).distance(*at))) / 2.0]
}

fn observe(steering: Steering, detail: Detail, nudge: f32) -> Outcome {
    let prepare = |run: &mut Run| {
        run.steer_by(steering);
        run.world.set_detail(detail);
        for id in run.world.ids() {
            let aside = Vec3::new(1.0, 0.0, if id % 2 == 0 { 1.0 } else { -1.0 }) * nudge;
            run.world.teleport(id, run.position(id) + aside).expect("it is in range");
        }
    };
    let mut march = Scene::March.stage(MARCHERS, 1);
    prepare(&mut march.run);
    let (run, began) = (&mut march.run, Instant::now());
    run.advance(DRIFT_AFTER as f32);
    let (cost, clustered) =
        (began.elapsed().as_secs_f32(), run.world.snapshot().census().clustered as f32 / MARCHERS as f32);
    let positions = march.goals.iter().map(|goal| run.position(goal.0)).collect();
    let mut times = HashMap::new();
    while times.len() < MARCHERS && run.time() < LONGEST_MARCH as f32 {
        run.advance(0.5);
        for (id, _) in march.goals.iter().filter(|(id, goal)| run.position(*id).distance(*goal) < 2.0) {
            times.entry(*id).or_insert(run.time());
        }
    }
    let times = march.goals.iter().map(|goal| times.get(&goal.0).copied().unwrap_or(f32::INFINITY)).collect();

    let door_flow = mean((1..=DOOR_SEEDS).map(|seed| {
        let (mut run, _) = Trial::Door(1.6).set_up("young", SteeringParams::default(), seed);
        prepare(&mut run);
        flow(&run.drain(400.0, |_, position| position.x > 3.0))
    }));

    let mut city = Scene::City.stage(CITIZENS, 1);
    prepare(&mut city.run);
    city.run.advance(60.0);
    let mut visitors = vec![0.0; city.places as usize];
    for _ in 0..60 {
        city.run.advance(1.0);
        (0..)
            .zip(&mut visitors)
            .for_each(|(key, sum)| *sum += city.run.world.visitors(key).len() as f32 / 60.0);
    }
    Outcome { positions, times, clustered, cost, door_flow, visitors }
}
