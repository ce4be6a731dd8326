//! How people walk who are free.

use gentio_core::{Activity, Place, Preset, Setting, Shape, Source, WalkingSide};
use gentio_lab::levels::{self, at};
use gentio_lab::outdoors::{self, MEASURES};
use gentio_lab::{Calls, Reads, Run, TICK};

use crate::assert_within;

/// The recordings were clicked and interpolated, which smooths them, so the upper bounds have this margin.
const MARGIN: f32 = 1.2;

#[test]
fn a_street_measures_like_the_outdoor_recordings() {
    for has_places in [true, false] {
        let values = outdoors::measure(&mut outdoors::street(has_places, 1), 240.0);
        for (index, (value, (name, [least, most]))) in values.into_iter().zip(MEASURES).enumerate() {
            // Walking straighter than people do, or brushing past fewer, is no fault.
            let least = if [4, 7].contains(&index) { 0.0 } else { least };
            assert!((least..=MARGIN * most).contains(&value), "{name}, in {values:.2?}");
        }
    }
}

#[test]
fn each_has_a_pace_of_their_own_and_the_very_old_are_slow() {
    let mut run = Run::new(levels::square(250.0), 1);
    run.world.apply(Setting::CompanyShare(0.0)).unwrap();
    run.world.set_population(1500).unwrap();
    run.advance(10.0);
    let people: Vec<_> = run.world.ids().into_iter().map(|id| run.world.person(id).unwrap()).collect();
    let paces = |ages: std::ops::Range<f32>| {
        let speeds = people.iter().filter(|it| ages.contains(&it.body.age)).map(|it| it.velocity.length());
        let speeds: Vec<_> = speeds.filter(|&it| it > 0.4).collect();
        let mean = speeds.iter().sum::<f32>() / speeds.len() as f32;
        (mean, (speeds.iter().map(|it| (it - mean).powi(2)).sum::<f32>() / speeds.len() as f32).sqrt())
    };
    assert_within(paces(20.0..60.0).0, 1.3, 1.48);
    assert_within(paces(20.0..60.0).1, 0.15, 0.3);
    assert_within(paces(80.0..100.0).0, 0.9, 1.12);
}

#[test]
fn wanderers_keep_to_the_side_that_is_set_and_use_the_width() {
    for (side, sign) in [(WalkingSide::Right, 1.0), (WalkingSide::Left, -1.0)] {
        let mut run = outdoors::street(false, 1);
        run.world.apply(Setting::WalkingSide(side)).unwrap();
        run.advance(60.0);
        let people = run.world.ids().into_iter().map(|id| run.world.person(id).unwrap());
        let walking = people.filter(|it| it.velocity.x.abs() > 0.5);
        let mut lines: Vec<_> = walking.map(|it| sign * it.velocity.x.signum() * it.position.z).collect();
        lines.sort_by(f32::total_cmp);
        assert_within(lines[lines.len() / 2], 1.0, 3.5);
        assert_within(lines[lines.len() * 9 / 10] - lines[lines.len() / 10], 4.0, 8.0);
    }
}

#[test]
fn streams_use_the_width_of_a_street_that_bends() {
    let outline = [[-50., 0.], [0., 0.], [0., -50.], [12., -50.], [12., 12.], [-50., 12.]];
    let (mut run, ends) = (Run::new(levels::room(&outline), 1), [at(-46.0, 6.0), at(6.0, -46.0)]);
    let (activity, shape) = (Activity::Exit, Shape::Circle { radius: 4.0 });
    let exit = |key: u64| Place { key, position: ends[key as usize], activity, shape, ..Place::default() };
    run.world.set_places([0, 1].map(exit).into()).unwrap();
    let source = |key: u64| Source {
        position: ends[1 - key as usize],
        radius: 4.0,
        rate: 0.5,
        destination: Some(key),
        ..Source::default()
    };
    run.world.set_sources(&[0, 1].map(source));
    run.advance(60.0);
    let mut lines = Vec::new();
    for _ in 0..60 {
        run.advance(2.0);
        let positions = run.world.poses(1.0).map(|it| it.position);
        lines.extend(positions.filter(|it| (-15.0..-2.0).contains(&it.x)).map(|it| it.z));
    }
    lines.sort_by(f32::total_cmp);
    assert_within(lines[lines.len() * 9 / 10] - lines[lines.len() / 10], 5.0, 11.0);
}

