//! Hours of a town in which everything changes.

use anyhow::{Context, Result, ensure};
use gentio_lab::churn::{Churn, SPELL};
use gentio_lab::{Run, TICK};

/// The factor by which memory may grow after the first hour.
const GROWTH: f64 = 1.25;
/// Frames that are drawn between two ticks, and the ticks over which they are looked at.
const FRAMES: u8 = 4;
const TICKS: usize = 30;

pub fn run(hours: u32, people: usize, seed: u64) -> Result<()> {
    let (mut churn, mut first) = (Churn::new(people, seed), None);
    println!(
        "| Hour | People | Visits | Memory, MB | Roughness, mm | Clock error, µs |\n|---|---|---|---|---|---|"
    );
    for hour in 1..=hours {
        for _ in 0..(3600.0 / SPELL) as u32 {
            churn.go_on();
            churn.check().with_context(|| format!("after {:.0} s", churn.run.world.time()))?;
        }
        let memory = memory_stats::memory_stats().map_or(0.0, |stats| stats.physical_mem as f64 / 1e6);
        let (count, visits, [roughness, error]) =
            (churn.run.world.count(), std::mem::take(&mut churn.visits), smoothness(&mut churn.run));
        println!(
            "| {hour} | {count} | {visits} | {memory:.1} | {:.3} | {:.3} |",
            1e3 * roughness,
            1e6 * error
        );
        ensure!(memory <= GROWTH * *first.get_or_insert(memory), "memory has grown");
    }
    Ok(())
}

/// The mean metres by which a frame's move differs from the last one's, and the most seconds by which a
/// frame's time, which drives the animation, is off.
fn smoothness(run: &mut Run) -> [f64; 2] {
    let ids = run.world.ids();
    let (mut frames, mut times) = (Vec::new(), Vec::new());
    for _ in 0..TICKS {
        run.advance(TICK);
        for blend in (0..FRAMES).map(|frame| f32::from(frame) / f32::from(FRAMES)) {
            frames.push(
                ids.iter().map(|&id| run.world.pose_of(id, blend).map(|it| it.position)).collect::<Vec<_>>(),
            );
            times.push(run.world.time_at(blend));
        }
    }
    let bends = frames.windows(3).flat_map(|it| {
        (0..ids.len()).filter_map(move |who| Some((it[0][who]? + it[2][who]? - 2.0 * it[1][who]?).length()))
    });
    let (sum, count) = bends.fold((0.0, 0.0), |(sum, count), bend| (sum + f64::from(bend), count + 1.0));
    let errors = times.windows(2).map(|it| (it[1] - it[0] - f64::from(TICK) / f64::from(FRAMES)).abs());
    [sum / count, errors.fold(0.0, f64::max)]
}
