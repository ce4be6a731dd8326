//! Where a Godot draws.

use std::env;
use std::path::Path;
use std::process::Command;

const TEST_RESOLUTION: &str = "1280x720";

#[derive(Clone, Copy)]
pub enum Screen {
    Headless,
    /// An Xvfb of its own.
    Virtual,
    Real,
}

impl Screen {
    /// A screen for tests that draw. Xvfb comes first: it is alike everywhere and takes no focus.
    /// `GENTIO_HEADLESS` does without, for a machine that has a desktop and nothing to draw with.
    pub fn for_drawing() -> Option<Self> {
        let has_xvfb = ["xvfb-run", "xauth"].iter().all(|program| which::which(program).is_ok());
        if env::var_os("GENTIO_HEADLESS").is_some() {
            None
        } else if cfg!(target_os = "linux") && has_xvfb {
            Some(Self::Virtual)
        } else {
            has_display().then_some(Self::Real)
        }
    }

    /// The command that starts `godot` on this screen, with the renderer that asks least of it.
    pub fn command(self, godot: &Path) -> Command {
        let mut command = match self {
            Self::Headless | Self::Real => Command::new(godot),
            Self::Virtual => {
                let mut xvfb = Command::new("xvfb-run");
                xvfb.args(["-a", "-s", &format!("-screen 0 {TEST_RESOLUTION}x24")]);
                xvfb.arg(godot).env_remove("WAYLAND_DISPLAY");
                xvfb
            }
        };
        match self {
            Self::Headless => command.arg("--headless"),
            Self::Virtual | Self::Real => command
                .args(["--audio-driver", "Dummy"])
                .args(["--rendering-method", "gl_compatibility"])
                .args(["--resolution", TEST_RESOLUTION]),
        };
        command
    }
}

pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
