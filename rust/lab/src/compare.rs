//! The model beside the measurements.

use gentio_core::SteeringParams;
use gentio_lab::recording::{Figures, Recording, flow, is_held_out};
use gentio_lab::trials::Trial;
use rayon::prelude::*;

/// Metres.
const DOORS: [f32; 8] = [0.5, 0.8, 1.0, 1.2, 1.6, 2.0, 2.4, 3.6];

/// Means over the seeds.
pub struct Comparison {
    /// One for each recording.
    pub figures: Vec<Figures>,
    /// A door's width in metres, and the people a second who pass it.
    pub doors: Vec<(f32, f32)>,
}

/// Prints the comparison too.
pub fn run(recordings: &[Recording], params: SteeringParams, seeds: u64) -> Comparison {
    println!("Simulated over measured, with {seeds} seeds");
    println!("{:20}{:18}{:>7}{:>7}{:>7}{:>13}", "", "", "mean", "least", "most", "left behind");
    let (mut figures, mut errors) = (Vec::new(), [Vec::new(), Vec::new()]);
    for (index, recording) in recordings.iter().enumerate() {
        let replays: Vec<_> =
            (1..=seeds).into_par_iter().map(|seed| recording.replay(params, seed)).collect();
        let ratios = || replays.iter().map(|replay| recording.ratio(replay.figures));
        let mean_of = |figure: fn(Figures) -> f32| mean(replays.iter().map(|replay| figure(replay.figures)));
        figures.push(Figures {
            flow: mean_of(|it| it.flow),
            speed: mean_of(|it| it.speed),
            density: mean_of(|it| it.density),
        });
        errors[usize::from(is_held_out(index))].extend(ratios().map(|ratio| (ratio - 1.0).abs()));
        println!(
            "{:20}{:18}{:7.2}{:7.2}{:7.2}{:13}{}",
            recording.name,
            format!("{} {}", recording.kind, if recording.is_bottleneck() { "flow" } else { "speed" }),
            mean(ratios()),
            ratios().fold(f32::INFINITY, f32::min),
            ratios().fold(0.0, f32::max),
            replays.iter().map(|replay| replay.left_behind).sum::<usize>(),
            if is_held_out(index) { "  held out" } else { "" },
        );
    }
    for (name, errors) in ["fitted", "held-out"].iter().zip(errors).filter(|it| !it.1.is_empty()) {
        let worst = errors.iter().copied().fold(0.0, f32::max);
        println!("Error of the {name} runs: mean {:.1}%, worst {:.1}%", 100.0 * mean(errors), 100.0 * worst);
    }
    let door = |width: f32| {
        let flow = |seed| flow(&Trial::Door(width).times("young", params, seed));
        let flow = mean((1..=seeds).into_par_iter().map(flow).collect::<Vec<_>>());
        println!("A door of {width:.1} m passes {flow:.2} people a second, {:.2} a metre", flow / width);
        (width, flow)
    };
    Comparison { figures, doors: DOORS.map(door).to_vec() }
}

pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}
