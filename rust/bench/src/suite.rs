//! Every benchmark, printed as Markdown tables.

use anyhow::Result;
use gentio_core::Stage;
use gentio_lab::scenes::Scene;

use crate::Options;
use crate::case::{Case, Figures, Runner, name};
use crate::plots::{self, Series};

const SIZES: [usize; 4] = [1_000, 10_000, 100_000, 1_000_000];
const RUNNERS: [(Runner, &str); 5] = [
    (Runner::Godot, "Godot's avoidance"),
    (Runner::Landmass, "landmass"),
    (Runner::Dodgy, "dodgy_2d"),
    (Runner::Full, "Gentío, full detail"),
    (Runner::Lod, "Gentío with LOD"),
];

pub fn run(options: &Options) -> Result<()> {
    fs_err::create_dir_all(&options.plots)?;
    for scene in [Scene::Square, Scene::Door, Scene::City] {
        beside_peers(options, scene)?;
    }
    threads(options)?;
    parts(options)?;
    orders(options)?;
    println!("\nThe plots are in {}", options.plots.display());
    Ok(())
}

fn measure(
    options: &Options,
    runner: Runner,
    scene: Scene,
    people: usize,
    threads: usize,
) -> Result<Figures> {
    Case { runner, scene, people: people.min(options.most), threads }.measure_apart(&options.godot)
}

fn heading(title: &str, columns: &[&str]) {
    println!("\n{title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn beside_peers(options: &Options, scene: Scene) -> Result<()> {
    let stages = Stage::ALL.map(|stage| format!("{stage:?}")).join(", ");
    let title = format!("The {}. Godot and Gentío use every core, and the others one.", name(scene));
    heading(
        &title,
        &["People", "Runner", "Mean, ms", "99th percentile", "Bytes a person", &format!("{stages}, %")],
    );
    let mut series = RUNNERS.map(|(_, name)| Series { name, points: Vec::new() });
    for people in SIZES.into_iter().filter(|&people| people <= options.most) {
        for ((runner, label), series) in RUNNERS.into_iter().zip(&mut series) {
            if people > options.most_for_peers && !matches!(runner, Runner::Full | Runner::Lod) {
                continue;
            }
            let it = measure(options, runner, scene, people, 0)?;
            let shares: Vec<_> =
                it.stages.iter().map(|stage| format!("{:.0}", 100.0 * stage / it.mean)).collect();
            let bytes = it.bytes_per_person.map_or(String::new(), |bytes| format!("{bytes:.0}"));
            println!(
                "| {people} | {label} | {:.2} | {:.2} | {bytes} | {} |",
                it.mean,
                it.p99,
                shares.join(", ")
            );
            series.points.push((people as f64, it.mean));
        }
    }
    let path = options.plots.join(format!("speed_{}.svg", name(scene)));
    plots::draw(&path, &format!("People in the {}", name(scene)), &series)
}

fn threads(options: &Options) -> Result<()> {
    let cores = std::thread::available_parallelism()?.get();
    heading("Threads, in the city of 100,000.", &["Threads", "Runner", "Mean, ms", "Times one thread"]);
    let mut all = Vec::new();
    for (runner, name) in &RUNNERS[3..] {
        let mut points: Vec<(f64, f64)> = Vec::new();
        for threads in (1..=cores).filter(|&count| count.is_power_of_two() || count == cores) {
            let mean = measure(options, *runner, Scene::City, 100_000, threads)?.mean;
            points.push((threads as f64, mean));
            println!("| {threads} | {name} | {mean:.2} | {:.2} |", points[0].1 / mean);
        }
        all.push(Series { name, points });
    }
    plots::draw(&options.plots.join("speed_threads.svg"), "Threads", &all)
}

fn parts(options: &Options) -> Result<()> {
    let columns = ["Scene", "Runner", "Mean, ms", "Of that, clustering", "In clusters", "Gain"];
    heading("What each part gains, with 10,000 people, one thread and no camera.", &columns);
    for scene in [Scene::Square, Scene::March] {
        let mut full = None;
        for runner in
            [Runner::Full, Runner::PlainVectors, Runner::TickRate, Runner::Clusters, Runner::RebuiltClusters]
        {
            let it = measure(options, runner, scene, 10_000, 1)?;
            println!(
                "| {} | {} | {:.2} | {:.3} | {:.0}% | {:.2} |",
                name(scene),
                name(runner),
                it.mean,
                it.stages[Stage::Cluster as usize],
                100.0 * it.share_in_clusters,
                *full.get_or_insert(it.mean) / it.mean,
            );
        }
    }
    Ok(())
}

fn orders(options: &Options) -> Result<()> {
    let columns = ["People", "Runner", "Usual tick, ms", "Longest after", "Ratio", "99% have a route after"];
    heading("10,000 orders to different targets across the city, in one frame.", &columns);
    for people in [10_000, 100_000].map(|people| options.most.min(people)) {
        for (runner, label) in [(Runner::FullOrders, "full detail"), (Runner::Orders, "LOD")] {
            let Figures { usual, worst, under_way, .. } = measure(options, runner, Scene::City, people, 0)?;
            println!(
                "| {people} | {label} | {usual:.2} | {worst:.2} | {:.1} | {under_way:.1} s |",
                worst / usual
            );
        }
    }
    Ok(())
}
