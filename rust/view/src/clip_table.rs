//! Which of a look's clips someone plays, and how far through it they are. It keeps nothing of anyone, so the answer
//! is the same whether or not they are drawn.

use std::sync::OnceLock;

use gentio_core::{Id, Movement, Odometer, Portrait, Pose, Snapshot};
use gentio_figures::built_in::Figure;
use gentio_figures::{Clip, ClipKind, Look};

use crate::variation::{Purpose, first_phase, random_bits};

/// A look's clips, without their frames.
pub struct ClipTable {
    clips: Vec<ClipTiming>,
    kinds: [usize; ClipKind::ALL.len()],
    /// Loops of the walk and of the run in a unit of the odometer, for someone one metre tall.
    loops_per_unit: [f64; 2],
}

struct ClipTiming {
    name: String,
    loops_per_second: f64,
}

/// A clip, by its number in a look, and how far through it someone is, from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Playing {
    pub clip: usize,
    pub phase: f32,
    /// Loops a second.
    pub rate: f32,
}

impl ClipTable {
    pub fn of(look: &Look) -> Self {
        Self::new(&look.clips, look.kinds)
    }

    /// The same as that of its look, which is not made for this.
    pub fn of_figure(figure: Figure) -> &'static Self {
        static TABLES: [OnceLock<ClipTable>; Figure::ALL.len()] = [const { OnceLock::new() }; _];
        TABLES[figure as usize].get_or_init(|| Self::new(&figure.clips(), Figure::KINDS))
    }

    fn new(clips: &[Clip], kinds: [usize; ClipKind::ALL.len()]) -> Self {
        let timing = |clip: &Clip| ClipTiming {
            name: clip.name.clone(),
            loops_per_second: f64::from(clip.seconds).recip(),
        };
        let loops_per_unit = [ClipKind::Walk, ClipKind::Run].map(|kind| {
            let units = f64::from(clips[kinds[kind as usize]].stride * Odometer::UNITS_PER_METRE);
            if units > 1.0 { units.recip() } else { 0.0 }
        });
        Self { clips: clips.iter().map(timing).collect(), kinds, loops_per_unit }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.clips.iter().map(|clip| clip.name.as_str())
    }

    pub fn clip_of(&self, kind: ClipKind) -> usize {
        self.kinds[kind as usize]
    }

    /// The name of the clip that someone with this look plays, and their phase.
    pub fn playing(&self, snapshot: Snapshot, pose: &Pose, blend: f32) -> (&str, f32) {
        let rest = || self.at_rest(pose.id, &snapshot.poses().portrait(pose), snapshot.time_at(blend));
        let Playing { clip, phase, .. } = match self.gait(pose.movement) {
            Some(clip) => {
                Playing { clip, phase: self.gait_phase(pose.id, pose.odometer, pose.size.y), rate: 0.0 }
            }
            None => rest(),
        };
        (&self.clips[clip].name, phase)
    }

    /// What they play at `time` if they stand: the script's clip if this look has it, and else their stance's.
    pub fn at_rest(&self, id: Id, portrait: &Portrait, time: f64) -> Playing {
        let standard = |kind: ClipKind| self.by_the_clock(id, self.clip_of(kind), time);
        let cued = portrait.cued_clip.and_then(|cued| {
            ClipKind::named(&cued.name).map(standard).or_else(|| {
                let clip = self.names().position(|name| name == &*cued.name)?;
                let phase = phase_of(self.loops(clip, (time - cued.from).max(0.0)));
                Some(Playing { clip, phase, rate: self.loops(clip, 1.0) as f32 })
            })
        });
        cued.unwrap_or_else(|| standard(portrait.stance.into()))
    }

    /// A standard clip on the spot. Each person has their own start and tempo.
    pub fn by_the_clock(&self, id: Id, clip: usize, time: f64) -> Playing {
        let bits = random_bits(id, Purpose::Timing);
        let [start, tempo] = [16, 32].map(|shift| f64::from((bits >> shift) as u16) / 65536.0);
        let [loops, rate] = [time, 1.0].map(|seconds| self.loops(clip, seconds * (0.9 + 0.2 * tempo)));
        Playing { clip, phase: phase_of(start + loops), rate: rate as f32 }
    }

    /// The clip of a walk or a run.
    pub(crate) fn gait(&self, movement: Movement) -> Option<usize> {
        match movement {
            Movement::Stand => None,
            Movement::Walk => Some(self.clip_of(ClipKind::Walk)),
            Movement::Run => Some(self.clip_of(ClipKind::Run)),
        }
    }

    /// The walk and the run share it, so the same foot leads as one fades into the other.
    pub(crate) fn gait_phase(&self, id: Id, odometer: Odometer, height: f32) -> f32 {
        let [per_walked, per_run] = self.loops_per_unit;
        let loops = f64::from(odometer.walked) * per_walked + f64::from(odometer.run) * per_run;
        phase_of(first_phase(id) + loops / f64::from(height))
    }

    /// Loops a second, where the odometer gains `pace` metres.
    pub(crate) fn gait_rate(&self, movement: Movement, pace: f32, height: f32) -> f32 {
        self.loops_per_unit[usize::from(movement == Movement::Run)] as f32 * Odometer::UNITS_PER_METRE * pace
            / height
    }

    pub(crate) fn loops(&self, clip: usize, seconds: f64) -> f64 {
        seconds * self.clips[clip].loops_per_second
    }

    /// The first kind that has this clip, unless it is one of the user's own.
    pub(crate) fn kind_of(&self, clip: usize) -> Option<ClipKind> {
        ClipKind::ALL.into_iter().find(|&kind| self.clip_of(kind) == clip)
    }
}

/// The part of a loop that is begun. `floor` would be a call on processors without SSE4.
fn phase_of(loops: f64) -> f32 {
    let part = (loops - loops as i64 as f64).clamp(-1.0, 1.0) as f32;
    if part < 0.0 { part + 1.0 } else { part }
}
