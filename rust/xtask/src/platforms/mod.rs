//! `cargo xtask platform`: builds for another system, and runs what can be run of it.

#[cfg(target_os = "linux")]
mod emulators;
mod library;
mod target;
mod toolchain;
#[cfg(target_os = "linux")]
mod trials;

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use self::target::System;
pub use self::target::TARGETS;
use self::toolchain::Toolchain;
pub use self::toolchain::is_possible;
use crate::repository::Repository;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Core,
    Library,
}

#[derive(clap::Args)]
pub struct Options {
    system: System,
    /// Only run the core's tests, or only build and try the library
    #[arg(long)]
    only: Option<Part>,
    /// Words in the names of the core's tests to run, in place of those that compare systems. "" is all
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    tests: Vec<OsString>,
}

#[cfg(target_os = "linux")]
pub fn run(repository: &Repository, &Options { system, only, ref tests }: &Options) -> Result<()> {
    anyhow::ensure!(
        only != Some(Part::Core) || trials::can_run(system),
        "nothing here runs that system's tests"
    );
    let tools = Toolchain::fetch(system)?;
    for target in system.targets().take(1).filter(|_| only != Some(Part::Library) && trials::can_run(system))
    {
        trials::test_core(repository, &tools, target, tests)?;
        println!("ok {}: the core's tests pass", target.tags);
    }
    for target in system.targets().filter(|_| only != Some(Part::Core)) {
        if can_link(system) {
            let built = library::build(repository, &tools, target, &repository.libraries())?;
            let shown = trials::try_library(repository, &tools, target, &built)?;
            println!("ok {}: {} {shown}", target.tags, built.display());
        } else {
            library::check(repository, &tools, target)?;
            println!("ok {}: it passes `cargo check`. Linking needs the system's own SDK", target.tags);
        }
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub fn run(_: &Repository, _: &Options) -> Result<()> {
    anyhow::bail!("building for other systems needs Linux. `cargo xtask build` builds for this one")
}

/// Leaves a library in `folder` for each target that can be linked here.
pub fn build_all(repository: &Repository, folder: &Path) -> Result<()> {
    for target in TARGETS.iter().filter(|it| can_link(it.system)) {
        library::build(repository, &Toolchain::fetch(target.system)?, target, folder)?;
    }
    Ok(())
}

fn can_link(system: System) -> bool {
    match system {
        System::Android => toolchain::android_compilers().is_some(),
        System::Ios => false,
        _ => true,
    }
}
