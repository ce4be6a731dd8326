//! Where things lie in the repository.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The addon's folder, relative to the repository and to every Godot project that uses it.
pub const ADDON: &str = "addons/gentio";

/// The file that tells Godot which library to load, relative to the addon's folder.
pub const MANIFEST: &str = "gentio.gdextension";

/// The folder of the built libraries, relative to the addon's.
pub const LIBRARIES: &str = "bin";

pub struct Repository {
    pub root: PathBuf,
}

impl Repository {
    /// The clone that `cargo xtask` was run in, even if another shares its target folder.
    pub fn locate() -> Result<Self> {
        let package = env::var_os("CARGO_MANIFEST_DIR")
            .context("CARGO_MANIFEST_DIR is not set. Run this tool as `cargo xtask`")?;
        let root = Path::new(&package).ancestors().nth(2);
        let root = root.context("xtask must lie in the repository's rust/xtask")?;
        Ok(Self { root: root.into() })
    }

    pub fn addon(&self) -> PathBuf {
        self.root.join(ADDON)
    }

    pub fn libraries(&self) -> PathBuf {
        self.addon().join(LIBRARIES)
    }

    pub fn demo(&self) -> PathBuf {
        self.root.join("godot_project")
    }

    pub fn tests(&self) -> PathBuf {
        self.root.join("tests")
    }

    /// The optional folder of levels made elsewhere, which lies beside the repository.
    pub fn outside_data(&self) -> Option<PathBuf> {
        Some(self.root.parent()?.join("shared").join("data")).filter(|data| data.is_dir())
    }
}
