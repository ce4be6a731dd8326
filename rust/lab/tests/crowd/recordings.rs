//! The defaults against the laboratory runs that lie beside the repository.

use std::path::Path;

use gentio_core::SteeringParams;
use gentio_lab::recording::{Recording, is_held_out};

/// The replays of the held-out runs, or else of the fitted ones, are within 10% on average and 25% at worst.
fn judge(held_out: bool, seeds: u64) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/experiments");
    let (recordings, mut errors) = (Recording::read_all(&folder).unwrap(), Vec::new());
    for (_, recording) in recordings.iter().enumerate().filter(|it| is_held_out(it.0) == held_out) {
        for seed in 1..=seeds {
            let replay = recording.replay(SteeringParams::default(), seed);
            let error = (recording.ratio(replay.figures) - 1.0).abs();
            assert!(error <= 0.25, "{} is off by {error} with seed {seed}", recording.name);
            assert_eq!(replay.left_behind, 0, "{} with seed {seed}", recording.name);
            errors.push(error);
        }
    }
    crate::assert_within(errors.iter().sum::<f32>() / errors.len() as f32, 0.0, 0.1);
}

#[test]
#[ignore = "it needs ../shared/data/experiments"]
fn the_fitted_runs_are_replayed_closely() {
    judge(false, 1);
}

/// They are few, so it takes several seeds to tell their mean.
#[test]
#[ignore = "it needs ../shared/data/experiments"]
fn the_held_out_runs_are_replayed_closely() {
    judge(true, 8);
}
