//! Exports a level as a dedicated server, which has to have the players' crowd.

use std::env::consts::OS;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::{Tally, check, shipping};
use crate::engine::Godot;
use crate::project::{Project, TIME_LIMIT};
use crate::screen::Screen;
use crate::{log, process};

pub const NAME: &str = "a_dedicated_server_has_the_players_crowd";

const FILES: [(&str, &str); 3] = [
    ("project.godot", "config_version=5\n[application]\nrun/main_scene=\"res://level.tscn\"\n"),
    ("build_level.gd", include_str!("server/build_level.gd")),
    ("report.gd", include_str!("server/report.gd")),
];

pub fn run(godot: &Godot, addon: &Path) -> Tally {
    let Some(template) = godot.release_template().filter(|_| OS == "linux") else {
        println!("skip {NAME}: it needs Linux, and GODOT_TEMPLATE set to Godot's release template");
        return Tally::SKIPPED;
    };
    check(NAME, compare(godot, addon, &template))
}

fn compare(godot: &Godot, addon: &Path, template: &Path) -> Result<()> {
    let (folder, shipped) = (TempDir::new()?, TempDir::new()?);
    FILES.iter().try_for_each(|(name, text)| fs_err::write(folder.path().join(name), text))?;
    let (game, program) =
        (Project::prepare(godot, folder.path().into(), addon)?, shipped.path().join("server"));
    let mut build = game.command(Screen::Headless);
    build.args(["-s", "res://build_level.gd"]);
    process::watch(build, TIME_LIMIT, |_| ())?;
    shipping::export(&game, include_str!("server/export_presets.cfg"), template, &program)?;
    let [player, server] =
        [report(game.command(Screen::Headless))?, report(Screen::Headless.command(&program))?];
    ensure!(player[0] == server[0], "the player has {}, and the server {}", player[0], server[0]);
    ensure!(
        [&player[1], &server[1]] == ["looks true true", "looks false false"],
        "the server has {}",
        server[1]
    );
    Ok(())
}

/// Its hash, and whether it has a texture and normals.
fn report(game: Command) -> Result<[String; 2]> {
    let lines = process::watch(game, TIME_LIMIT, |_| ())?.lines;
    let find = |word: &str| lines.iter().find(|it| it.starts_with(word)).cloned();
    let found = find("hash ").zip(find("looks ")).filter(|_| !lines.iter().any(|it| log::is_complaint(it)));
    found.map(Into::into).with_context(|| format!("the level did not play{}", log::excerpt(&lines)))
}
