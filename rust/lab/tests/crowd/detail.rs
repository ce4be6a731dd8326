//! The level of detail changes the cost, and not what people do.

use gentio_core::{Clustering, Detail, Event, Search, Steering, SteeringParams, Viewpoint};
use gentio_lab::levels::{self, at};
use gentio_lab::recording::flow;
use gentio_lab::scenes::{Scene, camera_along_x};
use gentio_lab::trials::Trial;
use gentio_lab::{Calls, Reads, Run, TICK};
use glam::Vec3;

use crate::{PACE, assert_within, set_out, track};

const CLUSTERS: Detail = Detail { clustering: Clustering::Always, longest_step: 0.0, ..Detail::REDUCED };
const BOTH: Detail = Detail { clustering: Clustering::Always, ..Detail::REDUCED };

fn march(detail: Detail, steering: Steering) -> Run {
    let mut run = Scene::March.stage(600, 1).run;
    run.steer_by(steering);
    run.world.set_detail(detail);
    run.advance(5.0);
    run
}

fn positions(run: &Run) -> Vec<Vec3> {
    run.world.ids().into_iter().map(|id| run.position(id)).collect()
}

/// The most metres a second that anyone moves in any tick of the next `ticks`.
fn fastest(run: &mut Run, ticks: usize) -> f32 {
    let tick = |_| {
        let before = positions(run);
        run.advance(TICK);
        positions(run).iter().zip(before).map(|(now, before)| now.distance(before) / TICK).fold(0.0, f32::max)
    };
    (0..ticks).map(tick).fold(0.0, f32::max)
}

#[test]
fn most_unseen_marchers_are_in_clusters_with_every_model_and_all_arrive() {
    for steering in Steering::ALL {
        let mut run = march(CLUSTERS, steering);
        assert_within(run.world.snapshot().census().clustered as f32 / 600.0, 0.6, 1.0);
        run.advance(115.0);
        let arrived = run.events.iter().filter(|event| matches!(event, Event::Arrived(_))).count();
        assert_eq!(arrived, 600, "{steering:?}");
    }
}

#[test]
fn no_cluster_passes_the_cap_or_covers_a_post() {
    let posts = [-6.0, 0.0, 6.0].map(|z| levels::rectangle([9.9, z - 0.1], [10.1, z + 0.1]));
    let mut run =
        Run::new(levels::of([levels::floor(&levels::rectangle([-20.0; 2], [90.0, 20.0]), &posts, 0.0)]), 1);
    run.world.set_detail(Detail { cluster_size: 5, ..CLUSTERS });
    for id in run.fill("adult", [-15.0, -10.0], [5.0, 10.0], 300) {
        run.send(&[id], run.position(id) + at(70.0, 0.0), 0.5);
    }
    let mut largest = 0;
    for _ in 0..100 {
        run.advance(0.2);
        let mut members: Vec<_> =
            run.world.poses(1.0).filter_map(|it| Some((it.cluster?, it.position))).collect();
        members.sort_by_key(|member| member.0);
        for cluster in members.chunk_by(|a, b| a.0 == b.0) {
            let (low, high) = cluster
                .iter()
                .fold((Vec3::MAX, Vec3::MIN), |(low, high), it| (low.min(it.1), high.max(it.1)));
            let covers = |z: &f32| low.x < 10.0 && 10.0 < high.x && low.z < *z && *z < high.z;
            assert!(![-6.0, 0.0, 6.0].iter().any(covers), "{low} to {high}");
            largest = largest.max(cluster.len());
        }
    }
    assert_eq!(largest, 5);
}

#[test]
fn clusters_come_apart_with_no_jump_when_a_camera_arrives() {
    let mut run = march(BOTH, Steering::default());
    assert!(run.world.snapshot().census().clustered > 300);
    run.world.set_detail(Detail { full_distance: 100.0, ..BOTH });
    run.world.set_viewpoints(&[Viewpoint::mark(Vec3::ZERO)]);
    assert_within(fastest(&mut run, 30), 1.2, 1.8);
    let census = run.world.snapshot().census();
    assert_eq!((census.clustered, census.grades[0]), (0, 600));
    assert_within(run.closest_pair(), 0.4, 2.0);
}

#[test]
fn clustering_rests_where_it_does_not_pay_and_works_where_it_does() {
    let auto = Detail { longest_step: 0.0, ..Detail::REDUCED };
    assert!(march(auto, Steering::default()).world.snapshot().census().clustered > 300);
    let clustered_on_a_square = |detail| {
        let mut run = Scene::Square.stage(3000, 1).run;
        run.world.set_detail(detail);
        run.advance(2.0);
        run.world.snapshot().census().clustered
    };
    assert!(clustered_on_a_square(CLUSTERS) > 0);
    assert_eq!(clustered_on_a_square(auto), 0);
}

