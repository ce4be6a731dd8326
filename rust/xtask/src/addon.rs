//! Builds the extension's library and puts it where the addon's manifest expects it.

use std::env::consts::{ARCH, DLL_SUFFIX, OS};
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::repository::{ADDON, MANIFEST, Repository};
use crate::{cargo, files};

const PACKAGE: &str = "gentio";

pub fn build(repository: &Repository) -> Result<()> {
    let manifest = fs_err::read_to_string(repository.addon().join(MANIFEST))?;
    let library = listed_library(&manifest, OS, ARCH).with_context(|| {
        format!("{ADDON}/{MANIFEST} lists no library for {OS} on {ARCH}. Add one under [libraries]")
    })?;
    files::replace(&compile(repository)?, &repository.addon().join(library))?;
    eprintln!("Built {ADDON}/{library}");
    Ok(())
}

/// Cargo is asked where the library went, since the user's settings can move the target folder.
fn compile(repository: &Repository) -> Result<PathBuf> {
    let build = cargo::command(repository)
        .args(["build", "--release", "--package", PACKAGE])
        .arg("--message-format=json-render-diagnostics")
        .stderr(Stdio::inherit())
        .output()
        .context("cargo does not start")?;
    ensure!(build.status.success(), "the addon does not compile. Cargo's errors are above");
    built_library(&String::from_utf8_lossy(&build.stdout))
        .with_context(|| format!("cargo built no library for {PACKAGE}. It must be a cdylib"))
}

fn built_library(cargo_messages: &str) -> Option<PathBuf> {
    cargo_messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|message| message["target"]["name"] == PACKAGE)
        .find_map(|message| {
            let mut files = message["filenames"].as_array()?.iter().filter_map(Value::as_str);
            files.find(|file| file.ends_with(DLL_SUFFIX)).map(PathBuf::from)
        })
}

/// The first entry under `[libraries]` whose feature tags all hold on the given platform.
fn listed_library<'a>(manifest: &'a str, os: &str, arch: &str) -> Option<&'a str> {
    let arch = if arch == "aarch64" { "arm64" } else { arch };
    manifest
        .lines()
        .map(str::trim)
        .skip_while(|line| *line != "[libraries]")
        .skip(1)
        .take_while(|line| !line.starts_with('['))
        .filter_map(|line| line.split_once('='))
        .find(|(tags, _)| tags.trim().split('.').all(|tag| tag == os || tag == arch))
        .map(|(_, path)| path.trim().trim_matches('"'))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_platform_finds_its_own_library() {
        let manifest = "[configuration]\nlinux = \"no\"\n\n[libraries]\n\n\
            linux.x86_64 = \"bin/a.so\"\r\nlinux.arm64=\"bin/b.so\"\nmacos = \"bin/c.dylib\"\n\n\
            [dependencies]\nwindows.x86_64 = \"no\"\n";
        let find = |os, arch| listed_library(manifest, os, arch);
        assert_eq!(find("linux", "x86_64"), Some("bin/a.so"));
        assert_eq!(find("linux", "aarch64"), Some("bin/b.so"));
        assert_eq!(find("macos", "aarch64"), Some("bin/c.dylib"));
        assert_eq!(find("linux", "riscv64"), None);
        assert_eq!(find("windows", "x86_64"), None);
    }

    #[test]
    fn the_library_is_picked_from_among_cargos_artifacts() {
        let library = format!("/elsewhere/release/gentio{DLL_SUFFIX}");
        let macros = json!({"target": {"name": "macros"}, "filenames": [format!("m{DLL_SUFFIX}")]});
        let addon = json!({"target": {"name": "gentio"}, "filenames": ["gentio.pdb", library]});
        let end = json!({"reason": "build-finished", "success": true});
        assert_eq!(built_library(&format!("{macros}\n{addon}\n{end}")), Some(library.into()));
        assert_eq!(built_library(&format!("{macros}\n{end}")), None);
    }
}
