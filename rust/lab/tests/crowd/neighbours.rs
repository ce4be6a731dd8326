//! Two crowds in one level.

use std::sync::Arc;

use gentio_core::{Activity, Place, SceneChange, Seat};
use gentio_lab::levels::{self, at};
use gentio_lab::{Calls, Reads, Run, TICK};
use glam::Vec2;

const CAPACITY: usize = 6;

/// Each has `people` who love one bench, and has filled it without knowing of the other.
fn crowds(people: usize) -> [Run; 2] {
    let seat = |x: u8| Seat { position: at(f32::from(x) - 2.5, 0.0).with_y(0.45), facing: Vec2::Y };
    let bench = Place {
        key: 1,
        activity: Activity::Sit,
        interests: vec![("male".into(), 1.0), ("female".into(), 1.0)],
        capacity: CAPACITY as i64,
        stay: [20.0, 40.0],
        seats: (0..CAPACITY as u8).map(seat).collect(),
        ..Place::default()
    };
    [1, 2].map(|number| {
        let mut run = Run::new(levels::square(12.0), number);
        run.world.count_ids_from(1000 * number as i64);
        run.world.set_places(vec![bench.clone()]).unwrap();

        run.world.set_population(people).unwrap();
        run.world.visit(&run.world.ids()[..CAPACITY], 1).unwrap();
        run.advance(15.0);
        run
    })
}

/// Each hears of the other as it was before the tick.
fn tick(crowds: &mut [Run; 2]) {
    let passers = crowds.each_ref().map(|it| it.world.snapshot().passers().map(Arc::new));
    for (run, others) in crowds.iter_mut().zip(passers.into_iter().rev()) {
        run.world.apply(SceneChange::Passers(others.into_iter().collect())).unwrap();
        run.advance(TICK);
    }
}

#[test]
fn they_share_the_room_and_the_seats_of_a_place() {
    let (mut crowds, mut most) = (crowds(20), [0; 2]);
    assert!(crowds.iter().map(|it| it.world.visitors(1).len()).sum::<usize>() > CAPACITY);
    for second in 0..180 {
        (0..30).for_each(|_| tick(&mut crowds));
        let visitors = crowds.each_ref().map(|it| it.world.visitors(1));
        assert!(visitors[0].len() + visitors[1].len() <= CAPACITY, "{visitors:?} after {second} s");
        let [ours, theirs] =
            [0, 1].map(|it| visitors[it].iter().map(|&id| crowds[it].position(id)).collect::<Vec<_>>());
        for (a, b) in ours.iter().flat_map(|a| theirs.iter().map(move |b| (a, b))) {
            assert!(a.distance(*b) > 0.2, "two have the seat at {a} after {second} s");
        }
        most = [0, 1].map(|it| most[it].max(visitors[it].len()));
    }
    assert!(most.iter().all(|&it| it >= 2), "{most:?}");
}

#[test]
fn the_room_is_free_again_when_the_other_has_gone() {
    let mut crowds = crowds(20);
    (0..60).for_each(|_| tick(&mut crowds));
    let [_, mut last] = crowds;
    last.world.apply(SceneChange::Passers(Vec::new())).unwrap();
    let counts = (0..60).map(|_| {
        last.advance(1.0);
        last.world.visitors(1).len()
    });
    assert_eq!(counts.max(), Some(CAPACITY));
}
