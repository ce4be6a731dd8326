//! Downloads packages of Debian with an apt whose whole state lies in one folder.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use xshell::{Shell, cmd};

use super::progress;
use crate::{files, log, process};

const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

/// Apt notices a stalled connection itself, so this only has to outlast a slow one.
const TIME_LIMIT: Duration = Duration::from_hours(2);

#[derive(Clone, Copy)]
pub struct Source {
    pub suite: &'static str,
    /// None is this machine's.
    pub architecture: Option<&'static str>,
}

impl Source {
    pub const STABLE: Self = Self { suite: "trixie", architecture: None };
    /// The first release of Debian with Godot 4.
    pub const TESTING: Self = Self { suite: "forky", architecture: None };
}

/// Downloads `packages` and all that they depend on, down to libc, and returns their files.
pub fn download(
    Source { suite, architecture }: Source,
    packages: &[&str],
    folder: &Path,
) -> Result<Vec<PathBuf>> {
    let archives = folder.join("archives");
    fs_err::create_dir_all(archives.join("partial"))?;
    fs_err::create_dir_all(folder.join("lists/partial"))?;
    // With nothing counted as installed, no dependency is left out.
    fs_err::write(folder.join("status"), "")?;
    let source = format!("deb [signed-by={KEYRING}] {} {suite} main\n", system_mirror()?);
    fs_err::write(folder.join("sources.list"), source)?;
    let settings = folder.join("apt.conf");
    let foreign = architecture.map(|it| {
        format!(
            "#clear APT::Architectures;\nAPT::Architecture \"{it}\";\nAPT::Architectures {{ \"{it}\"; }};\n"
        )
    });
    fs_err::write(&settings, private_settings(folder) + &foreign.unwrap_or_default())?;

    apt_get(&settings, &format!("Reading the package list of Debian {suite}"), &["update"])?;
    let install = [&["install", "--download-only"], packages].concat();
    apt_get(&settings, &format!("Downloading {} and its libraries", packages[0]), &install)?;

    let files = files::list(&archives)?.into_iter().map(|file| archives.join(file));
    Ok(files.filter(|file| file.extension().is_some_and(|end| end == "deb")).collect())
}

/// Read after the system's settings: its proxies stay, while its pins and hooks go.
fn private_settings(folder: &Path) -> String {
    let folder = folder.display();
    format!(
        r#"#clear APT::Update;
#clear APT::Default-Release;
Dir::State "{folder}";
Dir::State::lists "{folder}/lists";
Dir::State::status "{folder}/status";
Dir::Cache "{folder}";
Dir::Cache::archives "{folder}/archives";
Dir::Etc::sourcelist "{folder}/sources.list";
Dir::Etc::sourceparts "/dev/null";
Dir::Etc::preferences "/dev/null";
Dir::Etc::preferencesparts "/dev/null";
APT::Install-Recommends "false";
APT::Install-Suggests "false";
APT::Update::Error-Mode "any";
APT::Sandbox::User "root";
APT::Status-Fd "1";
Acquire::Languages "none";
Acquire::Retries "3";
"#
    )
}

fn apt_get(settings: &Path, title: &str, args: &[&str]) -> Result<()> {
    let mut command = Command::new("apt-get");
    command.args(["-qq", "--yes", "--config-file"]).arg(settings).args(args);
    let bar = progress::steps(title, 100);
    let mut run = process::watch(command, TIME_LIMIT, |line| {
        if let Some(percent) = percent_done(line) {
            bar.set_position(percent);
        }
    })?;
    if let Some(ending) = run.bad_ending() {
        run.lines.retain(|line| percent_done(line).is_none());
        bail!(
            "`apt-get {}` {ending}{}\n\
             Check the network. If a key is missing, upgrade the package debian-archive-keyring",
            args[0],
            log::excerpt(&run.lines)
        );
    }
    Ok(())
}

/// Reads a status line of the form `dlstatus:FILE NUMBER:PERCENT:TEXT`.
fn percent_done(line: &str) -> Option<u64> {
    line.strip_prefix("dlstatus:")?.split([':', '.']).nth(1)?.parse().ok()
}

fn system_mirror() -> Result<String> {
    let shell = Shell::new()?;
    let format = "$(REPO_URI) $(RELEASE) $(COMPONENT)";
    // Without release information apt answers from its sources, even if it was never updated.
    let sources = cmd!(shell, "apt-get indextargets --no-release-info --format {format}").read()?;
    let mirror = pick_mirror(&sources).map(str::to_owned);
    mirror.context("apt's sources name no mirror of Debian. Add one to /etc/apt/sources.list")
}

/// Tells Debian's main archive from its security archive and from vendors' repositories.
fn pick_mirror(sources: &str) -> Option<&str> {
    let releases = ["oldstable", "stable", "testing", "unstable", "bookworm", "trixie", "forky", "sid"];
    let candidates = sources.lines().filter_map(|source| {
        let (address, rest) = source.split_once(' ')?;
        releases.contains(&rest.strip_suffix(" main")?).then_some(address)
    });
    // Cloud images name a file of mirrors, debian.list, in place of an address.
    candidates.min_by_key(|address| !address.ends_with("/debian/") && !address.contains("/debian.list"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_archive_is_picked_from_among_the_sources() {
        let others = "http://mirror.example/debian-security/ bookworm-security main\n\
            https://vendor.example/linux/debian/ bookworm stable\n\
            https://vendor.example/debian/ any main\n";
        assert_eq!(pick_mirror(others), None);
        for mirror in ["http://mirror.example/debian/", "mirror+file:/etc/apt/mirrors/debian.list/"] {
            let sources = format!("{others}https://app.example/deb/ stable main\n{mirror} trixie main");
            assert_eq!(pick_mirror(&sources), Some(mirror));
        }
        let company = "http://company.example/apt-proxy/";
        assert_eq!(pick_mirror(&format!("{others}{company} bookworm main")), Some(company));
    }

    #[test]
    fn progress_is_told_from_messages() {
        assert_eq!(percent_done("dlstatus:7:42.8571:Retrieving file 7 of 120"), Some(42));
        assert_eq!(percent_done("E: Unable to locate package godot"), None);
    }
}
