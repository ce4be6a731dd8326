//! `cargo xtask demo`, and `cargo xtask frames`, which runs one of its scenes.

use std::ffi::OsString;
use std::process::Command;

use anyhow::{Result, bail, ensure};

use crate::engine::{Godot, Version};
use crate::project::{Project, TIME_LIMIT};
use crate::repository::Repository;
use crate::screen::{self, Screen};
use crate::{addon, log, process};

/// The version whose API the extension is built against.
const OLDEST_GODOT: Version = Version::new(4, 4);

#[derive(clap::Args)]
pub struct Options {
    /// Open the project in the editor
    #[arg(long, conflicts_with = "headless")]
    editor: bool,
    /// Simulate two minutes and print each place's visitors, even if there is a display
    #[arg(long)]
    headless: bool,
    /// Passed on to Godot, such as `--rendering-method gl_compatibility`
    #[arg(last = true)]
    godot_args: Vec<OsString>,
}

#[derive(clap::Args)]
pub struct FramesOptions {
    /// Draw nothing, even if there is a display
    #[arg(long)]
    headless: bool,
    /// Passed on to Godot, such as `--rendering-method forward_plus`
    #[arg(last = true)]
    godot_args: Vec<OsString>,
}

impl From<FramesOptions> for Options {
    fn from(FramesOptions { headless, mut godot_args }: FramesOptions) -> Self {
        let size = ["--resolution", "1920x1080"];
        godot_args.splice(..0, size.map(OsString::from));
        godot_args.extend(["res://benchmark/benchmark.tscn", "--", "--quit"].map(OsString::from));
        Self { editor: false, headless, godot_args }
    }
}

pub fn run(repository: &Repository, options: &Options) -> Result<()> {
    let has_display = screen::has_display();
    ensure!(
        has_display || !options.editor,
        "the editor needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set. \
         Run this from a desktop, or leave out --editor"
    );
    let godot = Godot::find(OLDEST_GODOT)?;
    addon::build(repository)?;
    let city = Project::prepare(&godot, repository.demo(), &repository.addon())?;
    if has_display && !options.headless { open(&city, options) } else { report(&city, options) }
}

fn open(city: &Project, options: &Options) -> Result<()> {
    let mut godot = Command::new(city.godot.path());
    godot.arg("--path").arg(&city.folder);
    if options.editor {
        godot.arg("--editor");
    } else {
        // The city is silent, and Godot complains at length where there is no sound device.
        godot.args(["--audio-driver", "Dummy"]);
    }
    let status = godot.args(&options.godot_args).status()?;
    ensure!(
        status.success(),
        "Godot ended with {status}. If it could not draw, try \
         `cargo xtask demo -- --rendering-method gl_compatibility` or `cargo xtask demo --headless`"
    );
    Ok(())
}

/// The city's own script notices that it is headless, prints its report and quits.
fn report(city: &Project, options: &Options) -> Result<()> {
    let mut command = city.command(Screen::Headless);
    command.args(&options.godot_args);
    let run = process::watch(command, TIME_LIMIT, |line| println!("{line}"))?;
    let bug = run.lines.iter().find(|line| log::is_bug(line)).cloned();
    if let Some(cause) = bug.or_else(|| run.bad_ending()) {
        bail!("the demo failed: {cause}\nGodot's log is above");
    }
    Ok(())
}
