//! Unpacks the zip over a project of the last release, as its users would, and plays that.

use std::path::Path;

use anyhow::{Result, ensure};
use tempfile::TempDir;
use xshell::{Shell, cmd};
use zip::ZipArchive;

use crate::engine::Godot;
use crate::project::{self, Project, TIME_LIMIT};
use crate::repository::{ADDON, Repository};
use crate::screen::Screen;
use crate::{files, log, process};

pub const NAME: &str = "a_project_of_the_last_release_runs_with_the_zip";
const RELEASE: &str = "0a192a7";
/// That each scene plays for.
const FRAMES: &str = "300";

/// The project is that release's demo, with the scenes, bakes and tables of its tests.
pub fn run(godot: &Godot, repository: &Repository, zip: &Path) -> Result<()> {
    let (scratch, shell, root) = (TempDir::new()?, Shell::new()?, &repository.root);
    let (old, addon) = (scratch.path().join("old"), scratch.path().join("old").join(ADDON));
    let archive = scratch.path().join("old.zip");
    cmd!(shell, "git -C {root} archive --output {archive} {RELEASE} godot_project addons tests/samples")
        .quiet()
        .run()?;
    for archive in [&archive, zip] {
        ZipArchive::new(fs_err::File::open(archive)?)?.extract(&old)?;
    }
    let folder = old.join("godot_project");
    fs_err::rename(old.join("tests/samples"), folder.join("samples"))?;
    let project = Project::prepare(godot, folder, &addon)?;

    let mut editor = project.command(Screen::Headless);
    editor.args(["--editor", "res://city.tscn", "--quit-after", FRAMES]);
    is_clean("the editor", &project::watch_editor(editor, |_| ())?)?;
    let scenes =
        files::list(&project.folder)?.into_iter().filter(|it| it.extension() == Some("tscn".as_ref()));
    for scene in scenes.filter(|it| !it.starts_with(".godot")) {
        let text = fs_err::read_to_string(project.folder.join(&scene))?;
        if text.contains("CrowdManager") || text.contains("life.tscn") {
            let mut game = project.command(Screen::Headless);
            game.arg(&scene).args(["--fixed-fps", "30", "--quit-after", FRAMES]);
            is_clean(&scene.to_string_lossy(), &process::watch(game, TIME_LIMIT, |_| ())?)?;
        }
    }
    Ok(())
}

fn is_clean(what: &str, run: &process::Transcript) -> Result<()> {
    let has_error = run.lines.iter().any(|line| log::is_error(line));
    ensure!(run.bad_ending().is_none() && !has_error, "{what} failed{}", log::excerpt(&run.lines));
    Ok(())
}