#[test]
fn the_half_of_a_town_with_no_place_stays_alive() {
    let mut run = Run::new(levels::streets(6, 40.0, 10.0), 1);
    let place = |key: u8| Place {
        key: key.into(),
        position: at(5.0 + 50.0 * f32::from(key % 3), 30.0 + 25.0 * f32::from(key / 3)),
        shape: Shape::Circle { radius: 4.0 },
        ..[Preset::Shop, Preset::Bar, Preset::Park][usize::from(key % 3)].place()
    };
    run.world.set_places((0..12).map(place).collect()).unwrap();
    run.world.set_population(600).unwrap();
    let far = |run: &Run| run.world.poses(1.0).filter(|it| it.position.x > 160.0).count() as f32;
    let at_first = far(&run);
    run.advance(900.0);
    assert_within(far(&run) / at_first, 0.3, 0.9);
}

#[test]
fn people_set_off_at_an_alarm_in_their_own_time() {
    let mut run = Run::new(levels::square(60.0), 1);
    let mut standing = run.fill("adult", [-12.0; 2], [12.0; 2], 100);
    run.world.hold(&standing);
    run.world.raise_alarm(at(0.0, 0.0), 20.0).unwrap();
    let mut times = Vec::new();
    while !standing.is_empty() && run.time() < 6.0 {
        run.advance(TICK);
        let running = standing.extract_if(.., |id| run.world.person(*id).unwrap().velocity.length() > 0.8);
        times.extend(running.map(|_| run.time()));
    }
    assert!(standing.is_empty());
    assert_within(times[90] - times[10], 1.2, 3.0);
}

#[test]
fn small_children_are_with_a_grown_up() {
    let mut run = Run::new(levels::square(60.0), 1);
    run.world.set_population(800).unwrap();
    run.advance(60.0);
    let people: Vec<_> = run.world.ids().into_iter().map(|id| run.world.person(id).unwrap()).collect();
    for child in people.iter().filter(|it| it.body.age < 8.0) {
        let family =
            people.iter().filter(|it| it.group.is_some() && it.group == child.group && it.body.age >= 18.0);
        assert_within(
            family.map(|it| it.position.distance(child.position)).fold(f32::MAX, f32::min),
            0.2,
            4.0,
        );
    }
}

#[test]
fn those_who_shun_a_place_pass_it_where_there_is_room_or_else_go_through() {
    for width in [9.0, 5.0] {
        let mut run = Run::new(levels::corridor(width), 1);
        let place = |key: u64, position, interest: f32| Place {
            key,
            position,
            shape: Shape::Circle { radius: 3.0 },
            interests: vec![("child".into(), interest)],
            stay: [999.0; 2],
            ..Place::default()
        };
        run.world.set_places(vec![place(0, at(0.0, 1.5), -1.0), place(1, at(20.0, 0.0), 1.0)]).unwrap();
        run.fill("child", [-20.0, -2.0], [-10.0, 2.4], 12);
        let mut nearest = f32::MAX;
        for _ in 0..150 {
            run.advance(1.0);
            nearest =
                run.world.poses(1.0).map(|it| it.position.distance(at(0.0, 1.5))).fold(nearest, f32::min);
        }
        assert_eq!(run.world.visitors(1).len(), 12, "in a street of {width} m");
        assert_eq!(nearest > 3.0, width == 9.0, "they came within {nearest} m");
    }
}
