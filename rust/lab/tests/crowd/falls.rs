//! Falls, deaths, explosions and players who meet people.

use gentio_core::{
    Corpses, Detail, Event, Formation, Id, OrderStatus, Outcome, Player, SceneChange, Selection, Setting,
    Traits,
};
use gentio_lab::levels::{self, at};
use gentio_lab::scenes::camera_along_x;
use gentio_lab::{Calls, Reads, Run, TICK};
use glam::{Vec2, Vec3};

use crate::{assert_within, set_out, track};

fn stand(run: &mut Run, position: Vec3) -> Id {
    let id = run.spawn(
        "AdultMale",
        position,
        Traits { weight: Some(70.0), height: Some(1.8), ..Traits::default() },
    );
    run.world.hold(&[id]);
    id
}

fn state(run: &Run, id: Id) -> &'static str {
    run.world.person(id).map_or("gone", |it| it.state)
}

#[test]
fn a_throw_goes_as_far_at_any_detail_and_they_walk_back() {
    for detail in [Detail::FULL, Detail::REDUCED] {
        let mut run = Run::new(levels::square(30.0), 1);
        run.world.set_detail(detail);
        let id = stand(&mut run, Vec3::ZERO);
        run.advance(1.0);
        run.world.knock_down(&[id], Vec3::X * 490.0, 4.0).unwrap();
        run.advance(3.9);
        assert_within(run.position(id).x, 3.7, 3.85);
        assert_eq!(state(&run, id), "fallen");
        run.advance(0.2);
        assert_eq!(state(&run, id), "holding");
        run.advance(10.0);
        assert!(
            run.position(id).length() < 0.4 && run.world.snapshot().people().order(id) == OrderStatus::Active
        );
    }
}

#[test]
fn a_wall_shields_from_an_explosion_and_nobody_lies_in_it() {
    let mut run = Run::new(levels::door(1.0), 1);
    let [near, behind, by_door] = [at(-1.0, 3.0), at(1.0, 4.0), at(1.0, -1.0)].map(|it| stand(&mut run, it));
    assert_eq!(run.world.explode(at(-3.0, 3.0), 8.0, 2000.0).unwrap(), [near, by_door]);
    run.advance(2.0);
    let lying = run.world.person(near).unwrap();
    assert!([0.88, -0.88].iter().all(|end| (lying.position + lying.heading * *end).x < -0.2), "{lying:?}");
    assert_eq!(state(&run, behind), "holding");
}

#[test]
fn what_explodes_within_a_hole_reaches_all_sides() {
    let car = levels::rectangle([-2.0, -1.0], [2.0, 1.0]);
    let mut run =
        Run::new(levels::of([levels::floor(&levels::rectangle([-9.0; 2], [9.0; 2]), &[car], 0.0)]), 1);
    let ids = [at(4.0, 0.0), at(-4.0, 0.0), at(0.0, 3.0), at(0.0, -3.0)].map(|it| stand(&mut run, it));
    assert_eq!(run.world.explode(Vec3::Y * 0.5, 6.0, 300.0).unwrap(), ids);
}

#[test]
fn a_death_fails_an_order_once_and_the_group_goes_on() {
    let mut run = Run::new(levels::square(30.0), 1);
    let ids = run.fill("adult", [-20.0, -1.0], [-18.0, 1.0], 4);
    run.world.form_group(&ids, Formation::Loose).unwrap();
    run.send(&ids, at(10.0, 0.0), 2.0);
    run.advance(3.0);
    run.world.kill(&[ids[0], ids[0]]);
    run.send(&ids[..1], at(0.0, 9.0), 1.0);
    run.advance(50.0);
    let mut ends: Vec<_> = run
        .events
        .iter()
        .filter_map(|it| match it {
            Event::Arrived(id) => Some((*id, true)),
            Event::OrderFailed(id) => Some((*id, false)),
            _ => None,
        })
        .collect();
    ends.sort_unstable();
    assert_eq!(ends, Vec::from_iter(ids.iter().map(|&id| (id, id != ids[0]))));
    assert_eq!(run.world.snapshot().people().order(ids[0]), OrderStatus::Ended(Outcome::Interrupted));
    run.world.revive(&ids[..1]);
    run.advance(1.5);
    assert_eq!(state(&run, ids[0]), "wandering");
}

