//! Writes a file so that it is at every moment either the old one or the new one, whole.

use std::fs::{self, File};
use std::io::{self, Write};

pub fn replace(path: &str, bytes: &[u8]) -> io::Result<()> {
    let draft = format!("{path}.part");
    let write = || {
        let mut file = File::create(&draft)?;
        file.write_all(bytes)?;
        file.sync_all()
    };
    write().and_then(|()| fs::rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft))
}
