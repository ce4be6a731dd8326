//! Names this build of the simulation by its sources, so that a save's checkpoint is read only by the code that
//! wrote it.

use std::{fs, io};

use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

fn main() -> io::Result<()> {
    let mut hasher = Xxh3::new();
    for entry in WalkDir::new("src").sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|it| it == "rs") {
            // By lines, as their ends differ from system to system.
            fs::read_to_string(path)?.lines().for_each(|line| hasher.update(line.as_bytes()));
        }
    }
    println!("cargo::rustc-env=GENTIO_SOURCES={:016x}", hasher.digest());
    println!("cargo::rerun-if-changed=src");
    Ok(())
}
