//! One expected hash for each of a few scenes. Moving or renaming code leaves them as they are; a change of
//! behaviour changes them, and its commit says why.

use gentio_core::{Activity, Blow, Clustering, Detail, Formation, GroupChange, Level, Obstacle, Place, Seat};
use gentio_lab::churn::Churn;
use gentio_lab::levels::{self, at};
use gentio_lab::scenes::camera_along_x;
use gentio_lab::{Calls, Run};
use glam::{Vec2, Vec3};

/// Plays `scene` on one thread and on several, with the widest vectors and with the plainest.
#[track_caller]
fn assert_hash(expected: u64, level: fn() -> Level, scene: fn(&mut Run)) {
    for (threads, is_plain) in [(1, false), (3, true)] {
        let mut run = Run::new(level(), 7);
        run.world.set_threads(threads);
        run.world.set_plain_vectors(is_plain);
        scene(&mut run);
        let found = run.world.snapshot().state_hash();
        assert!(found == expected, "{threads} threads give {found:#018x}, and not {expected:#018x}");
    }
}

fn place(key: u64, position: Vec3, activity: Activity) -> Place {
    let seat = |x: i8| Seat { position: position + at(f32::from(x), 2.0), facing: Vec2::NEG_Y };
    Place {
        key,
        position,
        activity,
        interests: vec![("male".into(), 1.0), ("female".into(), 0.7)],
        capacity: 12,
        stay: [4.0, 12.0],
        seats: (-2..=2).map(seat).collect(),
        ..Place::default()
    }
}

fn town() -> Level {
    levels::streets(2, 20.0, 10.0)
}

#[test]
fn places() {
    assert_hash(0x64eb4b4838b57a81, town, |run| {
        let places =
            (0..).zip(Activity::ALL).map(|(key, it)| place(key, at(5.0 + 12.0 * key as f32, 35.0), it));
        run.world.set_places(places.collect()).unwrap();
        run.world.set_population(300).unwrap();
        run.advance(40.0);
    });
}

#[test]
fn groups() {
    assert_hash(0x1c5dc9bff22e951c, town, |run| {
        let squads = [2.0, 32.0].map(|x| run.fill("adult", [x, 2.0], [x + 6.0, 8.0], 12));
        let groups = squads.each_ref().map(|ids| run.world.form_group(ids, Formation::Delta).unwrap()[0]);
        run.send(&squads[0], at(65.0, 65.0), 1.0);
        run.advance(10.0);
        run.world.apply(GroupChange::Merge(groups[0], groups[1])).unwrap();
        run.world.despawn(&squads[0][..1]);
        run.advance(30.0);
    });
}

#[test]
fn alarms() {
    assert_hash(0x2f876d4c224ac5f9, town, |run| {
        run.world
            .set_places(vec![
                place(1, at(65.0, 65.0), Activity::Exit),
                place(2, at(35.0, 5.0), Activity::Talk),
            ])
            .unwrap();
        run.world.set_population(400).unwrap();
        run.advance(5.0);
        let alarm = run.world.raise_alarm(at(35.0, 35.0), 12.0).unwrap()[0];
        run.advance(15.0);
        run.world.clear_alarm(alarm);
        run.advance(5.0);
    });
}

#[test]
fn a_battle() {
    assert_hash(0x26a5d00e57bbe198, town, |run| {
        let men = run.fill("AdultMale", [2.0, 31.0], [20.0, 39.0], 150);
        let women = run.fill("AdultFemale", [50.0, 31.0], [68.0, 39.0], 150);
        run.world.hunt(&men, "female", 1.0).unwrap();
        run.world.hunt(&women, "male", 1.0).unwrap();
        run.advance(14.0);
        let caught =
            run.world.apply(Blow::Explode { position: at(35.0, 35.0), radius: 5.0, impulse: 400.0 }).unwrap();
        run.world.apply(Blow::Kill(caught[..10].to_vec())).unwrap();
        run.advance(8.0);
    });
}

#[test]
fn links_and_a_ground_that_changes() {
    fn islands(count: u8) -> Level {
        let west = |index: u8| 25.0 * f32::from(index);
        let island = |index| {
            levels::floor(&levels::rectangle([west(index), 0.0], [west(index) + 20.0, 20.0]), &[], 0.0)
        };
        let link = |index| levels::link(at(west(index) - 5.5, 10.0), at(west(index) + 0.5, 10.0));
        Level { links: (1..count).map(link).collect(), ..levels::of((0..count).map(island)) }
    }
    assert_hash(
        0x5d7b183e3d6f576f,
        || islands(3),
        |run| {
            let ids = [
                run.fill("young", [2.0, 2.0], [18.0, 18.0], 40),
                run.fill("adult", [52.0, 2.0], [68.0, 18.0], 20),
            ];
            run.send(&ids[0], at(40.0, 5.0), 2.0);
            run.advance(10.0);
            run.world.set_level(islands(2));
            let outline = levels::rectangle([30.0, 6.0], [32.0, 12.0]).into_iter().map(Vec2::from).collect();
            run.world.set_obstacles(&[Obstacle {
                key: 1,
                position: at(31.0, 9.0),
                outline,
                ..Obstacle::default()
            }]);
            run.advance(10.0);
            run.world.set_level(islands(3));
            run.advance(15.0);
        },
    );
}

#[test]
fn level_of_detail() {
    assert_hash(
        0x6d3a857f2959fee4,
        || levels::streets(6, 20.0, 10.0),
        |run| {
            run.world.set_detail(Detail { clustering: Clustering::Always, ..Detail::REDUCED });
            run.world.set_viewpoints(&[camera_along_x(Vec3::new(5.0, 5.0, 5.0))]);
            run.world.set_places(vec![place(1, at(95.0, 95.0), Activity::Stroll)]).unwrap();
            run.world.set_population(4000).unwrap();
            run.advance(8.0);
            assert!(run.world.snapshot().census().clustered > 0);
        },
    );
}

#[test]
fn a_town_in_which_everything_changes() {
    let mut churn = Churn::new(300, 2);
    (0..50).for_each(|_| churn.go_on());
    let found = churn.run.world.snapshot().state_hash();
    assert!(found == 0x6685149255fd111f, "it gives {found:#018x}");
}
