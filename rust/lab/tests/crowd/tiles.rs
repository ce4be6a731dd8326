//! A change to one part of a level disturbs nobody elsewhere.

use std::sync::Arc;

use gentio_core::{
    Activity, CELL_ORIGIN, Event, Id, Level, Obstacle, Place, Save, SceneChange, Seat, Shape, World,
};
use gentio_lab::levels::{self, at, barrel, crate_between, floor, link, rectangle};
use gentio_lab::{Calls, Reads, Run, TICK};
use glam::{Vec2, Vec3};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::assert_within;

fn positions(run: &Run) -> Vec<Vec3> {
    run.world.ids().into_iter().map(|id| run.position(id)).collect()
}

/// People who cross a town of 118 m from its northern street to its southern.
fn crossing_a_town(level: Level) -> (Run, Vec<Id>) {
    let mut run = Run::new(level, 1);
    let ids = run.fill("young", [0.5, 0.5], [117.0, 5.5], 60);
    let targets: Vec<_> = ids.iter().map(|&id| at(118.0 - run.position(id).x, 115.0)).collect();
    run.world.send_each(&ids, &targets).unwrap();
    (run, ids)
}

#[test]
fn a_platform_that_moves_beside_the_streets_changes_nobodys_walk() {
    let town = levels::streets(4, 22.0, 6.0);
    let with_platform = |height: f32| {
        let platform = floor(&rectangle([10.0, 10.0], [13.0, 13.0]), &[], height);
        Level { patches: vec![Arc::clone(&town.patches[0]), platform.into()], ..Level::default() }
    };
    let [(mut still, _), (mut moving, ids)] = [(); 2].map(|()| crossing_a_town(with_platform(0.0)));
    for tick in 0..600 {
        moving.world.set_level(with_platform(tick as f32 * 0.01));
        [&mut still, &mut moving].into_iter().for_each(|run| run.advance(TICK));
    }
    assert!(moving.events.iter().filter(|&&it| it == Event::GroundChanged).count() > 500);
    assert_eq!(positions(&still), positions(&moving));

    moving.world.set_level(with_platform(0.0));
    moving.send(&ids[..1], at(17.0, 17.0), 0.5);
    for tick in 0..3 {
        moving.world.set_level(with_platform(tick as f32));
        moving.advance(TICK);
    }
    assert!(moving.events.contains(&Event::OrderFailed(ids[0])), "an order waits for no later change");
}

#[test]
fn those_whose_street_is_shut_go_round_and_all_arrive() {
    let (mut run, ids) = crossing_a_town(levels::streets(4, 22.0, 6.0));
    run.advance(5.0);
    let barriers =
        [0.0, 28.0, 56.0, 112.0].map(|x| crate_between(x as u64 + 1, [x - 1.0, 70.0], [x + 7.0, 71.0]));
    run.world.set_obstacles(&barriers);
    run.advance(300.0);
    assert!(ids.iter().all(|&id| run.events.contains(&Event::Arrived(id))));
}

#[test]
fn a_new_crate_puts_nobody_through_a_wall() {
    let rooms = [[-20.0, -0.15], [0.15, 20.0]]
        .map(|[from, to]| floor(&rectangle([from, -10.0], [to, 10.0]), &[], 0.0));
    let mut run = Run::new(levels::of(rooms), 1);
    let ids = run.fill("adult", [-4.0, -4.0], [-0.4, 4.0], 30);
    run.world.hold(&ids);
    run.world.set_obstacles(&[crate_between(1, [-2.15, -2.2], [-0.15, 2.2])]);
    run.advance(3.0);
    assert!(positions(&run).iter().all(|it| it.x < 0.0 && (it.x < -2.15 || it.z.abs() > 2.2)));
}

/// The row ends just short of the border between two tiles, and is entered from beyond that.
#[test]
fn a_row_of_seats_is_still_entered_when_the_tile_beside_it_has_changed() {
    let (mut run, at) =
        (Run::new(levels::baked(&[[[-45.0, -1.0, -12.0], [10.0, 0.0, 12.0]]]), 1), |x: f32, z: f32| {
            at(CELL_ORIGIN + x, z)
        });
    let seat = |x: u8| Seat { position: at(0.4 + 0.6 * f32::from(x), 0.0).with_y(0.45), facing: Vec2::NEG_Y };
    let bench = Place {
        key: 1,
        position: at(2.5, -1.0),
        shape: Shape::Circle { radius: 1.0 },
        activity: Activity::Sit,
        stay: [500.0; 2],
        seats: (0..8).map(seat).collect(),
        ..Place::default()
    };
    run.world.set_places(vec![bench]).unwrap();
    run.world.set_obstacles(&[crate_between(1, [CELL_ORIGIN - 12.0, 3.0], [CELL_ORIGIN - 10.0, 5.0])]);
    run.advance(3.0);
    for _ in 0..8 {
        let id = run.spawn("adult", at(3.5, 3.0), Default::default());
        run.world.visit(&[id], 1).unwrap();
        run.advance(15.0);
    }
    assert_eq!(run.world.visitors(1).len(), 8);
}

/// The triangles, and which of them can be reached.
fn faces(world: &World) -> Vec<([[i32; 3]; 3], bool)> {
    let rounded = |it: Vec3| (it * 500.0).round().as_ivec3().to_array();
    world
        .snapshot()
        .ground()
        .floors()
        .unwrap()
        .faces()
        .map(|it| (it.corners.map(rounded), it.is_reached))
        .collect()
}

