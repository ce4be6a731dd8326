//! People who are far from every viewpoint, in crowds that are large enough to be sorted by strips.

use gentio_core::{Detail, Event, Selection, Viewpoint};
use gentio_lab::levels::{self, at};
use gentio_lab::scenes::{Scene, Staged, camera_along_x};
use gentio_lab::{Calls, Reads, Run, TICK};
use glam::Vec3;

use crate::assert_within;
use crate::saves::load;

const LARGE: usize = 20_000;

fn watched_from(scene: Scene, people: usize, at: Vec3) -> Staged {
    let mut staged = scene.stage(people, 1);
    staged.run.world.set_detail(Detail::REDUCED);
    staged.run.world.set_viewpoints(&[Viewpoint::mark(at)]);
    staged
}

#[test]
fn they_are_stepped_seldom_and_every_query_still_finds_them() {
    let mut run = watched_from(Scene::City, LARGE, Vec3::ZERO).run;
    let mut steps = 0;
    for round in 0..60_u8 {
        run.advance(5.0 * TICK);
        steps += run.world.snapshot().profile().steps;
        let ids = run.world.ids();
        let centre = run.position(ids[300 * usize::from(round)]);
        let near: Vec<_> =
            ids.iter().copied().filter(|&id| run.position(id).distance(centre) <= 6.0).collect();
        assert_eq!(run.world.snapshot().nearby().within_radius(centre, 6.0, &Selection::ALL).unwrap(), near);
        if round == 40 {
            run.world.despawn(&near);
        }
    }
    assert_within(steps as f32 / 60.0 / LARGE as f32, 0.03, 0.1);
}

#[test]
fn threads_and_a_save_change_nothing() {
    let mut runs = [1, 3, 2].map(|threads| {
        let mut run = watched_from(Scene::City, LARGE, Vec3::ZERO).run;
        run.world.set_threads(threads);
        run
    });
    runs[..2].iter_mut().for_each(|run| run.advance(3.1));
    let saved = runs[0].world.save(&[], &[]).unwrap();
    load(&mut runs[2].world, &saved).unwrap();
    let hashes = runs.map(|mut run| {
        run.advance(6.0);
        run.world.snapshot().state_hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn they_queue_at_doors_and_arrive_as_at_full_detail() {
    let [full, far] = [Detail::FULL, Detail::REDUCED].map(|detail| {
        let Staged { mut run, goals, .. } = watched_from(Scene::Door, 1000, Vec3::NEG_X * 5000.0);
        run.world.set_detail(detail);
        run.advance(40.0);
        let through = goals.iter().filter(|(id, goal)| run.position(*id).x > goal.x - 14.5).count();
        run.advance(80.0);
        assert_eq!(run.events.iter().filter(|it| matches!(it, Event::Arrived(_))).count(), 1000);
        through as f32
    });
    assert_within(far / full, 0.93, 1.07);
}

#[test]
fn those_to_whom_a_viewpoint_jumps_have_full_detail_at_once() {
    let mut run = watched_from(Scene::March, 2000, Vec3::NEG_X * 5000.0).run;
    run.advance(3.0);
    let at_full_detail = |run: &Run| run.world.snapshot().census().grades[0];
    assert_eq!(at_full_detail(&run), 0);
    run.world.set_viewpoints(&[Viewpoint::mark(Vec3::ZERO)]);
    run.advance(2.0 * TICK);
    let near = run.world.snapshot().nearby().within_radius(Vec3::ZERO, 14.0, &Selection::ALL).unwrap().len();
    assert!(near > 200 && at_full_detail(&run) >= near, "{} of {near}", at_full_detail(&run));
}

#[test]
fn they_keep_their_pace_in_busy_streets() {
    let [full, far] = [Detail::FULL, Detail::REDUCED].map(|detail| {
        let mut run = watched_from(Scene::City, 6000, Vec3::NEG_X * 5000.0).run;
        run.world.set_detail(detail);
        run.advance(30.0);
        let before: Vec<_> = run.world.ids().into_iter().map(|id| (id, run.position(id))).collect();
        run.advance(4.0);
        before.iter().map(|(id, at)| run.position(*id).distance(*at)).sum::<f32>()
    });
    assert_within(far / full, 0.97, 1.03);
}

/// Such a crowd is sorted by strips, and all of it only now and then.
#[test]
fn people_come_and_go_in_a_large_crowd_and_each_is_found_where_they_are() {
    let [mut run, mut other] = [1, 3].map(|threads| {
        let mut run = Run::new(levels::square(400.0), 1);
        run.world.set_threads(threads);
        run.world.set_detail(Detail::REDUCED);
        run.world.set_viewpoints(&[camera_along_x(Vec3::Y)]);
        run
    });
    run.world.set_population(24_000).unwrap();
    let stir = |run: &mut Run, tick: u8| {
        run.world.despawn(&Vec::from_iter(run.world.ids().into_iter().skip(tick.into()).step_by(1500)));
        run.spawn("adult", at(f32::from(tick), 3.0), Default::default());
        run.advance(TICK);
    };
    (0..43).for_each(|tick| stir(&mut run, tick));
    load(&mut other.world, &run.world.save(&[], &[]).unwrap()).unwrap();
    for tick in 43..90 {
        let before: Vec<_> = run.world.ids().into_iter().map(|id| (id, run.position(id))).collect();
        [&mut run, &mut other].into_iter().for_each(|it| stir(it, tick));
        for (index, (id, was)) in before.into_iter().rev().enumerate() {
            let Some(is) = run.world.position(id) else { continue };
            assert!(is.distance(was) < 0.5, "{id} has gone from {was} to {is}");
            if index < 30 || index % 50 == 0 {
                let found = run.world.snapshot().nearby().nearest(is, 1, 0.5, &Selection::ALL).unwrap();
                assert_eq!(found, [id], "at {is}");
            }
        }
    }
    assert_eq!(run.world.snapshot().state_hash(), other.world.snapshot().state_hash());
}
