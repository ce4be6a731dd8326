//! Ladders, lifts and their like, and trains.

use gentio_core::{Deck, Patch, Solid};
use gentio_core::{Detail, Event, Id, Level, LinkEvent, LinkKind, Save, SceneChange, Stance};
use gentio_lab::levels::{self, at};
use gentio_lab::rides::{self, Train};
use gentio_lab::{Calls, Reads, Run, TICK};
use glam::Vec3;

const STOPS: [Vec3; 2] = [Vec3::ZERO, Vec3::new(200.0, 0.0, 0.0)];

fn storeys(kind: LinkKind, threads: usize) -> Run {
    let [gap, height] = [[1.0, 0.0], [2.0, 0.5], [0.5, 5.0], [0.5, 5.0], [8.0, 4.0]][kind as usize];
    let floors = [([-20.0, -10.0], [0.0, 10.0], 0.0), ([gap, -10.0], [30.0, 10.0], height)];
    let (link, conveyor) = rides::conveyor(1, kind, [at(-0.4, 0.0), Vec3::new(gap + 0.4, height, 0.0)]);
    let level = levels::of(floors.map(|(from, to, y)| levels::floor(&levels::rectangle(from, to), &[], y)));
    let mut run = Run::new(Level { links: vec![link], ..level }, 1);
    run.world.set_threads(threads);
    run.world.apply(SceneChange::Conveyors(vec![conveyor])).unwrap();
    run
}

fn resume(from: &mut Run, into: &mut Run) {
    into.world.load(Save::read(&from.world.save(&[], &[]).unwrap()).unwrap(), &[]).unwrap();
}

#[test]
fn every_kind_of_link_takes_people_both_ways_and_goes_on_from_a_save() {
    for (kind, detail) in LinkKind::ALL.into_iter().flat_map(|it| [(it, Detail::FULL), (it, Detail::REDUCED)])
    {
        let (mut run, mut other) = (storeys(kind, 1), storeys(kind, 3));
        [&mut run, &mut other].into_iter().for_each(|it| it.world.set_detail(detail));
        let height = [0.0, 0.5, 5.0, 5.0, 4.0][kind as usize];
        let up = run.fill("adult", [-10.0, -5.0], [-3.0, 5.0], 12);
        let down = run
            .world
            .spawn("adult", &[0.0, 1.0, 2.0].map(|z| Vec3::new(15.0, height, z)), Default::default())
            .unwrap();
        run.send(&up, Vec3::new(22.0, height, 0.0), 3.0);
        run.send(&down, at(-15.0, 0.0), 2.0);
        run.advance(14.0);
        resume(&mut run, &mut other);
        [&mut run, &mut other].into_iter().for_each(|it| it.advance(140.0));
        for &id in up.iter().chain(&down) {
            assert!(run.events.contains(&Event::Arrived(id)), "{kind:?}: {id} got to {}", run.position(id));
            assert!(run.events.contains(&Event::Link(1, LinkEvent::Left(id))), "{kind:?}: {id}");
        }
        assert_eq!(run.world.snapshot().state_hash(), other.world.snapshot().state_hash(), "{kind:?}");
    }
}

#[test]
fn a_ladder_is_climbed_straight_over_its_foot_and_facing_the_wall() {
    let (mut run, ends) = (storeys(LinkKind::Ladder, 1), [at(-3.0, 0.0), Vec3::new(4.0, 5.0, 0.0)]);
    let id = run.spawn("adult", ends[0], Default::default());
    for goal in [ends[1], ends[0]] {
        run.send(&[id], goal, 0.3);
        let mut climbed = 0;
        for _ in 0..600 {
            run.advance(TICK);
            let person = run.world.person(id).unwrap();
            if (0.05..4.95).contains(&person.position.y) {
                assert!((person.position.x + 0.4).abs() < 0.01 && person.heading.x > 0.9, "{person:?}");
                climbed += 1;
            }
        }
        assert!(climbed > 200 && run.position(id).distance(goal) < 0.5);
    }
}

fn railway(threads: usize) -> Run {
    let platform = |x: f32| levels::floor(&levels::rectangle([x - 20.0, -8.0], [x + 20.0, 0.0]), &[], 0.0);
    let mut run = Run::new(levels::of(STOPS.map(|it| platform(it.x))), 1);
    run.world.set_threads(threads);
    run
}

fn shuttle(run: &mut Run, train: &Train, seconds: f32) {
    for _ in 0..(seconds / TICK) as u32 {
        train.shuttle(run, STOPS);
        run.advance(TICK);
    }
}

#[test]
fn routes_include_a_train_that_has_called_at_both_stops() {
    let (mut run, mut other, train) = (railway(1), railway(3), Train::default());
    shuttle(&mut run, &train, 50.0);
    let sides = STOPS.map(|it| run.fill("adult", [it.x - 15.0, -7.0], [it.x - 8.0, -2.0], 12));
    run.send(&sides[0], at(212.0, -5.0), 3.0);
    run.send(&sides[1], at(12.0, -5.0), 3.0);
    shuttle(&mut run, &train, 50.0);
    let riders: Vec<Id> =
        run.world.ids().into_iter().filter(|&id| run.world.person(id).unwrap().state == "riding").collect();
    assert_eq!(riders, sides[0]);
    train.put(&mut other, Vec3::ZERO);
    resume(&mut run, &mut other);
    [&mut run, &mut other].into_iter().for_each(|it| shuttle(it, &train, 140.0));
    for &id in sides.as_slice().concat().iter() {
        assert!(run.events.contains(&Event::Arrived(id)), "{id} got to {}", run.position(id));
    }
    assert_eq!(run.world.snapshot().state_hash(), other.world.snapshot().state_hash());
}

