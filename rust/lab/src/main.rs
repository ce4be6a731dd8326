//! `cargo lab`: compares the default steering model with recordings, fits it and sweeps it, verifies
//! the level of detail, and soaks the whole.

mod calibrate;
mod compare;
mod dense_sweep;
mod plots;
mod random_levels;
mod random_walks;
mod soak;
mod sweep;
mod verify;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use gentio_core::{Detail, Steering, SteeringParams};
use gentio_lab::recording::Recording;

/// Experiments on the core. docs/model.md and docs/performance.md explain them.
#[derive(Parser)]
#[command(bin_name = "cargo lab")]
enum Task {
    /// Replay the recordings in a folder, and print the error of each
    Compare {
        recordings: PathBuf,
        /// Average over so many seeds
        #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u64).range(1..))]
        seeds: u64,
        /// Draw speed against density, and flow against door width, into this folder
        #[arg(long)]
        plots: Option<PathBuf>,
    },
    /// Fit the model's constants to two thirds of the recordings in a folder, and print them
    Calibrate {
        recordings: PathBuf,
        #[arg(long, default_value_t = 40)]
        generations: usize,
    },
    /// Run doors, corridors and crossings, and fail if anyone is stuck
    Sweep {
        #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..))]
        seeds: u64,
        /// The steering model: 0 anticipation, 1 social forces, 2 flocking, 3 elastic
        #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u8).range(..Steering::ALL.len() as i64))]
        model: u8,
        /// With the level of detail on, and nobody seen
        #[arg(long)]
        lod: bool,
    },
    /// Run dense scenes that are drawn at random, and fail if one locks or crushes
    Dense {
        #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
        count: u64,
        /// The seed of the first
        #[arg(long, default_value_t = 0)]
        first: u64,
    },
    /// Measure how free people walk in a street, beside outdoor recordings
    Outdoors,
    /// Walk levels that are drawn at random, and fail if the oracle disagrees with how the walks go
    Levels(random_levels::Options),
    /// Walk at random on the levels in a folder of data, and fail if a walk never ends or ends wrongly
    Walks(random_walks::Options),
    /// Run a town for hours while all of it changes, and fail if anyone is lost or stuck, or memory grows
    Soak {
        #[arg(long, default_value_t = 8)]
        hours: u32,
        #[arg(long, default_value_t = 5000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
        people: u32,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Time the start on many links and outlines, and a change of one tile in a small and a large town
    Ground,
    /// Measure how closely a replica follows its server and on how many bytes, and time the updates of many clients
    Network,
    /// Time battles and an explosion, beside as many people who walk
    Action,
    /// Time a million residents by night and in the morning's rush, beside those of them who are outdoors
    City,
    /// Have residents commute in Neukölln, which is in a folder of data, and fail if anyone is lost or stuck
    Days {
        data: PathBuf,
        #[arg(long, default_value_t = 20_000)]
        people: usize,
        #[arg(long, default_value_t = 3)]
        days: u32,
        /// Seconds
        #[arg(long, default_value_t = 7200.0)]
        day_length: f32,
    },
    /// Run scenes with and without the level of detail, for each steering model, and print how far they part
    Verify {
        /// The caps on a cluster's size
        #[arg(long, value_delimiter = ',', default_value = "4,16,64", value_parser = clap::value_parser!(u32).range(1..=1024))]
        caps: Vec<u32>,
    },
    /// The same for large crowds that are far from the only viewpoint
    VerifyFar,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Compare { recordings, seeds, plots } => {
            let recordings = Recording::read_all(&recordings)?;
            let comparison = compare::run(&recordings, SteeringParams::default(), seeds);
            plots.map_or(Ok(()), |folder| plots::draw(&folder, &recordings, &comparison))
        }
        Task::Calibrate { recordings, generations } => {
            let recordings = Recording::read_all(&recordings)?;
            let params = calibrate::fit(&recordings, generations)?;
            compare::run(&recordings, params, 8);
            Ok(())
        }
        Task::Sweep { seeds, model, lod } => sweep::run(
            seeds,
            Steering::ALL[usize::from(model)],
            if lod { Detail::REDUCED } else { Detail::FULL },
        ),
        Task::Dense { count, first } => dense_sweep::run(first, count),
        Task::Outdoors => {
            gentio_lab::outdoors::print();
            Ok(())
        }
        Task::Levels(options) => random_levels::run(&options),
        Task::Walks(options) => random_walks::run(&options),
        Task::Soak { hours, people, seed } => soak::run(hours, people as usize, seed),
        Task::Ground => {
            gentio_lab::ground_costs::print();
            Ok(())
        }
        Task::Network => {
            gentio_lab::lines::print();
            Ok(())
        }
        Task::Action => {
            gentio_lab::battles::print();
            Ok(())
        }
        Task::City => {
            gentio_lab::cities::print_costs();
            Ok(())
        }
        Task::Days { data, people, days, day_length } => {
            gentio_lab::cities::live(&data, people, days, day_length)
        }
        Task::VerifyFar => {
            verify::run_far();
            Ok(())
        }
        Task::Verify { caps } => {
            verify::run(&caps);
            Ok(())
        }
    }
}
