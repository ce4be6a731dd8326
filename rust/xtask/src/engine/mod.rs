//! Finds a Godot that is new enough, or fetches one.

#[cfg(target_os = "linux")]
mod apt;
#[cfg(target_os = "linux")]
pub mod debian;
mod official;
mod progress;
mod version;

use std::env;
use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

pub use self::version::Version;
use crate::{log, process};

/// What installers and package managers call the program.
const NAMES: [&str; 6] = ["godot", "godot4", "godot-4", "Godot", "godot-mono", "org.godotengine.Godot"];

const VERSION_TIME_LIMIT: Duration = Duration::from_secs(60);

/// A Godot that has been seen to run.
#[derive(Debug)]
pub struct Godot {
    path: PathBuf,
}

impl Godot {
    /// The one that `GODOT` names, or else one on the PATH, or else one in the cache.
    pub fn find(oldest: Version) -> Result<Self> {
        if let Some(name) = env::var_os("GODOT").filter(|name| !name.is_empty()) {
            return Self::named(&name, oldest).map_err(|error| {
                anyhow!(
                    "GODOT is set, but {error:#}\n\
                     Point it at Godot {oldest} or newer, or unset it to have one found or fetched"
                )
            });
        }
        let on_path = NAMES.iter().filter_map(|name| which::which_all(name).ok()).flatten();
        Self::first_usable(on_path, oldest).map_or_else(|| Self::cached(oldest), Ok)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The release export template that `GODOT_TEMPLATE` names, or else the one that was fetched with this Godot.
    pub fn release_template(&self) -> Option<PathBuf> {
        let fetched = || {
            let launcher = self.path.canonicalize().ok()?;
            Some(launcher.with_file_name("root/usr/bin/godot-template-release")).filter(|it| it.is_file())
        };
        env::var_os("GODOT_TEMPLATE").and_then(|named| path::absolute(named).ok()).or_else(fetched)
    }

    fn named(name: &OsStr, oldest: Version) -> Result<Self> {
        let program = which::which(name).map_err(|_| anyhow!("{} is not a program", name.display()));
        Self::checked(&program?, oldest)
    }

    fn first_usable(programs: impl IntoIterator<Item = PathBuf>, oldest: Version) -> Option<Self> {
        programs.into_iter().find_map(|program| {
            Self::checked(&program, oldest)
                .inspect_err(|error| eprintln!("Passing over a Godot on the PATH: {error:#}"))
                .ok()
        })
    }

    fn cached(oldest: Version) -> Result<Self> {
        let cache = cache_folder()?;
        let failure = |error| {
            anyhow!(
                "no Godot could be fetched: {error:#}\nTry again, after deleting {} if need be, \
                 or install Godot {oldest} or newer and set GODOT to its path",
                cache.display()
            )
        };
        fetch(&cache).and_then(|program| Self::checked(&program, oldest)).map_err(failure)
    }

    pub fn checked(program: &Path, oldest: Version) -> Result<Self> {
        let path = path::absolute(program)?;
        let mut command = Command::new(&path);
        command.args(["--headless", "--version"]);
        let run = process::watch(command, VERSION_TIME_LIMIT, |_| ())?;
        let version = run.lines.iter().find_map(|line| Version::parse(line)).with_context(|| {
            format!("{} prints no Godot version{}", path.display(), log::excerpt(&run.lines))
        })?;
        ensure!(version >= oldest, "{} is Godot {version}, older than {oldest}", path.display());
        Ok(Self { path })
    }
}

pub fn cache_folder() -> Result<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let caches = chosen
        .or_else(dirs::cache_dir)
        .context("there is no cache folder to fetch into. Set XDG_CACHE_HOME, or set GODOT to a Godot")?;
    Ok(caches.join("gentio"))
}

/// The program in `cache`, which is fetched unless it is there already.
fn fetch(cache: &Path) -> Result<PathBuf> {
    fs_err::create_dir_all(cache)?;
    let lock = fs_err::File::create(cache.join("lock"))?.into_file();
    if lock.try_lock().is_err() {
        eprintln!("Waiting for another `cargo xtask` to finish fetching Godot");
        lock.lock()?;
    }
    #[cfg(target_os = "linux")]
    if debian::is_host() {
        return debian::fetch(cache);
    }
    official::Release::for_platform(env::consts::OS, env::consts::ARCH)?.fetch(cache)
}

#[cfg(all(test, unix))]
mod tests {
    use tempfile::TempDir;
    use xshell::{Shell, cmd};

    use super::*;

    const OLDEST: Version = Version::new(4, 5);

    /// Written by a child: a file that this process holds open while it forks cannot be run.
    fn program_printing(folder: &TempDir, name: &str, text: &str) -> PathBuf {
        let path = folder.path().join(name);
        let shell = Shell::new().unwrap();
        let script = format!("#!/bin/sh\nprintf '{text}'\n");
        cmd!(shell, "tee {path}").stdin(script).read().unwrap();
        cmd!(shell, "chmod +x {path}").quiet().run().unwrap();
        path
    }

    #[test]
    fn the_first_godot_that_is_new_enough_is_taken() {
        let folder = TempDir::new().unwrap();
        let old = program_printing(&folder, "old", "4.4.1.stable.official");
        let new = program_printing(&folder, "new", "WARNING: No fonts.\n4.5.stable.official");
        let missing = folder.path().join("missing");
        let found = Godot::first_usable([missing, old.clone(), new.clone()], OLDEST);
        assert_eq!(found.unwrap().path(), new);
        assert!(Godot::first_usable([old], OLDEST).is_none());
    }

    #[test]
    fn a_named_godot_that_will_not_do_is_refused_with_the_cause() {
        let folder = TempDir::new().unwrap();
        for (program, cause) in [
            (program_printing(&folder, "old", "3.5.2.stable"), "is Godot 3.5, older than 4.5"),
            (program_printing(&folder, "other", "hello"), "prints no Godot version\n    | hello"),
            (folder.path().join("missing"), "is not a program"),
        ] {
            let error = Godot::named(program.as_os_str(), OLDEST).unwrap_err();
            assert_eq!(error.to_string(), format!("{} {cause}", program.display()));
        }
    }
}
