//! Looks for stuck people over many seeds.

use anyhow::{Result, ensure};
use gentio_core::{Detail, Steering, SteeringParams};
use gentio_lab::Calls;
use gentio_lab::trials::Trial;
use rayon::prelude::*;

/// Seeds take turns at these: half of the crowds are of every age.
const ROLES: [&str; 4] = ["male", "adult", "female", "young"];

pub fn run(seeds: u64, steering: Steering, detail: Detail) -> Result<()> {
    println!("{:32}{:>10}{:>10}{:>8}", "Seconds until all are through", "median", "slowest", "stuck");
    let mut stuck = 0;
    for trial in Trial::SWEEP {
        let times = |seed| {
            let (mut run, ways) =
                trial.set_up(ROLES[seed as usize % ROLES.len()], SteeringParams::default(), seed);
            run.steer_by(steering);
            run.world.set_detail(detail);
            Trial::finish(run, &ways)
        };
        let runs: Vec<_> = (0..seeds).into_par_iter().map(times).collect();
        let mut lasts: Vec<_> = runs.iter().filter_map(|times| times.last().copied()).collect();
        let failed: Vec<_> = (0..).zip(&lasts).filter(|it| it.1.is_infinite()).map(|it| it.0).collect();
        let here = runs.iter().flatten().filter(|time| time.is_infinite()).count();
        lasts.sort_by(f32::total_cmp);
        println!("{trial:32}{:10.1}{:10.1}{here:8}", lasts[lasts.len() / 2], lasts[lasts.len() - 1]);
        if here > 0 {
            println!("  with the seeds {failed:?}");
        }
        stuck += here;
    }
    ensure!(stuck == 0, "{stuck} people were stuck");
    Ok(())
}
