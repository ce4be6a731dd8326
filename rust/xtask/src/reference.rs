//! `cargo xtask reference`: writes `docs/reference.md`.

use anyhow::{Result, ensure};

use crate::engine::Godot;
use crate::project::Project;
use crate::repository::Repository;
use crate::screen::Screen;
use crate::{addon, suite};

pub fn write(repository: &Repository) -> Result<()> {
    let godot = Godot::find(suite::OLDEST_GODOT)?;
    addon::build(repository)?;
    let tests = Project::prepare(&godot, repository.tests(), &repository.addon())?;
    let status = tests.command(Screen::Headless).args(["--script", "res://support/reference.gd"]).status()?;
    ensure!(status.success(), "Godot ended with {status}. The cause is above");
    Ok(())
}
