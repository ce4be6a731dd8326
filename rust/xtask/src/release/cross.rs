//! Builds the released libraries on Linux, with Zig as the linker for every system.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::manifest::Manifest;
use crate::repository::{LIBRARIES, Repository};
use crate::{addon, cargo, engine, files};

const RUST: &str = "1.94.0";
const FROM_PYPI: [&str; 2] = ["cargo-zigbuild==0.24.1", "ziglang==0.17.1"];

/// The oldest that Rust supports, which is older than Godot's own builds need.
const GLIBC: &str = "2.17";

pub struct Target {
    os: &'static str,
    arch: &'static str,
    pub triple: &'static str,
}

pub const TARGETS: [Target; 3] = [
    Target { os: "linux", arch: "x86_64", triple: "x86_64-unknown-linux-gnu" },
    Target { os: "linux", arch: "aarch64", triple: "aarch64-unknown-linux-gnu" },
    Target { os: "windows", arch: "x86_64", triple: "x86_64-pc-windows-gnullvm" },
];

pub fn is_possible() -> bool {
    cfg!(target_os = "linux") && which::which("micromamba").is_ok()
}

/// Leaves a library for each target in `folder`.
pub fn build_all(repository: &Repository, folder: &Path) -> Result<()> {
    let tools = fetch_tools().context(
        "the cross toolchain could not be fetched. Check the network, or pack libraries that were built \
         elsewhere with --libraries",
    )?;
    let manifest = Manifest::read(repository)?;
    for target in TARGETS {
        eprintln!("Building for {} on {}", target.os, target.arch);
        let name = Path::new(manifest.library(target.os, target.arch)?).strip_prefix(LIBRARIES)?;
        let suffix = name.extension().unwrap_or_default().to_string_lossy();
        files::replace(
            &addon::compile(&mut zigbuild(repository, &tools, &target)?, &suffix)?,
            &folder.join(name),
        )?;
    }
    Ok(())
}

/// The folder of the toolchain's programs. It comes from conda-forge and PyPI, and needs neither rustup nor root.
fn fetch_tools() -> Result<PathBuf> {
    let home = engine::cache_folder()?.join(format!("cross-{RUST}"));
    let (shell, tools) = (Shell::new()?, home.join("bin"));
    if !tools.join("pip").exists() {
        let linuxes = TARGETS.iter().filter(|target| target.os == "linux");
        let parts = linuxes.map(|target| format!("rust-std-{}={RUST}", target.triple));
        shell.remove_path(&home)?;
        cmd!(
            shell,
            "micromamba create --quiet --yes --prefix {home} --channel conda-forge --override-channels"
        )
        .args([format!("rust={RUST}"), format!("rust-src={RUST}"), "pip".into()])
        .args(parts)
        .run()?;
    }
    cmd!(shell, "{tools}/pip install --quiet --root-user-action=ignore {FROM_PYPI...}").quiet().run()?;
    Ok(tools)
}

fn zigbuild(repository: &Repository, tools: &Path, target: &Target) -> Result<Command> {
    let mut build = cargo::command_of(&tools.join("cargo-zigbuild"), repository);
    let inherited = env::var_os("PATH").unwrap_or_default();
    build.env("PATH", env::join_paths([tools.into()].into_iter().chain(env::split_paths(&inherited)))?);
    build.env("CARGO", tools.join("cargo")).env("RUSTC", tools.join("rustc"));
    // rustup points this at its own compiler's libraries.
    build.env_remove("LD_LIBRARY_PATH");
    // The messages of panics hold the paths of the crates' sources, and so the builder's name.
    let home = dirs::home_dir().unwrap_or_default();
    let remaps = [(&home, "~"), (&repository.root, ".")]
        .map(|(from, to)| format!("--remap-path-prefix={}={to}", from.display()));
    build.env("CARGO_ENCODED_RUSTFLAGS", remaps.join("\x1f"));
    build.args(["zigbuild", "--locked", "--target-dir", "target/cross", "--target"]);
    if target.os == "linux" {
        build.arg(format!("{}.{GLIBC}", target.triple));
    } else {
        // conda-forge has no standard library for this target, so it is built from its source.
        build.args([target.triple, "-Zbuild-std"]).env("RUSTC_BOOTSTRAP", "1");
    }
    Ok(build)
}
