//! The life of orders, and the stream of commands.

use std::collections::BTreeSet;

use gentio_core::{
    Activity, Command, Crossing, Event, Formation, Id, Order, OrderStatus, Outcome, Passage, Place, Traits,
};
use gentio_lab::levels::{self, at};
use gentio_lab::{Calls, Reads, Run, TICK};
use rand::seq::IndexedRandom;

use crate::stirring::Scene;

fn status(run: &Run, id: Id) -> OrderStatus {
    run.world.snapshot().people().order(id)
}

fn outcomes(run: &Run, id: Id) -> Vec<Event> {
    run.events
        .iter()
        .copied()
        .filter(|&it| it == Event::Arrived(id) || it == Event::OrderFailed(id))
        .collect()
}

#[test]
fn a_recorded_stream_of_commands_replays_to_the_same_hash() {
    for seed in 0..4 {
        let (mut scene, mut stream) = (Scene::new(), Vec::new());
        let mut run = scene.start(seed);
        for _ in 0..120 {
            let (command, ticks) = (scene.stir(&mut run), *[0, 1, 20].choose(&mut run.random).unwrap());
            run.world.apply(command.clone()).ok();
            (0..ticks).for_each(|_| run.world.tick(TICK));
            stream.push((command, ticks));
        }
        let replay = |stream: &[(Command, u32)]| {
            let mut world = Scene::new().start(seed).world;
            world.set_plain_vectors(true);
            for (command, ticks) in stream {
                world.apply(command.clone()).ok();
                (0..*ticks).for_each(|_| world.tick(TICK));
            }
            world.snapshot().state_hash()
        };
        assert_eq!(replay(&stream), run.world.snapshot().state_hash(), "seed {seed}");
        assert_ne!(replay(&stream[..60]), run.world.snapshot().state_hash(), "seed {seed}");
    }
}

/// A script that gives each person one order at a time, whatever else happens to them.
#[test]
fn every_journey_ends_in_exactly_one_event() {
    let mut ended = 0;
    for seed in crate::fuzz::rounds(10) {
        let (mut scene, mut open) = (Scene::new(), BTreeSet::new());
        let mut run = scene.start(seed);
        run.world.set_population(70).unwrap();
        let mut hear = |run: &mut Run, open: &mut BTreeSet<Id>, seconds: f32| {
            run.advance(seconds);
            for event in run.events.drain(..) {
                match event {
                    Event::Arrived(id) | Event::OrderFailed(id) => {
                        assert!(open.remove(&id), "seed {seed}: {event:?} ends no order");
                        ended += 1;
                    }
                    Event::Removed(id) => _ = open.remove(&id),
                    _ => {}
                }
            }
        };
        for _ in 0..150 {
            let command = match scene.stir(&mut run) {
                // Ordering or removing a member of a script's group gives orders to others too.
                Command::Group(_) => continue,
                Command::Order(ids, _) if ids.iter().any(|id| open.contains(id)) => continue,
                command => command,
            };
            if let Command::Order(ids, Order::Send { .. } | Order::SendEach(_) | Order::Visit(_)) = &command {
                open.extend(ids.iter().filter(|&&id| run.world.snapshot().people().is_alive(id)));
            }
            run.world.apply(command).ok();
            hear(&mut run, &mut open, 2.0);
        }
        run.world.set_level(crate::stirring::chunks([true; 4]));
        (1..40).for_each(|alarm| run.world.clear_alarm(alarm));
        hear(&mut run, &mut open, 400.0);
        let left: Vec<_> =
            open.iter().map(|&id| (id, status(&run, id), run.world.person(id).map(|it| it.state))).collect();
        assert!(left.is_empty(), "seed {seed}: these orders never ended: {left:?}");
    }
    assert!(ended > 300, "{ended} orders ended");
}

#[test]
fn a_walk_that_gets_nowhere_ends_and_its_group_shares_the_outcome() {
    for count in [1, 30] {
        let mut run = Run::new(levels::door(1.0), 1);
        let ids = run.fill("adult", [-9.0, -4.0], [-3.0, 4.0], count);
        run.world.form_group(&ids[..count.min(8)], Formation::Square).unwrap();
        run.world.set_obstacles(&[levels::barrel(1, at(0.03, 0.0), 0.9)]);
        // The last of a queue give up after two to four minutes, as each who gives up lets it move a little.
        for second in 0..300 {
            // It never stands, so routes do not go round it.
            run.world.set_obstacles(&[levels::barrel(1, at(0.03 * (second % 2) as f32, 0.0), 0.9)]);
            let active: Vec<_> = ids.iter().copied().filter(|&id| outcomes(&run, id).is_empty()).collect();
            run.send(&active, at(10.0, 0.0), 1.0);
            run.advance(1.0);
        }
        for &id in &ids {
            assert_eq!(
                (status(&run, id), outcomes(&run, id)),
                (OrderStatus::Ended(Outcome::Stuck), vec![Event::OrderFailed(id)]),
                "{id} of {count}"
            );
        }
    }
}

