//! One measurement. Each has a process to itself, so that its memory is its own.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use gentio_lab::scenes::Scene;
use serde::{Deserialize, Serialize};

use crate::{ours, peers};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Runner {
    Full,
    /// The default level of detail, with a camera in the middle of the scene.
    Lod,
    /// With no camera: only the tick rate is reduced; only clusters are formed, and updated or rebuilt.
    TickRate,
    Clusters,
    RebuiltClusters,
    /// Full detail with the vector instructions that every processor has.
    PlainVectors,
    /// The default level of detail, and 10,000 orders to different targets in one frame.
    Orders,
    /// The same at full detail.
    FullOrders,
    Godot,
    Dodgy,
    Landmass,
}

#[derive(Clone, Copy, clap::Args)]
pub struct Case {
    pub runner: Runner,
    pub scene: Scene,
    pub people: usize,
    /// 0 is one for each core. Peers choose for themselves.
    #[arg(default_value_t = 1)]
    pub threads: usize,
}

/// Times are milliseconds a tick.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Figures {
    pub mean: f64,
    pub p99: f64,
    pub worst: f64,
    pub bytes_per_person: Option<f64>,
    /// The rest is Gentío's alone. The mean of each stage.
    pub stages: Vec<f64>,
    pub share_in_clusters: f64,
    /// People who are stepped in a tick, and who think.
    pub steps: f64,
    pub decisions: f64,
    /// Of orders: the mean before them, and the seconds until 99% were under way.
    pub usual: f64,
    pub under_way: f64,
}

impl Figures {
    pub fn of(mut ticks: Vec<f64>) -> Self {
        ticks.sort_by(f64::total_cmp);
        let (count, mean) = (ticks.len(), ticks.iter().sum::<f64>() / ticks.len() as f64);
        Self { mean, p99: ticks[(count - 1) * 99 / 100], worst: ticks[count - 1], ..Self::default() }
    }

    /// Calls `tick` so many times.
    pub fn time(ticks: usize, mut tick: impl FnMut()) -> Self {
        let timed = |_| {
            let began = Instant::now();
            tick();
            began.elapsed().as_secs_f64() * 1000.0
        };
        Self::of((0..ticks).map(timed).collect())
    }
}

impl Case {
    pub fn measure(self, godot: &Path) -> Result<Figures> {
        match self.runner {
            Runner::Godot => peers::godot(self, godot),
            Runner::Dodgy => Ok(peers::dodgy(self)),
            Runner::Landmass => peers::landmass(self),
            _ => Ok(ours::measure(self)),
        }
    }

    pub fn measure_apart(self, godot: &Path) -> Result<Figures> {
        let arguments =
            [name(self.runner), name(self.scene), self.people.to_string(), self.threads.to_string()];
        let mut command = Command::new(std::env::current_exe()?);
        let output =
            command.env("GODOT", godot).arg("one").args(&arguments).stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "the case `{}` ended with {}", arguments.join(" "), output.status);
        serde_json::from_slice(&output.stdout).context("a case printed no figures")
    }
}

pub fn name(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|it| it.get_name().to_owned()).unwrap_or_default()
}

/// Bytes of this process that are in memory.
pub fn resident() -> Option<f64> {
    memory_stats::memory_stats().map(|stats| stats.physical_mem as f64)
}
