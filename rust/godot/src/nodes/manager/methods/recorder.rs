//! Writing the crowd down, for those who study it.

use std::fs::{File, OpenOptions};
use std::io::BufWriter;

use gentio_core::Recording;
use godot::classes::ProjectSettings;
use godot::global::Error;
use godot::prelude::*;

use crate::nodes::manager::*;

#[godot_api(secondary)]
impl CrowdManager {
    /// Writes everyone's position to `tracks_path`, in the plain text that PedPy reads, and each zone's visitors to
    /// `visitors_path` as CSV. An empty path leaves that file out. `interval` is in seconds, and is rounded to
    /// whole ticks. It ends a recording that is under way.
    #[func]
    fn start_recording(
        &mut self,
        tracks_path: GString,
        #[opt(default = "")] visitors_path: GString,
        #[opt(default = 0.1)] interval: f64,
    ) -> Error {
        let outcome = self.begin_recording([tracks_path, visitors_path], interval);
        self.checked("start_recording", outcome).map_or(Error::ERR_CANT_CREATE, |()| Error::OK)
    }

    /// Ends the recording, and closes its files. So do [method restart], [method load_state] and freeing this node.
    #[func]
    pub(crate) fn stop_recording(&mut self) {
        let outcome = self.ticker.record(&self.world, None);
        self.checked(
            "the recording",
            outcome.map_err(|error| {
                format!("it could not be written ({error}), and is cut short. Make room on the disk")
            }),
        );
    }
}

impl CrowdManager {
    fn begin_recording(&mut self, paths: [GString; 2], interval: f64) -> Result<(), String> {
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
        // Neither is emptied until both are open.
        let open = |path: &String| {
            let file = (!path.is_empty())
                .then(|| OpenOptions::new().create(true).write(true).truncate(false).open(path));
            file.transpose().map_err(|error| {
                format!("\"{path}\" cannot be written ({error}). Pass a path in a folder that exists")
            })
        };
        let files = [open(&paths[0])?, open(&paths[1])?];
        self.stop_recording();
        self.read_names();
        let emptied = files.iter().flatten().try_for_each(|file| file.set_len(0));
        let [tracks, visitors] = files.map(|file| file.map(BufWriter::<File>::new));
        let rate = self.tick_rate as f64;
        let recording = emptied.and_then(|()| {
            Recording::begin(&self.world, (interval * rate).round().max(1.0) / rate, tracks, visitors)
        });
        recording
            .and_then(|it| self.ticker.record(&self.world, Some(it)))
            .map_err(|error| format!("it cannot be written ({error}). Pass another path"))
    }
}
