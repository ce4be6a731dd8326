//! Areas, stations, sequences and sources that change at random under a crowd.

use gentio_core::{
    Activity, Area, Place, Save, SceneChange, Seat, SeatBlock, Setting, Shape, Source, Station,
};
use gentio_lab::levels::{self, at};
use gentio_lab::{Calls, Reads, Run};
use glam::{Mat3, Vec2, Vec3};
use rand::RngExt;

const KEYS: u64 = 8;

fn point(run: &mut Run) -> Vec3 {
    at(run.random.random_range(-5.0..75.0), run.random.random_range(0.0..10.0))
}

fn one_of<T: Copy>(run: &mut Run, choices: &[T]) -> T {
    choices[run.random.random_range(0..choices.len())]
}

fn place(run: &mut Run, key: u64) -> Place {
    let position = point(run);
    Place {
        key,
        name: key.to_string(),
        position,
        shape: Shape::Circle { radius: one_of(run, &[1.0, 4.0, 6.0]) },
        interests: vec![("male".into(), one_of(run, &[0.0, 1.0]))],
        stay: [1.0, 6.0],
        activity: one_of(
            run,
            &[Activity::Queue, Activity::Queue, Activity::Sit, Activity::Talk, Activity::Exit],
        ),
        seats: SeatBlock::default()
            .seats()
            .map(|it| Seat { position: position + it, facing: Vec2::NEG_Y })
            .collect(),
        next: (0..one_of(run, &[0, 1, 1, 3])).map(|_| run.random.random_range(0..=KEYS)).collect(),
        ..Place::default()
    }
}

fn area(run: &mut Run) -> Area {
    Area {
        position: point(run),
        edges: Mat3::from_rotation_y(run.random.random()) * one_of(run, &[0.0, 3.0, 8.0, 30.0, f32::NAN]),
        cost: one_of(run, &[1.0, 0.2, 9.0, f32::INFINITY]),
        is_blocked: run.random.random_bool(0.25),
        density: one_of(run, &[1.0, 0.0, 5.0]),
        is_one_way: run.random.random(),
        roles: one_of(run, &[&[][..], &["child"], &["male", "nobody"]]).iter().map(|&it| it.into()).collect(),
        ..Area::default()
    }
}

fn station(run: &mut Run, key: u64) -> Station {
    let patrol = (0..one_of(run, &[0, 1, 3])).map(|_| point(run)).collect();
    Station { key, name: key.to_string(), position: point(run), patrol, ..Station::default() }
}

fn source(run: &mut Run) -> Source {
    let destination = Some(run.random.random_range(0..KEYS));
    Source { position: point(run), rate: 0.5, most_people: 150, destination, ..Source::default() }
}

fn change(run: &mut Run, kind: u8) {
    let keys: Vec<_> = (0..KEYS).filter(|_| run.random.random_bool(0.8)).collect();
    let change = match kind {
        0 => SceneChange::Places(keys.into_iter().map(|key| place(run, key)).collect()),
        1 => SceneChange::Areas((0..4).map(|_| area(run)).collect()),
        2 => SceneChange::Stations(keys.into_iter().map(|key| station(run, 100 + key)).collect()),
        _ => SceneChange::Sources(vec![source(run), source(run)]),
    };
    run.world.apply(change).unwrap();
}

/// Without their ids, which are never given twice.
fn everyone(run: &Run) -> Vec<(Vec3, &'static str)> {
    run.world
        .ids()
        .into_iter()
        .filter_map(|id| run.world.person(id))
        .map(|it| (it.position, it.state))
        .collect()
}

#[test]
fn a_save_of_any_of_it_goes_on_bit_for_bit() {
    let seeds = std::env::var("GENTIO_FUZZ").map_or(1, |it| it.parse::<u64>().unwrap()) * 4;
    for seed in 0..seeds {
        let mut run = Run::new(levels::streets(2, 20.0, 10.0), seed);
        (0..4).for_each(|kind| change(&mut run, kind));
        run.world.apply(Setting::WarmStart(true)).unwrap();
        run.world.set_population(60).unwrap();
        for round in 0..8 {
            let kind = run.random.random_range(0..4);
            change(&mut run, kind);
            run.advance(6.0);
            let saved = run.world.save(&[], &[]).unwrap();
            run.advance(3.0);
            let wanted = everyone(&run);
            run.world.load(Save::read(&saved).unwrap(), &[]).unwrap();
            run.advance(3.0);
            assert!(everyone(&run) == wanted, "seed {seed}, round {round}");
        }
    }
}
