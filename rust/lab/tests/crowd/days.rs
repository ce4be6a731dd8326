//! Doors, schedules, needs and the open world.

use std::collections::{HashMap, HashSet};

use gentio_core::{
    Activity, Area, Detail, Event, Id, Notice, OpenWorld, PeopleChange, Place, Preset, Reason, Role, Routine,
    Save, SceneChange, Setting, Viewpoint,
};
use gentio_lab::cities::{self, outdoors, set_clock};
use gentio_lab::levels::{self, at};
use gentio_lab::scenes::camera_along_x;
use gentio_lab::{Calls, Reads, Run, TICK};
use glam::{Mat3, Vec3};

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
fn clerks_go_to_work_one_by_one_and_come_home_again() {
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
fn those_who_came_in_company_share_a_home_and_not_an_office() {
    for capacity in [0, 32] {
        let mut run = town(3.0, 0, 1);
        let limited = |it: Place| if it.tags == ["home"] { Place { capacity, ..it } } else { it };
        run.world.set_places(cities::doors(3).into_iter().map(limited).collect()).unwrap();
        run.world.set_population(200).unwrap();
        let mut families = HashMap::<_, Vec<_>>::new();
        for id in run.world.ids() {
            run.world
                .person(id)
                .unwrap()
                .group
                .into_iter()
                .for_each(|it| families.entry(it).or_default().push(id));
        }
        let places = |ids: &[Id], tag| ids.iter().map(|&id| own(&run, id, tag)).collect::<HashSet<_>>().len();
        assert!(families.len() > 20 && places(&run.world.ids(), "home") > 5);
        assert!(
            families.values().all(|it| it.len() > 1 && places(it, "home") == 1),
            "with room for {capacity}"
        );
        assert!(families.values().any(|it| places(it, "office") > 1));
    }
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

/// Starving clerks at noon, whose office is a park, and the ids of them. `eatery` is 25 m from that.
fn lunch_hour(eatery: Place, people: usize) -> (Run, Vec<Id>) {
    let (mut run, mut clerk) = (Run::new(levels::square(40.0), 1), cities::clerk());
    clerk.routine.needs.push(("hunger".into(), 1e6));
    let cook = Role {
        key: 101,
        name: "Cook".into(),
        routine: Routine { schedule: vec![(8.0, "kitchen".into()), (20.0, "".into())], needs: Vec::new() },
        ..cities::clerk()
    };
    run.world.set_roles(vec![clerk, cook]);
    let office = Place { key: 1, position: at(-25.0, 0.0), tags: vec!["office".into()], ..Place::default() };
    run.world
        .set_places(vec![
            office,
            Place { key: 2, interests: Vec::new(), satisfies: vec![("hunger".into(), 1.0)], ..eatery },
        ])
        .unwrap();
    set_clock(&mut run, 12.0, 1e5);
    run.fill("Cook", [-2.0, -2.0], [2.0, 2.0], 3);
    run.advance(20.0);
    let ids = run.fill("Clerk", [-28.0, -3.0], [-22.0, 3.0], people);
    run.world.apply(PeopleChange::SetNeed(ids.clone(), "hunger".into(), 1.0)).unwrap();
    (run, ids)
}

#[test]
fn nobody_in_need_waits_for_room_that_others_keep_all_day() {
    let (mut run, ids) =
        lunch_hour(Place { capacity: 3, tags: vec!["kitchen".into()], ..Place::default() }, 8);
    run.advance(60.0);
    assert_eq!((run.world.visitors(2).len(), run.world.visitors(1).len()), (3, ids.len()));
}

#[test]
fn those_in_need_who_find_a_place_and_its_queue_full_go_on_with_their_day() {
    let eatery = Place { capacity: 2, activity: Activity::Stroll, stay: [900.0; 2], ..Place::default() };
    let (mut run, ids) = lunch_hour(eatery, 12);
    run.advance(80.0);
    let waiting = ids.iter().filter(|&&id| run.world.person(id).unwrap().state == "waiting").count();
    assert_eq!((run.world.visitors(2).len(), waiting, run.world.visitors(1).len()), (2, 3, 7));
}

#[test]
fn someones_day_tells_their_hours_their_needs_and_why_they_go() {
    let (mut run, ids) = lunch_hour(Place { stay: [5.0; 2], ..Place::default() }, 1);
    run.advance(4.0);
    let days = run.world.snapshot().days();
    assert_eq!(days.reason(ids[0]), Some(Reason::Need("hunger")));
    assert!(days.needs(ids[0]).eq([("hunger", 1.0)]));
    run.advance(70.0);
    let (days, hours) = (run.world.snapshot().days(), [8.0, 17.0]);
    let schedule = days.schedule(ids[0]);
    assert!(
        schedule
            .iter()
            .map(|it| (it.tag, it.place, it.is_now))
            .eq([("office", Some(1), true), ("home", None, false)])
    );
    assert!(schedule.iter().zip(hours).all(|(it, hour)| it.hour != hour && (it.hour - hour).abs() <= 0.75));
    assert_eq!(days.reason(ids[0]), Some(Reason::Schedule("office")));
    assert!(days.needs(ids[0]).all(|it| it.1 < 0.01));
}

#[test]
fn an_open_world_has_each_district_at_its_own_density() {
    let mut run = Run::new(levels::room(&levels::rectangle([0.0, -150.0], [1500.0, 150.0])), 1);
    let district = |(x, density)| Area {
        position: at(x, 0.0),
        edges: Mat3::from_diagonal(Vec3::new(500.0, 2.0, 300.0)),
        density,
        ..Area::default()
    };
    run.world.apply(SceneChange::Areas([(750.0, 3.0), (1250.0, 0.25)].map(district).into())).unwrap();
    run.world.catch_up_ground();
    run.world.set_detail(Detail::REDUCED);
    run.world.set_viewpoints(&[camera_along_x(Vec3::new(250.0, 2.0, 0.0))]);
    run.world.apply(Setting::OpenWorld(OpenWorld { radius: 100.0, sight: 60.0 })).unwrap();
    run.world.set_population(400).unwrap();
    // The people behind the camera and ahead of it, where it rests on its way.
    let rests = [(250, [200.0, 200.0]), (500, [200.0, 600.0]), (750, [600.0, 600.0]), (1250, [50.0, 50.0])];
    for x in 250..=1250_u16 {
        run.world.set_viewpoints(&[camera_along_x(Vec3::new(x.into(), 2.0, 0.0))]);
        run.advance(3.0 * TICK);
        let Some((_, due)) = rests.into_iter().find(|it| it.0 == x) else { continue };
        run.advance(10.0);
        let found = [false, true]
            .map(|is_ahead| run.world.poses(1.0).filter(|it| (it.position.x > x.into()) == is_ahead).count());
        assert!(
            found.into_iter().zip(due).all(|(found, due)| (0.7..1.3).contains(&(found as f32 / due))),
            "{found:?} at {x}, and not {due:?}"
        );
    }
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

#[test]
fn someone_stays_where_their_schedule_has_them_however_short_its_usual_stay() {
    let mut run = Run::new(levels::square(20.0), 1);
    run.world.set_roles(vec![cities::clerk()]);
    let yard = Place { key: 1, stay: [0.0, 0.0], tags: vec!["office".into()], ..Place::default() };
    run.world.set_places(vec![yard]).unwrap();
    set_clock(&mut run, 10.0, DAY);
    let ids = run.fill("Clerk", [10.0, -5.0], [15.0, 5.0], 6);
    run.advance(90.0);
    assert_eq!(run.world.visitors(1).len(), ids.len());
    assert!(!run.events.iter().any(|it| matches!(it, Event::Left(..))));
}
