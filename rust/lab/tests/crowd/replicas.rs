//! Crowds that show what a server tells them.

use gentio_core::envelope::Envelope;
use gentio_core::{
    Adjustment, BadUpdate, Command, CuedClip, Event, Id, Interest, Level, Movement, Packet, PeopleChange,
    Publisher, Receipt, Refusal, SceneChange, Setting, Subscriber, Value, Values,
};
use gentio_lab::churn::Churn;
use gentio_lab::levels::{self, at};
use gentio_lab::lines::{self, Line, Quality};
use gentio_lab::rides::Train;
use gentio_lab::scenes::{Scene, camera_along_x};
use gentio_lab::{Calls, Reads, Run, TICK};
use glam::Vec3;

use crate::fuzz::{damaged, rounds};
use crate::{assert_within, saves, set_out};

const UPDATE: Envelope = Envelope { mark: b"GU", version: 1, checked_since: 1 };

struct Game {
    server: Run,
    publisher: Publisher,
    line: Line,
}

impl Game {
    fn new(level: Level, people: usize, radius: f32, quality: Quality) -> Self {
        let mut server = Run::new(level.clone(), 1);
        server.world.set_population(people).unwrap();
        Self { server, publisher: Publisher::default(), line: Line::new(level, Vec3::ZERO, radius, quality) }
    }

    fn advance(&mut self, seconds: f32) {
        self.line.advance(&mut self.server, &mut self.publisher, seconds);
    }

    fn update(&mut self) -> Vec<u8> {
        let interest = Interest { bytes_each: self.line.interest.bytes, ..self.line.interest };
        self.publisher.updates(self.server.world.snapshot(), &[interest]).unwrap().remove(0).remove(0)
    }

    #[track_caller]
    fn assert_follows(&self) {
        let errors = self.line.errors(&self.server);
        assert!(errors.len() > 10 && errors.iter().all(|&it| it < 1.2), "{errors:?}");
        let (shown, near) = (self.line.client.world.ids(), self.line.near(&self.server, 1.3));
        assert_eq!(shown.iter().find(|it| !near.contains(it)), None, "someone is left over");
    }
}

#[test]
fn a_replica_follows_closely_on_few_bytes_over_a_poor_line() {
    let figures = lines::measure(Scene::City.stage(1000, 1), Quality::POOR, 20);
    assert_within(figures.errors[1], 0.0, 0.5);
    assert_within(figures.bytes, 1.0, 15.0);
}

#[test]
fn people_move_smoothly_and_their_legs_go_with_them_however_packets_fare() {
    let mut game = Game::new(levels::square(20.0), 200, 40.0, Quality::WRETCHED);
    game.advance(3.0);
    let velocities = |run: &Run| Vec::from_iter((1..=200).map(|id| run.world.person(id).unwrap().velocity));
    let walked = |run: &Run| {
        run.world.poses(1.0).map(|it| i64::from(it.odometer.walked + it.odometer.run)).sum::<i64>()
    };
    let (before, mut changes) = ([&game.server, &game.line.client].map(walked), Vec::new());
    for _ in 0..300 {
        let former = velocities(&game.line.client);
        game.advance(TICK);
        changes
            .extend(velocities(&game.line.client).iter().zip(former).map(|(now, then)| now.distance(then)));
    }
    changes.sort_by(f32::total_cmp);
    // Metres a second in a tick. A jump of 5 cm would be 1.5.
    assert_within(changes[changes.len() * 999 / 1000], 0.0, 0.75);
    assert_within(
        (walked(&game.line.client) - before[1]) as f32 / (walked(&game.server) - before[0]) as f32,
        0.9,
        1.15,
    );
}

#[test]
fn without_updates_everyone_comes_to_rest_and_then_catches_up() {
    let mut game = Game::new(levels::square(20.0), 50, 40.0, Quality::PERFECT);
    game.advance(2.0);
    game.line.quality.loss = 1.0;
    game.advance(5.0);
    assert!(game.line.client.world.poses(1.0).all(|it| it.movement == Movement::Stand));
    game.line.quality.loss = 0.0;
    game.advance(1.0);
    game.assert_follows();
}

#[test]
fn someone_who_crosses_the_rim_in_view_fades_in_and_out() {
    let mut game = Game::new(levels::square(30.0), 0, 8.0, Quality::POOR);
    game.line.client.world.set_viewpoints(&[camera_along_x(at(-25.0, 0.0))]);
    let (id, mut absences) = (set_out(&mut game.server, at(-12.0, 0.0), at(15.0, 0.0)), Vec::new());
    for _ in 0..660 {
        game.advance(TICK);
        absences.push(game.line.client.world.snapshot().poses().of(id, 1.0).map_or(1.0, |it| it.absence));
    }
    assert!(absences.windows(2).all(|it| (it[0] - it[1]).abs() < 0.06) && absences.contains(&0.0));
    assert_eq!(game.line.client.events, [Event::Spawned(id), Event::Removed(id)]);
}

