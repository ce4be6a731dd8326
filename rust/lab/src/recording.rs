//! Laboratory runs, and their replay: each person enters when and where the real one did, and
//! heads for where the real one left. `docs/model.md` has the file's format.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use gentio_core::{Id, SteeringParams, Traits};
use geo::{Area, Contains, Intersects, Line, Point};
use glam::{Vec2, Vec3Swizzles};
use serde::Deserialize;

use crate::levels::{self, Corner, at};
use crate::{Calls, Run};

/// Seconds between looks at the crowd.
const STEP: f32 = 0.2;
/// Metres from their goal at which someone who has crossed the line leaves.
const GONE: f32 = 0.7;

#[derive(Deserialize)]
pub struct Recording {
    #[serde(skip)]
    pub name: String,
    pub kind: String,
    role: String,
    traits: Given,
    outline: Vec<Corner>,
    line: [Corner; 2],
    area: Vec<Corner>,
    window: [f32; 2],
    duration: f32,
    /// Time, x and z of entry, and x and z of the goal.
    people: Vec<[f32; 5]>,
    #[serde(flatten)]
    pub measured: Figures,
}

#[derive(Deserialize)]
struct Given {
    age: Option<f32>,
    height: Option<f32>,
    weight: Option<f32>,
    preferred_speed: Option<f32>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Figures {
    /// People a second over the line, from the 10th to the 90th percentile of the crossings.
    pub flow: f32,
    /// Metres a second and people a square metre, in the area during the window.
    pub speed: f32,
    pub density: f32,
}

pub struct Replay {
    pub figures: Figures,
    /// Those who had not left after twice the recording's duration.
    pub left_behind: usize,
}

struct Participant {
    id: Id,
    goal: Vec2,
    last: Vec2,
    has_crossed: bool,
}

impl Recording {
    /// Every `.json` file in `folder`, by name.
    pub fn read_all(folder: &Path) -> Result<Vec<Self>> {
        let mut recordings = Vec::new();
        for entry in fs_err::read_dir(folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "json") {
                let recording: Self = serde_json::from_slice(&fs_err::read(&path)?)
                    .with_context(|| format!("{} is no recording", path.display()))?;
                let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                recordings.push(Self { name, ..recording });
            }
        }
        ensure!(!recordings.is_empty(), "{} holds no recording in a .json file", folder.display());
        recordings.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(recordings)
    }

    pub fn is_bottleneck(&self) -> bool {
        self.kind == "bottleneck"
    }

    /// `figures` over the measured ones: the flow of a bottleneck, and elsewhere the speed.
    pub fn ratio(&self, figures: Figures) -> f32 {
        if self.is_bottleneck() {
            figures.flow / self.measured.flow
        } else {
            figures.speed / self.measured.speed
        }
    }

    pub fn replay(&self, params: SteeringParams, seed: u64) -> Replay {
        self.watch(params, seed, |_| {})
    }

    /// A replay that shows each of its steps to `watcher`.
    pub fn watch(&self, params: SteeringParams, seed: u64, mut watcher: impl FnMut(&Run)) -> Replay {
        let mut run = Run::new(levels::room(&self.outline), seed).with(params);
        let (line, area) = (Line::new(self.line[0], self.line[1]), levels::polygon(&self.area, &[]));
        let Given { age, height, weight, preferred_speed } = self.traits;
        let mut waiting = self.people.iter().peekable();
        let (mut present, mut crossings) = (Vec::new(), Vec::new());
        let (mut covered, mut sightings, mut looks) = (0.0, 0.0, 0.0);
        while (waiting.len() > 0 || !present.is_empty()) && run.time() < 2.0 * self.duration {
            while let Some(&[_, x, z, goal_x, goal_z]) = waiting.next_if(|person| person[0] <= run.time()) {
                let id = run.spawn(
                    &self.role,
                    at(x, z),
                    Traits { age, height, weight, preferred_speed, ..Traits::default() },
                );
                run.send(&[id], at(goal_x, goal_z), 0.3);
                let (goal, last) = (Vec2::new(goal_x, goal_z), run.position(id).xz());
                present.push(Participant { id, goal, last, has_crossed: false });
            }
            run.advance(STEP);
            watcher(&run);
            let is_measured = (self.window[0]..=self.window[1]).contains(&run.time());
            looks += f32::from(is_measured);
            present.retain_mut(|person| {
                let now = run.position(person.id).xz();
                let last = std::mem::replace(&mut person.last, now);
                if !person.has_crossed && line.intersects(&Line::new(last.to_array(), now.to_array())) {
                    person.has_crossed = true;
                    crossings.push(run.time());
                }
                if is_measured && area.contains(&Point::from(now.to_array())) {
                    covered += now.distance(last);
                    sightings += 1.0;
                }
                let is_gone = person.has_crossed && now.distance(person.goal) < GONE;
                if is_gone {
                    run.world.despawn(&[person.id]);
                }
                !is_gone
            });
        }
        let figures = Figures {
            flow: flow(&crossings),
            speed: covered / f32::max(sightings, 1.0) / STEP,
            density: sightings / f32::max(looks, 1.0) / area.unsigned_area(),
        };
        Replay { figures, left_behind: present.len() + waiting.len() }
    }
}

/// Every third recording, in the order of their names, has no part in the fit.
pub fn is_held_out(index: usize) -> bool {
    index % 3 == 2
}

/// People a second, from the 10th to the 90th percentile of `times`, which are in order.
pub fn flow(times: &[f32]) -> f32 {
    let (from, to) = (times.len() / 10, times.len() * 9 / 10);
    if to > from && times[to].is_finite() { (to - from) as f32 / (times[to] - times[from]) } else { 0.0 }
}
