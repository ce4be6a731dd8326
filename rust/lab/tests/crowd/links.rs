//! Links, and what it costs to come onto them or onto other ground.

use gentio_core::{Event, Level, Link, Patch};
use gentio_lab::levels::{self, at, floor, link, rectangle};
use gentio_lab::{Calls, Reads, Run, TICK};

use crate::{assert_within, set_out};

/// Two floors `gap` metres apart, either side of x = 0.
fn banks(gap: f32, is_joined: bool) -> Level {
    let bank =
        |side: f32| floor(&rectangle([side * gap / 2.0, -10.0], [side * (gap / 2.0 + 17.0), 10.0]), &[], 0.0);
    let bridge = link(at(-gap / 2.0 - 0.3, 0.0), at(gap / 2.0 + 0.3, 0.0));
    Level { links: is_joined.then_some(bridge).into_iter().collect(), ..levels::of([-1.0, 1.0].map(bank)) }
}

#[test]
fn bodies_stay_bodies_on_a_link() {
    for (oncoming, seed) in [(0, 1), (30, 1), (30, 2), (30, 3), (30, 5), (30, 6), (60, 4), (100, 7)] {
        let mut run = Run::new(banks(6.0, true), seed);
        let east = run.fill("adult", [-14.0, -5.0], [-6.0, 5.0], 30);
        let west =
            if oncoming > 0 { run.fill("adult", [6.0, -5.0], [14.0, 5.0], oncoming) } else { Vec::new() };
        run.send(&east, at(17.0, 0.0), 2.0);
        run.send(&west, at(-17.0, 0.0), 2.0);
        let mut closest = f32::MAX;
        while run.world.count() > 0 && run.time() < 180.0 {
            run.advance(0.1);
            let points: Vec<_> = run.world.poses(1.0).map(|pose| (pose.id, pose.position)).collect();
            for &(id, point) in points.iter().filter(|it| it.1.x.abs() < 2.5) {
                let others = points.iter().filter(|it| it.0 != id);
                closest = others.map(|it| it.1.distance(point)).fold(closest, f32::min);
            }
            let through =
                points.iter().filter(|(id, at)| if east.contains(id) { at.x > 10.0 } else { at.x < -10.0 });
            run.world.despawn(&through.map(|it| it.0).collect::<Vec<_>>());
        }
        assert!(
            run.world.count() == 0 && closest > 0.22,
            "against {oncoming}: {} left, {closest} m",
            run.world.count()
        );
    }
}

#[test]
fn those_on_a_link_finish_it_when_it_goes() {
    let mut run = Run::new(banks(20.0, true), 1);
    let ids = run.fill("adult", [-26.0, -1.0], [-11.0, 1.0], 10);
    run.send(&ids, at(20.0, 0.0), 2.0);
    run.advance(9.0);
    let on_it = ids.iter().filter(|&&id| run.position(id).x > -10.0).count();
    assert!((1..10).contains(&on_it));
    run.world.set_level(banks(20.0, false));
    for _ in 0..1800 {
        let before: Vec<_> = ids.iter().map(|&id| run.position(id)).collect();
        run.advance(TICK);
        assert!(ids.iter().zip(before).all(|(&id, it)| run.position(id).distance(it) < 0.15));
    }
    let count = |is: fn(&Event) -> bool| run.events.iter().filter(|it| is(it)).count();
    let (arrived, failed) =
        (count(|it| matches!(it, Event::Arrived(_))), count(|it| matches!(it, Event::OrderFailed(_))));
    assert!(arrived >= on_it && failed > 0 && arrived + failed == 10, "{arrived} and {failed}");
}

/// The furthest from z = 0 on a walk of 50 m along x.
fn detour(level: Level) -> f32 {
    let mut run = Run::new(level, 1);
    let id = set_out(&mut run, at(-25.0, 0.0), at(25.0, 0.0));
    let widest = (0..600).fold(0.0_f32, |widest, _| {
        run.advance(0.1);
        widest.max(run.position(id).z.abs())
    });
    assert!(run.events.contains(&Event::Arrived(id)));
    widest
}

#[test]
fn a_link_is_taken_if_it_is_cheaper_than_the_ground_with_all_that_it_costs() {
    for (cost, enter_cost, [least, most]) in
        [(0.1, 0.0, [4.5, 5.7]), (0.1, 40.0, [0.0, 0.1]), (1.0, 0.0, [0.0, 0.1])]
    {
        let links = vec![Link { cost, enter_cost, ..link(at(-25.0, 5.0), at(25.0, 5.0)) }];
        assert_within(detour(Level { links, ..levels::square(30.0) }), least, most);
    }
}

#[test]
fn ground_is_walked_round_if_it_costs_more_to_enter_than_the_detour() {
    for (enter_cost, [least, most]) in [(0.2, [0.0, 0.5]), (10.0, [6.0, 8.0])] {
        let toll = Patch { enter_cost, ..floor(&rectangle([-6.0; 2], [6.0; 2]), &[], 0.0) };
        assert_within(detour(Level { marks: vec![toll.into()], ..levels::square(30.0) }), least, most);
    }
}