#[test]
fn a_ground_that_has_changed_in_steps_is_that_of_a_fresh_start() {
    for seed in 0..12 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let base = levels::streets(3, 20.0, 8.0);
        let (mut level, mut obstacles, mut run) =
            (base.clone(), Vec::<Obstacle>::new(), Run::new(base, seed));
        run.world.set_population(60).unwrap();
        for key in 1..25 {
            let [x, z] = [(); 2].map(|()| random.random_range(2.0..82.0));
            match random.random_range(0..6) {
                0 => obstacles.push(barrel(key, at(x, z), random.random_range(0.3..4.0))),
                1 => obstacles.push(crate_between(key, [x, z], [x + 9.0, z + 0.5])),
                2 => level.patches.push(floor(&rectangle([x, z], [x + 9.0, z + 9.0]), &[], 0.0).into()),
                3 => level.links.push(link(at(x, z), at(z, x))),
                4 => drop(obstacles.pop()),
                _ => level.patches.truncate(level.patches.len().div_ceil(2)),
            }
            run.world.set_level(level.clone());
            run.world.set_obstacles(&obstacles);
            run.world.send(&run.world.ids()[..10], at(z, x), 1.0).unwrap();
            run.advance(0.6);
        }
        run.world.catch_up_ground();
        let mut fresh = World::new(1);
        fresh.set_obstacles(&obstacles);
        fresh.start(level).unwrap();
        assert!(faces(&run.world) == faces(&fresh), "seed {seed}");

        // Its tiles are numbered otherwise, and a save still goes on bit for bit.
        fresh.load(Save::read(&run.world.save(&[], &[]).unwrap()).unwrap(), &[]).unwrap();
        (0..90).for_each(|_| [&mut run.world, &mut fresh].into_iter().for_each(|it| it.tick(TICK)));
        assert_eq!(
            fresh.ids().into_iter().map(|id| fresh.position(id).unwrap()).collect::<Vec<_>>(),
            positions(&run)
        );
    }
}

#[test]
fn a_shifted_level_takes_its_crowd_and_its_saves_along() {
    let by = Vec3::new(-512.0, 8.0, 256.0);
    let [(mut still, _), (mut shifted, ids)] =
        [(); 2].map(|()| crossing_a_town(levels::streets(4, 22.0, 6.0)));
    let assert_along = |still: &Run, shifted: &Run| {
        let misses = positions(still).into_iter().zip(positions(shifted)).map(|(a, b)| b.distance(a + by));
        assert_within(misses.fold(0.0, f32::max), 0.0, 0.001);
    };
    [&mut still, &mut shifted].into_iter().for_each(|run| run.advance(5.0));
    shifted.world.apply(SceneChange::Shift(by)).unwrap();
    [&mut still, &mut shifted].into_iter().for_each(|run| run.advance(5.0));
    assert_along(&still, &shifted);
    assert!(!shifted.events.contains(&Event::GroundChanged));

    let saves = [&mut still, &mut shifted].map(|run| Save::read(&run.world.save(&[], &[]).unwrap()).unwrap());
    for (run, save) in [&mut shifted, &mut still].into_iter().zip(saves) {
        run.world.load(save, &[]).unwrap();
        run.advance(200.0);
        assert!(ids.iter().all(|&id| run.events.contains(&Event::Arrived(id))));
    }
    assert_along(&still, &shifted);
}

#[test]
fn a_flood_of_orders_in_a_maze_sets_off_at_once_and_arrives() {
    let mut run = Run::new(levels::maze(60, 1), 1);
    let mut anywhere =
        || [(); 2].map(|()| run.random.random_range(0..60) as f32 * 5.0 + run.random.random_range(0.5..2.0));
    let [from, to]: [Vec<_>; 2] =
        [(); 2].map(|()| (0..3000).map(|_| anywhere()).map(|[x, z]| at(x, z)).collect());
    let ids = run.world.spawn("young", &from, Default::default()).unwrap();
    run.world.send_each(&ids, &to).unwrap();
    run.advance(5.0);
    let waiting = ids.iter().zip(&from).filter(|&(&id, from)| run.position(id).distance(*from) < 1.0).count();
    assert!(waiting < 60, "{waiting} have not set off");

    run.world.despawn(&ids[20..]);
    while run.time() < 7200.0 && !ids[..20].iter().all(|&id| run.events.contains(&Event::Arrived(id))) {
        run.advance(60.0);
        assert!(!run.events.iter().any(|it| matches!(it, Event::OrderFailed(_))));
    }
    assert!(run.time() < 7200.0);
}

#[test]
fn a_way_of_kilometres_is_walked_in_stages_and_is_not_much_longer_for_it() {
    let mut run = Run::new(levels::streets(30, 32.0, 8.0), 1);
    let (id, mut walked) = (crate::set_out(&mut run, at(4.0, 4.0), at(1204.0, 804.0)), 0.0);
    while !run.events.contains(&Event::Arrived(id)) && run.time() < 3000.0 {
        let before = run.position(id);
        run.advance(0.5);
        walked += run.position(id).distance(before);
    }
    // By the middles of the streets it is 2,000 m, and by their corners 1,680 m at the least.
    assert_within(walked, 1680.0, 1900.0);
}
