//! Compiles for every system on Linux. Zig links for computers, and Emscripten for the web. All comes from
//! conda-forge and PyPI, and needs neither rustup nor root.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::target::{System, TARGETS, Target};
use crate::repository::Repository;
use crate::{cargo, engine};

const RUST: &str = "1.94.0";
const EMSCRIPTEN: &str = "4.0.9";
const FROM_PYPI: [&str; 2] = ["cargo-zigbuild==0.24.1", "ziglang==0.17.1"];
/// The oldest that Rust supports, which is older than Godot's own builds need.
const GLIBC: &str = "2.17";
/// The oldest level of Android's interface that Godot 4.4 runs on.
const ANDROID_LEVEL: u32 = 21;

/// A module that Godot loads. Above `-O1` Emscripten needs a newer Binaryen than conda-forge gives it.
const LINK_FOR_GODOT: &str = "-sSIDE_MODULE=2 -O1";
/// A program that reads files, with the stack of Godot's own builds. The lab's plots name functions of a browser,
/// which no test calls.
const LINK_FOR_NODE: &str = "-sNODERAWFS -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=5MB -sDISABLE_EXCEPTION_CATCHING=1 \
    -sERROR_ON_UNDEFINED_SYMBOLS=0 --pre-js=rust/xtask/src/platforms/environment.js";

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Library,
    Check,
    Tests,
}

pub fn is_possible() -> bool {
    cfg!(target_os = "linux") && which::which("micromamba").is_ok()
}

/// The folder of the compilers in Android's NDK, which only its makers hand out.
pub fn android_compilers() -> Option<PathBuf> {
    Some(PathBuf::from(env::var_os("ANDROID_NDK_HOME")?).join("toolchains/llvm/prebuilt/linux-x86_64/bin"))
}

pub struct Toolchain {
    /// The folders of the programs: Rust's first.
    folders: Vec<PathBuf>,
}

impl Toolchain {
    pub fn fetch(system: System) -> Result<Self> {
        ensure!(is_possible(), "building for other systems needs Linux, with micromamba on the PATH");
        let fetch = || {
            let mut folders = vec![fetch_rust()?];
            if system == System::Web {
                let packages = [format!("emscripten={EMSCRIPTEN}")];
                folders.push(fetch_packages(&format!("emscripten-{EMSCRIPTEN}"), &packages)?);
            }
            anyhow::Ok(Self { folders })
        };
        fetch().context("the cross toolchain could not be fetched. Check the network")
    }

    /// One of its programs, with the others on its PATH.
    pub fn program(&self, name: &str, repository: &Repository) -> Result<Command> {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(self.folders.iter().cloned().chain(env::split_paths(&inherited)))?;
        let mut command = cargo::command_of(Path::new(name), repository);
        // rustup points the latter at its own compiler's libraries.
        command.env("PATH", path).env_remove("LD_LIBRARY_PATH");
        Ok(command)
    }

    /// Cargo with all but the package.
    pub fn cargo(&self, repository: &Repository, target: &Target, goal: Goal) -> Result<Command> {
        let has_zig = !matches!(target.system, System::Web | System::Android | System::Ios);
        let mut cargo = self.program(if has_zig { "cargo-zigbuild" } else { "cargo" }, repository)?;
        cargo.env("CARGO", self.folders[0].join("cargo")).env("RUSTC", self.folders[0].join("rustc"));
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags(repository, target).join("\x1f"));
        cargo.arg(match goal {
            Goal::Library if has_zig => "zigbuild",
            Goal::Library => "build",
            Goal::Check => "check",
            Goal::Tests => "test",
        });
        let triple = target.triples[0];
        cargo.args(["--locked", "--target-dir", "target/cross", "--target"]).arg(match target.system {
            System::Linux | System::LinuxArm64 => format!("{triple}.{GLIBC}"),
            System::Macos => "universal2-apple-darwin".into(),
            _ => triple.into(),
        });
        if target.builds_std() {
            cargo.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1");
        }
        if target.system == System::Web {
            cargo.env("EMCC_CFLAGS", if goal == Goal::Tests { LINK_FOR_NODE } else { LINK_FOR_GODOT });
        }
        if let Some(compilers) = android_compilers().filter(|_| target.system == System::Android) {
            cargo.env(setting(target, "LINKER"), compilers.join(format!("{triple}{ANDROID_LEVEL}-clang")));
        }
        Ok(cargo)
    }
}

/// The variable that holds one of cargo's settings for `target`.
fn setting(target: &Target, name: &str) -> String {
    format!("CARGO_TARGET_{}_{name}", target.triples[0].to_uppercase().replace('-', "_"))
}

fn flags(repository: &Repository, target: &Target) -> Vec<String> {
    // The messages of panics hold the paths of the crates' sources, and so the builder's name.
    let home = dirs::home_dir().unwrap_or_default();
    let remaps = [(&home, "~"), (&repository.root, ".")]
        .map(|(from, to)| format!("--remap-path-prefix={}={to}", from.display()));
    let own: &[&str] = match target.system {
        // Room for the signature that an export adds.
        System::Macos => &["-Clink-arg=-Wl,-headerpad_max_install_names"],
        // Android 15 has pages of 16 kB.
        System::Android => &["-Clink-arg=-Wl,-z,max-page-size=16384"],
        // Godot is built with no exceptions, of either kind.
        System::Web => &[
            "-Ctarget-feature=+simd128",
            "-Cllvm-args=-enable-emscripten-cxx-exceptions=0",
            "-Zemscripten-wasm-eh=false",
            "-Zdefault-visibility=hidden",
            "-Zlink-native-libraries=no",
        ],
        _ => &[],
    };
    let threads = ["-Ctarget-feature=+atomics", "-Clink-arg=-pthread"];
    let threads = threads.iter().filter(|_| target.system == System::Web && target.has_threads());
    remaps.into_iter().chain(own.iter().chain(threads).map(|&it| it.into())).collect()
}

fn fetch_rust() -> Result<PathBuf> {
    let triples = TARGETS.iter().filter(|it| !it.builds_std()).flat_map(|it| it.triples);
    let parts = triples.map(|it| format!("rust-std-{it}")).chain(["rust".into(), "rust-src".into()]);
    let packages: Vec<_> = parts.map(|it| format!("{it}={RUST}")).chain(["pip".into()]).collect();
    let (shell, tools) = (Shell::new()?, fetch_packages(&format!("cross-{RUST}"), &packages)?);
    cmd!(shell, "{tools}/pip install --quiet --root-user-action=ignore {FROM_PYPI...}").quiet().run()?;
    Ok(tools)
}

/// The folder of their programs. Their list is written last, so a folder without it is unfinished or out of date.
fn fetch_packages(name: &str, packages: &[String]) -> Result<PathBuf> {
    let (shell, home) = (Shell::new()?, engine::cache_folder()?.join(name));
    let (list, wanted) = (home.join("packages.txt"), packages.join("\n"));
    if !fs_err::read_to_string(&list).is_ok_and(|it| it == wanted) {
        shell.remove_path(&home)?;
        cmd!(
            shell,
            "micromamba create --quiet --yes --prefix {home} --channel conda-forge --override-channels"
        )
        .args(packages)
        .run()?;
        fs_err::write(list, wanted)?;
    }
    Ok(home.join("bin"))
}
