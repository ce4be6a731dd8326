//! The files that a recording is written to.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter};

use gentio_core::{Recording, Snapshot};
use godot::classes::ProjectSettings;
use godot::prelude::*;

/// They are open, and still hold what they held.
pub struct RecordingFiles {
    /// Of the tracks, and of the visitors.
    files: [Option<File>; 2],
    /// Seconds between two samples.
    interval: f64,
}

impl RecordingFiles {
    pub fn open(paths: [GString; 2], interval: f64) -> Result<Self, String> {
        if !(interval > 0.0 && interval <= 3600.0) {
            return Err(format!("interval is {interval}. Pass a time above 0, up to 3600 s"));
        }
        let paths = paths.map(|path| {
            if path.is_empty() { path } else { ProjectSettings::singleton().globalize_path(&path) }
                .to_string()
        });
        if paths[0] == paths[1] {
            return Err("the two paths are the same, or both empty. Give each file a path of its own".into());
        }
        let open = |path: &String| {
            let file = (!path.is_empty())
                .then(|| OpenOptions::new().create(true).write(true).truncate(false).open(path));
            file.transpose().map_err(|error| {
                format!("\"{path}\" cannot be written ({error}). Pass a path in a folder that exists")
            })
        };
        Ok(Self { files: [open(&paths[0])?, open(&paths[1])?], interval })
    }

    /// Empties them. The interval is rounded to whole ticks, of which there are `rate` in a second.
    pub(super) fn begin(self, snapshot: Snapshot, rate: f64) -> io::Result<Recording<BufWriter<File>>> {
        self.files.iter().flatten().try_for_each(|file| file.set_len(0))?;
        let [tracks, visitors] = self.files.map(|file| file.map(BufWriter::new));
        Recording::begin(snapshot, (self.interval * rate).round().max(1.0) / rate, tracks, visitors)
    }
}
