//! Measures of how people walk when they are free, beside those of outdoor recordings: ETH "hotel" (Pellegrini et
//! al. 2009) and six UCY scenes (Lerner et al. 2007).

use std::collections::BTreeMap;
use std::f32::consts::PI;

use gentio_core::{Id, Place, Preset, Shape};
use glam::{Vec2, Vec3Swizzles};
use rayon::prelude::*;

use crate::levels::{self, at};
use crate::{Calls, Reads, Run};

/// Seconds between two looks, as in the recordings.
const LOOK: f32 = 0.4;
/// Metres a second under which someone stands, and over which they walk.
const STANDING: f32 = 0.2;
const WALKING: f32 = 0.5;

/// What each is, and the least and the most of the seven recordings.
pub const MEASURES: [(&str, [f32; 2]); 8] = [
    ("Walking speed, m/s", [0.88, 1.45]),
    ("Walkers in the fullest band of 0.1 m/s, %", [13.0, 19.0]),
    ("Standing, %", [1.1, 33.0]),
    ("Walks of 8 s that loop back, %", [0.0, 2.5]),
    ("Turning, degrees a second", [5.4, 9.6]),
    ("U-turns a walking minute", [0.0, 0.36]),
    ("Median nearest neighbour, m", [0.71, 1.74]),
    ("Walkers who brush past someone, %", [0.05, 3.2]),
];

/// The means of a few seeds, as a table.
pub fn print() {
    const SEEDS: u64 = 8;
    let ours = [true, false].map(|has_places| {
        let seeds = (1..=SEEDS).into_par_iter();
        seeds.map(|seed| measure(&mut street(has_places, seed), 240.0)).collect::<Vec<_>>()
    });
    println!("| Measure | Recordings | With places | With none |\n|---|---|---|---|");
    for (index, (name, [least, most])) in MEASURES.into_iter().enumerate() {
        let [with, without] = ours.each_ref().map(|runs| mean(runs.iter().map(|it| it[index])));
        println!("| {name} | {least}–{most} | {with:.2} | {without:.2} |");
    }
}

/// 200 people in a straight street of 240 by 12 m, after two minutes. It may have eight places along its sides.
pub fn street(has_places: bool, seed: u64) -> Run {
    let mut run = Run::new(levels::room(&levels::rectangle([-120.0, -6.0], [120.0, 6.0])), seed);
    let place = |index: u8| Place {
        key: index.into(),
        position: at(30.0 * f32::from(index) - 105.0, 7.0 * f32::from(index % 2) - 3.5),
        shape: Shape::Circle { radius: 2.5 },
        ..[Preset::Shop, Preset::Bar, Preset::Shop, Preset::Park][usize::from(index % 4)].place()
    };
    run.world.set_places((0..8 * u8::from(has_places)).map(place).collect()).expect("there are few");
    run.world.set_population(200).expect("there are few");
    run.advance(120.0);
    run
}

/// Watches for so many `seconds`, in which nobody comes or goes. In the order of [`MEASURES`].
pub fn measure(run: &mut Run, seconds: f32) -> [f32; 8] {
    let mut tracks = BTreeMap::<Id, Vec<Vec2>>::new();
    for _ in 0..(seconds / LOOK) as u32 {
        run.advance(LOOK);
        run.world.ids().into_iter().for_each(|id| tracks.entry(id).or_default().push(run.position(id).xz()));
    }
    let tracks: Vec<_> = tracks.into_values().collect();
    let windows = |looks: usize| tracks.iter().flat_map(move |track| track.windows(looks));
    let speeds = || windows(3).map(|it| velocity(it).length());
    let mut walking: Vec<_> = speeds().filter(|&it| it > WALKING).collect();
    walking.sort_by(f32::total_cmp);
    let band = |(index, low): (usize, &f32)| walking.partition_point(|&it| it < low + 0.1) - index;
    let fullest = walking.iter().enumerate().map(band).max().unwrap_or(0);
    let loops = windows(21).filter_map(|it| {
        let length: f32 = it.windows(3).step_by(2).map(|leg| leg[0].distance(leg[2])).sum();
        (length > 4.0).then(|| it[0].distance(it[20]) < length / 2.0)
    });
    let legs = windows(5).map(|it| [velocity(it), velocity(&it[2..])]);
    let turns =
        legs.filter(|it| it.iter().all(|leg| leg.length() > WALKING)).map(|[a, b]| a.angle_to(b).abs());
    let (nearest, brushing) = nearness(&tracks);
    [
        mean(walking.iter().copied()),
        100.0 * fullest as f32 / walking.len() as f32,
        percent(speeds().map(|it| it < STANDING)),
        percent(loops),
        mean(turns).to_degrees() / (2.0 * LOOK),
        percent(tracks.iter().flat_map(|it| u_turns(it))) / 100.0 * 60.0 / LOOK,
        nearest,
        brushing,
    ]
}

/// Over the first three looks.
fn velocity(looks: &[Vec2]) -> Vec2 {
    (looks[2] - looks[0]) / (2.0 * LOOK)
}

/// For each moment of walking, whether a U-turn begins: legs of 2 s and over a metre, 0.8 s apart, differ by 135°.
fn u_turns(track: &[Vec2]) -> impl Iterator<Item = bool> {
    let legs = track.windows(13).map(|it| [it[5] - it[0], it[12] - it[7]]).enumerate();
    legs.filter(|it| it.1.iter().all(|leg| leg.length() > 1.0)).scan(None, |last, (look, [before, after])| {
        let is_reversed = before.angle_to(after).abs() > 0.75 * PI;
        Some(is_reversed && last.replace(look).is_none_or(|last| look - last > 5))
    })
}

/// The walkers' median metres to another, and the percentage within 0.5 m of one whose velocity differs by 0.8 m/s.
fn nearness(tracks: &[Vec<Vec2>]) -> (f32, f32) {
    let (mut nearest, mut brushes) = (Vec::new(), Vec::new());
    for look in (0..tracks[0].len() - 2).step_by(10) {
        let people: Vec<_> = tracks.iter().map(|it| (it[look + 1], velocity(&it[look..]))).collect();
        for me in people.iter().filter(|it| it.1.length() > WALKING) {
            let others =
                || people.iter().filter(|it| *it != me).map(|it| (it.0.distance(me.0), it.1.distance(me.1)));
            nearest.push(others().map(|it| it.0).fold(f32::MAX, f32::min));
            brushes.push(others().any(|(gap, closing)| gap < 0.5 && closing > 0.8));
        }
    }
    nearest.sort_by(f32::total_cmp);
    (nearest[nearest.len() / 2], percent(brushes.into_iter()))
}

fn percent(all: impl Iterator<Item = bool>) -> f32 {
    100.0 * mean(all.map(f32::from))
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
    (sum / count) as f32
}
