//! `cargo lab walks`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use gentio_lab::judged::{Tally, Trial, drawing, samples};

#[derive(clap::Args)]
pub struct Options {
    /// The folder that holds town/ and levels/
    #[arg(default_value = "../shared/data")]
    data: PathBuf,
    /// Walks on each level
    #[arg(long, default_value_t = 1000)]
    count: usize,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Only this level
    #[arg(long, value_parser = PossibleValuesParser::new(samples::ALL.map(|it| it.name)))]
    level: Option<String>,
    /// Draw each walk that goes wrong as an SVG, into this folder
    #[arg(long, value_name = "FOLDER")]
    draw: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let mut failed = Vec::new();
    for sample in samples::ALL.iter().filter(|it| options.level.as_ref().is_none_or(|name| name == it.name)) {
        let (name, path) = (sample.name, options.data.join(sample.path));
        if !path.exists() {
            println!("{name}: skipped, as there is no {}", path.display());
            continue;
        }
        let (mut tally, began) = (Tally::default(), Instant::now());
        let trial = Trial::on_model(&(sample.read)(&path)?, options.seed, options.count)?;
        for (index, attempt) in trial.attempts.iter().enumerate() {
            tally.add(attempt);
            if attempt.faults.is_empty() {
                continue;
            }
            println!("{name} walk {index}: {attempt}");
            if let Some(folder) = &options.draw {
                fs_err::create_dir_all(folder)?;
                fs_err::write(folder.join(format!("{name}-{index}.svg")), drawing::svg(&trial, attempt))?;
            }
        }
        println!("{name} in {:.0} s\n{tally}", began.elapsed().as_secs_f32());
        failed.extend((!tally.passes()).then_some(name));
    }
    ensure!(failed.is_empty(), "walks went wrong on {}", failed.join(", "));
    Ok(())
}
