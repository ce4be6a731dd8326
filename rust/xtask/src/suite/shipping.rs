//! Tries a release zip as a studio would use it. Each trial ends in the example scene, whose people must gather.

use std::env::consts::{ARCH, OS};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;
use xshell::{Shell, cmd};
use zip::ZipArchive;

use super::{Tally, check, protocol};
use crate::engine::Godot;
use crate::project::{self, Project, TIME_LIMIT};
use crate::repository::{ADDON, Repository};
use crate::screen::Screen;
use crate::{cargo, log, process};

pub const INSTALLED: &str = "zip_runs_in_an_empty_project";
pub const EXPORTED: &str = "zip_runs_in_an_exported_game";
const CLONED: &str = "clone_from_a_git_url_builds_and_runs";

const GAME: [(&str, &str); 3] = [
    ("project.godot", "config_version=5\n[application]\nrun/main_scene=\"res://game.tscn\"\n"),
    ("game.tscn", include_str!("game/game.tscn")),
    ("game.gd", include_str!("game/game.gd")),
];

pub fn try_zip(godot: &Godot, zip: &Path) -> Result<Tally> {
    let (unpacked, folder) = (TempDir::new()?, TempDir::new()?);
    let file = fs_err::File::open(zip).context("there is no zip to try. Run `cargo xtask package`")?;
    ZipArchive::new(file)?.extract(&unpacked)?;
    let addon = unpacked.path().join(ADDON);
    let game = install(godot, folder.path(), &addon)?;
    let mut tally =
        check(INSTALLED, has_its_papers(&addon).and_then(|()| play(game.command(Screen::Headless))));
    match godot.release_template().filter(|_| OS == "linux") {
        Some(template) => tally += check(EXPORTED, export_and_play(&game, &template)),
        None => {
            println!("skip {EXPORTED}: it needs Linux, and GODOT_TEMPLATE set to Godot's release template");
            tally += Tally::SKIPPED;
        }
    }
    Ok(tally)
}

/// Builds what is committed, from nothing, as the README says to.
pub fn try_clone(godot: &Godot, repository: &Repository) -> Tally {
    let trial = || {
        let clone = TempDir::new()?;
        let (url, root) = (format!("file://{}", repository.root.display()), clone.path());
        let shell = Shell::new()?;
        cmd!(shell, "git clone --quiet --depth 1 {url} {root}").run()?;
        let clone = Repository { root: root.into() };
        let status =
            cargo::command(&clone).env_remove("CARGO_TARGET_DIR").args(["xtask", "build"]).status()?;
        ensure!(status.success(), "`cargo xtask build` ended with {status}");
        play_example(godot, &clone.addon())
    };
    check(CLONED, trial())
}

pub fn play_example(godot: &Godot, addon: &Path) -> Result<()> {
    let folder = TempDir::new()?;
    play(install(godot, folder.path(), addon)?.command(Screen::Headless))
}

fn install<'a>(godot: &'a Godot, folder: &Path, addon: &Path) -> Result<Project<'a>> {
    for (name, text) in GAME {
        fs_err::write(folder.join(name), text)?;
    }
    Project::prepare(godot, folder.into(), addon)
}

fn has_its_papers(addon: &Path) -> Result<()> {
    for (file, words) in [
        ("LICENSE", "Permission is hereby granted"),
        ("THIRD_PARTY_NOTICES.txt", "Mozilla Public License Version 2.0"),
        ("THIRD_PARTY_NOTICES.txt", "crates.io/crates/rayon/"),
        ("docs/credits.md", "Rebollar"),
    ] {
        ensure!(fs_err::read_to_string(addon.join(file))?.contains(words), "{file} lacks \"{words}\"");
    }
    Ok(())
}

/// Exports only the main scene and what it depends on, and draws it if there is a screen, so that a file which
/// the library loads by itself would be missed.
fn export_and_play(game: &Project, template: &Path) -> Result<()> {
    let shipped = TempDir::new()?;
    let program = shipped.path().join("game");
    export(game, include_str!("game/export_presets.cfg"), template, &program)?;
    play(Screen::for_drawing().unwrap_or(Screen::Headless).command(&program))
}

pub fn export(game: &Project, presets: &str, template: &Path, program: &Path) -> Result<()> {
    let presets = presets
        .replace("TEMPLATE", &Value::from(template.to_string_lossy()).to_string())
        .replace("ARCHITECTURE", if ARCH == "aarch64" { "arm64" } else { ARCH });
    fs_err::write(game.folder.join("export_presets.cfg"), presets)?;
    let mut export = game.command(Screen::Headless);
    export.args(["--export-release", "Linux"]).arg(program);
    let run = project::watch_editor(export, |_| ())?;
    let has_failed = run.bad_ending().is_some() || run.lines.iter().any(|line| log::is_bug(line));
    ensure!(!has_failed && program.is_file(), "the export failed{}", log::excerpt(&run.lines));
    Ok(())
}

fn play(game: Command) -> Result<()> {
    let run = process::watch(game, TIME_LIMIT, |_| ())?;
    let (tally, fault) = protocol::judge(&run);
    let has_error = run.lines.iter().any(|line| log::is_error(line));
    let cause = fault.unwrap_or_else(|| "the example scene failed".into());
    ensure!(tally.is_success() && !has_error, "{cause}{}", log::excerpt(&run.lines));
    Ok(())
}
