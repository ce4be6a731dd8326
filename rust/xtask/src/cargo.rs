//! Running cargo from within `cargo xtask`.

use std::env;
use std::process::Command;

use crate::repository::Repository;

/// A cargo command that behaves as if typed in the repository's root.
pub fn command(repository: &Repository) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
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
