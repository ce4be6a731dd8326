//! The short cuts that keep large jobs from growing faster than their size give what the long ways would.

use gentio_core::{Activity, Event, Obstacle, Place, SceneChange, Selection, Shape};
use gentio_lab::levels::{self, at};
use gentio_lab::{Calls, Reads, Run, TICK};
use glam::Vec3;

fn place(key: u64, position: Vec3, activity: Activity) -> Place {
    let interests = vec![("adult".into(), 1.0)];
    Place { key, position, activity, shape: Shape::Circle { radius: 2.5 }, interests, ..Place::default() }
}

#[test]
fn moving_one_place_is_the_same_as_giving_them_all_again() {
    for activity in [Activity::Stroll, Activity::Talk, Activity::Queue] {
        let [one, all] = [true, false].map(|is_alone| {
            let mut run = Run::new(levels::square(30.0), 3);
            let mut places: Vec<_> = (0..30_u8)
                .map(|it| {
                    place(
                        it.into(),
                        at(f32::from(it % 6) * 9.0 - 22.0, f32::from(it / 6) * 9.0 - 20.0),
                        activity,
                    )
                })
                .collect();
            run.world.set_places(places.clone()).unwrap();
            run.fill("adult", [-25.0; 2], [25.0; 2], 200);
            for _ in 0..100 {
                places[14].position.x += 0.13;
                let change = if is_alone {
                    SceneChange::Place(places[14].clone().into())
                } else {
                    SceneChange::Places(places.clone())
                };
                run.world.apply(change).unwrap();
                run.advance(6.0 * TICK);
            }
            let diagram = run.world.snapshot().places().diagram();
            assert_eq!(diagram.place_at(places[14].position), Some(14));
            (run.world.snapshot().state_hash(), diagram.cell(14).to_vec())
        });
        assert_eq!(one, all, "{activity:?}");
    }
}

#[test]
fn moving_one_obstacle_is_the_same_as_giving_them_all_again() {
    let [one, all] = [true, false].map(|is_alone| {
        let mut run = Run::new(levels::square(20.0), 3);
        let obstacle = |key: u8| Obstacle {
            key: key.into(),
            position: at(-15.0, f32::from(key) * 3.0 - 9.0),
            radius: 0.8,
            ..Obstacle::default()
        };
        let mut obstacles: Vec<_> = (1..6).map(obstacle).collect();
        run.world.apply(SceneChange::Obstacles(obstacles.clone())).unwrap();
        run.fill("adult", [-12.0; 2], [12.0; 2], 200);
        for tick in 0..300 {
            let moves = tick % 150 < 80;
            obstacles[2].position.x += if moves { 0.1 } else { 0.0 };
            let moved = obstacles[2..2 + usize::from(moves)].to_vec();
            run.world
                .apply(if is_alone {
                    SceneChange::MovedObstacles(moved)
                } else {
                    SceneChange::Obstacles(obstacles.clone())
                })
                .unwrap();
            run.advance(TICK);
        }
        run.world.snapshot().state_hash()
    });
    assert_eq!(one, all);
}

#[test]
fn a_query_finds_those_who_were_just_spawned_or_moved_again() {
    let mut run = Run::new(levels::square(40.0), 1);
    let ids = run.fill("adult", [-35.0; 2], [35.0; 2], 2000);
    for (turn, &id) in ids.iter().enumerate().take(200) {
        let centre = run.position(ids[1999 - turn]);
        run.world.teleport(if turn % 3 == 0 { ids[0] } else { id }, centre + Vec3::X).unwrap();
        let near: Vec<_> =
            ids.iter().copied().filter(|&id| run.position(id).distance(centre) <= 3.0).collect();
        assert_eq!(run.world.snapshot().nearby().within_radius(centre, 3.0, &Selection::ALL).unwrap(), near);
    }
}

#[test]
fn among_hundreds_of_exits_people_flee_by_one_that_is_near() {
    let mut run = Run::new(levels::square(150.0), 1);
    let spot = |it: u16| at(f32::from(it % 20), f32::from(it / 20)) * 14.0 - at(133.0, 133.0);
    run.world
        .set_places(
            (0..400)
                .map(|it| Place { interests: Vec::new(), ..place(it.into(), spot(it), Activity::Exit) })
                .collect(),
        )
        .unwrap();
    run.fill("adult", [-20.0; 2], [20.0; 2], 300);
    run.world.raise_alarm(Vec3::ZERO, 40.0).unwrap();
    run.advance(20.0);
    let exits = run
        .events
        .iter()
        .filter_map(|it| if let Event::Entered(_, key) = it { Some(spot(*key as u16)) } else { None });
    assert!(run.world.count() == 0 && exits.map(Vec3::length).all(|metres| metres < 60.0));
}