/// At 100 s, when the train is on its way east with the first twelve, and the others wait for it there.
fn two_parties() -> (Run, Train, [Vec<Id>; 2]) {
    let (mut run, train) = (railway(1), Train::default());
    shuttle(&mut run, &train, 62.0);
    let sides = STOPS.map(|it| run.fill("adult", [it.x - 15.0, -7.0], [it.x - 8.0, -2.0], 12));
    run.send(&sides[0], at(212.0, -5.0), 3.0);
    run.send(&sides[1], at(12.0, -5.0), 3.0);
    shuttle(&mut run, &train, 38.0);
    (run, train, sides)
}

#[test]
fn those_aboard_get_off_before_others_board() {
    let (mut run, train, sides) = two_parties();
    let aboard =
        |run: &Run| sides.each_ref().map(|ids| ids.iter().filter(|&&id| run.position(id).z > 0.05).count());
    assert_eq!(aboard(&run), [12, 0]);
    while run.time() < 129.0 {
        shuttle(&mut run, &train, 0.101);
        assert!(aboard(&run).contains(&0), "{:?} are aboard at {} s", aboard(&run), run.time());
    }
    assert_eq!(aboard(&run), [0, 12]);
}

#[test]
fn passengers_ride_on_every_seat_and_the_others_stand() {
    let (run, _, sides) = two_parties();
    let (poses, middle) = (run.world.snapshot().poses(), (run.time() - TICK - 95.0) * 20.0);
    let riders = sides[0].iter().map(|&id| poses.of(id, 1.0).unwrap());
    let mut seated: Vec<_> = riders.filter(|it| poses.portrait(it).stance == Stance::Sit).collect();
    seated.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
    assert_eq!(seated.len(), 4);
    for (pose, x) in seated.iter().zip([-1.5, -0.5, 0.5, 1.5]) {
        let (person, seat) = (run.world.person(pose.id).unwrap(), at(middle + x, 2.5));
        assert!(person.position.with_y(0.0).distance(seat) < 0.1, "{} is off {seat}", person.position);
        assert!(person.heading.z < -0.95 && person.state == "riding", "{person:?}");
    }
}

#[test]
fn a_train_that_is_taken_away_leaves_its_people_at_its_last_stop() {
    let (mut run, train) = (railway(1), Train::default());
    shuttle(&mut run, &train, 3.0);
    let ids = run.fill("adult", [-5.0, 0.5], [5.0, 2.0], 8);
    run.world.hold(&ids);
    shuttle(&mut run, &train, 27.0);
    assert!(ids.iter().all(|&id| run.position(id).x > 80.0));
    run.world.apply(SceneChange::Carriers(Vec::new())).unwrap();
    run.advance(3.0);
    assert!(run.events.contains(&Event::CarrierLost(1, 8)));
    assert!(ids.iter().all(|&id| run.position(id).x.abs() < 20.0 && run.position(id).z < 0.0));
}

#[test]
fn a_tram_in_a_street_is_boarded_by_its_door_and_nobody_walks_under_it() {
    let wall = |[a, b]: [[f32; 2]; 2]| {
        [at(a[0], a[1]), at(b[0], b[1]), at(a[0], a[1]).midpoint(at(b[0], b[1])) + Vec3::Y * 99.0]
    };
    let walls = [
        [[-2.0, 1.5], [-6.0, 1.5]],
        [[-6.0, 1.5], [-6.0, -1.5]],
        [[-6.0, -1.5], [6.0, -1.5]],
        [[6.0, -1.5], [6.0, 1.5]],
        [[6.0, 1.5], [2.0, 1.5]],
    ];
    let floor = levels::floor(&levels::rectangle([-5.9, -1.4], [5.9, 1.4]), &[], 0.3);
    let solids = [Solid { faces: walls.map(wall).into(), is_two_sided: true }];
    let tram = Train(Deck::new(Patch { join_margin: 0.0, ..floor }, &solids, Vec::new()).unwrap().into());
    let mut run = Run::new(levels::room(&levels::rectangle([-20.0, -8.0], [220.0, 8.0])), 1);
    shuttle(&mut run, &tram, 50.0);
    let ids = run.fill("adult", [-8.0, -7.0], [0.0, -3.0], 10);
    run.send(&ids, at(205.0, 5.0), 2.0);
    shuttle(&mut run, &tram, 23.0);
    for _ in 0..210 {
        shuttle(&mut run, &tram, 0.101);
        let is_under = |at: &Vec3| at.x.abs() < 5.5 && at.z.abs() < 1.0 && at.y < 0.2;
        assert_eq!(ids.iter().map(|&id| run.position(id)).find(is_under), None);
    }
    shuttle(&mut run, &tram, 35.0);
    for &id in &ids {
        assert!(run.events.contains(&Event::Arrived(id)), "{id} got to {}", run.position(id));
    }
}
