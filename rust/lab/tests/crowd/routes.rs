//! Which way people take.

use gentio_core::{Event, Id, Level, Link, Patch};
use gentio_lab::levels::{self, at, floor, rectangle};
use gentio_lab::{Calls, Run, TICK};
use glam::Vec3;

use crate::{PACE, assert_within, length, set_out, track};

/// The z at which each of `ids` passes x = 0, where all do within `limit` seconds.
fn passages(run: &mut Run, ids: &[Id], limit: f32) -> Vec<f32> {
    let (mut left, mut places) = (ids.to_vec(), Vec::new());
    while !left.is_empty() {
        assert!(run.time() < limit, "{} have not passed", left.len());
        run.advance(0.2);
        places.extend(left.extract_if(.., |id| run.position(*id).x > 0.0).map(|id| run.position(id).z));
    }
    places
}

fn share(places: &[f32], holds: impl Fn(f32) -> bool) -> f32 {
    places.iter().filter(|&&z| holds(z)).count() as f32 / places.len() as f32
}

#[test]
fn a_corner_is_rounded_clear_of_the_wall_at_full_pace() {
    let outline = [[-20.0, 0.0], [0.0, 0.0], [0.0, -20.0], [2.0, -20.0], [2.0, 2.0], [-20.0, 2.0]];
    let mut run = Run::new(levels::room(&outline), 1);
    let id = set_out(&mut run, at(-10.0, 1.0), at(1.0, -10.0));
    let track = track(&mut run, id, 20.0);
    assert_within(track.iter().map(|point| point.length()).fold(f32::MAX, f32::min), 0.2, 0.6);
    for step in track.windows(2).filter(|step| step[0].length() < 3.0) {
        assert_within(length(step) / TICK / PACE, 0.97, 1.01);
    }
}

#[test]
fn people_with_one_destination_take_both_sides_of_a_block_and_the_width_of_each() {
    let block = rectangle([-10.0, -5.0], [10.0, 5.5]);
    let mut run = Run::new(levels::of([floor(&rectangle([-50.0, -11.0], [50.0, 11.5]), &[block], 0.0)]), 1);
    let ids = run.fill("adult", [-49.0, -1.0], [-25.0, 1.0], 60);
    run.send(&ids, at(40.0, 0.0), 4.0);
    let places = passages(&mut run, &ids, 70.0);
    assert_within(share(&places, |z| z > 0.0), 0.25, 0.75);
    assert_within(share(&places, |z| (z - 0.25).abs() > 7.0), 0.25, 0.9);
}

#[test]
fn a_jam_at_a_door_sends_people_to_another_that_nobody_takes_without_it() {
    let far_share = |count| {
        let walls = [rectangle([-0.2, -14.9], [0.2, -0.4]), rectangle([-0.2, 0.4], [0.2, 12.0])];
        let level = levels::of([floor(&rectangle([-20.0, -15.0], [20.0, 15.0]), &walls, 0.0)]);
        let mut run = Run::new(level, 1);
        let ids = run.fill("adult", [-12.0, -5.0], [-3.0, 3.0], count);
        run.send(&ids, at(12.0, 0.0), 4.0);
        share(&passages(&mut run, &ids, 150.0), |z| z > 6.0)
    };
    assert_eq!(far_share(6), 0.0);
    assert_within(far_share(200), 0.25, 0.85);
}

#[test]
fn dear_ground_is_walked_round_only_while_that_is_cheaper() {
    for (cost, detour) in [(1.05, [0.0, 0.5]), (5.0, [4.0, 5.5])] {
        let mark = Patch { cost, ..floor(&rectangle([-4.0; 2], [4.0; 2]), &[], 0.0) };
        let mut run = Run::new(Level { marks: vec![mark.into()], ..levels::square(15.0) }, 1);
        let id = set_out(&mut run, at(-10.0, 0.0), at(10.0, 0.0));
        let widest = track(&mut run, id, 30.0).iter().map(|point| point.z.abs()).fold(0.0, f32::max);
        assert_within(widest, detour[0], detour[1]);
    }
}

/// Two landings, and a flight between them that covers x = 0 to 6.
fn flight(rise: f32) -> Level {
    let mut flight = Patch::default();
    flight.add_polygon(&[at(0.0, -1.0), Vec3::new(6.0, rise, -1.0), Vec3::new(6.0, rise, 1.0), at(0.0, 1.0)]);
    let landing = |from, to, height| floor(&rectangle([from, -1.0], [to, 1.0]), &[], height);
    levels::of([landing(-5.0, 0.0, 0.0), flight, landing(6.0, 11.0, rise)])
}

