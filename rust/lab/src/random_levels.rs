//! `cargo lab levels`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use gentio_lab::judged::{Tally, Trial, drawing};

#[derive(clap::Args)]
pub struct Options {
    /// How many levels
    #[arg(long, default_value_t = 1000)]
    count: u64,
    /// The seed of the first. The others count on from it
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Walk only the level with this seed, and draw each of its walks as an SVG
    #[arg(long, value_name = "SEED")]
    draw: Option<u64>,
    /// The folder for the drawings
    #[arg(long, default_value = "target/levels")]
    out: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    if let Some(seed) = options.draw {
        return draw(seed, &options.out);
    }
    let (mut tally, began) = (Tally::default(), Instant::now());
    for seed in (0..options.count).map(|index| options.seed.wrapping_add(index)) {
        for (index, attempt) in Trial::generated(seed)?.attempts.iter().enumerate() {
            if !attempt.faults.is_empty() || attempt.is_roundabout() {
                println!("seed {seed} walk {index}: {attempt}");
            }
            tally.add(attempt);
        }
    }
    println!("\n{} levels in {:.0} s\n{tally}", options.count, began.elapsed().as_secs_f32());
    ensure!(tally.passes(), "the crowd and the oracle disagree. See a level with --draw SEED");
    Ok(())
}

fn draw(seed: u64, folder: &Path) -> Result<()> {
    let trial = Trial::generated(seed)?;
    fs_err::create_dir_all(folder)?;
    for (index, attempt) in trial.attempts.iter().enumerate() {
        let path = folder.join(format!("{seed}-{index}.svg"));
        fs_err::write(&path, drawing::svg(&trial, attempt))?;
        println!("{}: {attempt}", path.display());
    }
    Ok(())
}
