//! Programs from Debian, such as Godot 4, unpacked into a private folder with a libc of its own.
//!
//! Debian stable has only Godot 3. Nothing here needs root or changes the system.

use std::env::consts::ARCH;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::ProgressIterator;
use xshell::{Shell, cmd};

pub use super::apt::Source;
use super::{apt, progress};

/// Each is the name of a package and of the program in it.
const PROGRAMS: [&str; 3] = ["godot", "godot-template-debug", "godot-template-release"];

/// Mesa, which Godot loads at run time. It draws in software where there is no GPU.
const DRIVERS: [&str; 6] =
    ["libegl1", "libgl1", "libgl1-mesa-dri", "libglx-mesa0", "libvulkan1", "mesa-vulkan-drivers"];

/// Libraries that come with a search path of their own, which hides the program's.
const SELF_SEARCHING: [&str; 2] = ["libpulse", "libLLVM"];

/// Whether this is Debian itself, on a processor that the addon is built for.
pub fn is_host() -> bool {
    matches!(ARCH, "x86_64" | "aarch64")
        && fs::read_to_string("/etc/os-release")
            .is_ok_and(|release| release.lines().any(|line| line == "ID=debian"))
}

/// The launcher in `cache`. It is written last, so a folder without one is an unfinished attempt.
pub fn fetch(cache: &Path) -> Result<PathBuf> {
    let home = cache.join("debian");
    let launcher = home.join("godot");
    if launcher.exists() {
        return Ok(launcher);
    }
    eprintln!("Fetching Godot from Debian testing into {}", home.display());
    let root = home.join("root");
    unpack(Source::TESTING, &[&PROGRAMS[..], &DRIVERS, &["patchelf"]].concat(), &root)?;
    bind_to_own_libraries(&root, &PROGRAMS.map(|name| root.join("usr/bin").join(name)))?;
    write_script(&launcher, &launcher_script(&root, &libraries_of(&root)))?;
    Ok(launcher)
}

/// Makes `root` hold `packages` with all that they depend on, and nothing else.
pub fn unpack(source: Source, packages: &[&str], root: &Path) -> Result<()> {
    let (shell, downloads) = (Shell::new()?, root.join("apt"));
    shell.remove_path(root)?;
    let packages = apt::download(source, packages, &downloads)?;
    for package in packages.iter().progress_with(progress::steps("Unpacking", packages.len() as u64)) {
        cmd!(shell, "dpkg-deb --extract {package} {root}").quiet().run()?;
    }
    Ok(shell.remove_path(&downloads)?)
}

/// It is there whole, or not at all.
pub fn write_script(path: &Path, script: &str) -> Result<()> {
    let draft = path.with_extension("new");
    fs_err::write(&draft, script)?;
    fs_err::set_permissions(&draft, Permissions::from_mode(0o755))?;
    Ok(fs_err::rename(draft, path)?)
}

/// As a word of a script.
pub fn quoted(path: &Path) -> String {
    format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"))
}

fn libraries_of(root: &Path) -> PathBuf {
    root.join(format!("usr/lib/{ARCH}-linux-gnu"))
}

/// Writes the folder's loader and libraries into the programs. Setting `LD_LIBRARY_PATH` instead
/// would force that libc on every system program that Godot starts.
pub fn bind_to_own_libraries(root: &Path, programs: &[PathBuf]) -> Result<()> {
    let (shell, libraries) = (Shell::new()?, &libraries_of(root));
    let loader = starting_with(libraries, "ld-linux-")?.pop().context("libc came without a loader")?;
    let patchelf = root.join("usr/bin/patchelf");
    // patchelf is from the same release, so it also has to run on that libc.
    let patch = || cmd!(shell, "{loader} --library-path {libraries} {patchelf}").quiet();

    let search_path = std::env::join_paths([libraries, &libraries.join("pulseaudio")])?;
    for program in programs {
        patch().arg("--set-interpreter").arg(&loader).arg(program).run()?;
        // An RPATH is inherited by the libraries that the program loads, and a RUNPATH is not.
        patch().args(["--force-rpath", "--set-rpath"]).arg(&search_path).arg(program).run()?;
    }
    for prefix in SELF_SEARCHING {
        for library in starting_with(libraries, prefix)? {
            patch().arg("--remove-rpath").arg(library).run()?;
        }
    }
    Ok(())
}

/// The files in `folder`, other than links, whose names start with `prefix`.
fn starting_with(folder: &Path, prefix: &str) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs_err::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_file() && entry.file_name().to_string_lossy().starts_with(prefix) {
            found.push(entry.path());
        }
    }
    Ok(found)
}

fn launcher_script(root: &Path, libraries: &Path) -> String {
    format!(
        r#"#!/bin/sh
root={}
libraries={}
export VK_DRIVER_FILES="${{VK_DRIVER_FILES:-$root/usr/share/vulkan/icd.d}}"
export LIBGL_DRIVERS_PATH="$libraries/dri"
export GODOT_SILENCE_ROOT_WARNING=1
exec "$root/usr/bin/godot" "$@"
"#,
        quoted(root),
        quoted(libraries)
    )
}
