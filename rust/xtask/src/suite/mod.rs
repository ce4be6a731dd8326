//! `cargo xtask test`.

mod case;
mod city;
mod protocol;
mod rust;
mod server;
mod shipping;
mod tally;
mod upgrade;

use std::process::ExitCode;

use anyhow::Result;
use tempfile::TempDir;

#[cfg(target_os = "linux")]
pub use self::shipping::play_example;
use self::tally::Tally;
use crate::engine::{Godot, Version};
use crate::project::Project;
use crate::repository::Repository;
use crate::{addon, release};

/// The tests listen for errors with `Logger`, which came in 4.5.
pub const OLDEST_GODOT: Version = Version::new(4, 5);

/// Runs the tests whose name holds `filter`. Whatever happens, the last line is their tally.
pub fn run(repository: &Repository, filter: Option<&str>) -> ExitCode {
    let mut tally = settle("the Rust tests", rust::run(repository, filter));
    tally += settle("the tests inside Godot", run_in_godot(repository, filter));
    if tally.passed + tally.failed == 0 {
        println!("No test ran. The filter must be part of a test's name.");
    }
    conclude(tally)
}

/// `cargo xtask verify`.
pub fn verify(repository: &Repository) -> Result<ExitCode> {
    let godot = Godot::find(OLDEST_GODOT)?;
    let mut tally = shipping::try_zip(&godot, &release::zip_path(repository))?;
    tally += check(upgrade::NAME, upgrade::run(&godot, repository, &release::zip_path(repository)));
    tally += shipping::try_clone(&godot, repository);
    Ok(conclude(tally))
}

fn conclude(tally: Tally) -> ExitCode {
    println!("\n{tally}");
    if tally.is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run_in_godot(repository: &Repository, filter: Option<&str>) -> Result<Tally> {
    let godot = Godot::find(OLDEST_GODOT)?;
    addon::build(repository)?;
    let prepare = |folder| Project::prepare(&godot, folder, &repository.addon());

    let data = repository.outside_data();
    let cases = prepare(repository.tests()).and_then(|tests| case::run_all(&tests, filter, data.as_deref()));
    let mut tally = settle("tests/cases", cases);

    let checks = city::checks_matching(filter.unwrap_or_default());
    if !checks.is_empty() {
        println!("\ngodot_project");
        let checked = prepare(repository.demo()).map(|demo| city::run(&demo, &checks));
        tally += settle("godot_project", checked);
    }
    if server::NAME.contains(filter.unwrap_or_default()) {
        println!("\nA dedicated server");
        tally += server::run(&godot, &repository.addon());
    }
    if [shipping::INSTALLED, shipping::EXPORTED].iter().any(|name| name.contains(filter.unwrap_or_default()))
    {
        println!("\nThe zip, with this system's library");
        let scratch = TempDir::new()?;
        let zip = scratch.path().join("gentio.zip");
        let packed = release::write_zip(repository, &repository.libraries(), &zip);
        tally += settle("the zip", packed.and_then(|_| shipping::try_zip(&godot, &zip)));
    }
    Ok(tally)
}

/// Reports one test.
fn check(name: &str, outcome: Result<()>) -> Tally {
    settle(name, outcome.inspect(|()| println!("ok {name}")).map(|()| Tally::PASSED))
}

/// Counts an error as one failure, so that the remaining tests still run.
fn settle(name: &str, outcome: Result<Tally>) -> Tally {
    outcome.unwrap_or_else(|error| {
        println!("FAIL {name}: {error:#}");
        Tally::FAILED
    })
}
