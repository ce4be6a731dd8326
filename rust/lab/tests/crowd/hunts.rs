//! Hunting and chasing.

use std::collections::HashMap;
use std::f32::consts::TAU;

use gentio_core::{Detail, Event, Id, SceneChange, Traits};
use gentio_lab::levels::{self, at};
use gentio_lab::{Calls, Reads, Run, TICK};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::assert_within;

const DETAILS: [Detail; 2] = [Detail::FULL, Detail::REDUCED];

/// Those since the last call.
fn blows(run: &mut Run) -> Vec<(Id, Option<Id>)> {
    run.events
        .drain(..)
        .filter_map(|it| if let Event::InReach(id, target) = it { Some((id, target)) } else { None })
        .collect()
}

#[test]
fn a_horde_that_comes_from_one_side_surrounds_its_prey() {
    for detail in DETAILS {
        let mut run = Run::new(levels::square(60.0), 1);
        run.world.set_detail(detail);
        let ids = run.fill("adult", [-50.0, -10.0], [-20.0, 10.0], 600);
        run.world.chase(&ids, 1, Vec3::ZERO, 1.0).unwrap();
        run.advance(70.0);
        let points: Vec<_> = ids.iter().map(|&id| run.position(id)).collect();
        let sides = (0..8_u8).map(|it| Vec2::from_angle(f32::from(it) * TAU / 8.0));
        let fewest =
            sides.map(|side| points.iter().filter(|it| it.xz().normalize().dot(side) > 0.924).count()).min();
        let furthest = points.iter().map(|it| it.length()).fold(0.0, f32::max);
        assert!(
            fewest >= Some(12) && furthest < 12.0,
            "an eighth of the ring has {fewest:?}, and one is {furthest} m off"
        );
        // Heads come within 0.22 to 0.27 m in a crush.
        assert!(run.closest_pair() > 0.27, "two are {} m apart", run.closest_pair());
        let restless = run.world.poses(1.0).filter(|it| it.speed > 0.3).count();
        assert!(restless < 60, "{restless} mill about");
        blows(&mut run);
        run.advance(10.0);
        let mut counts = HashMap::<_, f32>::new();
        blows(&mut run).into_iter().for_each(|it| *counts.entry(it).or_default() += 1.0);
        // At six a square metre, 25 have some of their body within reach.
        assert_within(counts.len() as f32, 5.0, 25.0);
        assert_within(counts.values().copied().fold(0.0, f32::max), 8.0, 12.0);
    }
}

#[test]
fn armies_meet_in_a_front_as_wide_as_they_are() {
    for detail in DETAILS {
        let mut run = Run::new(levels::square(60.0), 2);
        run.world.set_detail(detail);
        let (men, women) = (
            run.fill("AdultMale", [-25.0, -20.0], [-10.0, 20.0], 600),
            run.fill("AdultFemale", [10.0, -20.0], [25.0, 20.0], 600),
        );
        run.world.hunt(&men, "female", 1.2).unwrap();
        run.world.hunt(&women, "male", 1.2).unwrap();
        run.advance(30.0);
        blows(&mut run);
        run.advance(2.0);
        let mut metres: Vec<_> = blows(&mut run)
            .iter()
            .map(|it| (run.position(it.0).z / 2.0).floor() as i32)
            .filter(|it| (-10..10).contains(it))
            .collect();
        metres.sort_unstable();
        metres.dedup();
        assert!(metres.len() >= 19, "blows fall only in {metres:?}");
        let through =
            men.iter().filter(|&&id| run.position(id).x > 4.0 && run.position(id).z.abs() < 15.0).count();
        assert!(through < 10, "{through} have walked through the other army");
    }
}

#[test]
fn a_hunter_goes_round_a_wall_and_never_strikes_through_it() {
    let mut run = Run::new(levels::door(1.0), 1);
    let hunter = run.spawn("AdultMale", at(-0.5, 8.0), Traits::default());
    let prey = [at(0.5, 8.0), at(15.0, -8.0)].map(|it| run.spawn("AdultFemale", it, Traits::default()));
    run.world.hold(&prey);
    run.world.hunt(&[hunter], "female", 1.5).unwrap();
    for id in prey {
        while !blows(&mut run).contains(&(hunter, Some(id))) {
            assert!(run.time() < 60.0, "they are at {}", run.position(hunter));
            run.advance(TICK);
        }
        assert!(run.position(hunter).x > 0.2 && run.position(hunter).distance(run.position(id)) < 1.7);
        run.world.kill(&[id]);
    }
    run.advance(5.0);
    assert_eq!((blows(&mut run), run.world.person(hunter).unwrap().state), (Vec::new(), "hunting"));
}

#[test]
fn prey_to_which_there_is_a_way_comes_before_nearer_prey_on_an_island() {
    let floors = [([-30.0, -10.0], [0.0, 10.0]), ([3.0, -10.0], [9.0, 10.0])];
    let mut run = Run::new(
        levels::of(floors.map(|(from, to)| levels::floor(&levels::rectangle(from, to), &[], 0.0))),
        1,
    );
    let hunter = run.spawn("AdultMale", at(-3.0, 0.0), Traits::default());
    let prey = [at(-25.0, 0.0), at(4.0, 6.0)].map(|it| run.spawn("AdultFemale", it, Traits::default()));
    run.world.hold(&prey);
    run.world.hunt(&[hunter], "female", 1.0).unwrap();
    run.advance(25.0);
    assert!(blows(&mut run).contains(&(hunter, Some(prey[0]))));
    run.world.kill(&prey[..1]);
    run.advance(30.0);
    assert!(run.position(hunter).distance(at(0.0, 6.0)) < 0.7, "they are at {}", run.position(hunter));
}

#[test]
fn a_chaser_catches_what_runs_a_little_slower_and_keeps_up() {
    let mut run = Run::new(levels::square(100.0), 1);
    let id = run.spawn("adult", at(-95.0, 0.0), Traits { preferred_speed: Some(4.0), ..Traits::default() });
    let mut prey = at(-90.0, 0.0);
    run.world.chase(&[id], 1, prey, 1.0).unwrap();
    while run.time() < 30.0 {
        prey.x += 3.3 * TICK;
        run.world.apply(SceneChange::Followed(vec![(1, prey)])).unwrap();
        run.advance(TICK);
    }
    assert!(run.position(id).xz().distance(prey.xz()) < 1.5);
    assert_within(blows(&mut run).len() as f32, 15.0, 24.0);
}
