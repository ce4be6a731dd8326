//! Saves, and people whose ground is away.

use std::collections::BTreeMap;

use gentio_core::envelope::{Sections, write_raw_section};
use gentio_core::{Event, Formation, Id, LoadError, Save, Start, Traits, World};
use gentio_lab::churn::Churn;
use gentio_lab::levels::{self, at};
use gentio_lab::{Calls, Reads, Run, TICK};
use glam::Vec3;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::stirring::{Scene, chunks};
use gentio_core::Activity;

pub const SECTIONS: [&str; 28] = [
    "crowd",
    "level",
    "roles",
    "zones",
    "followed",
    "people",
    "steps",
    "orders",
    "cues",
    "signals",
    "onward",
    "keepers",
    "looks",
    "actions",
    "acting",
    "spreads",
    "cleared alarms",
    "falls",
    "prey",
    "clips",
    "absences",
    "lives",
    "conveyors",
    "carriers",
    "tick count",
    "population",
    "habits",
    "checkpoint",
];

/// The save with one of its sections changed, and a right checksum.
pub fn rewritten(saved: &[u8], section: &str, change: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let (mut sections, mut body) =
        (Sections::read(Save::ENVELOPE.open(saved).unwrap().1).unwrap(), Vec::new());
    for name in SECTIONS {
        let bytes = sections.take_raw(name);
        write_raw_section(&mut body, name, &if name == section { change(bytes) } else { bytes.to_vec() });
    }
    Save::ENVELOPE.seal(&body)
}

/// The save as any other build reads it.
pub fn of_another_build(saved: &[u8]) -> Vec<u8> {
    rewritten(saved, "checkpoint", |bytes| [b"?", bytes.get(1..).unwrap_or_default()].concat())
}

pub fn load(world: &mut World, saved: &[u8]) -> Result<Vec<Id>, LoadError> {
    world.load(Save::read(saved)?, &[])
}

/// All that a game can ask about each person, to the millimetre.
fn facts(world: &World) -> Vec<String> {
    let of = |id: Id| {
        let it = world.person(id).unwrap();
        let (at, members) = (
            (it.position * 1000.0).round() + 0.0,
            it.group.map(|group| world.snapshot().people().group_members(group)),
        );
        // Another build lays a line out anew, and whether it then has room for one more decides between these words.
        let is_line = |key| {
            world.snapshot().places().all().iter().any(|it| (it.key, it.activity) == (key, Activity::Queue))
        };
        let is_before_line = it.state == "waiting" && world.snapshot().people().goal(id).is_some_and(is_line);
        format!(
            "{id} {} {:?} {:?} {} {:?} {:?} {members:?} {at}",
            it.role.name,
            it.body,
            it.personality,
            if is_before_line { "approaching" } else { it.state },
            world.snapshot().people().order(id),
            it.place
        )
    };
    world.ids().into_iter().map(of).collect()
}

fn positions(world: &World) -> Vec<Option<Vec3>> {
    world.ids().into_iter().map(|id| world.position(id)).collect()
}

/// A game that knows only what the events tell it.
#[derive(Default)]
struct Listener(BTreeMap<Id, Option<u64>>);

impl Listener {
    fn hear(&mut self, world: &mut World) {
        let mut events = Vec::new();
        world.take_events(&mut events);
        for event in events {
            let is_possible = match event {
                Event::Spawned(id) => self.0.insert(id, None).is_none(),
                Event::Removed(id) => self.0.remove(&id) == Some(None),
                Event::Entered(id, place) => self.0.insert(id, Some(place)) == Some(None),
                Event::Left(id, place) => self.0.insert(id, None) == Some(Some(place)),
                _ => true,
            };
            assert!(is_possible, "{event:?} does not follow from what was told");
        }
        assert!(
            self.0
                .iter()
                .map(|(&id, &place)| (id, place))
                .eq(world.ids().into_iter().map(|id| (id, world.person(id).unwrap().place)))
        );
    }
}

#[test]
fn whatever_was_called_or_edited_a_save_gives_the_same_crowd_and_a_listener_keeps_up() {
    for seed in crate::fuzz::rounds(12) {
        let (mut scene, mut listener) = (Scene::new(), Listener::default());
        let mut run = scene.start(seed);
        run.world.set_population(70).unwrap();
        for round in 0..25 {
            for _ in 0..run.random.random_range(0..5) {
                let command = scene.stir(&mut run);
                run.world.apply(command).ok();
                (0..*[0, 0, 1, 90].choose(&mut run.random).unwrap()).for_each(|_| run.world.tick(TICK));
            }
            if run.random.random() {
                listener.hear(&mut run.world);
            }
            let saved = run.world.save(&[], &[]).unwrap();
            let mut twins = [saved.clone(), of_another_build(&saved)].map(|saved| {
                let (mut twin, mut listener) = (scene.start(seed + 1), Listener::default());
                twin.world.set_population(30).ok();
                (0..30).for_each(|_| twin.world.tick(TICK));
                listener.hear(&mut twin.world);
                load(&mut twin.world, &saved).unwrap();
                listener.hear(&mut twin.world);
                twin
            });
            for (twin, build) in twins.iter().zip(["the same", "another"]) {
                let differing = facts(&twin.world).into_iter().zip(facts(&run.world)).find(|(a, b)| a != b);
                assert_eq!(
                    (twin.world.count(), differing),
                    (run.world.count(), None),
                    "seed {seed}, round {round}, {build} build"
                );
            }
            (0..20).for_each(|_| twins.iter_mut().chain([&mut run]).for_each(|it| it.world.tick(TICK)));
            assert!(
                positions(&twins[0].world) == positions(&run.world),
                "seed {seed} parts in round {round}"
            );
        }
    }
}

