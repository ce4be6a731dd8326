//! What is in the way of a look or a blast, where the level's geometry is known.

use gentio_core::{Adjustment, Command, Id, Level, Obstacle, Selection, Traits};
use gentio_lab::levels::{self, at, rectangle};
use gentio_lab::{Calls, Run};
use glam::Vec3;

type Block = [[f32; 3]; 2];

const GROUND: Block = [[-20.0, -1.0, -20.0], [20.0, 0.0, 20.0]];
const POINT: Vec3 = Vec3::new(4.0, 1.0, 0.0);

/// Two pavements, and between them a road of 4 m on which nobody walks.
fn street(blocks: &[Block]) -> Level {
    let pavement = |x: f32| levels::floor(&rectangle([x, -20.0], [x + 18.0, 20.0]), &[], 0.0);
    Level { surface: levels::baked(blocks).surface, ..levels::of([pavement(-20.0), pavement(2.0)]) }
}

/// Whether someone who stands at `feet` and faces `point` sees it, and whether a blast there catches them.
fn exposure(level: Level, obstacles: &[Obstacle], feet: Vec3, point: Vec3) -> [bool; 2] {
    let mut run = Run::new(level, 1);
    run.world.set_obstacles(obstacles);
    let id: Id = run.spawn("AdultMale", feet, Traits { height: Some(1.8), ..Traits::default() });
    run.world.hold(&[id]);
    run.world.apply(Command::Adjust(vec![id], Adjustment::Face(point))).unwrap();
    run.advance(4.0);
    let witnesses = run.world.snapshot().nearby().witnesses(point, 15.0, &Selection::ALL).unwrap();
    [witnesses, run.world.explode(point, 15.0, 300.0).unwrap()].map(|it| it == [id])
}

fn across(blocks: &[Block], obstacles: &[Obstacle]) -> [bool; 2] {
    exposure(street(blocks), obstacles, at(-4.0, 0.0), POINT)
}

#[test]
fn a_road_or_a_bench_hides_nothing() {
    assert_eq!(across(&[GROUND], &[]), [true, true]);
    assert_eq!(across(&[GROUND, [[-0.5, 0.0, -9.0], [0.5, 0.5, 9.0]]], &[]), [true, true]);
    assert_eq!(exposure(street(&[GROUND]), &[], at(-4.0, 0.0), at(6.0, 3.0)), [true, true]);
}

#[test]
fn a_wall_hides_and_a_parapet_only_shields() {
    assert_eq!(across(&[GROUND, [[0.0, 0.0, -9.0], [0.01, 3.0, 9.0]]], &[]), [false, false]);
    assert_eq!(across(&[GROUND, [[-1.9, 0.0, -9.0], [-1.6, 1.2, 9.0]]], &[]), [true, false]);
}

#[test]
fn a_standing_obstacle_hides_what_is_behind_it() {
    let van = [levels::crate_between(1, [-1.0, -3.0], [1.0, 3.0])];
    assert_eq!(across(&[GROUND], &van), [false, false]);
    assert_eq!(exposure(street(&[GROUND]), &van, at(-4.0, 0.0), Vec3::Y), [true, true]);
}

#[test]
fn someone_on_a_balcony_sees_the_street_but_not_through_their_floor() {
    let level = || levels::baked(&[GROUND, [[-8.0, 2.8, -4.0], [-3.5, 3.0, 4.0]]]);
    let feet = Vec3::new(-4.0, 3.0, 0.0);
    assert_eq!(exposure(level(), &[], feet, POINT), [true, true]);
    assert_eq!(exposure(level(), &[], feet, Vec3::new(-6.0, 1.0, 0.0)), [false, false]);
}

#[test]
fn with_no_geometry_the_edge_of_the_ground_is_a_wall() {
    let bare = Level { surface: None, ..street(&[GROUND]) };
    assert_eq!(exposure(bare, &[], at(-4.0, 0.0), POINT), [false, false]);
}
