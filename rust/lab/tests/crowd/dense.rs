//! Dense crowds under orders get through, and their bodies stay apart.

use std::ops::Range;

use gentio_core::{
    Activity, Detail, Event, Id, Place, Seat, Setting, Shape, Steering, SteeringParams, Traits, WalkingSide,
};
use gentio_lab::dense::{DenseScene, packing};
use gentio_lab::levels::{self, at};
use gentio_lab::recording::flow;
use gentio_lab::trials::Trial;
use gentio_lab::{Calls, Reads, Run, TICK};
use glam::{Quat, Vec2, Vec3Swizzles};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::assert_within;

#[track_caller]
fn assert_passes(scene: DenseScene) {
    let passing = scene.run(SteeringParams::default(), |_, _| {});
    let is_good = passing.seconds < scene.allowance() && passing.densest < 7.5 && passing.closest > 0.21;
    assert!(is_good, "{scene:?}: {passing:?}");
}

/// Adults who are told to visit the only place, and stay there for so many `seconds`.
fn visitors(run: &mut Run, place: Place, seconds: f32, ids: &[Id]) {
    run.world.set_places(vec![Place { stay: [seconds; 2], ..place }]).unwrap();
    run.world.visit(ids, 0).unwrap();
}

#[test]
fn a_few_scenes_of_the_sweep_neither_lock_nor_crush() {
    (0..8).map(DenseScene::drawn).for_each(assert_passes);
}

#[test]
fn nobody_gives_up_who_waits_beside_a_mouth_or_a_stream() {
    [189, 505].map(DenseScene::drawn).into_iter().for_each(assert_passes);
}

/// They are 1.3 to 1.9 m wide.
#[test]
fn packed_streams_take_turns_at_a_bend_where_a_few_would_pass() {
    [1372, 725, 932].map(DenseScene::drawn).into_iter().for_each(assert_passes);
}

#[test]
fn a_packed_hall_that_flees_by_a_narrow_door_is_no_crush() {
    let passing = DenseScene::drawn(263).run(SteeringParams::default(), |_, _| {});
    assert!(passing.densest < 8.0 && passing.seconds < 200.0, "{passing:?}");
}

#[test]
fn companions_let_their_head_out_of_a_dead_end() {
    let outline = [
        [-8.0, -8.0],
        [8.0, -8.0],
        [8.0, 0.0],
        [0.55, 0.0],
        [0.2, 3.0],
        [-0.2, 3.0],
        [-0.55, 0.0],
        [-8.0, 0.0],
    ];
    for seed in 0..4 {
        let mut run = Run::new(levels::room(&outline), seed);
        let ids = [2.6, 2.0, 1.4].map(|z| run.spawn("adult", at(0.0, z), Default::default()));
        run.world.form_group(&ids, gentio_core::Formation::Loose).unwrap();
        run.send(&ids, at(5.0, -5.0), 1.0);
        run.advance(30.0);
        assert_within(run.position(ids[0]).distance(at(5.0, -5.0)), 0.0, 2.0);
    }
}

#[test]
fn opposed_streams_get_through_with_every_model_and_unseen() {
    for (steering, is_unseen) in Steering::ALL.into_iter().zip([true, false, true, false]) {
        assert_passes(DenseScene { steering, is_unseen, ..DenseScene::passage(1.6, 9.0, [60, 60], 1) });
    }
}

#[test]
fn where_two_cannot_pass_the_sides_take_turns() {
    let (mut both_inside, mut looks, mut turns) = (0, 0, Vec::new());
    let passing = DenseScene::passage(0.6, 6.0, [50, 50], 1).run(SteeringParams::default(), |run, ways| {
        let inside = run.world.ids().into_iter().filter(|&id| run.position(id).x.abs() < 2.5);
        let sides: Vec<_> = inside.map(|id| ways[&id].x > 0.0).collect();
        (both_inside, looks) =
            (both_inside + u32::from(sides.contains(&true) && sides.contains(&false)), looks + 1);
        turns.extend(sides.first());
    });
    turns.dedup();
    assert_within(passing.seconds, 60.0, 260.0);
    assert_within(both_inside as f32 / looks as f32, 0.0, 0.1);
    assert!(Vec::<bool>::len(&turns) >= 4, "nobody waits until all the others are through");
}

