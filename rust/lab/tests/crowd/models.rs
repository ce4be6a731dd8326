//! The four steering models, and moving obstacles.

use gentio_core::{Detail, Obstacle, Role, Steering, SteeringParams};
use gentio_lab::levels::{self, at};
use gentio_lab::trials::Trial;
use gentio_lab::{Calls, Reads, Run, TICK};
use glam::{Vec3, Vec3Swizzles};

use crate::{assert_within, set_out};

fn yard(steering: Steering) -> Run {
    let mut run = Run::new(levels::square(60.0), 1);
    run.steer_by(steering);
    run
}

/// Where `id` is at each tick of `seconds`, and where an obstacle that follows `path` is.
fn meet(run: &mut Run, id: i64, radius: f32, seconds: f32, path: impl Fn(f32) -> Vec3) -> Vec<[Vec3; 2]> {
    let tick = |_| {
        let position = path(run.time());
        run.world.set_obstacles(&[Obstacle { key: 1, position, radius, ..Obstacle::default() }]);
        run.advance(TICK);
        [run.position(id), position]
    };
    (0..(seconds / TICK) as usize).map(tick).collect()
}

fn closest(meeting: &[[Vec3; 2]]) -> f32 {
    meeting.iter().map(|[a, b]| a.xz().distance(b.xz())).fold(f32::MAX, f32::min)
}

#[test]
fn every_model_gets_through_doors_and_counterflow_seen_or_not() {
    for (steering, detail) in
        Steering::ALL.into_iter().flat_map(|it| [(it, Detail::FULL), (it, Detail::REDUCED)])
    {
        for trial in [Trial::TwoWayDoor(1.0), Trial::Corridor(2.0), Trial::Crossing(3.0)] {
            let (mut run, ways) = trial.set_up("adult", SteeringParams::default(), 1);
            run.steer_by(steering);
            run.world.set_detail(detail);
            let last = *Trial::finish(run, &ways).last().unwrap();
            assert!(last < 200.0, "{steering:?} took {last} s for {trial}");
        }
    }
}

#[test]
fn every_model_passes_an_obstacle_that_stands_comes_on_or_crosses() {
    let paths: [fn(f32) -> Vec3; 3] =
        [|_| Vec3::ZERO, |time| at(20.0 - 2.5 * time, 0.0), |time| at(0.0, 3.0 * (time - 8.0))];
    for steering in Steering::ALL {
        for (path, radius) in paths.into_iter().flat_map(|path| [(path, 0.4), (path, 2.5)]) {
            let mut run = yard(steering);
            let id = set_out(&mut run, at(-10.0, 0.0), at(10.0, 0.0));
            let gap = closest(&meet(&mut run, id, radius, 23.0, path)) - radius;
            let left = run.position(id).distance(at(10.0, 0.0));
            assert!(gap > 0.15 && left < 0.5, "{steering:?}, {radius} m from {}: {gap}, {left}", path(0.0));
        }
    }
}

#[test]
fn someone_who_stands_makes_way_for_an_obstacle_and_steps_back() {
    let mut run = yard(Steering::default());
    let id = run.spawn("adult", Vec3::ZERO, Default::default());
    run.world.hold(&[id]);
    assert_within(closest(&meet(&mut run, id, 0.5, 15.0, |time| at(2.0 * time - 10.0, 0.0))), 0.65, 1.2);
    assert_within(run.position(id).length(), 0.0, 0.15);
}

#[test]
fn an_obstacle_on_another_floor_is_not_in_the_way() {
    let mut run = yard(Steering::default());
    let id = set_out(&mut run, at(-5.0, 0.0), at(5.0, 0.0));
    assert_within(closest(&meet(&mut run, id, 1.0, 9.0, |_| Vec3::Y * 3.0)), 0.0, 0.05);
}

#[test]
fn an_elastic_route_bends_long_before_the_others_turn() {
    let [forces, elastic] = [Steering::SocialForces, Steering::Elastic].map(|steering| {
        let mut run = yard(steering);
        let id = set_out(&mut run, at(-20.0, 0.0), at(20.0, 0.0));
        // It creeps, or every route would go round it.
        let meeting = meet(&mut run, id, 1.0, 20.0, |time| at(0.0, 0.03 * (time * 10.0 % 2.0).floor()));
        -meeting.iter().find(|it| it[0].z.abs() > 0.2).unwrap()[0].x
    });
    assert!(elastic > forces + 2.0, "{elastic} m against {forces} m before it");
}

#[test]
fn the_pushy_are_through_a_door_sooner() {
    let mut run = Run::new(levels::door(1.2), 1);
    let role = |key, name: &str, pushy_share| Role {
        key,
        name: name.into(),
        tags: vec!["any".into()],
        steering: Steering::Elastic,
        pushy_share,
        ..Role::default()
    };
    run.world.set_roles(vec![role(1, "Pushy", 1.0), role(2, "Polite", 0.0)]);
    let ids = run.fill("any", [-9.0, -5.0], [-2.0, 5.0], 150);
    run.send(&ids, at(15.0, 0.0), 3.0);
    while ids.iter().filter(|&&id| run.position(id).x > 0.0).count() < 75 {
        run.advance(0.5);
    }
    let share_through = |name| {
        let all: Vec<_> = ids.iter().filter(|&&id| run.world.person(id).unwrap().role.name == name).collect();
        all.iter().filter(|&&&id| run.position(id).x > 0.0).count() as f32 / all.len() as f32
    };
    assert_within(share_through("Pushy") - share_through("Polite"), 0.15, 1.0);
}

#[test]
fn wanderers_who_flock_fall_into_line_and_stay_together_and_others_scatter() {
    let [(flock_order, flock_spread), (order, spread)] =
        [Steering::Flocking, Steering::Anticipation].map(|steering| {
            let mut run = yard(steering);
            let ids = run.fill("AdultMale", [-4.0; 2], [4.0; 2], 40);
            run.advance(25.0);
            let middle = ids.iter().map(|&id| run.position(id)).sum::<Vec3>() / 40.0;
            let order = ids
                .iter()
                .map(|&id| run.world.snapshot().people().heading(id).unwrap())
                .sum::<Vec3>()
                .length()
                / 40.0;
            (order, ids.iter().map(|&id| run.position(id).distance(middle)).sum::<f32>() / 40.0)
        });
    assert!(flock_order > 0.8 && order < 0.4, "{flock_order} against {order}");
    assert!(flock_spread < spread / 3.0, "{flock_spread} m against {spread} m");
}
