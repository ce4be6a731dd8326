//! Looks for locks and crushes in random dense scenes.

use anyhow::{Result, ensure};
use gentio_core::SteeringParams;
use gentio_lab::dense::DenseScene;
use rayon::prelude::*;

/// People a square metre, and metres between two of them.
const CRUSH: f32 = 8.0;
const OVERLAP: f32 = 0.2;

pub fn run(first: u64, count: u64) -> Result<()> {
    let run = |seed| {
        let scene = DenseScene::drawn(seed);
        (scene, scene.run(SteeringParams::default(), |_, _| {}))
    };
    let seeds: Vec<_> = (first..first + count).collect();
    let all: Vec<_> = seeds.into_par_iter().with_max_len(1).map(run).collect();
    let (mut locked, mut crushed, mut slow) = (0, 0, 0);
    for (scene, passing) in &all {
        let faults = [
            passing.seconds.is_infinite(),
            passing.densest > CRUSH || passing.closest < OVERLAP,
            passing.seconds > scene.allowance(),
        ];
        [&mut locked, &mut crushed, &mut slow]
            .into_iter()
            .zip(faults)
            .for_each(|it| *it.0 += u32::from(it.1));
        if faults.contains(&true) {
            println!("{scene:.2?}: {passing:.2?}, of {:.0} s", scene.allowance());
        }
    }
    let mut densities: Vec<_> = all.iter().map(|it| it.1.densest).collect();
    densities.sort_by(f32::total_cmp);
    println!("Of {count} scenes, {locked} lock, {crushed} crush and {slow} are slow");
    println!(
        "The densest spot holds {:.1} people a square metre in the median scene, and {:.1} in the worst",
        densities[densities.len() / 2],
        densities[densities.len() - 1]
    );
    println!("The closest pair is {:.2} m apart", all.iter().map(|it| it.1.closest).fold(f32::MAX, f32::min));
    ensure!(locked + crushed == 0, "some scenes lock or crush");
    Ok(())
}
