//! Runs as much of another system as can be run on Linux.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;
use tempfile::TempDir;

use super::emulators;
use super::target::{System, Target};
use super::toolchain::{Goal, Toolchain};
use crate::engine::Godot;
use crate::repository::Repository;
use crate::{cargo, files, suite};

/// The tests that compare systems: the expected hashes, the saves, and the crowd with no threads.
const USUAL_TESTS: [&str; 3] = ["hashes::", SAVES_TEST, "with_no_threads"];
/// Those tests call nothing of these, which take long to optimise.
const UNUSED_CRATES: [&str; 3] = ["gentio-figures", "gentio-oracle", "gentio-view"];
const SAVES_TEST: &str = "systems::";

pub fn can_run(system: System) -> bool {
    matches!(system, System::Linux | System::LinuxArm64 | System::Windows | System::Web)
}

/// Runs the core's tests there, between two runs here: one leaves its saves, and the other resumes theirs.
pub fn test_core(
    repository: &Repository,
    tools: &Toolchain,
    target: &Target,
    tests: &[OsString],
) -> Result<()> {
    let saves = TempDir::new()?;
    let test = |cargo: &mut Command, tests: &[OsString]| {
        cargo.args(["--package", "gentio-lab", "--no-fail-fast", "--test", "crowd", "--test", "no_threads"]);
        succeed(cargo.env("GENTIO_SAVES", saves.path()).arg("--").args(tests), "the core's tests")
    };
    let test_here = || test(cargo::command(repository).arg("test"), &[SAVES_TEST.into()]);
    let mut there = tools.cargo(repository, target, Goal::Tests)?;
    there.env("CARGO_PROFILE_DEV_DEBUG", "0");
    if target.system == System::Web {
        // A panic ends the program there, before what was captured is shown.
        there.env("RUST_TEST_NOCAPTURE", "1");
    }
    for unused in UNUSED_CRATES.iter().filter(|_| tests.is_empty()) {
        there.arg("--config").arg(format!("profile.dev.package.{unused}.opt-level=0"));
    }
    if let Some(runner) = runner(target.system)? {
        there.arg("--config").arg(format!("target.{}.runner={}", target.triples[0], json!([runner])));
    }
    test_here()?;
    test(
        &mut there,
        &if tests.is_empty() { USUAL_TESTS.map(OsString::from).into() } else { tests.to_vec() },
    )?;
    let systems: BTreeSet<_> =
        files::list(saves.path())?.iter().filter_map(|it| Some(it.file_name()?.to_owned())).collect();
    let has_saved = systems.len() > 1 || !tests.is_empty() || target.system == System::Linux;
    ensure!(has_saved, "the tests there have left no save, so none was compared");
    test_here()
}

/// `library` lies in the addon's folder. Says what has been shown.
pub fn try_library(
    repository: &Repository,
    tools: &Toolchain,
    target: &Target,
    library: &Path,
) -> Result<&'static str> {
    let probes = repository.root.join("rust/xtask/src/platforms");
    match target.system {
        System::Linux | System::LinuxArm64 => {
            let godot = match target.system {
                System::Linux => Godot::find(suite::OLDEST_GODOT)?,
                _ => Godot::checked(&emulators::qemu()?[1], suite::OLDEST_GODOT)?,
            };
            suite::play_example(&godot, &repository.addon())?;
            Ok("plays the example scene in Godot")
        }
        System::Windows => {
            let scratch = TempDir::new()?;
            let (probe, mut zig) =
                (scratch.path().join("probe.exe"), tools.program("python-zig", repository)?);
            zig.args(["cc", "-target", "x86_64-windows-gnu", "-o"]).arg(&probe).arg(probes.join("probe.c"));
            succeed(&mut zig, "the probe's build")?;
            succeed(Command::new(emulators::wine()?).arg(probe).arg(library), "the load under Wine")?;
            Ok("loads under Wine, with its entry point and all its imports")
        }
        System::Web => {
            let mut node = tools.program("node", repository)?;
            node.arg(probes.join("probe.js")).arg(library).args(target.has_threads().then_some("threads"));
            succeed(&mut node, "the check under Node.js")?;
            Ok("is a valid side module, with its entry point")
        }
        System::Macos | System::Android | System::Ios => Ok("is built, and cannot be run here"),
    }
}

fn runner(system: System) -> Result<Option<PathBuf>> {
    Ok(match system {
        System::LinuxArm64 => emulators::qemu()?.into_iter().next(),
        System::Windows => Some(emulators::wine()?),
        System::Web => Some("node".into()),
        _ => None,
    })
}

fn succeed(command: &mut Command, what: &str) -> Result<()> {
    let status = command.status()?;
    ensure!(status.success(), "{what} ended with {status}. The cause is above");
    Ok(())
}
