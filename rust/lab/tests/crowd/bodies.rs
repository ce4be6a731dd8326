//! One ground serves every body.

use gentio_core::{Activity, Event, Id, Level, Obstacle, Place, Seat, Shape, Traits};
use gentio_lab::levels::{self, at, barrel, crate_between, floor, rectangle};
use gentio_lab::{Calls, Reads, Run, TICK};
use glam::{Vec2, Vec3};

use crate::assert_within;

/// Metres and kilograms.
const CHILD: [f32; 2] = [1.2, 24.0];
const ADULT: [f32; 2] = [1.75, 78.0];
const GIANT: [f32; 2] = [4.0, 1000.0];

fn spawn(run: &mut Run, [height, weight]: [f32; 2], from: Vec3) -> Id {
    let traits = Traits {
        height: Some(height),
        weight: Some(weight),
        preferred_speed: Some(1.3),
        ..Traits::default()
    };
    run.spawn("adult", from, traits)
}

/// The z at which someone who is sent along x passes x = 0. None if the order fails in the first tick.
fn passes_at(run: &mut Run, body: [f32; 2]) -> Option<f32> {
    let (id, mut passed) = (spawn(run, body, at(-6.0, 0.0)), None);
    run.send(&[id], at(6.0, 0.0), 0.3);
    for tick in 0..1800 {
        run.advance(TICK);
        passed = passed.or(Some(run.position(id)).filter(|it| it.x > 0.0).map(|it| it.z));
        let has = |event| run.events.contains(&event);
        if has(Event::Arrived(id)) || has(Event::OrderFailed(id)) && tick == 0 {
            run.world.despawn(&[id]);
            return passed;
        }
    }
    panic!("{body:?} is at {} after a minute", run.position(id))
}

/// A wall along x = 0, with gaps from and to these z.
fn wall(gaps: &[[f32; 2]]) -> Level {
    let room = |from, to| floor(&rectangle([from, -14.0], [to, 14.0]), &[], 0.0).triangles;
    let doors =
        gaps.iter().flat_map(|&[from, to]| floor(&rectangle([-0.2, from], [0.2, to]), &[], 0.0).triangles);
    let triangles = doors.chain(room(-10.0, -0.2)).chain(room(0.2, 10.0)).collect();
    levels::of([gentio_core::Patch { triangles, ..Default::default() }])
}

#[test]
fn each_body_takes_the_nearest_gap_that_it_fits() {
    let mut run = Run::new(wall(&[[-0.18, 0.18], [3.0, 3.7], [-9.0, -7.0]]), 1);
    // The order is such that each would find the other's field, if they shared one.
    for (body, [from, to]) in
        [(ADULT, [3.0, 3.7]), (CHILD, [-0.18, 0.18]), (GIANT, [-9.0, -7.0]), (ADULT, [3.0, 3.7])]
    {
        let holder = spawn(&mut run, body, at(6.0, 2.0));
        run.send(&[holder], at(6.0, 0.0), 3.0);
        assert_within(passes_at(&mut run, body).unwrap(), from, to);
    }
}

#[test]
fn an_order_fails_at_once_for_a_body_that_has_no_way() {
    let mut run = Run::new(wall(&[[-0.18, 0.18]]), 1);
    assert_eq!([CHILD, ADULT, GIANT].map(|body| passes_at(&mut run, body).is_some()), [true, false, false]);
}

#[test]
fn nobody_walks_under_a_ceiling_that_is_too_low() {
    let lintel = |from: f32, to: f32, height: f32| [[-0.2, height, from], [0.2, 6.0, to]];
    let slab = [[-10.0, -1.0, -12.0], [10.0, 0.0, 12.0]];
    let doors = [lintel(-1.0, 1.0, 1.4), lintel(3.0, 5.0, 2.1)];
    let walls = [lintel(-8.0, -1.0, 0.0), lintel(1.0, 3.0, 0.0), lintel(5.0, 12.0, 0.0)];
    let mut run = Run::new(levels::baked(&[&[slab][..], &doors, &walls].concat()), 1);
    for (body, [from, to]) in [(CHILD, [-1.0, 1.0]), (ADULT, [3.0, 5.0]), (GIANT, [-12.0, -8.0])] {
        assert_within(passes_at(&mut run, body).unwrap(), from, to);
    }
}

#[test]
fn a_crowd_presses_nobody_through_a_gap_that_they_do_not_fit() {
    let mut run = Run::new(wall(&[[-0.18, 0.18]]), 1);
    let ids: Vec<_> =
        (0..40).map(|it| spawn(&mut run, ADULT, at(-1.0 - (it / 8) as f32, (it % 8) as f32 - 3.5))).collect();
    run.send(&ids, at(-0.3, 0.0), 0.1);
    for _ in 0..20 {
        run.world.push(&ids, Vec3::X * 200.0).unwrap();
        run.advance(1.0);
    }
    assert!(ids.iter().all(|&id| run.position(id).x < 0.0));
}

#[test]
fn round_obstacles_that_stand_count_in_routes_at_their_own_height() {
    let mut run = Run::new(wall(&[[-0.6, 0.6], [5.0, 7.0]]), 1);
    for (obstacle, [from, to]) in [
        (barrel(1, at(0.0, 0.0), 0.5), [5.0, 7.0]),
        (Obstacle { height: 1.0, ..barrel(2, Vec3::Y * -1.5, 0.5) }, [-0.6, 0.6]),
        (Obstacle { height: 8.0, ..barrel(3, Vec3::Y * -3.0, 0.5) }, [5.0, 7.0]),
        (barrel(4, Vec3::Y * 2.5, 0.5), [-0.6, 0.6]),
    ] {
        run.world.set_obstacles(&[obstacle]);
        run.advance(0.5);
        assert_within(passes_at(&mut run, ADULT).unwrap(), from, to);
    }
}

#[test]
fn a_fence_keeps_people_in_and_out() {
    let mut run = Run::new(levels::square(15.0), 1);
    for (from, is_passed) in [(-8.0, true), (-3.0, false)] {
        run.world.set_obstacles(&[Obstacle { is_fence: true, ..crate_between(1, [from, -4.0], [8.0, 4.0]) }]);
        run.advance(2.0);
        assert_eq!(passes_at(&mut run, ADULT).is_some(), is_passed);
    }
}

#[test]
fn a_seat_is_offered_only_while_there_is_a_way_to_it() {
    let mut run = Run::new(wall(&[[-0.6, 0.6]]), 1);
    let seats = [at(1.0, 4.0), at(-3.0, 4.0)].map(|position| Seat { position, facing: Vec2::Y }).to_vec();
    let (shape, activity) = (Shape::Circle { radius: 6.0 }, Activity::Sit);
    let place = Place {
        key: 1,
        position: at(-4.0, 2.0),
        shape,
        activity,
        seats,
        stay: [999.0; 2],
        ..Place::default()
    };
    run.world.set_places(vec![place]).unwrap();
    for (obstacles, seated) in [(vec![barrel(1, at(0.3, 0.0), 0.8)], 1), (Vec::new(), 2)] {
        run.world.set_obstacles(&obstacles);
        run.advance(0.5);
        let ids = run.fill("adult", [-9.0, -6.0], [-7.0, -4.0], 3);
        run.world.visit(&ids, 1).unwrap();
        run.advance(40.0);
        assert_eq!(run.world.visitors(1).len(), seated);
        assert_eq!(ids.iter().filter(|&&id| run.position(id).x > 0.0).count(), seated - 1);
        run.world.despawn(&ids);
    }
}
