//! Builds the extension's library for another system.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::target::{System, Target};
use super::toolchain::{Goal, Toolchain};
use crate::manifest::Manifest;
use crate::repository::{LIBRARIES, Repository};
use crate::{addon, files};

/// Leaves it in `folder`, under the name that the manifest gives it.
pub fn build(repository: &Repository, tools: &Toolchain, target: &Target, folder: &Path) -> Result<PathBuf> {
    eprintln!("Building for {}", target.tags);
    let manifest = Manifest::read(repository)?;
    let name = Path::new(manifest.tagged(target.tags)?).strip_prefix(LIBRARIES)?;
    let mut cargo = cargo(repository, tools, target, Goal::Library)?;
    let built = if target.system == System::Macos {
        // cargo-zigbuild joins the two halves only if it reads cargo's messages itself.
        run(cargo.args(["--release", "--package", addon::PACKAGE]))?;
        repository.root.join("target/cross/universal2-apple-darwin/release/libgentio.dylib")
    } else {
        addon::compile(&mut cargo, &name.extension().unwrap_or_default().to_string_lossy())?
    };
    files::replace(&built, &folder.join(name))?;
    Ok(folder.join(name))
}

/// For a target that cannot be linked here.
pub fn check(repository: &Repository, tools: &Toolchain, target: &Target) -> Result<()> {
    run(cargo(repository, tools, target, Goal::Check)?.args(["--package", addon::PACKAGE]))
}

fn cargo(repository: &Repository, tools: &Toolchain, target: &Target, goal: Goal) -> Result<Command> {
    let mut cargo = tools.cargo(repository, target, goal)?;
    if !target.has_threads() {
        cargo.args(["--no-default-features", "--features", "no-threads"]);
    }
    Ok(cargo)
}

fn run(cargo: &mut Command) -> Result<()> {
    ensure!(cargo.status()?.success(), "the addon does not compile. Cargo's errors are above");
    Ok(())
}