#[test]
fn cues_falls_deaths_roles_and_values_arrive_through_loss() {
    let mut game = Game::new(levels::square(15.0), 20, 40.0, Quality::WRETCHED);
    game.advance(1.0);
    let (world, wave) =
        (&mut game.server.world, CuedClip { name: "wave".into(), from: 1.0, until: f64::INFINITY });
    for adjustment in [
        Adjustment::Tint(Some([9, 8, 7, 255])),
        Adjustment::Clip(Some(wave)),
        Adjustment::Prop { bone: "head".into(), mesh: Some(77) },
        Adjustment::Prop { bone: "hips".into(), mesh: Some(78) },
        Adjustment::Once { clip: "attack".into(), seconds: 2.0 },
    ] {
        world.apply(Command::Adjust(vec![1], adjustment)).unwrap();
    }
    world.kill(&[2]);
    world.knock_down(&[3], Vec3::X * 200.0, 6.0).unwrap();
    world.apply(PeopleChange::SetRole(vec![4], "ElderlyFemale".into())).unwrap();
    world.despawn(&[5]);
    game.publisher.set_names(vec![(77, "res://hat.tres".into())]);
    game.publisher.set_values(6, Values::new(&vec![("health".into(), vec![Value::Int(40)])]));
    game.advance(4.0);
    let shown = game.line.client.world.snapshot();
    let (cue, people) = (shown.poses().cue(1).unwrap(), shown.people());
    assert_eq!((cue.tint, &*cue.clip.as_ref().unwrap().name), (Some([9, 8, 7, 255]), "wave"));
    assert_eq!(
        Vec::from_iter(shown.poses().names()),
        Vec::from_iter(cue.props.iter().map(|it| (it.mesh, "res://hat.tres")))
    );
    assert!(game.line.client.events.contains(&Event::ClipFinished(1, 0)));
    assert_eq!([2, 3, 5].map(|id| people.state(id)), [Some("dead"), Some("fallen"), None]);
    assert!(shown.poses().of(2, 1.0).unwrap().is_down && !people.is_alive(2));
    assert_eq!(people.role(4).unwrap().name, "ElderlyFemale");
    assert_eq!([6, 7].map(|id| people.shared_value(id, "health")), [Some(vec![Value::Int(40)]), None]);
    let [own, told] = [&game.server, &game.line.client].map(|it| it.world.person(8).unwrap().body);
    assert!(
        own.size().distance(told.size()) < 0.001
            && (own.sex, own.age.floor()) == (told.sex, told.age.floor())
    );
    game.server.world.apply(Command::Adjust(vec![1], Adjustment::Tint(None))).unwrap();
    game.advance(5.0);
    let shown = game.line.client.world.snapshot();
    assert_eq!((shown.poses().cue(1).unwrap().tint, shown.people().is_down(3)), (None, false));
}

#[test]
fn a_small_budget_is_kept_and_serves_the_nearest_first_and_in_the_end_everyone() {
    let mut game = Game::new(levels::square(30.0), 400, 45.0, Quality::PERFECT);
    (game.line.interest.bytes, game.line.interest.bytes_each) = (700, 300);
    game.advance(0.3);
    let (shown, near) = (game.line.client.world.ids(), game.line.near(&game.server, 0.15));
    assert!(shown.len() < 100 && near.iter().all(|it| shown.contains(it)));
    for _ in 0..100 {
        let before = game.line.bytes;
        game.advance(0.1);
        assert!(game.line.bytes - before <= 700);
    }
    assert_eq!(game.line.client.world.count(), 400);
}

#[test]
fn the_near_are_shown_more_exactly_than_the_far() {
    let mut game = Game::new(levels::square(40.0), 1500, 45.0, Quality::PERFECT);
    game.advance(5.0);
    let mean_error = |from: f32, to: f32| {
        let ring = game.server.world.poses(1.0).filter(|it| (from..to).contains(&it.position.length()));
        let errors: Vec<_> = ring.map(|it| game.line.client.position(it.id).distance(it.position)).collect();
        errors.iter().sum::<f32>() / errors.len() as f32
    };
    assert_within(mean_error(0.0, 8.0) / mean_error(30.0, 40.0), 0.0, 0.7);
}

