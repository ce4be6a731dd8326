//! Fits the constants of the default steering model by CMA-ES, starting from today's.

use anyhow::{Context, Result, anyhow};
use cmaes::{CMAESOptions, DVector};
use gentio_core::SteeringParams;
use gentio_lab::recording::{Recording, flow, is_held_out};
use gentio_lab::trials::Trial;

use crate::compare::mean;

/// A constant, and the range in which it is plausible.
type Constant = (fn(&mut SteeringParams) -> &mut f32, [f32; 2]);

const CONSTANTS: [Constant; 12] = [
    (|it| &mut it.time_gap, [0.4, 1.4]),
    (|it| &mut it.spacing, [0.6, 1.1]),
    (|it| &mut it.lane, [0.5, 1.4]),
    (|it| &mut it.crowding, [1.0, 3.5]),
    (|it| &mut it.shuffle, [0.1, 0.7]),
    (|it| &mut it.spread, [0.0, 0.6]),
    (|it| &mut it.repulsion, [0.2, 2.5]),
    (|it| &mut it.repulsion_range, [0.15, 1.0]),
    (|it| &mut it.berth, [1.15, 1.6]),
    (|it| &mut it.oncoming_gap, [0.2, 1.2]),
    (|it| &mut it.wall_margin, [0.5, 1.5]),
    (|it| &mut it.squeeze, [0.1, 0.6]),
];

/// A door's width in metres, and its people a second between the studies in the plot.
const DOORS: [(f32, f32); 3] = [(0.8, 1.5), (1.2, 2.3), (2.4, 5.7)];
/// Scenes that nobody has measured, and the seconds beyond which they count as a jam.
const JAMS: [(Trial, f32); 4] = [
    (Trial::TwoWayDoor(1.0), 78.0),
    (Trial::TwoWayDoor(1.2), 65.0),
    (Trial::TwoWayDoor(1.4), 56.0),
    (Trial::Crossing(3.0), 50.0),
];
/// The error that each person who is left behind counts as.
const LEFT_BEHIND: f32 = 0.1;

pub fn fit(recordings: &[Recording], generations: usize) -> Result<SteeringParams> {
    let fitted = recordings.iter().enumerate().filter(|it| !is_held_out(it.0)).map(|it| it.1);
    let objective = |point: &DVector<f64>| {
        let outside: f64 = point.iter().map(|share| (share - share.clamp(0.0, 1.0)).abs()).sum();
        // Each point has its own seed, so that no one crowd is fitted.
        f64::from(loss(fitted.clone(), params_at(point), point[0].to_bits())) + outside / 10.0
    };
    let mut today = SteeringParams::default();
    let start = CONSTANTS.map(|(field, [low, high])| f64::from((*field(&mut today) - low) / (high - low)));
    let mut search = CMAESOptions::new(start.to_vec(), 0.1)
        .population_size(16)
        .seed(1)
        .build(objective)
        .map_err(|error| anyhow!("the search does not start: {error:?}"))?;
    for generation in 1..=generations {
        let has_ended = search.next_parallel().is_some();
        let best = search.current_best_individual().context("no point could be judged")?.value;
        println!("Generation {generation}: loss {best:.3} round {:.2?}", params_at(search.mean()));
        if has_ended {
            break;
        }
    }
    let params = params_at(search.mean());
    println!("For rust/core/src/motion/params.rs: {params:#.2?}");
    Ok(params)
}

fn params_at(point: &DVector<f64>) -> SteeringParams {
    let mut params = SteeringParams::default();
    for ((field, [low, high]), share) in CONSTANTS.into_iter().zip(point) {
        *field(&mut params) = low + (high - low) * share.clamp(0.0, 1.0) as f32;
    }
    params
}

/// The cubic mean of the relative errors, which weighs the worst most.
fn loss<'a>(recordings: impl Iterator<Item = &'a Recording>, params: SteeringParams, seed: u64) -> f32 {
    let of_recordings = recordings.map(|recording| {
        let replay = recording.replay(params, seed);
        (recording.ratio(replay.figures) - 1.0).abs() + LEFT_BEHIND * replay.left_behind as f32
    });
    let of_doors = DOORS
        .map(|(width, real)| (flow(&Trial::Door(width).times("young", params, seed)) / real - 1.0).abs());
    let of_jams = JAMS.map(|(trial, most)| {
        trial.times("adult", params, seed).last().map_or(0.0, |last| (last / most - 1.0).max(0.0) * 0.7)
    });
    mean(of_recordings.chain(of_doors).chain(of_jams).map(|error| error.min(1.0).powi(3))).cbrt()
}
