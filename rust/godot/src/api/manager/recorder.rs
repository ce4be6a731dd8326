//! Writing the crowd down, for those who study it.

use godot::global::Error;
use godot::prelude::*;

use super::CrowdManager;
use crate::runner::RecordingFiles;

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
        let (host, crowd) = (self.host(), &mut self.crowd);
        let outcome = RecordingFiles::open([tracks_path, visitors_path], interval).and_then(|files| {
            crowd.stop_recording(&host);
            crowd.scene.read_with_names(&host, &mut crowd.runner);
            crowd.runner.start_recording(files)
        });
        self.checked("start_recording", outcome).map_or(Error::ERR_CANT_CREATE, |()| Error::OK)
    }

    /// Ends the recording, and closes its files. So do [method restart], [method load_state] and freeing this node.
    #[func]
    fn stop_recording(&mut self) {
        self.crowd.stop_recording(&self.host());
    }
}