#[test]
fn either_end_may_start_over() {
    let mut game = Game::new(levels::square(30.0), 200, 20.0, Quality::POOR);
    let saved = game.server.world.save(&[], &[]).unwrap();
    let upsets: [&dyn Fn(&mut Game); 5] = [
        &|game| {
            game.line.client.world.apply(Setting::Replica(true)).unwrap();
            game.line.subscriber = Subscriber::default();
        },
        &|game| {
            game.publisher = Publisher::default();
            game.server.world.set_population(120).unwrap();
        },
        &|game| _ = saves::load(&mut game.server.world, &saved).unwrap(),
        &|game| game.line.interest.position = at(20.0, 20.0),
        &|game| {
            game.server = Run::new(levels::square(30.0), 7);
            game.server.world.set_population(200).unwrap();
        },
    ];
    for upset in upsets {
        game.advance(3.0);
        upset(&mut game);
        game.advance(2.0);
        game.assert_follows();
    }
    let id = game.line.near(&game.server, 0.5)[0];
    let [own, told] = [&game.server, &game.line.client].map(|it| it.world.person(id).unwrap().body.height);
    assert_within(own - told, -0.001, 0.001);
}

#[test]
fn each_end_may_shift_its_level_and_change_its_ground_by_itself() {
    let mut game = Game::new(levels::square(20.0), 100, 40.0, Quality::POOR);
    game.advance(1.0);
    let shifts = [at(500.0, 0.0), at(0.0, -3000.0)];
    game.server.world.apply(SceneChange::Shift(shifts[0])).unwrap();
    game.line.client.world.apply(SceneChange::Shift(shifts[1])).unwrap();
    game.line.interest.position = shifts[0];
    for level in [levels::square(3.0), Level::default(), levels::square(20.0)] {
        game.line.client.world.set_level(level);
        game.advance(2.0);
    }
    for id in game.server.world.ids() {
        assert_within(
            (game.server.position(id) - shifts[0]).distance(game.line.client.position(id) - shifts[1]),
            0.0,
            1.0,
        );
    }
}

#[test]
fn passengers_stay_on_the_clients_own_train_though_that_lags() {
    let platform = levels::of([levels::floor(&levels::rectangle([-20.0, -8.0], [20.0, 0.0]), &[], 0.0)]);
    let (mut game, train) = (Game::new(platform, 0, 300.0, Quality::POOR), Train::default());
    let mut ids = Vec::new();
    for tick in 0..300_u16 {
        let way = |lag: u16| at(f32::from(tick.saturating_sub(90 + lag)) * 0.4, 0.0);
        train.put(&mut game.server, way(0));
        train.put(&mut game.line.client, way(9));
        if tick == 45 {
            ids = game.server.fill("adult", [-5.0, 0.5], [5.0, 2.0], 6);
            game.server.world.hold(&ids);
        }
        game.advance(TICK);
        for &id in ids.iter().filter(|_| tick > 200) {
            assert_within(
                (game.server.position(id) - way(0)).distance(game.line.client.position(id) - way(9)),
                0.0,
                0.1,
            );
        }
    }
}

#[test]
fn a_replica_follows_a_town_in_which_everything_changes() {
    let (mut churn, mut publisher) = (Churn::new(200, 3), Publisher::default());
    let mut line = Line::new(levels::square(400.0), Vec3::ZERO, 2000.0, Quality::POOR);
    for _ in 0..15 {
        churn.go_on();
        line.advance(&mut churn.run, &mut publisher, 2.0);
        let [own, told] = [&churn.run, &line.client].map(|it| it.world.snapshot().people());
        let near = line.near(&churn.run, 1.0);
        let is_alike = |id: &&Id| {
            told.state(**id) == own.state(**id)
                && told.position(**id).unwrap().distance(churn.run.position(**id)) < 1.0
        };
        assert_within(near.iter().filter(is_alike).count() as f32 / near.len() as f32, 0.85, 1.0);
    }
}

#[test]
fn a_replica_takes_no_orders_and_is_itself_again_with_new_ids() {
    let mut game = Game::new(levels::square(15.0), 20, 40.0, Quality::PERFECT);
    game.advance(0.2);
    let world = &mut game.line.client.world;
    assert_eq!(world.send(&[1], Vec3::ZERO, 1.0), Err(Refusal::Replica));
    assert_eq!(world.set_population(3), Err(Refusal::Replica));
    assert_eq!(world.save(&[], &[]), Err(Refusal::Replica));
    world.apply(Setting::Replica(false)).unwrap();
    world.set_population(3).unwrap();
    world.tick(TICK);
    assert_eq!(world.ids(), [21, 22, 23]);
}

#[test]
fn a_client_that_never_acknowledges_costs_no_more_and_more() {
    let mut game = Game::new(levels::square(20.0), 0, 40.0, Quality::PERFECT);
    let load_after = |_| {
        game.server.world.set_population(0).unwrap();
        game.server.world.set_population(100).unwrap();
        game.update();
        game.publisher.load()
    };
    let loads: Vec<_> = (0..400).map(load_after).collect();
    assert!(loads[200..].iter().max() <= loads[..200].iter().max() && loads.iter().all(|&it| it < 50_000));
}