/// Fruin measured 0.55 m/s up and 0.76 m/s down for people under 30.
#[test]
fn stairs_are_walked_at_the_measured_speeds_and_a_ramp_at_the_usual_one() {
    for (rise, is_up, speed) in [(3.6, true, 0.55), (3.6, false, 0.76), (0.5, true, PACE)] {
        let ends = [at(-4.0, 0.0), Vec3::new(10.0, rise, 0.0)];
        let mut run = Run::new(flight(rise), 1);
        let id = set_out(&mut run, ends[usize::from(!is_up)], ends[usize::from(is_up)]);
        let ticks = track(&mut run, id, 40.0).iter().filter(|point| (1.0..5.0).contains(&point.x)).count();
        assert_within(4.0 / (ticks as f32 * TICK) / speed, 0.95, 1.05);
    }
}

#[test]
fn a_one_way_link_is_taken_one_way_and_the_way_back_fails() {
    let islands = [-10.0, 2.0].map(|x| floor(&rectangle([x, -4.0], [x + 8.0, 4.0]), &[], 0.0));
    let link = Link { is_two_way: false, ..levels::link(at(-2.5, 0.0), at(2.5, 0.0)) };
    let mut run = Run::new(Level { links: vec![link], ..levels::of(islands) }, 1);
    let id = set_out(&mut run, at(-8.0, 3.0), at(8.0, 3.0));
    assert_within(length(&track(&mut run, id, 20.0)), 16.5, 18.5);
    run.send(&[id], at(-8.0, 3.0), 0.5);
    run.advance(TICK);
    assert_eq!(run.events.last(), Some(&Event::OrderFailed(id)));
}

#[test]
fn a_target_overhead_is_reached_by_the_stairs() {
    let mut level = flight(3.6);
    level.patches.push(floor(&rectangle([-5.0, 1.0], [-1.0, 5.0]), &[], 0.0).into());
    level.patches.push(floor(&rectangle([7.0, 1.0], [11.0, 2.0]), &[], 3.6).into());
    level.patches.push(floor(&rectangle([-5.0, 2.0], [11.0, 5.0]), &[], 3.6).into());
    let mut run = Run::new(level, 1);
    let id = set_out(&mut run, at(-3.0, 3.0), Vec3::new(-3.0, 3.6, 3.0));
    assert!(track(&mut run, id, 50.0).iter().any(|point| point.x > 7.0));
    assert_within(run.position(id).y, 3.59, 3.61);
}

#[test]
fn everyone_finds_their_own_target_across_a_city() {
    let mut run = Run::new(levels::streets(8, 20.0, 6.0), 1);
    let ids = run.fill("young", [0.5, 0.5], [210.0, 5.5], 200);
    let targets: Vec<_> =
        ids.iter().map(|&id| at(210.5 - run.position(id).x, 208.0 + run.position(id).z)).collect();
    run.world.send_each(&ids, &targets).unwrap();
    run.advance(360.0);
    for (&id, target) in ids.iter().zip(targets) {
        assert_within(run.position(id).distance(target), 0.0, 1.4);
    }
}

/// Cutting an obstacle out of the ground leaves such strips.
#[test]
fn a_strip_thinner_than_a_crack_is_crossed_both_ways() {
    for width in [0.0002, 0.0017, 0.01, 0.019] {
        let quad = |left: f32, right: f32, reach: f32| {
            let [a, b, c, d] = [at(left, -reach), at(right, -reach), at(right, reach), at(left, reach)];
            [[a, b, c], [a, c, d]]
        };
        let triangles = [quad(0.0, width, 4.0), quad(-9.0, 0.0, 4.5), quad(width, 9.0, 5.0)].concat();
        let mut run = Run::new(levels::of([Patch { triangles, ..Default::default() }]), 1);
        let trips = [[-5.0, 5.0, 2.0], [5.0, -5.0, -2.0], [width / 2.0, 5.0, 0.0]].map(|[from, to, z]| {
            let id = run.spawn("adult", at(from, z), Default::default());
            run.send(&[id], at(to, z), 0.3);
            (id, at(to, z))
        });
        run.advance(12.0);
        for (id, goal) in trips {
            assert!(run.position(id).distance(goal) < 0.5, "{width} m stops {id} at {}", run.position(id));
        }
    }
}