#[test]
fn a_walker_goes_round_one_body_and_over_a_heap_that_fills_the_way() {
    let mut run = Run::new(levels::room(&levels::rectangle([-20.0, -3.0], [20.0, 3.0])), 1);
    let one = stand(&mut run, at(-8.0, 0.0));
    let heap = run.fill("adult", [5.0, -3.0], [9.0, 3.0], 40);
    run.world.kill(&[&[one], &heap[..]].concat());
    run.advance(2.0);
    let (body, id) = (
        run.world.person(one).map(|it| (it.position, it.heading)).unwrap(),
        set_out(&mut run, at(-16.0, 0.0), at(16.0, 0.0)),
    );
    let points = track(&mut run, id, 28.0);
    let parts = [-0.7, -0.35, 0.0, 0.35, 0.7].map(|it| body.0 + body.1 * it);
    let nearest =
        points.iter().flat_map(|point| parts.map(|it| it.distance(*point))).fold(f32::MAX, f32::min);
    assert!(nearest > 0.35, "they pass within {nearest} m");
}

#[test]
fn corpses_go_out_of_sight_first_and_the_oldest_first() {
    let mut run = Run::new(levels::square(30.0), 1);
    run.world.set_viewpoints(&[camera_along_x(Vec3::Y * 2.0)]);
    let ids = [10.0, 12.0, -10.0, -12.0].map(|x| stand(&mut run, at(x, 0.0)));
    for id in ids {
        run.world.kill(&[id]);
        run.advance(1.0);
    }
    for (lifetime, most, left) in [(0.0, 3, &[0, 1, 3][..]), (2.0, 3, &[0, 1]), (2.0, 1, &[1])] {
        run.world.apply(Setting::Corpses(Corpses { lifetime, most })).unwrap();
        run.advance(3.0);
        assert_eq!(run.world.ids(), Vec::from_iter(left.iter().map(|&it| ids[it])));
    }
    run.world.set_viewpoints(&[]);
    run.advance(0.5);
    assert_eq!(run.world.count(), 0);
}

/// Drives along x for so many `seconds`, and returns the hits and the bumps.
fn drive(run: &mut Run, mut player: Player, seconds: f32) -> [usize; 2] {
    for _ in 0..(seconds / TICK) as usize {
        player.position.x += player.velocity.x * TICK;
        run.world.apply(SceneChange::Players(vec![player])).unwrap();
        run.advance(TICK);
    }
    let events = std::mem::take(&mut run.events);
    [
        events.iter().filter(|it| matches!(it, Event::Hit { .. })).count(),
        events.iter().filter(|it| matches!(it, Event::Bumped(..))).count(),
    ]
}

#[test]
fn a_car_hits_each_once_at_any_speed_and_a_walker_only_jostles() {
    let car = Player {
        key: 1,
        position: at(-20.0, 0.0),
        axis: Vec2::X,
        size: Vec3::new(4.0, 1.4, 2.0),
        velocity: Vec2::ZERO,
        seconds: TICK,
        mass: 1500.0,
        hit_speed: 3.5,
    };
    let walker = Player { size: Vec3::new(0.5, 1.8, 0.5), mass: 75.0, ..car };
    for (player, speed, expected) in [
        (car, 6.0, [2, 0]),
        (car, 90.0, [2, 0]),
        (walker, 4.0, [0, 1]),
        (Player { position: at(-20.0, 0.0) + Vec3::Y * 4.0, ..car }, 9.0, [0, 0]),
    ] {
        let mut run = Run::new(levels::square(60.0), 1);
        [0.0, 0.9, 1.8].into_iter().for_each(|z| _ = stand(&mut run, at(0.0, z)));
        assert_eq!(
            drive(&mut run, Player { velocity: Vec2::X * speed, ..player }, 50.0 / speed),
            expected,
            "at {speed} m/s"
        );
    }
}

#[test]
fn witnesses_face_the_point_with_no_wall_between() {
    let mut run = Run::new(levels::door(1.0), 1);
    let point = at(-3.0, 5.0);
    let people = [
        (at(-8.0, 5.0), point),
        (at(-3.0, 0.0), at(-3.0, -9.0)),
        (at(3.0, 5.0), point),
        (at(-19.0, 5.0), point),
        (at(-5.0, 8.0), point),
    ];
    let ids = people.map(|(from, to)| {
        let id = stand(&mut run, from);
        run.world.apply(gentio_core::Command::Adjust(vec![id], gentio_core::Adjustment::Face(to))).unwrap();
        id
    });
    run.advance(3.0);
    run.world.knock_down(&ids[4..], Vec3::ZERO, 9.0).unwrap();
    assert_eq!(
        run.world.snapshot().nearby().witnesses(point + Vec3::Y, 10.0, &Selection::ALL).unwrap(),
        ids[..1]
    );
}
