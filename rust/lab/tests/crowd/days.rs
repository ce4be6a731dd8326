//! Doors, schedules, needs and the open world.

use gentio_core::{
    Detail, Event, Id, Notice, OpenWorld, PeopleChange, Place, Preset, Role, Routine, Save, Setting,
    Viewpoint,
};
use gentio_lab::cities::{self, outdoors, set_clock};
use gentio_lab::levels::{self, at};
use gentio_lab::scenes::camera_along_x;
use gentio_lab::{Calls, Reads, Run, TICK};
use glam::Vec3;

const DAY: f32 = 4800.0;

fn town(hour: f64, people: usize, threads: usize) -> Run {
    let mut run = Run::new(levels::streets(3, 30.0, 10.0), 1);
    run.world.set_threads(threads);
    run.world.set_detail(Detail::REDUCED);
    run.world.set_roles(vec![cities::clerk()]);
    run.world.set_places(cities::doors(3)).unwrap();
    set_clock(&mut run, hour, DAY);
    run.world.set_population(people).unwrap();
    run
}

fn own(run: &Run, id: Id, tag: &str) -> u64 {
    run.world.snapshot().days().schedule(id).iter().find(|it| it.tag == tag).unwrap().place.unwrap()
}

#[track_caller]
fn assert_all_at(run: &Run, tag: &str) {
    for id in run.world.ids() {
        assert_eq!(run.world.person(id).unwrap().state, "inside", "{id}");
        assert!(run.world.visitors(own(run, id, tag)).contains(&id), "{id} is not at their own {tag}");
    }
}

#[test]
fn clerks_go_to_work_one_by_one_and_come_home_to_their_families() {
    let mut run = town(6.0, 120, 1);
    assert_all_at(&run, "home");
    let homes: Vec<_> = run.world.ids().iter().map(|&id| own(&run, id, "home")).collect();
    let counts: Vec<_> = (0..24)
        .map(|_| {
            run.advance(DAY / 96.0);
            outdoors(&run)
        })
        .collect();
    let most = counts.iter().max().unwrap();
    assert!(counts[3] == 0 && (20..100).contains(most), "{counts:?}");
    assert_all_at(&run, "office");
    run.advance(DAY * 9.0 / 24.0);
    assert_all_at(&run, "home");
    assert!(run.world.ids().iter().map(|&id| own(&run, id, "home")).eq(homes));
}

#[test]
fn a_jump_of_the_clock_puts_everyone_where_they_would_be() {
    let mut run = town(3.0, 200, 1);
    for (hour, tag) in [(13.0, "office"), (23.0, "home")] {
        set_clock(&mut run, 8.0, DAY);
        assert!((20..180).contains(&outdoors(&run)), "{} are on their way", outdoors(&run));
        set_clock(&mut run, hour, DAY);
        assert_all_at(&run, tag);
    }
}

#[test]
fn too_few_homes_and_a_missing_tag_are_noticed_and_lose_nobody() {
    let mut run = town(3.0, 0, 1);
    let homes = cities::doors(3).into_iter().filter(|it| it.tags == ["home"]);
    run.world.set_places(homes.map(|it| Place { capacity: 5, ..it }).collect()).unwrap();
    run.world.set_population(50).unwrap();
    run.advance(200.0);
    assert_eq!(
        run.world.snapshot().notices(),
        [Notice::UnknownTag(100, 0), Notice::TooFewPlaces(100, 1, 15)]
    );
    assert_eq!((run.world.count(), outdoors(&run)), (50, 15));
    run.world.set_places(Vec::new()).unwrap();
    run.advance(120.0);
    assert_eq!(outdoors(&run), 50);
}

#[test]
fn a_rush_hour_goes_on_from_a_save_and_on_any_threads() {
    let (mut run, mut other) = (town(7.6, 300, 1), town(0.0, 0, 3));
    run.advance(60.0);
    other.world.load(Save::read(&run.world.save(&[], &[]).unwrap()).unwrap(), &[]).unwrap();
    [&mut run, &mut other].into_iter().for_each(|it| it.advance(150.0));
    assert_eq!(run.world.snapshot().state_hash(), other.world.snapshot().state_hash());
}

#[test]
fn only_the_hungry_go_to_eat() {
    let mut run = Run::new(levels::square(30.0), 1);
    let routine = Routine { needs: vec![("Hunger".into(), 3000.0)], schedule: Vec::new() };
    run.world.set_roles(vec![Role { routine, ..cities::clerk() }]);
    run.world
        .set_places(vec![Place {
            key: 1,
            position: at(20.0, 0.0),
            interests: Vec::new(),
            stay: [5.0, 8.0],
            ..Preset::Stall.place()
        }])
        .unwrap();
    let ids = run.fill("Clerk", [-25.0, -10.0], [-5.0, 10.0], 20);
    for (some, value) in [(&ids[..10], 0.95), (&ids[10..], 0.0)] {
        run.world.apply(PeopleChange::SetNeed(some.into(), "hunger".into(), value)).unwrap();
    }
    run.advance(150.0);
    let came = ids.iter().filter(|&&id| run.events.contains(&Event::Entered(id, 1)));
    assert!(came.eq(&ids[..10]));
    assert!(run.world.snapshot().days().need(&ids, "hunger").unwrap().iter().all(|&it| it < 0.1));
}

#[test]
fn an_open_world_keeps_round_the_camera_and_keeps_those_with_orders() {
    let mut run = Run::new(levels::streets(20, 40.0, 10.0), 1);
    let camera = |x: f32| -> Viewpoint { camera_along_x(Vec3::new(x, 2.0, 505.0)) };
    run.world.set_detail(Detail::REDUCED);
    run.world.set_viewpoints(&[camera(150.0)]);
    run.world.apply(Setting::OpenWorld(OpenWorld { radius: 100.0, sight: 60.0 })).unwrap();
    run.world.set_population(400).unwrap();
    let first = run.world.ids();
    run.world.hold(&first[..3]);
    for tick in 0..1500_u16 {
        let x = 150.0 + 0.4 * f32::from(tick);
        run.world.set_viewpoints(&[camera(x)]);
        run.advance(TICK);
        let near = run.world.poses(1.0).filter(|it| it.position.distance(at(x, 505.0)) < 110.0).count();
        assert!((320..=440).contains(&near), "{near} are near at {x}");
    }
    let left: Vec<_> = first.iter().filter(|&&id| run.world.person(id).is_some()).collect();
    assert!(first[..3].iter().all(|id| left.contains(&id)) && left.len() < 15, "{left:?}");
}