#[test]
fn streams_keep_to_the_side_that_is_set() {
    for (side, sign) in [(WalkingSide::Right, 1.0), (WalkingSide::Left, -1.0)] {
        let (mut run, ways) = Trial::Corridor(2.0).set_up("adult", SteeringParams::default(), 1);
        run.world.apply(Setting::WalkingSide(side)).unwrap();
        run.advance(14.0);
        let middle: Vec<_> =
            run.world.ids().into_iter().filter(|&id| run.position(id).x.abs() < 4.0).collect();
        let on_their_side = middle.iter().filter(|&id| sign * ways[id].x * run.position(*id).z > 0.0).count();
        assert!(middle.len() > 10);
        assert_within(on_their_side as f32 / middle.len() as f32, 0.9, 1.0);
    }
}

#[test]
fn those_behind_wait_when_hundreds_leave_a_hall() {
    let mut run = Run::new(levels::door(1.2), 1);
    let ids = run.fill("adult", [-16.0, -9.0], [-1.0, 9.0], 600);
    run.send(&ids, at(17.0, 0.0), 2.0);
    for _ in 0..12 {
        run.advance(5.0);
        let (densest, closest) = packing(&run);
        assert_within(densest, 2.0, 7.0);
        assert_within(closest, 0.24, 1.0);
    }
}

#[test]
fn hundreds_who_come_from_one_side_spread_round_their_target() {
    let square = levels::room(&levels::rectangle([-30.0; 2], [30.0; 2]));
    let target = at(17.0, 0.0);
    for level in [levels::door(2.4), square] {
        let mut run = Run::new(level, 1);
        let ids = run.fill("adult", [-19.0, -9.0], [-1.0, 9.0], 500);
        run.send(&ids, target, 0.5);
        run.advance(180.0);
        assert_eq!(run.events.iter().filter(|it| matches!(it, Event::Arrived(_))).count(), ids.len());
        assert_within(packing(&run).0, 2.0, 5.5);
        assert_within(ids.iter().map(|&id| run.position(id).distance(target)).fold(0.0, f32::max), 6.0, 11.0);
    }
}

#[test]
fn a_throng_that_cannot_get_round_its_target_stops_without_a_crush() {
    for detail in [Detail::FULL, Detail::REDUCED] {
        let mut run = Run::new(levels::streets(2, 20.0, 10.0), 1);
        run.world.set_detail(detail);
        let ids = run.fill("adult", [1.0, 1.0], [69.0, 9.0], 800);
        run.send(&ids, at(35.0, 50.0), 0.5);
        run.advance(100.0);
        assert_eq!(run.events.iter().filter(|it| matches!(it, Event::Arrived(_))).count(), ids.len());
        assert_within(packing(&run).0, 2.0, 6.8);
    }
}

/// Test 15 of RiMEA: it takes longer than its inner edge would if straight, and less than its outer.
#[test]
fn a_crowd_uses_the_width_of_a_corner() {
    let time = |outline: &[[f32; 2]], target, is_through: &dyn Fn(Vec2) -> bool| {
        let mut run = Run::new(levels::room(outline), 1);
        let ids = run.fill("adult", [0.0, 0.0], [20.0, 10.0], 500);
        run.send(&ids, target, 8.0);
        run.drain(200.0, |_, position| is_through(position.xz()))[499]
    };
    let straight = |length: f32| {
        time(&levels::rectangle([0.0; 2], [20.0, length + 30.0]), at(10.0, length + 28.0), &|it| {
            it.y > length
        })
    };
    let bent = [[0.0, 0.0], [20.0, 0.0], [20.0, 34.0], [80.0, 34.0], [80.0, 54.0], [0.0, 54.0]];
    assert_within(time(&bent, at(78.0, 44.0), &|it| it.x > 30.0), straight(44.0), straight(75.4));
}

