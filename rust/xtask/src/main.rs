//! `cargo xtask`: builds and packs the addon, opens the demo, and runs every test and the benchmarks.

mod addon;
mod cargo;
mod demo;
mod engine;
mod files;
#[cfg(test)]
mod layers;
mod log;
mod manifest;
mod platforms;
mod process;
mod project;
mod reference;
mod release;
mod repository;
mod screen;
mod suite;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;

use crate::engine::Godot;
use crate::repository::Repository;

/// Builds, runs and tests Gentío.
///
/// Godot is the program that GODOT names, or else one on the PATH that is new enough, or else one
/// fetched into the user's cache folder.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the optimised addon into addons/gentio
    Build,
    /// Build the addon and open the demo city; with no display, print each place's visitors
    Demo(demo::Options),
    /// Run the Rust tests and the tests inside Godot
    Test {
        /// Run only the tests whose name holds this text
        filter: Option<String>,
    },
    /// Build the addon for every system that can be, and write dist/gentio-VERSION.zip
    Package(release::Options),
    /// Fetch what another system needs, build its library into addons/gentio, and run what can be run of it
    Platform(platforms::Options),
    /// Try the zip in an empty project, in an exported game and over the last release's demo, and build a clone of the last commit
    Verify,
    /// Time the frame, the tick and the graphics card for a few crowds, beside Godot's own agents
    Frames(demo::FramesOptions),
    /// Time the core beside Godot's avoidance, dodgy_2d and landmass, and draw the plots
    #[command(disable_help_flag = true)]
    Bench {
        /// Passed on to the benchmarks, which list them with --help
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        options: Vec<OsString>,
    },
    /// Write docs/reference.md from the doc comments that the editor's help shows
    Reference,
    /// Print the path of the Godot that runs the tests, fetching one if need be
    Godot,
}

fn main() -> ExitCode {
    run(Task::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(task: Task) -> Result<ExitCode> {
    process::stop_children_on_interrupt()?;
    let repository = Repository::locate()?;
    match task {
        Task::Build => addon::build(&repository)?,
        Task::Demo(options) => demo::run(&repository, &options)?,
        Task::Frames(options) => demo::run(&repository, &options.into())?,
        Task::Test { filter } => return Ok(suite::run(&repository, filter.as_deref())),
        Task::Package(options) => release::package(&repository, &options)?,
        Task::Platform(options) => platforms::run(&repository, &options)?,
        Task::Verify => return suite::verify(&repository),
        Task::Bench { options } => {
            let mut cargo = cargo::command(&repository);
            cargo.env("GODOT", Godot::find(suite::OLDEST_GODOT)?.path());
            let status =
                cargo.args(["run", "--release", "--package", "gentio-bench", "--"]).args(options).status()?;
            ensure!(status.success(), "the benchmarks ended with {status}");
        }
        Task::Reference => reference::write(&repository)?,
        Task::Godot => println!("{}", Godot::find(suite::OLDEST_GODOT)?.path().display()),
    }
    Ok(ExitCode::SUCCESS)
}
