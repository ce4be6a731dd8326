//! Alarms that are directed.

use gentio_core::{AlarmResponse, Command, Event, Formation, OrderStatus, Place, Role, Save, Traits};
use gentio_lab::levels::{self, at};
use gentio_lab::{Calls, Reads, Run};
use glam::Vec3;

use crate::assert_within;

#[test]
fn each_role_answers_in_its_own_way_and_goes_back() {
    let mut run = Run::new(levels::square(60.0), 1);
    let role = |(key, alarm_response): (u64, _)| Role {
        key,
        name: format!("R{key}"),
        alarm_response,
        ..Role::default()
    };
    run.world.set_roles((0..).zip(AlarmResponse::ALL).map(role).collect());
    let homes = [0, 1, 2, 3, 4].map(|it| at(10.0, 3.0 * (it - 2) as f32));
    let ids = [0, 1, 2, 3, 4].map(|it| run.spawn(&format!("R{it}"), homes[it], Traits::default()));
    run.world.hold(&ids);
    let alarm = run.world.raise_alarm(Vec3::ZERO, 15.0).unwrap()[0];
    run.advance(25.0);
    let people = ids.map(|id| run.world.person(id).unwrap());
    assert_eq!(people.map(|it| it.state), ["fleeing", "holding", "cowering", "watching", "responding"]);
    assert!(people[0].position.length() > 25.0 && people[4].position.length() < 2.6);
    assert!(
        people[3].heading.dot(-homes[3].normalize()) > 0.95 && people[2].position.distance(homes[2]) < 0.5
    );
    run.world.clear_alarm(alarm);
    run.advance(60.0);
    for (id, home) in ids.into_iter().zip(homes) {
        assert!(run.position(id).distance(home) < 0.5, "{id} is at {}", run.position(id));
        assert_eq!(run.world.snapshot().people().order(id), OrderStatus::Active);
    }
    assert!(!run.events.iter().any(|it| matches!(it, Event::Arrived(_) | Event::OrderFailed(_))));
}

#[test]
fn people_calm_down_one_by_one_and_take_up_what_they_did_even_from_the_records_of_a_save() {
    for is_loaded in [false, true] {
        let mut run = Run::new(levels::square(60.0), 1);
        let place = Place {
            key: 1,
            name: "Park".into(),
            position: at(0.0, 8.0),
            interests: vec![("young".into(), 1.0)],
            stay: [500.0; 2],
            ..Place::default()
        };
        run.world.set_places(vec![place]).unwrap();
        let [followers, hunters, visitors] = [("elderly", -6.0), ("adult", -2.0), ("young", 4.0)]
            .map(|(role, z)| run.fill(role, [-5.0, z], [5.0, z + 2.0], 10));
        run.world.follow(&followers, 7, at(0.0, -8.0)).unwrap();
        run.world.hunt(&hunters, "child", 1.0).unwrap();
        run.advance(20.0);
        let alarm = run.world.raise_alarm(Vec3::ZERO, 20.0).unwrap()[0];
        run.advance(5.0);
        run.world.clear_alarm(alarm);
        if is_loaded {
            let save = Save::read(&run.world.save(&[], &[]).unwrap()).unwrap();
            run.world.set_level(levels::square(60.5));
            run.world.catch_up_ground();
            run.world.load(save, &[]).unwrap();
        }
        let afraid = [1.5, 9.5, 10.0].map(|seconds| {
            run.advance(seconds);
            run.world.ids().into_iter().filter(|&id| run.world.person(id).unwrap().state == "fleeing").count()
        });
        assert!(afraid[0] == 30 && (7..=23).contains(&afraid[1]) && afraid[2] == 0, "{afraid:?}");
        run.advance(50.0);
        for (ids, state) in [(followers, "following"), (hunters, "hunting"), (visitors, "visiting")] {
            assert!(ids.iter().all(|&id| run.world.person(id).unwrap().state == state), "{state}");
        }
    }
}

#[test]
fn word_goes_no_further_than_its_spread() {
    let mut run = Run::new(levels::room(&levels::rectangle([-1.0, -2.0], [80.0, 2.0])), 1);
    let ids = run.fill("adult", [1.0, -1.5], [60.0, 1.5], 60);
    run.world.hold(&ids);
    let homes: Vec<_> = ids.iter().map(|&id| run.position(id).x).collect();
    run.world.apply(Command::RaiseAlarm { position: Vec3::ZERO, radius: 3.0, spread: 15.0 }).unwrap();
    run.advance(30.0);
    let told = ids.iter().zip(homes).filter(|it| run.world.person(*it.0).unwrap().state == "fleeing");
    assert_within(told.map(|it| it.1).fold(0.0, f32::max), 12.0, 15.5);
}

#[test]
fn a_formation_that_is_sent_into_an_alarm_goes_and_flees_only_from_a_later_one() {
    let mut run = Run::new(levels::square(40.0), 1);
    let ids = run.fill("adult", [20.0, -2.0], [24.0, 2.0], 6);
    run.world.form_group(&ids, Formation::Square).unwrap();
    run.world.raise_alarm(Vec3::ZERO, 10.0).unwrap();
    run.send(&ids[..1], Vec3::ZERO, 1.0);
    run.advance(35.0);
    assert!(ids.iter().all(|&id| run.position(id).length() < 5.0));
    run.world.raise_alarm(Vec3::ZERO, 10.0).unwrap();
    assert!(ids.iter().all(|&id| run.world.person(id).unwrap().state == "fleeing"));
}