#[test]
fn someone_unseen_is_stepped_seldom_and_still_moves_evenly_at_every_tick() {
    let mut run = Run::new(levels::square(50.0), 1);
    run.world.set_detail(Detail::REDUCED);
    let id = set_out(&mut run, at(-30.0, 0.0), at(30.0, 0.0));
    run.advance(3.0);
    let mut steps = 0;
    for _ in 0..80 {
        assert_within(fastest(&mut run, 1), PACE - 0.01, PACE + 0.01);
        assert_within(run.world.snapshot().people().velocity(id).unwrap().x, PACE - 0.01, PACE + 0.01);
        steps += run.world.snapshot().profile().steps;
    }
    assert_eq!(steps, 10);
    track(&mut run, id, 60.0);
    assert_within(run.time(), 60.0 / PACE, 60.0 / PACE + 1.5);
}

#[test]
fn an_order_cuts_a_long_step_short() {
    for wait in 0..8 {
        let mut run = Run::new(levels::square(50.0), 1);
        run.world.set_detail(Detail::REDUCED);
        let id = set_out(&mut run, at(-30.0, 0.0), at(30.0, 0.0));
        run.advance(3.0 + wait as f32 * TICK);
        run.world.hold(&[id]);
        assert_within(fastest(&mut run, 1), 0.0, PACE - 0.05);
    }
}

#[test]
fn unseen_people_pass_a_door_as_fast_as_seen_ones() {
    let [full, reduced] = [Detail::FULL, BOTH].map(|detail| {
        let flows = [1, 2].map(|seed| {
            let (mut run, ways) = Trial::Door(1.2).set_up("young", SteeringParams::default(), seed);
            run.world.set_detail(detail);
            flow(&Trial::finish(run, &ways))
        });
        flows[0] + flows[1]
    });
    assert_within(reduced / full, 0.9, 1.1);
}

#[test]
fn a_city_is_the_same_bit_for_bit_on_any_thread_count_and_vector_width() {
    let city = |threads, is_plain| {
        let mut staged = Scene::City.stage(4000, 1);
        let world = &mut staged.run.world;
        let roles = world.snapshot().roles().iter().zip(Steering::ALL.into_iter().cycle());
        world.set_roles(
            roles.map(|(role, steering)| gentio_core::Role { steering, ..role.clone() }).collect(),
        );
        world.set_threads(threads);
        world.set_plain_vectors(is_plain);
        world.set_detail(BOTH);
        world.set_viewpoints(&[staged.camera]);
        staged.run.advance(10.0);
        let gone = staged.run.world.ids()[..50].to_vec();
        staged.run.world.despawn(&gone);
        staged.run.advance(5.0);
        assert!(staged.run.world.snapshot().census().clustered > 0);
        (positions(&staged.run), staged.run.events)
    };
    let alone = city(1, false);
    assert!(alone == city(3, false) && alone == city(2, true));
}

#[test]
fn those_who_are_drawn_are_those_whom_a_camera_sees() {
    let mut run = march(BOTH, Steering::default());
    run.world.set_viewpoints(&[camera_along_x(Vec3::new(0.0, 2.0, 10.0))]);
    let ids = run.world.ids();
    run.world.despawn(&ids[300..400]);
    run.world.teleport(ids[0], at(30.0, 10.0)).unwrap();
    run.spawn("child", at(31.0, 10.0), Default::default());
    let mut seen = Vec::new();
    run.world.snapshot().poses().visit_seen(
        1.0,
        Search { area: Search::ANYWHERE, reach: 0.0, has_margins: false },
        |pose| seen.push(pose.id),
    );
    let mut wanted: Vec<_> =
        run.world.poses(1.0).filter(|pose| pose.is_in_view).map(|pose| pose.id).collect();
    seen.sort_unstable();
    wanted.sort_unstable();
    assert!(seen == wanted && seen.contains(&ids[0]));
    assert_within(seen.len() as f32, 50.0, 300.0);
}

#[test]
fn those_who_stand_undisturbed_sleep() {
    let mut run = Run::new(levels::square(50.0), 1);
    let ids = run.fill("adult", [-20.0; 2], [20.0; 2], 400);
    run.world.hold(&ids);
    run.advance(1.0);
    let steps = (0..40).map(|_| {
        run.advance(TICK);
        run.world.snapshot().profile().steps
    });
    assert_eq!(steps.sum::<usize>(), 400 * 10);
}

#[test]
fn thousands_of_orders_at_once_are_soon_under_way_on_routes_near_the_shortest() {
    let mut run = Scene::City.stage(3000, 1).run;
    let (ids, starts) = (run.world.ids(), positions(&run));
    let targets: Vec<_> = starts.iter().rev().copied().collect();
    run.advance(1.0);
    run.world.send_each(&ids, &targets).unwrap();
    run.advance(4.0);
    assert_within(run.world.snapshot().census().awaited_routes as f32, 0.0, 10.0);
    // No way through these streets is longer than along x and then z, but to get round a block.
    let allowed =
        starts.iter().zip(&targets).map(|(from, to)| (*from - *to).abs().element_sum()).sum::<f32>();
    let (mut walked, mut before) = (0.0, positions(&run));
    while run.time() < 330.0 {
        run.advance(2.0);
        let now = positions(&run);
        walked += now.iter().zip(&before).map(|(a, b)| a.distance(*b)).sum::<f32>();
        before = now;
    }
    assert_eq!(run.events.iter().filter(|event| matches!(event, Event::Arrived(_))).count(), 3000);
    assert_within(walked / allowed, 0.7, 0.92);
}
