//! Tests of the demo project as a whole.

use std::process::Command;

use anyhow::{Result, bail};
use tempfile::TempDir;

use super::{Tally, check};
use crate::project::{Project, TIME_LIMIT};
use crate::screen::Screen;
use crate::{files, log, process};

pub type Check = (&'static str, fn(&Project) -> Result<()>);

const CHECKS: [Check; 5] = [
    ("demo_city_lives_a_whole_day", lives_a_day),
    ("demo_scenes_play_without_complaint", scenes_play),
    ("demo_runs_headless_without_complaint", runs_headless),
    ("demo_benchmark_runs_without_complaint", benchmark_runs),
    ("demo_and_addon_scripts_are_typed", scripts_are_typed),
];

/// Godot spares addons its warnings unless told otherwise: by `exclude_addons` up to 4.5, and by
/// `directory_rules` since.
const STRICT_SETTINGS: &str = r#"[debug]
gdscript/warnings/enable=true
gdscript/warnings/untyped_declaration=2
gdscript/warnings/exclude_addons=false
gdscript/warnings/directory_rules={"res://addons": 1}
"#;

pub fn checks_matching(filter: &str) -> Vec<Check> {
    CHECKS.into_iter().filter(|(name, _)| name.contains(filter)).collect()
}

pub fn run(demo: &Project, checks: &[Check]) -> Tally {
    let mut tally = Tally::default();
    for (name, trial) in checks {
        tally += check(name, trial(demo));
    }
    tally
}

fn runs_headless(demo: &Project) -> Result<()> {
    expect_no_complaint(demo.command(Screen::Headless))
}

fn lives_a_day(demo: &Project) -> Result<()> {
    let mut godot = demo.command(Screen::Headless);
    godot.arg("res://city/day_check.tscn");
    expect_no_complaint(godot)
}

fn benchmark_runs(demo: &Project) -> Result<()> {
    let mut godot = demo.command(Screen::Headless);
    godot.args(["res://benchmark/benchmark.tscn", "--", "--brief"]);
    expect_no_complaint(godot)
}

fn scenes_play(demo: &Project) -> Result<()> {
    for scene in [
        "walk/walk",
        "together/together",
        "groups/formations",
        "groups/merging",
        "evacuation/evacuation",
        "market/market",
        "stadium/stadium",
        "games/horde",
        "games/battle",
        "games/thief",
    ] {
        let mut godot = demo.command(Screen::Headless);
        godot.args(["--fixed-fps", "30", "--quit-after", "1200", &format!("res://{scene}.tscn")]);
        expect_no_complaint(godot)?;
    }
    Ok(())
}

/// Loads every script in a copy of the project, whose settings can be made strict.
fn scripts_are_typed(demo: &Project) -> Result<()> {
    let scratch = TempDir::new()?;
    let copy = Project { godot: demo.godot, folder: scratch.path().into() };
    files::mirror(&demo.folder, &copy.folder)?;
    fs_err::write(copy.folder.join("override.cfg"), STRICT_SETTINGS)?;
    fs_err::write(copy.folder.join("load_scripts.gd"), include_str!("load_scripts.gd"))?;
    let mut godot = copy.command(Screen::Headless);
    godot.args(["-s", "res://load_scripts.gd"]);
    expect_no_complaint(godot)
}

fn expect_no_complaint(godot: Command) -> Result<()> {
    let run = process::watch(godot, TIME_LIMIT, |_| ())?;
    let complaint = run.lines.iter().find(|line| log::is_complaint(line)).cloned();
    if let Some(cause) = complaint.or_else(|| run.bad_ending()) {
        bail!("{cause}{}", log::excerpt(&run.lines));
    }
    Ok(())
}
