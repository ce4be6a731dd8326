//! The scripts in `tests/cases`, each run in a Godot of its own.

use std::path::Path;

use anyhow::{Result, ensure};

use super::{Tally, protocol, settle};
use crate::project::{self, Project, TIME_LIMIT};
use crate::screen::Screen;
use crate::{files, log, process};

const FILTER_VARIABLE: &str = "GENTIO_TEST_FILTER";
const DATA_VARIABLE: &str = "GENTIO_DATA";
const JOLT_SETTINGS: &str = "[physics]\n3d/physics_engine=\"Jolt Physics\"\n";

/// What a script asks for in its comments.
#[derive(Debug, Default, PartialEq)]
struct Needs {
    display: bool,
    editor: bool,
    jolt: bool,
    forward_plus: bool,
    feature_tag: Option<String>,
}

impl Needs {
    fn of(script: &str) -> Self {
        let says = |marker| script.lines().any(|line| line.starts_with(marker));
        Self {
            display: says("## Needs a display"),
            editor: says("## Runs in the editor"),
            jolt: says("## Runs again with Jolt"),
            forward_plus: says("## Draws with Forward+"),
            feature_tag: script
                .lines()
                .find_map(|line| Some(line.strip_prefix("## Runs with the feature tag ")?.into())),
        }
    }
}

pub fn run_all(tests: &Project, filter: Option<&str>, data: Option<&Path>) -> Result<Tally> {
    let mut scripts = files::list(&tests.folder.join("cases"))?;
    scripts.retain(|file| file.components().count() == 1 && file.extension().is_some_and(|end| end == "gd"));
    ensure!(!scripts.is_empty(), "there is no script to run. Restore them from the repository");
    let mut tally = Tally::default();
    for script in scripts {
        let name = format!("cases/{}", script.display());
        println!("\ntests/{name}");
        tally += settle(&name, run(tests, &name, filter, data));
        if Needs::of(&fs_err::read_to_string(tests.folder.join(&name))?).jolt {
            println!("\ntests/{name}, with Jolt");
            let settings = tests.folder.join("override.cfg");
            fs_err::write(&settings, JOLT_SETTINGS)?;
            tally += settle(&name, run(tests, &name, filter, data));
            fs_err::remove_file(settings)?;
        }
    }
    Ok(tally)
}

fn run(tests: &Project, name: &str, filter: Option<&str>, data: Option<&Path>) -> Result<Tally> {
    let needs = Needs::of(&fs_err::read_to_string(tests.folder.join(name))?);
    let screen = if needs.display { Screen::for_drawing() } else { Some(Screen::Headless) };
    let Some(screen) = screen else {
        println!("skip {name}: it needs a display. Install the packages xvfb and xauth to run it");
        return Ok(Tally::SKIPPED);
    };

    let mut godot = tests.command(screen);
    godot.env_remove(FILTER_VARIABLE).envs(filter.map(|filter| (FILTER_VARIABLE, filter)));
    godot.env_remove(DATA_VARIABLE).envs(data.map(|data| (DATA_VARIABLE, data)));
    // Left to tune itself, glibc keeps megabytes of freed memory by chance, which would pass for a leak.
    godot.env("MALLOC_ARENA_MAX", "1").env("MALLOC_MMAP_THRESHOLD_", "131072");
    godot.envs(needs.feature_tag.map(|tag| ("GODOT_EDITOR_CUSTOM_FEATURES", tag)));
    if needs.forward_plus {
        godot.args(["--rendering-method", "forward_plus"]);
    }
    let show_outcome = |line: &str| {
        if protocol::outcome(line).is_some() {
            println!("{line}");
        }
    };
    let run = if needs.editor {
        godot.args(["--editor", "--", &format!("--case=res://{name}")]);
        project::watch_editor(godot, show_outcome)?
    } else {
        godot.args(["--fixed-fps", "60", "-s", &format!("res://{name}")]);
        process::watch(godot, TIME_LIMIT, show_outcome)?
    };

    let (tally, fault) = protocol::judge(&run);
    if let Some(fault) = fault {
        println!("FAIL {name}: {fault}");
    }
    if tally.failed > 0 {
        println!("The log of {name}:{}", log::excerpt(&run.lines));
    }
    Ok(tally)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_need_counts_only_at_the_start_of_a_line() {
        let script = "extends SceneTree\n## Needs a display: it draws.\n\t## Runs in the editor\n";
        assert_eq!(Needs::of(script), Needs { display: true, ..Needs::default() });
        assert_eq!(Needs::of("## Runs in the editor."), Needs { editor: true, ..Needs::default() });
    }
}
