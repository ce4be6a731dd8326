//! Hours of a town in which everything changes.

use std::alloc::System;

use anyhow::{Context, Result, ensure};
use gentio_core::{Id, Movement, Pose};
use gentio_figures::built_in::Figure;
use gentio_lab::churn::{Churn, SPELL};
use gentio_lab::{Reads, Run, TICK};
use gentio_view::{Instancer, LookInfo, Moment, Playback, Playing, TINY, VisiblePerson};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The factors by which the heap and roughness may grow after the first hour.
const HEAP_GROWTH: f64 = 1.15;
const ROUGHENING: f64 = 1.5;
/// The same for resident memory, after its peak in the first half. That takes hours to settle, as the system lends
/// reserved pages only when they are written, and the allocator keeps those of a ground that has been replaced.
const RESIDENT_GROWTH: f64 = 1.25;
/// Loops by which the phase of a clip that follows the clock may be off. It is a few steps of a 32-bit number.
const PHASE_ERROR: f64 = 1e-6;
/// Frames that are drawn between two ticks, and the ticks over which they are looked at.
const FRAMES: u8 = 4;
const TICKS: usize = 60;
/// The spells at the end of each hour in which the town calms down for that, as people dodge those who flee.
const CALM: u32 = 6;

pub fn run(hours: u32, people: usize, seed: u64) -> Result<()> {
    let (mut churn, mut stage, mut first) = (Churn::new(people, seed), Stage::new(), None);
    println!(
        "| Hour | People | Visits | Heap, MB | Resident, MB | Path, mm | Gait, 1/1000 loop | Clock, loops |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    // A batch makes room for those who come beside those who go. It is to have done so by the first hour too.
    draw(&churn.run, &mut stage, &churn.run.world.ids(), 0.0);
    let mut settled = 0.0_f64;
    for hour in 1..=hours {
        for left in (0..(3600.0 / SPELL) as u32).rev() {
            if left < CALM {
                churn.calm_down()
            } else {
                churn.go_on()
            }
            churn.check().with_context(|| format!("after {:.0} s", churn.run.world.snapshot().time()))?;
        }
        let [path, gait, clock] = roughness(&mut churn.run, &mut stage);
        let stats = ALLOCATOR.stats();
        let heap = (stats.bytes_allocated - stats.bytes_deallocated) as f64;
        let resident =
            memory_stats::memory_stats().context("the system does not tell the memory")?.physical_mem as f64;
        let (count, visits) = (churn.run.world.count(), std::mem::take(&mut churn.visits));
        println!(
            "| {hour} | {count} | {visits} | {:.1} | {:.1} | {:.3} | {:.3} | {clock:.1e} |",
            heap / 1e6,
            resident / 1e6,
            1e3 * path,
            1e3 * gait
        );
        let [first_heap, first_path, first_gait] = *first.get_or_insert([heap, path, gait]);
        if hour <= hours.div_ceil(2) {
            settled = settled.max(resident);
        }
        ensure!(heap <= HEAP_GROWTH * first_heap, "the heap has grown");
        ensure!(resident <= RESIDENT_GROWTH * settled, "resident memory has grown");
        ensure!(
            path <= ROUGHENING * first_path && gait <= ROUGHENING * first_gait,
            "walking has got rougher"
        );
        ensure!(clock <= PHASE_ERROR, "the clips that follow the clock stutter");
    }
    Ok(())
}

/// How much one frame's change differs from the last one's: of the position in metres, of the phase of a clip from
/// near by, and of one from far off, which follows the clock. It is the mean over those who wander and walk, so that
/// every hour has a like sample: the path of someone who flees bends four times as much, and that of someone who sits
/// not at all.
fn roughness(run: &mut Run, stage: &mut Stage) -> [f64; 3] {
    let (ids, mut means) = (run.world.ids(), [(0.0, 0.0); 3]);
    let mut history = vec![[None::<Sample>; 2]; ids.len() + 1];
    for _ in 0..TICKS {
        run.advance(TICK);
        let wanders = |id: &Id| run.world.person(*id).is_some_and(|it| it.state == "wandering");
        let counts: Vec<_> = ids.iter().map(wanders).chain([true]).collect();
        for blend in (0..FRAMES).map(|frame| f32::from(frame) / f32::from(FRAMES)) {
            for ((latest, history), &counts) in
                draw(run, stage, &ids, blend).into_iter().zip(&mut history).zip(&counts)
            {
                let latest = latest.filter(|it| counts && (it.is_walking || it.is_far));
                let [before, last] = std::mem::replace(history, [history[1], latest]);
                let Some([a, b, c]) = before.zip(last).zip(latest).map(|((a, b), c)| [a, b, c]) else {
                    continue;
                };
                let turn = a.phase + c.phase - 2.0 * b.phase;
                let mut count = |which: usize, bend: f32| {
                    means[which] = (means[which].0 + f64::from(bend), means[which].1 + 1.0)
                };
                if a.clip == c.clip && b.clip == c.clip {
                    count(if c.is_far { 2 } else { 1 }, (turn - turn.round()).abs());
                }
                if !c.is_far {
                    count(0, (a.position + c.position - 2.0 * b.position).length());
                }
            }
        }
    }
    means.map(|(sum, count)| sum / count)
}

struct Stage {
    looks: [LookInfo; 1],
    /// For those near by, and for the one far off.
    instancers: [Instancer; 2],
}

impl Stage {
    fn new() -> Self {
        Self { looks: [LookInfo::of(&Figure::Man.look())], instancers: Default::default() }
    }
}

/// What the shader is told of one person in one frame.
#[derive(Clone, Copy)]
struct Sample {
    position: glam::Vec3,
    clip: usize,
    phase: f32,
    is_far: bool,
    is_walking: bool,
}

/// Each of `ids` from near by, and last the first of them from far off, standing.
fn draw(run: &Run, stage: &mut Stage, ids: &[Id], blend: f32) -> Vec<Option<Sample>> {
    const NEAR: f32 = 1000.0;
    let (poses, time) = (run.world.snapshot().poses(), run.world.snapshot().time_at(blend));
    let visible = |pose: Pose| {
        let table = &stage.looks[0].table;
        let mut person = VisiblePerson::of(&pose, poses.cue(pose.id), 0, table);
        person.portray(&poses.portrait(&pose), table, None, time);
        VisiblePerson { pixels: NEAR, is_in_view: true, seat: None, ..person }
    };
    let mut people: Vec<_> = ids.iter().map(|&id| poses.of(id, blend).map(visible)).collect();
    people.push(people.iter().flatten().next().map(|one| VisiblePerson {
        pixels: TINY / 4.0,
        movement: Movement::Stand,
        ..*one
    }));
    let present: Vec<_> = people.iter().flatten().copied().collect();
    let (near, far) = present.split_at(present.len().saturating_sub(1));
    let moment = Moment { time, lasts: 0.0, squeeze: 1.0 };
    let mut instances = stage.instancers.iter_mut().zip([near, far]).flat_map(|(instancer, people)| {
        instancer.fill(people, &stage.looks, moment, &());
        let all: Vec<_> =
            instancer.batches[0].seen.iter().flat_map(|batch| batch.people().copied()).collect();
        people.iter().filter_map(move |person| {
            all.iter().find(|it| [it[3], it[7], it[11]] == person.position.to_array()).copied()
        })
    });
    let sample = |person: Option<VisiblePerson>| {
        let (person, drawn) = (person?, Playback::read(&instances.next()?).clips[0]);
        // An instance has the phase in 11 bits, whose rounding would hide a clock that grows coarse.
        let is_far = person.pixels < NEAR;
        let Playing { clip, phase, .. } =
            if is_far { person.playing(&stage.looks[0].table, time) } else { drawn };
        Some(Sample {
            position: person.position,
            clip,
            phase,
            is_far,
            is_walking: person.movement == Movement::Walk,
        })
    };
    people.into_iter().map(sample).collect()
}
