//! The workspace's Rust tests.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use anyhow::{Context, Result};

use super::Tally;
use crate::cargo;
use crate::repository::Repository;

/// xtask must keep to unit tests. For an integration test cargo would link xtask itself again,
/// which Windows forbids while it runs.
pub fn run(repository: &Repository, filter: Option<&str>) -> Result<Tally> {
    // A Rust test cannot skip itself, so those that need the recordings are ignored unless asked for.
    let has_recordings = repository.outside_data().is_some_and(|data| data.join("experiments").is_dir());
    // The extension works only inside Godot, and is tested there. The benchmarks have no tests.
    let mut cargo = cargo::command(repository)
        .args([
            "test",
            "--workspace",
            "--exclude",
            "gentio",
            "--exclude",
            "gentio-bench",
            "--no-fail-fast",
            "--",
        ])
        .args(has_recordings.then_some("--include-ignored"))
        .args(filter)
        .stdout(Stdio::piped())
        .spawn()
        .context("cargo does not start")?;

    let mut tally = Tally::default();
    for line in BufReader::new(cargo.stdout.take().expect("stdout is piped")).split(b'\n') {
        let line = line?;
        let line = String::from_utf8_lossy(&line);
        println!("{line}");
        tally += parse_summary(&line).unwrap_or_default();
    }
    if !cargo.wait()?.success() && tally.failed == 0 {
        println!("FAIL the Rust tests: they do not compile, or crashed. Cargo's errors are above");
        tally += Tally::FAILED;
    }
    Ok(tally)
}

/// Reads the line that closes the output of each test program.
fn parse_summary(line: &str) -> Option<Tally> {
    let (_verdict, counts) = line.strip_prefix("test result: ")?.split_once(". ")?;
    let count = |kind| counts.split("; ").find_map(|part| part.strip_suffix(kind)?.parse().ok());
    Some(Tally::new(count(" passed")?, count(" failed")?, count(" ignored")?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_gives_its_counts() {
        let line = "test result: FAILED. 12 passed; 2 failed; 1 ignored; 0 measured; \
            7 filtered out; finished in 0.31s";
        assert_eq!(parse_summary(line), Some(Tally::new(12, 2, 1)));
    }

    #[test]
    fn other_lines_count_for_nothing() {
        for line in ["running 3 tests", "test result::is_kept ... ok", "3 passed; 0 failed"] {
            assert_eq!(parse_summary(line), None, "{line}");
        }
    }
}