#[test]
fn rows_of_seats_fill_from_any_side_and_on_a_curve() {
    for (angle, curve) in [(0.0, 0.0), (1.2, 0.0), (3.0, 0.06), (0.3, 0.06)] {
        let (mut run, turn) = (Run::new(levels::square(30.0), 1), Quat::from_rotation_y(angle));
        let seat = |index: u8| {
            let (across, depth) = (0.55 * (f32::from(index % 16) - 7.5), 0.9 * f32::from(index / 16));
            let bend = curve * across / (1.0 + curve * depth);
            let position = at(across, depth - bend * across / 2.0);
            Seat { position: turn * position, facing: (turn * at(-bend, -1.0)).xz() }
        };
        let (activity, shape) = (Activity::Sit, Shape::Circle { radius: 12.0 });
        let ids = run.fill("adult", [-12.0, -28.0], [12.0, -20.0], 128);
        visitors(
            &mut run,
            Place { activity, shape, seats: (0..128).map(seat).collect(), ..Place::default() },
            999.0,
            &ids,
        );
        run.advance(150.0);
        assert_eq!(run.world.visitors(0).len(), 128, "turned by {angle}");
        assert_within(run.closest_pair(), 0.45, 0.6);
    }
}

#[test]
fn nobody_climbs_their_bench_although_the_tier_behind_leads_onto_it() {
    let (floor, tier) = ([[-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]], [[-4.0, 0.0, 0.25], [4.0, 0.25, 3.0]]);
    let mut run = Run::new(levels::baked(&[floor, tier, [[-3.0, 0.0, -0.2], [3.0, 0.45, 0.25]]]), 1);
    let seats = vec![Seat { position: glam::Vec3::Y * 0.45, facing: Vec2::NEG_Y }];
    let ids = run.fill("adult", [-1.0, -7.0], [1.0, -6.0], 1);
    let place = Place { position: at(0.0, -2.0), shape: Shape::Circle { radius: 4.0 }, ..Place::default() };
    visitors(&mut run, Place { activity: Activity::Sit, seats, ..place }, 999.0, &ids);
    for _ in 0..150 {
        run.advance(0.1);
        assert_within(run.position(ids[0]).y, -0.05, 0.15);
    }
    assert_within(run.position(ids[0]).xz().length(), 0.0, 0.1);
}

#[test]
fn an_audience_settles_fullest_at_the_front_and_faces_the_stage() {
    let (mut run, stage) = (Run::new(levels::square(35.0), 1), at(0.0, -12.0));
    let ids = run.fill("adult", [-25.0, 12.0], [25.0, 28.0], 640);
    let (activity, shape) = (Activity::Watch, Shape::Box { size: Vec2::new(20.0, 18.0) });
    visitors(
        &mut run,
        Place { activity, shape, capacity: 800, focus: Some(stage), ..Place::default() },
        999.0,
        &ids,
    );
    run.advance(130.0);
    let people: Vec<_> = ids.iter().map(|&id| run.world.person(id).unwrap()).collect();
    let share = |holds: &dyn Fn(&gentio_core::Person) -> bool| {
        people.iter().filter(|it| holds(it)).count() as f32 / 640.0
    };
    assert_eq!(run.world.visitors(0).len(), 640);
    assert_within(share(&|it| it.velocity.length() > 0.2), 0.0, 0.02);
    assert_within(share(&|it| it.heading.dot((stage - it.position).normalize()) > 0.95), 0.97, 1.0);
    assert_within(share(&|it| it.position.z < -3.0) / share(&|it| it.position.z > 3.0), 1.3, 100.0);
}

#[test]
fn a_small_place_serves_as_fast_however_many_wait() {
    let served = [150, 1000].map(|count| {
        let (mut run, half) = (Run::new(levels::square(50.0), 1), 0.6 * (count as f32).sqrt());
        let ids = run.fill("adult", [-half; 2], [half; 2], count);
        visitors(
            &mut run,
            Place { shape: Shape::Circle { radius: 3.0 }, capacity: 10, ..Place::default() },
            3.0,
            &ids,
        );
        run.advance(20.0);
        run.events.clear();
        run.advance(60.0);
        assert!(!run.events.iter().any(|it| matches!(it, gentio_core::Event::OrderFailed(_))));
        run.events.iter().filter(|it| matches!(it, gentio_core::Event::Left(..))).count() as f32
    });
    assert_within(served[0], 60.0, 150.0);
    assert_within(served[1] / served[0], 0.7, 1.4);
}

