//! A Godot project that holds a fresh copy of the addon.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use tempfile::TempDir;

use crate::engine::Godot;
use crate::process::{self, Transcript};
use crate::repository::{ADDON, MANIFEST};
use crate::screen::Screen;
use crate::{files, log};

/// The longest that one run of Godot with nobody at it may take.
pub const TIME_LIMIT: Duration = Duration::from_secs(300);

/// The variables that say where Godot keeps a user's editor settings and data.
const USER_FOLDERS: &[&str] = if cfg!(windows) {
    &["APPDATA"]
} else if cfg!(target_os = "macos") {
    &["HOME"]
} else {
    &["XDG_CONFIG_HOME", "XDG_DATA_HOME"]
};

pub struct Project<'a> {
    pub godot: &'a Godot,
    pub folder: PathBuf,
}

impl<'a> Project<'a> {
    /// Copies the built `addon` into the project in `folder`, and imports the project.
    pub fn prepare(godot: &'a Godot, folder: PathBuf, addon: &Path) -> Result<Self> {
        ensure!(
            folder.join("project.godot").is_file(),
            "{} has no project.godot. Restore it from the repository",
            folder.display()
        );
        let project = Self { godot, folder };
        files::mirror(addon, &project.folder.join(ADDON))?;
        project.list_extension()?;
        project.import()?;
        Ok(project)
    }

    pub fn command(&self, screen: Screen) -> Command {
        let mut command = screen.command(self.godot.path());
        command.arg("--path").arg(&self.folder);
        command
    }

    /// Godot aborts on leaving the import that first discovers an extension (godot#111048), but
    /// not if the extension was listed from the start.
    fn list_extension(&self) -> Result<()> {
        let state = self.folder.join(".godot");
        fs_err::create_dir_all(&state)?;
        fs_err::write(state.join("extension_list.cfg"), format!("res://{ADDON}/{MANIFEST}\n"))?;
        Ok(())
    }

    fn import(&self) -> Result<()> {
        eprintln!("Importing {}", self.folder.display());
        let mut command = self.command(Screen::Headless);
        command.arg("--import");
        let run = watch_editor(command, |_| ())?;
        let panic = || run.lines.iter().find(|line| log::is_panic(line)).cloned();
        if let Some(cause) = run.bad_ending().or_else(panic) {
            bail!(
                "Godot could not import {}: {cause}{}\n\
                 If its log shows no cause, delete the project's .godot folder and try again",
                self.folder.display(),
                log::excerpt(&run.lines)
            );
        }
        Ok(())
    }
}

/// Runs an editor on settings of its own, so that the user's are neither read nor changed.
pub fn watch_editor(mut command: Command, on_line: impl FnMut(&str)) -> Result<Transcript> {
    let scratch = TempDir::new()?;
    command.envs(USER_FOLDERS.iter().map(|name| (name, scratch.path())));
    process::watch(command, TIME_LIMIT, on_line)
}
