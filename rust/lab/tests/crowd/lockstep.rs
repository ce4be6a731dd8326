//! Peers that each simulate the whole crowd.

use gentio_core::{Detail, Refusal, SceneChange, Setting, Viewpoint};
use gentio_lab::levels::{self, at};
use gentio_lab::scenes::camera_along_x;
use gentio_lab::{Calls, Reads, Run, TICK};

use crate::saves::load;

fn peer(people: usize, history: usize) -> Run {
    let mut run = Run::new(levels::streets(3, 20.0, 8.0), 1);
    for setting in [Setting::Lockstep(true), Setting::History(history), Setting::Detail(Detail::REDUCED)] {
        run.world.apply(setting).unwrap();
    }
    run.world.apply(SceneChange::Marks(vec![Viewpoint::watcher(at(4.0, 4.0), 20.0)])).unwrap();
    run.world.set_population(people).unwrap();
    run
}

#[test]
fn a_late_joiner_has_the_same_ticks_and_gives_out_the_same_ids_whatever_it_had_and_sees() {
    let (mut host, mut joiner) = (peer(200, 0), peer(500, 0));
    joiner.world.apply(SceneChange::Cameras(vec![camera_along_x(at(30.0, 60.0))])).unwrap();
    host.advance(3.0);
    load(&mut joiner.world, &host.world.save(&[], &[]).unwrap()).unwrap();
    let outcomes = [host, joiner].map(|mut run| {
        run.world.set_population(260).unwrap();
        run.advance(5.0);
        assert!(run.world.ids().into_iter().skip(200).count() == 60);
        (run.world.snapshot().tick_count(), run.world.snapshot().state_hash())
    });
    assert_eq!((outcomes[0].0, outcomes[0]), (240, outcomes[1]));
}

#[test]
fn histories_name_the_first_tick_and_person_that_differ() {
    let (mut own, mut other) = (peer(50, 100), peer(50, 40));
    let compare =
        |own: &Run, other: &Run| own.world.history().first_difference(&other.world.history().write());
    [&mut own, &mut other].into_iter().for_each(|it| it.advance(2.0));
    assert_eq!(compare(&own, &other), Ok(None));
    other.world.despawn(&[17]);
    [&mut own, &mut other].into_iter().for_each(|it| it.advance(20.0 * TICK));
    let found = compare(&own, &other).unwrap().unwrap();
    assert_eq!((found.tick, found.id, found.is_oldest), (61, 17, false));
    assert!(found.states[0].is_some() && found.states[1].is_none());
    other.advance(1.0);
    assert!(compare(&own, &other).unwrap().unwrap().is_oldest);
    other.advance(1.0);
    assert_eq!(compare(&own, &other), Err(Refusal::HistoriesApart));
    assert_eq!(own.world.history().first_difference(b"GENTIO"), Err(Refusal::NoHistory));
}
