//! A whole town in the core.

use std::f32::consts::TAU;

use gentio_core::{Adjustment, Command, Place, Shape, Traits};
use gentio_lab::levels::{self, at};
use gentio_lab::{Calls, Reads, Run};
use glam::Vec2;

use crate::assert_within;

fn place(key: u64, x: f32, interests: &[(&str, f32)]) -> Place {
    Place {
        key,
        position: at(x, 0.0),
        shape: Shape::Circle { radius: 6.0 },
        interests: interests.iter().map(|&(name, interest)| (name.into(), interest)).collect(),
        ..Place::default()
    }
}

fn town(seed: u64, people: usize, places: Vec<Place>) -> Run {
    let mut run = Run::new(levels::square(45.0), seed);
    run.world.set_places(places).unwrap();
    run.world.set_population(people).unwrap();
    run
}

fn is(run: &Run, id: i64, tag: &str) -> bool {
    run.world.person(id).unwrap().role.tags.iter().any(|own| own == tag)
}

#[test]
fn a_small_interest_makes_a_minority() {
    let mut run = town(1, 400, vec![place(1, 0.0, &[("child", 1.0), ("adult", 0.05)])]);
    let (mut adults, mut all) = (0.0, 0.0);
    for _ in 0..10 {
        run.advance(20.0);
        for id in run.world.visitors(1) {
            assert!(is(&run, id, "child") || is(&run, id, "adult"));
            adults += f32::from(is(&run, id, "adult"));
            all += 1.0;
        }
    }
    assert_within(adults / all, 0.02, 0.3);
}

#[test]
fn a_negative_interest_keeps_a_role_away() {
    let mut run = town(1, 800, vec![place(1, 0.0, &[("child", -1.0)])]);
    run.advance(10.0);
    let mut inside = [0.0; 2];
    for _ in 0..60 {
        run.advance(2.0);
        for id in run.world.ids().into_iter().filter(|&id| run.position(id).length() < 6.0) {
            inside[usize::from(is(&run, id, "child"))] += 1.0;
        }
    }
    assert_within(inside[1] / (inside[0] / 3.0), 0.0, 0.05);
}

#[test]
fn a_seed_gives_one_crowd_bit_for_bit_on_any_thread_count() {
    let outcome = |seed, threads| {
        let mut run =
            town(seed, 3000, vec![place(1, -20.0, &[("child", 1.0)]), place(2, 20.0, &[("male", 0.5)])]);
        run.world.set_threads(threads);
        run.advance(15.0);
        let bits = run.world.ids().into_iter().map(|id| run.position(id).to_array().map(f32::to_bits));
        (bits.collect::<Vec<_>>(), run.events)
    };
    let alone = outcome(1, 1);
    assert!(alone == outcome(1, 2) && alone == outcome(1, 5));
    assert!(alone.0 != outcome(2, 1).0);
}

#[test]
fn those_sent_to_a_place_whose_queue_is_full_are_waiting() {
    let mut run = town(1, 0, vec![Place { capacity: 2, stay: [600.0; 2], ..place(1, 0.0, &[]) }]);
    let ids = (0..12u8).map(|it| Vec2::from_angle(f32::from(it) * TAU / 12.0) * 15.0);
    let ids = ids.map(|it| run.spawn("adult", at(it.x, it.y), Traits::default())).collect::<Vec<_>>();
    run.world.visit(&ids, 1).unwrap();
    run.advance(30.0);
    let count = |state| ids.iter().filter(|&&id| run.world.person(id).unwrap().state == state).count();
    assert_eq!([count("visiting"), count("waiting")], [2, 10]);
}

#[test]
fn those_who_stand_behind_a_full_queue_are_said_to_wait() {
    let mut run = Run::new(levels::corridor(3.0), 1);
    let place = Place { key: 1, position: at(25.0, 0.0), capacity: 2, stay: [900.0; 2], ..Place::default() };
    run.world.set_places(vec![place]).unwrap();
    let ids = run.fill("adult", [-20.0, -1.2], [5.0, 1.2], 40);
    run.world.visit(&ids, 1).unwrap();
    run.advance(90.0);
    assert!(ids.iter().any(|&id| run.position(id).x < 13.0), "the last stand well off");
    let waiting = ids.iter().filter(|&&id| run.world.person(id).unwrap().state == "waiting");
    assert_eq!((run.world.visitors(1).len(), waiting.count()), (2, 38));
}

#[test]
fn those_for_whom_a_small_place_has_capacity_but_no_room_wait() {
    let small =
        Place { shape: Shape::Circle { radius: 1.2 }, capacity: 60, stay: [999.0; 2], ..place(1, 0.0, &[]) };
    let mut run = town(1, 0, vec![small]);
    let ids = run.fill("adult", [3.0, -4.0], [9.0, 4.0], 40);
    run.world.visit(&ids, 1).unwrap();
    run.advance(90.0);
    let count = |state| ids.iter().filter(|&&id| run.world.person(id).unwrap().state == state).count();
    assert_within(count("visiting") as f32, 20.0, 27.0);
    assert!(
        count("waiting") >= 5 && count("entering") <= 1,
        "{} wait, {} enter",
        count("waiting"),
        count("entering")
    );
}

#[test]
fn someone_who_is_taken_away_as_they_wait_has_time_to_come_back() {
    let mut run =
        town(1, 0, vec![Place { capacity: 1, stay: [999.0; 2], ..place(1, 0.0, &[("adult", 1.0)]) }]);
    let ids = run.fill("adult", [7.0, -1.0], [9.0, 1.0], 2);
    let state = |run: &Run, id| run.world.person(id).unwrap().state;
    let waiting = loop {
        run.advance(0.5);
        assert!(run.time() < 120.0);
        if let Some(&id) = ids.iter().find(|&&id| state(&run, id) == "waiting") {
            break id;
        }
    };
    // The walk takes longer than anyone waits.
    run.world.set_pace(&[waiting], 0.25).unwrap();
    run.world.teleport(waiting, at(40.0, 40.0)).unwrap();
    run.advance(55.0);
    assert_eq!(state(&run, waiting), "approaching");
}

#[test]
fn nobody_waves_for_minutes_to_a_child_who_does_not_come() {
    let mut run = town(1, 200, vec![place(1, 0.0, &[("child", 1.0)])]);
    let (children, others): (Vec<_>, Vec<_>) =
        run.world.ids().into_iter().partition(|&id| is(&run, id, "child"));
    run.world.apply(Command::Adjust(children, Adjustment::Pace(0.0))).unwrap();
    // Until then they wait for them wherever they are.
    run.advance(95.0);
    let (mut waits, mut longest) = (vec![0.0_f32; others.len()], 0.0_f32);
    for _ in 0..200 {
        run.advance(1.0);
        for (wait, &id) in waits.iter_mut().zip(&others) {
            let is_at_gate =
                run.world.person(id).unwrap().state == "approaching" && run.position(id).length() < 9.0;
            *wait = if is_at_gate { *wait + 1.0 } else { 0.0 };
            longest = longest.max(*wait);
        }
    }
    assert_within(longest, 30.0, 55.0);
}
