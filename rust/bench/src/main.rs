//! `cargo xtask bench`: times the core beside its peers. `docs/performance.md` has the method.

mod case;
mod ours;
mod peers;
mod plots;
mod suite;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

use crate::case::Case;

/// Times Gentío beside Godot's avoidance, dodgy_2d and landmass.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Options {
    /// The largest crowd
    #[arg(long, default_value_t = 1_000_000)]
    most: usize,
    /// The largest crowd of a peer
    #[arg(long, default_value_t = 100_000)]
    most_for_peers: usize,
    /// Draw the plots into this folder
    #[arg(long, default_value = "target/bench")]
    plots: PathBuf,
    /// The Godot whose avoidance is timed
    #[arg(long, env = "GODOT", default_value = "godot")]
    godot: PathBuf,
    #[command(subcommand)]
    only: Option<Only>,
}

#[derive(clap::Subcommand)]
enum Only {
    /// Run one case, and print its figures as JSON
    One(Case),
}

fn main() -> Result<()> {
    let options = Options::parse();
    match &options.only {
        Some(Only::One(case)) => println!("{}", serde_json::to_string(&case.measure(&options.godot)?)?),
        None => suite::run(&options)?,
    }
    Ok(())
}
