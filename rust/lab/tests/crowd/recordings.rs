//! The defaults against the laboratory runs, where those lie beside the repository.

use std::io::Write;
use std::path::Path;

use gentio_core::Manners;
use gentio_lab::recording::Recording;

#[test]
fn replays_are_within_10_percent_on_average_and_25_at_worst() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/experiments");
    if !folder.is_dir() {
        // `println!` would be hidden, as the test does not fail.
        return writeln!(std::io::stderr(), "skipped: {} is absent", folder.display()).unwrap();
    }
    let recordings = Recording::read_all(&folder).unwrap();
    let mut total = 0.0;
    for recording in &recordings {
        let replay = recording.replay(Manners::default(), 1);
        let error = (recording.ratio(replay.figures) - 1.0).abs();
        assert!(error <= 0.25, "{} is off by {error}", recording.name);
        assert_eq!(replay.left_behind, 0, "{}", recording.name);
        total += error;
    }
    crate::assert_within(total / recordings.len() as f32, 0.0, 0.1);
}
