//! Running cargo from within `cargo xtask`.

use std::env;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::repository::Repository;

/// A cargo command that behaves as if typed in the repository's root.
pub fn command(repository: &Repository) -> Command {
    command_of(Path::new(&env::var_os("CARGO").unwrap_or_else(|| "cargo".into())), repository)
}

/// The same for a program that stands in for cargo.
pub fn command_of(program: &Path, repository: &Repository) -> Command {
    let mut cargo = Command::new(program);
    cargo.current_dir(&repository.root);
    // `cargo run` describes xtask in these. Build scripts that watch them would run again.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(&name);
        }
    }
    cargo
}

/// What a cargo command prints.
pub fn output(repository: &Repository, args: &[&str]) -> Result<String> {
    let run =
        command(repository).args(args).stderr(Stdio::inherit()).output().context("cargo does not start")?;
    ensure!(run.status.success(), "`cargo {}` ended with {}. Its errors are above", args[0], run.status);
    Ok(String::from_utf8(run.stdout)?)
}