#[test]
fn a_save_from_any_moment_resumes_bit_for_bit() {
    let (mut own, mut twin) = (Churn::new(400, 4), Churn::new(400, 4));
    for spell in 0..40 {
        load(&mut twin.run.world, &own.run.world.save(&[], &[]).unwrap()).unwrap();
        let [own, twin] = [&mut own, &mut twin].map(|churn| {
            churn.go_on();
            positions(&churn.run.world)
        });
        assert!(own == twin, "they part in spell {spell}");
    }
}

#[test]
fn a_town_that_lives_on_from_another_builds_saves_loses_nobody() {
    let mut churn = Churn::new(400, 5);
    for _ in 0..30 {
        churn.go_on();
        let (before, saved) = (facts(&churn.run.world), churn.run.world.save(&[], &[]).unwrap());
        load(&mut churn.run.world, &of_another_build(&saved)).unwrap();
        assert_eq!(facts(&churn.run.world).into_iter().zip(before).find(|(a, b)| a != b), None);
        churn.check().unwrap();
    }
}

#[test]
fn a_march_waits_while_its_ground_is_away_and_arrives_after() {
    let mut run = Run::new(chunks([true; 4]), 1);
    let squad = run.fill("adult", [100.0, 5.0], [106.0, 11.0], 9);
    let group = run.world.form_group(&squad, Formation::Square).unwrap()[0];
    run.send(&squad, at(70.0, 10.0), 1.0);
    run.advance(3.0);
    let before = positions(&run.world);
    run.world.set_level(chunks([true, true, false, false]));
    run.advance(60.0);
    assert!(
        squad.iter().all(|&id| run.world.snapshot().people().is_away(id))
            && run.world.poses(1.0).count() == 0
    );
    assert_eq!(
        (positions(&run.world), run.world.snapshot().people().group_members(group)),
        (before, squad.clone())
    );

    let (saved, mut later) =
        (run.world.save(&[], &[]).unwrap(), Run::new(chunks([true, true, false, false]), 2));
    load(&mut later.world, &saved).unwrap();
    later.world.set_level(chunks([true; 4]));
    later.advance(60.0);
    assert!(squad.iter().all(|&id| later.events.contains(&Event::Arrived(id))));
    assert_eq!(later.world.snapshot().people().group_members(group), squad);
}

#[test]
fn someone_on_a_link_goes_on_along_it_in_another_build() {
    let mut run = Run::new(chunks([true; 4]), 1);
    let id = crate::set_out(&mut run, at(5.0, 18.0), at(5.0, 28.0));
    run.advance(3.2);
    let (from, saved) = (run.position(id), run.world.save(&[], &[]).unwrap());
    assert!((21.0..23.0).contains(&from.z), "{from} is on the link");
    load(&mut run.world, &of_another_build(&saved)).unwrap();
    let track = crate::track(&mut run, id, 8.0);
    assert!(track[0] == from && track.windows(2).all(|it| it[0].distance(it[1]) < 0.1));
}

#[test]
fn only_a_plainly_different_level_is_refused() {
    let streets = || levels::streets(3, 20.0, 8.0);
    let mut run = Run::new(streets(), 1);
    run.world.set_population(50).unwrap();
    let saved = run.world.save(&[], &[]).unwrap();
    let moved = |by: Vec3| {
        let mut level = streets();
        std::sync::Arc::make_mut(&mut level.patches[0])
            .triangles
            .as_flattened_mut()
            .iter_mut()
            .for_each(|corner| *corner += by);
        level
    };
    for (name, level, is_taken) in [
        ("moved a little", moved(at(0.6, 0.3)), true),
        ("grown", levels::streets(9, 20.0, 8.0), true),
        ("cut down", levels::streets(1, 20.0, 8.0), true),
        ("moved far", moved(at(500.0, 0.0)), false),
        ("with other streets", levels::streets(5, 11.0, 5.0), false),
        ("a field", levels::square(200.0), false),
    ] {
        let mut other = Run::new(level, 1);
        let outcome = load(&mut other.world, &saved).map(|_| other.world.count());
        assert_eq!(outcome, if is_taken { Ok(50) } else { Err(LoadError::OtherLevel) }, "{name}");
    }
}

#[test]
fn a_save_that_is_loaded_before_the_start_takes_orders_or_resumes_bit_for_bit() {
    let (scene, mut listener) = (Scene::new(), Listener::default());
    let mut run = scene.start(1);
    run.world.set_population(40).unwrap();
    run.advance(20.0);
    let saved = run.world.save(&[], &[]).unwrap();
    let [mut untouched, mut ordered] = [(); 2].map(|()| {
        let mut world = World::new(1);
        load(&mut world, &saved).unwrap();
        world.set_places(scene.places.clone()).unwrap();
        world
    });
    ordered.hold(&[3]);
    let newcomer = ordered.spawn("adult", &[at(1.0, 1.0)], Traits::default()).unwrap()[0];
    for world in [&mut untouched, &mut ordered] {
        assert_eq!(world.start(chunks([true; 4])), Ok(Start::Loaded));
        (0..60).for_each(|_| world.tick(TICK));
    }
    run.advance(2.0);
    listener.hear(&mut ordered);
    assert!(positions(&untouched) == positions(&run.world));
    assert_eq!((newcomer, ordered.count(), ordered.person(3).unwrap().state), (41, 41, "holding"));
}