#[test]
fn a_horde_that_is_sent_anew_all_the_time_is_as_fast_as_one_that_is_sent_once() {
    let gaps = [7, 1000].map(|ticks| {
        let mut run = Run::new(levels::square(60.0), 1);
        run.world.set_detail(Detail::REDUCED);
        let runner = Traits { preferred_speed: Some(3.4), ..Traits::default() };
        let points = run.lattice([-58.0, -58.0], [58.0, -30.0], 3000);
        let ids: Vec<_> = points.into_iter().map(|[x, z]| run.spawn("adult", at(x, z), runner)).collect();
        for tick in 0..450 {
            if tick % ticks == 0 {
                run.send(&ids, at(tick as f32 / 200.0, 25.0), 0.5);
            }
            run.advance(TICK);
        }
        ids.iter().map(|&id| run.position(id).distance(at(0.0, 25.0))).fold(f32::MAX, f32::min)
    });
    assert_within(gaps[0] - gaps[1], -2.0, 2.0);
    assert_within(gaps[0], 0.0, 12.0);
}

#[test]
fn a_guard_keeps_the_spot_in_a_stream() {
    let mut run = Run::new(levels::corridor(3.0), 1);
    let guard = run.spawn("adult", at(0.0, 0.0), Traits { weight: Some(55.0), ..Traits::default() });
    run.world.hold(&[guard]);
    let stream = run.fill("adult", [-29.0, -1.5], [-4.0, 1.5], 150);
    run.send(&stream, at(28.0, 0.0), 2.0);
    for _ in 0..400 {
        run.advance(0.2);
        assert_within(run.position(guard).length(), 0.0, 1.5);
    }
    assert!(stream.iter().all(|&id| run.position(id).x > 3.0));
    assert_within(run.position(guard).length(), 0.0, 0.15);
}

/// With this seed one of them is in the bend when the other side's turn begins.
#[test]
fn whoever_is_in_a_narrow_bend_goes_on() {
    let scene = DenseScene::drawn(764);
    assert_within(scene.run(SteeringParams::default(), |_, _| {}).seconds, 100.0, scene.allowance());
}

/// With this seed the last two meet at a corner, which one of them has to touch to see the way on.
#[test]
fn someone_who_is_pressed_still_gets_round_a_corner() {
    assert_passes(DenseScene::drawn(934));
}

/// With these seeds the turn changes while someone is in the bend.
#[test]
fn a_bend_is_no_new_mouth_to_those_who_are_in_it() {
    [1237, 1253].map(DenseScene::drawn).into_iter().for_each(assert_passes);
}

#[test]
fn nobody_circles_between_a_corner_and_those_who_stand_by_it() {
    let outline = [[-9., -9.], [9., -9.], [9., 12.], [0., 12.], [0., 0.], [-9., 0.]];
    for seed in 0..300 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut within = |x: Range<f32>, z: Range<f32>| at(random.random_range(x), random.random_range(z));
        let mut run = Run::new(levels::room(&outline), seed);
        let standing = [within(0.25..0.55, -0.1..0.6), within(0.2..1.0, -0.8..-0.4)]
            .map(|it| run.spawn("adult", it, Traits::default()));
        run.world.hold(&standing);
        let role = ["child", "adult"][seed as usize % 2];
        let walker = run.spawn(role, within(-3.0..0.0, -4.1..-3.9), Traits::default());
        run.send(&[walker], within(0.5..4.0, 10.9..11.1), 0.5);
        run.advance(12.0);
        assert!(run.position(walker).z > 3.0, "seed {seed}: {}", run.position(walker));
    }
}

/// Those who are turned round beside the exit are no stream that comes on.
#[test]
fn one_stream_uses_the_whole_of_an_exit() {
    let half = [
        [-2.5, 9.0],
        [-2.5, 4.0],
        [-0.9, 4.0],
        [-0.9, -4.0],
        [-0.6, -4.0],
        [-0.6, -4.15],
        [-2.5, -4.15],
        [-2.5, -7.0],
    ];
    let outline: Vec<_> = half.into_iter().chain(half.into_iter().rev().map(|[x, z]| [-x, z])).collect();
    for seed in 1..=6 {
        let (mut run, mut times) = (Run::new(levels::room(&outline), seed), Vec::new());
        for step in 0..400 {
            if step < 160 && step % 3 == 0 {
                let ids = run.fill("young", [-1.0, 7.5], [1.0, 8.0], 3);
                run.send(&ids, at(0.0, -6.5), 0.3);
            }
            run.advance(0.3);
            let through: Vec<_> =
                run.world.ids().into_iter().filter(|&id| run.position(id).z < -5.0).collect();
            times.extend(through.iter().map(|_| run.time()));
            run.world.despawn(&through);
        }
        assert_within(flow(&times), 2.1, 2.7);
    }
}