#[test]
fn forged_acknowledgements_change_nothing() {
    let mut game = Game::new(levels::square(15.0), 20, 40.0, Quality::PERFECT);
    let first = game.update();
    let number = Subscriber::default().receive(&first).unwrap().0;
    for forged in [-1, 0, 1, i64::MAX, i64::MIN, number + 1, number ^ 1 << 40] {
        game.publisher.acknowledge(2, forged);
    }
    game.publisher.acknowledge(3, number);
    assert_eq!(game.update().len(), first.len());
    game.publisher.acknowledge(2, number);
    assert!(game.update().len() < 50);
}

#[test]
fn a_damaged_or_huge_update_is_refused_and_a_late_or_doubled_one_is_dropped() {
    let (mut game, mut subscriber) =
        (Game::new(levels::square(15.0), 5, 40.0, Quality::PERFECT), Subscriber::default());
    let [first, second] = [(); 2].map(|()| game.update());
    for at in 0..second.len() {
        let mut changed = second.clone();
        changed[at] ^= 4;
        assert!(subscriber.receive(&changed).is_err() && subscriber.receive(&second[..at]).is_err());
    }
    let huge = UPDATE.seal(&[UPDATE.open(&first).unwrap().1, &[1, 64].repeat(1 << 20)].concat());
    assert_eq!(subscriber.receive(&huge).err(), Some(BadUpdate::Damaged));
    let taken = [&second, &first, &second].map(|it| subscriber.receive(it).unwrap().1.is_some());
    assert_eq!(taken, [true, false, false]);
}

#[test]
fn no_fuzzed_update_with_a_right_checksum_makes_a_replica_fail() {
    let (mut game, mut accepted) = (Game::new(levels::streets(1, 6.0, 4.0), 4, 40.0, Quality::PERFECT), 0);
    let train = Train::default();
    train.put(&mut game.line.client, Vec3::ZERO);
    game.line.client.world.set_viewpoints(&[camera_along_x(at(-9.0, 0.0))]);
    game.server.world.apply(Setting::Hour(Some(9.0))).unwrap();
    game.server.world.knock_down(&[1], Vec3::ONE * 99.0, 1e6).unwrap();
    game.server
        .world
        .apply(Command::Adjust(vec![2], Adjustment::Prop { bone: "head".into(), mesh: Some(7) }))
        .unwrap();
    game.server
        .world
        .apply(Command::Adjust(vec![2], Adjustment::Once { clip: "hit".into(), seconds: 1e6 }))
        .unwrap();
    game.publisher.set_names(vec![(7, "#0".into())]);
    game.publisher
        .set_values(3, Values::new(&vec![("bag".into(), vec![Value::List(1), Value::Text("key".into())])]));
    for round in rounds(20_000) {
        game.server.advance(TICK);
        let sound = game.update();
        let body = UPDATE.open(&sound).unwrap().1;
        let from = round as usize * 7 % (body.len() - 8);
        let faulty = UPDATE.seal(&[&body[..from], &damaged(&body[from..], round)].concat());
        let Ok((_, Some(update))) = Subscriber::default().receive(&faulty) else { continue };
        let client = &mut game.line.client;
        client.world.apply(Command::Update(update.into())).unwrap();
        client.advance(TICK);
        client.events.clear();
        let shown = client.world.snapshot();
        for pose in client.world.poses(0.5) {
            assert!(
                (pose.position + pose.velocity + pose.size).is_finite() && pose.heading.is_normalized(),
                "round {round}"
            );
            let _ = (
                shown.poses().portrait(&pose),
                shown.people().shared_value(pose.id, "bag"),
                shown.vicinity(pose.id).map(|it| it.floor(pose.position)),
            );
        }
        accepted += 1;
    }
    assert!(accepted > 5000, "the damage reaches past the reader");
}

#[test]
fn a_receipt_is_read_only_if_it_is_whole_in_range_and_for_this_address() {
    let (address, receipt) =
        (Packet::address("Level/Crowd/Sync"), Receipt { position: at(1.0, 2.0), numbers: vec![5, 1 << 60] });
    let bytes = Packet::Receipt(receipt.clone()).write(&address);
    assert_eq!(Packet::read(&bytes, &address), Some(Packet::Receipt(receipt.clone())));
    assert_eq!(Packet::read(&bytes, &Packet::address("Other")), None);
    for unsound in
        [Receipt { position: Vec3::NAN, ..receipt.clone() }, Receipt { numbers: vec![1; 65], ..receipt }]
    {
        assert_eq!(Packet::read(&Packet::Receipt(unsound).write(&address), &address), None);
    }
    for faulty in rounds(2000).map(|round| damaged(&bytes, round)).filter(|it| *it != bytes) {
        assert!(!matches!(Packet::read(&faulty, &address), Some(Packet::Receipt(_))));
    }
}
