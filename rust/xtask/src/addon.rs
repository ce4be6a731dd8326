//! Builds the extension's library and puts it where the addon's manifest expects it.

use std::env::consts::{ARCH, DLL_SUFFIX, OS};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::manifest::Manifest;
use crate::repository::{ADDON, Repository};
use crate::{cargo, files};

pub const PACKAGE: &str = "gentio";

pub fn build(repository: &Repository) -> Result<()> {
    let manifest = Manifest::read(repository)?;
    let library = manifest.library(OS, ARCH)?;
    let built = compile(cargo::command(repository).arg("build"), DLL_SUFFIX)?;
    files::replace(&built, &repository.addon().join(library))?;
    eprintln!("Built {ADDON}/{library}");
    Ok(())
}

/// Runs `cargo build`, or its like, and returns the library whose name ends in `suffix`.
///
/// Cargo is asked where the library went, since the user's settings can move the target folder.
pub fn compile(build: &mut Command, suffix: &str) -> Result<PathBuf> {
    let build = build
        .args(["--release", "--package", PACKAGE])
        .arg("--message-format=json-render-diagnostics")
        .stderr(Stdio::inherit())
        .output()
        .context("cargo does not start")?;
    ensure!(build.status.success(), "the addon does not compile. Cargo's errors are above");
    built_library(&String::from_utf8_lossy(&build.stdout), suffix)
        .with_context(|| format!("cargo built no library for {PACKAGE}. It must be a cdylib"))
}

fn built_library(cargo_messages: &str, suffix: &str) -> Option<PathBuf> {
    cargo_messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|message| message["target"]["name"] == PACKAGE)
        .find_map(|message| {
            let mut files = message["filenames"].as_array()?.iter().filter_map(Value::as_str);
            files.find(|file| file.ends_with(suffix)).map(PathBuf::from)
        })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_library_is_picked_from_among_cargos_artifacts() {
        let library = format!("/elsewhere/release/gentio{DLL_SUFFIX}");
        let macros = json!({"target": {"name": "macros"}, "filenames": [format!("m{DLL_SUFFIX}")]});
        let addon = json!({"target": {"name": "gentio"}, "filenames": ["gentio.pdb", library]});
        let end = json!({"reason": "build-finished", "success": true});
        assert_eq!(built_library(&format!("{macros}\n{addon}\n{end}"), DLL_SUFFIX), Some(library.into()));
        assert_eq!(built_library(&format!("{macros}\n{end}"), DLL_SUFFIX), None);
    }
}
