//! `cargo xtask package`: the zip that users install.

mod archive;
mod notices;

use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::TempDir;

pub use self::archive::write as write_zip;
use crate::repository::Repository;
use crate::{addon, platforms};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(clap::Args)]
pub struct Options {
    /// Build nothing, and pack the libraries in this folder, which are named as in addons/gentio/bin
    #[arg(long, value_name = "FOLDER")]
    libraries: Option<PathBuf>,
}

pub fn zip_path(repository: &Repository) -> PathBuf {
    repository.root.join("dist").join(format!("gentio-{VERSION}.zip"))
}

pub fn package(repository: &Repository, options: &Options) -> Result<()> {
    let pack = |libraries: &Path| {
        let zip = zip_path(repository);
        let packed = write_zip(repository, libraries, &zip)?;
        println!("Wrote {}, with {}", zip.display(), packed.join(", "));
        Ok(())
    };
    if let Some(libraries) = &options.libraries {
        return pack(libraries);
    }
    if platforms::is_possible() {
        let libraries = TempDir::new()?;
        platforms::build_all(repository, libraries.path())?;
        return pack(libraries.path());
    }
    eprintln!("Building for this system alone. On Linux, put micromamba on the PATH to build for the others");
    addon::build(repository)?;
    pack(&repository.libraries())
}
