//! Residents who commute: what they cost, and how their days go.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use gentio_core::{Detail, Id, Place, Preset, Role, Routine, Setting};
use glam::Vec3;

use crate::judged::samples;
use crate::levels::{self, at};
use crate::scenes::camera_along_x;
use crate::{Calls, Reads, Run, TICK};

/// Those in the benchmark who have no schedule, and are always outdoors.
const STROLLERS: usize = 100_000;

/// Grown-ups who are at the office from 8 to 17.
pub fn clerk() -> Role {
    let routine =
        Routine { schedule: vec![(8.0, "office".into()), (17.0, "home".into())], needs: Vec::new() };
    Role { key: 100, name: "Clerk".into(), age: [20.0, 60.0], routine, ..Role::default() }
}

/// One in the north front of each block of [`levels::streets`] with blocks of 30 m and streets of 10. Every fifth is an office.
pub fn doors(blocks: u64) -> Vec<Place> {
    let door = |key: u64| Place {
        key: key + 1,
        name: format!("Door{key}"),
        position: at(25.0 + 40.0 * (key % blocks) as f32, 9.5 + 40.0 * (key / blocks) as f32),
        ..if key.is_multiple_of(5) { Preset::Office } else { Preset::Home }.place()
    };
    (0..blocks * blocks).map(door).collect()
}

/// The first population is then where its schedule has it.
pub fn set_clock(run: &mut Run, hour: f64, day_length: f32) {
    for setting in [Setting::WarmStart(true), Setting::DayLength(day_length), Setting::Hour(Some(hour))] {
        run.world.apply(setting).expect("it is in range");
    }
}

pub fn outdoors(run: &Run) -> usize {
    run.world.count() - run.world.snapshot().people().indoors()
}

/// Each scene is run twice, and each tick counts with its shorter time, as the system holds up one now and then.
pub fn print_costs() {
    println!("| Residents | Hour | Outdoors | Mean tick, ms | Longest, ms |\n|---|---|---|---|---|");
    for (clerks, hour, seconds) in
        [(0, 2.0, 20.0), (900_000, 2.0, 20.0), (900_000, 7.25, 60.0), (900_000, 7.75, 60.0)]
    {
        let [(first, outdoors), (second, _)] = [(); 2].map(|()| time_ticks(clerks, hour, seconds));
        let ticks: Vec<_> = first.into_iter().zip(second).map(|(a, b)| a.min(b)).collect();
        let (mean, longest) =
            (ticks.iter().sum::<f64>() / ticks.len() as f64, ticks.iter().copied().fold(0.0, f64::max));
        println!("| {} | {hour} | {outdoors} | {mean:.2} | {longest:.2} |", STROLLERS + clerks);
    }
}

/// The milliseconds of each, and how many are outdoors at the end.
fn time_ticks(clerks: usize, hour: f64, seconds: f32) -> (Vec<f64>, usize) {
    let mut run = Run::new(levels::streets(60, 30.0, 10.0), 1);
    run.world.set_threads(0);
    run.world.set_detail(Detail::REDUCED);
    run.world.set_viewpoints(&[camera_along_x(Vec3::new(5.0, 5.0, 1205.0))]);
    let stroller =
        Role { key: 101, name: "Stroller".into(), share: 1.0, routine: Routine::default(), ..clerk() };
    run.world.set_roles(vec![stroller, Role { share: clerks as f32 / STROLLERS as f32, ..clerk() }]);
    run.world.set_places(doors(60)).expect("they are few");
    set_clock(&mut run, hour, 4.0 * 3600.0);
    run.world.set_population(STROLLERS + clerks).expect("it is within the limit");
    run.advance(3.0);
    let time = |_| {
        let began = Instant::now();
        run.advance(TICK);
        run.events.clear();
        began.elapsed().as_secs_f64() * 1e3
    };
    ((0..(seconds / TICK) as u32).map(time).collect(), outdoors(&run))
}

/// Has `people` live in Neukölln, which is in the folder `data`, and fails if anyone is lost or stuck.
pub fn live(data: &Path, people: usize, days: u32, day_length: f32) -> Result<()> {
    /// Someone on their way who gets no further than these metres is held up after so many seconds, and stuck after so many.
    const HELD: (f32, f32, f32) = (1.0, 180.0, 900.0);
    let mut run = Run::new(samples::neukolln_level(data)?, 1);
    run.world.set_threads(0);
    run.world.set_detail(Detail::REDUCED);
    let mix = [(Preset::Home, 12.0), (Preset::Office, 4.0), (Preset::Shop, 1.0)]
        .map(|(it, weight)| (it.in_city(), weight));
    let laid = run.world.snapshot().places().lay_out(&mix, people / 20, 1);
    println!(
        "{} doors\n| Day | Outdoors at each hour from 0 | Held up for 3 minutes | The longest, s |\n|---|---|---|---|",
        laid.len()
    );
    run.world.set_places(
        (1..)
            .zip(laid)
            .map(|(key, it)| Place { key, name: format!("Door{key}"), interests: Vec::new(), ..it.1 })
            .collect(),
    )?;
    let mut role = clerk();
    role.routine.needs.push(("shopping".into(), 2.0 * day_length));
    run.world.set_roles(vec![role]);
    set_clock(&mut run, 0.0, day_length);
    run.world.set_population(people)?;
    let (ids, mut progress) = (run.world.ids(), HashMap::<Id, (Vec3, f32)>::new());
    for day in 1..=days {
        let (mut counts, mut held, mut longest) = (Vec::new(), HashSet::new(), 0.0_f32);
        for _ in 0..24 {
            counts.push(outdoors(&run).to_string());
            for _ in 0..4 {
                run.advance(day_length / 96.0);
                run.events.clear();
                ensure!(run.world.ids() == ids, "someone is lost");
                let walkers = ids
                    .iter()
                    .filter_map(|&id| Some((id, run.world.person(id)?)))
                    .filter(|it| ["approaching", "entering"].contains(&it.1.state));
                let since = |(id, person): (Id, gentio_core::Person)| {
                    (
                        id,
                        progress
                            .get(&id)
                            .copied()
                            .filter(|it| it.0.distance(person.position) < HELD.0)
                            .unwrap_or((person.position, run.time())),
                    )
                };
                progress = walkers.map(since).collect();
                for (&id, &(at, since)) in &progress {
                    longest = longest.max(run.time() - since);
                    held.extend((run.time() - since > HELD.1).then_some(id));
                    ensure!(longest < HELD.2, "{id} is stuck at {at}");
                }
            }
        }
        println!("| {day} | {} | {} | {longest:.0} |", counts.join(", "), held.len());
    }
    Ok(())
}
