//! How people treat each other.

use gentio_core::{Event, SteeringParams, Traits};
use gentio_lab::levels::{self, at};
use gentio_lab::trials::Trial;
use gentio_lab::{Calls, Reads, Run, TICK};

use crate::{PACE, assert_within, set_out, track};

#[test]
fn the_lighter_of_two_who_meet_does_the_giving_way() {
    let mut run = Run::new(levels::square(20.0), 1);
    let ids = [(110.0, -1.0), (55.0, 1.0)].map(|(weight, side)| {
        let traits = Traits { weight: Some(weight), preferred_speed: Some(PACE), ..Traits::default() };
        let id = run.spawn("adult", at(6.0 * side, 0.0), traits);
        run.send(&[id], at(-8.0 * side, 0.0), 0.5);
        id
    });
    let (mut swerves, mut closest) = ([0.0_f32; 2], f32::MAX);
    for _ in 0..400 {
        run.advance(TICK);
        swerves = [0, 1].map(|who| swerves[who].max(run.position(ids[who]).z.abs()));
        closest = closest.min(run.closest_pair());
    }
    assert_within(swerves[0] / swerves[1], 0.0, 0.3);
    assert_within(closest, 0.4, 1.0);
}

/// In lanes, the nearest person in front of someone walks their way.
#[test]
fn counterflow_forms_lanes() {
    let (mut run, ways) = Trial::Corridor(4.0).set_up("adult", SteeringParams::default(), 1);
    run.advance(11.0);
    let ids = run.world.ids();
    let mut pairs = [0.0; 2];
    for &id in ids.iter().filter(|&&id| run.position(id).x.abs() < 3.0) {
        for &other in ids.iter().filter(|&&other| other != id) {
            let offset = run.position(other) - run.position(id);
            if offset.z.abs() < 0.2 && offset.x.abs() < 2.0 {
                pairs[usize::from(ways[&id].dot(ways[&other]) > 0.0)] += 1.0;
            }
        }
    }
    let eastbound = ids.iter().filter(|&&id| run.position(id).x.abs() < 3.0).map(|id| ways[id].x.max(0.0));
    let (east, all) = eastbound.fold((0.0, 0.0), |(east, all), one| (east + one, all + 1.0));
    assert_within(east / all, 0.3, 0.7);
    assert_within(pairs[1] / (pairs[0] + pairs[1]), 0.75, 1.0);
}

#[test]
fn headings_turn_smoothly_in_a_crush() {
    let (mut run, _) = Trial::TwoWayDoor(1.0).set_up("adult", SteeringParams::default(), 1);
    run.advance(TICK);
    let (ids, mut turned) = (run.world.ids(), 0.0);
    for _ in 0..900 {
        let before: Vec<_> =
            ids.iter().map(|&id| run.world.snapshot().people().heading(id).unwrap()).collect();
        run.advance(TICK);
        for (&id, before) in ids.iter().zip(before) {
            let angle = before.cross(run.world.snapshot().people().heading(id).unwrap()).length();
            assert_within(angle / TICK, 0.0, 5.0);
            turned += angle;
        }
    }
    assert_within(turned / 30.0 / ids.len() as f32, 0.0, 0.5);
}

#[test]
fn arrivals_settle_round_a_target_and_stand_still() {
    let mut run = Run::new(levels::square(30.0), 1);
    let ids = run.fill("adult", [-25.0, -10.0], [-15.0, 10.0], 150);
    run.send(&ids, at(5.0, 0.0), 0.5);
    run.advance(60.0);
    assert_eq!(run.events.iter().filter(|event| matches!(event, Event::Arrived(_))).count(), 150);
    let before: Vec<_> = ids.iter().map(|&id| run.position(id)).collect();
    run.advance(10.0);
    for (&id, before) in ids.iter().zip(before) {
        assert_within(before.distance(run.position(id)), 0.0, 0.02);
        assert_within(before.distance(at(5.0, 0.0)), 0.0, 8.0);
    }
}

#[test]
fn those_who_stand_make_way_and_step_back() {
    let mut run = Run::new(levels::corridor(1.6), 1);
    let idlers = run.fill("adult", [-1.0, -0.8], [1.0, 0.8], 6);
    run.world.hold(&idlers);
    let homes: Vec<_> = idlers.iter().map(|&id| run.position(id)).collect();
    let walker = set_out(&mut run, at(-6.0, 0.3), at(6.0, 0.3));
    let furthest = |run: &Run| {
        idlers.iter().zip(&homes).map(|(&id, &home)| run.position(id).distance(home)).fold(0.0, f32::max)
    };
    let mut made_way = 0.0_f32;
    while run.position(walker).x < 1.5 && run.time() < 20.0 {
        run.advance(TICK);
        made_way = made_way.max(furthest(&run));
    }
    track(&mut run, walker, 6.0);
    run.advance(3.0);
    assert_within(made_way, 0.15, 2.0);
    assert_within(furthest(&run), 0.0, 0.12);
}

#[test]
fn bodies_of_every_size_keep_apart_when_two_crowds_swap_sides() {
    for seed in 1..=3 {
        let mut run = Run::new(levels::square(50.0), seed);
        for (side, role) in [(-1.0, "male"), (1.0, "female")] {
            for id in run.fill(role, [side * 15.0 - 7.0, -7.0], [side * 15.0 + 7.0, 7.0], 200) {
                run.send(&[id], run.position(id) - at(side * 30.0, 0.0), 0.5);
            }
        }
        let closest = (0..150).map(|_| {
            run.advance(0.2);
            run.closest_pair()
        });
        assert_within(closest.fold(1.0, f32::min), 0.22, 0.6);
    }
}