#[test]
fn nobody_is_stuck_in_a_long_queue_at_a_kerb_or_at_a_slow_pace() {
    let mut run = Run::new(levels::door(0.9), 1);
    let ids = run.fill("adult", [-19.0, -9.0], [-1.0, 9.0], 600);
    run.send(&ids, at(14.0, 0.0), 8.0);
    let times = run.drain(900.0, |_, position| position.x > 3.0);
    assert!((240.0..900.0).contains(&times[599]), "the last is through after {} s", times[599]);
    assert!(!run.events.iter().any(|it| matches!(it, Event::OrderFailed(_))));

    let mut run = Run::new(levels::corridor(3.0), 1);
    let [a, b, c, d] = [at(0.0, -2.0), at(4.0, -2.0), at(4.0, 2.0), at(0.0, 2.0)];
    run.world
        .set_crossings(vec![Crossing { passage: Passage::Area(vec![[a, b, c], [a, c, d]]), is_open: false }]);
    let ids = [-5.0, -25.0, -28.0].map(|x| crate::set_out(&mut run, at(x, 0.0), at(20.0, 0.0)));
    run.world.set_pace(&ids[1..2], 0.03).unwrap();
    run.world.set_pace(&ids[2..], 0.0).unwrap();
    run.advance(300.0);
    assert_eq!(ids.map(|id| status(&run, id)), [OrderStatus::Active; 3]);
}

#[test]
fn a_visit_that_is_ordered_again_signals_again_only_after_a_pause() {
    for activity in [Activity::Stroll, Activity::Inside] {
        let mut run = Run::new(levels::square(20.0), 1);
        run.world.set_places(vec![Place { key: 1, activity, stay: [100.0; 2], ..Place::default() }]).unwrap();
        let id = run.spawn("adult", at(12.0, 0.0), Traits::default());
        for (pause, signals) in [(0.0, 1), (2.0, 2)] {
            run.advance(pause);
            for _ in 0..30 {
                run.world.visit(&[id], 1).unwrap();
                run.advance(1.0);
            }
            assert_eq!(outcomes(&run, id), vec![Event::Arrived(id); signals], "{activity:?}");
        }
    }
}

#[test]
fn a_visit_arrives_and_an_alarm_or_a_release_interrupts() {
    let mut run = Run::new(levels::square(40.0), 1);
    run.world.set_places(vec![Place { key: 1, position: at(30.0, 30.0), ..Place::default() }]).unwrap();
    let [visitor, alarmed, released] =
        [20.0, -30.0, 0.0].map(|x| run.spawn("adult", at(x, 20.0), Traits::default()));
    run.world.visit(&[visitor, alarmed, released], 1).unwrap();
    run.advance(1.0);
    run.world.release(&[released]);
    run.world.raise_alarm(at(-30.0, 20.0), 5.0).unwrap();
    run.advance(20.0);
    let found = [visitor, alarmed, released].map(|id| (status(&run, id).name(), outcomes(&run, id)));
    assert_eq!(
        found,
        [
            ("arrived", vec![Event::Arrived(visitor)]),
            ("interrupted", vec![Event::OrderFailed(alarmed)]),
            ("interrupted", vec![])
        ]
    );
}

#[test]
fn an_order_moves_the_one_whom_it_names_and_a_child_who_has_nobody_else() {
    let (mut run, post) = (Run::new(levels::square(150.0), 3), at(145.0, 145.0));
    run.world.set_population(300).unwrap();
    let people = run.world.snapshot().people();
    let is_child = |id: &Id| people.get(*id).unwrap().body.age < 12.0;
    let groups: BTreeSet<_> = people.ids().into_iter().filter_map(|id| people.get(id)?.group).collect();
    let companies: Vec<_> =
        groups.into_iter().map(|group| people.group_members(group)).filter(|it| !is_child(&it[0])).collect();
    let of_kind = |grown: usize, has_child: bool| {
        let is_it = |ids: &&Vec<Id>| {
            ids.iter().filter(|id| !is_child(id)).count() == grown && ids.iter().any(is_child) == has_child
        };
        companies.iter().find(is_it).unwrap().clone()
    };
    let (friends, family, parent) = (of_kind(2, false), of_kind(2, true), of_kind(1, true));
    run.send(&[friends[0], family[0], parent[0]], post, 2.0);
    run.advance(420.0);
    let at_post = |ids: &[Id]| ids.iter().filter(|&&id| run.position(id).distance(post) < 6.0).count();
    assert_eq!([at_post(&friends), at_post(&family), at_post(&parent)], [1, 1, parent.len()]);
}
