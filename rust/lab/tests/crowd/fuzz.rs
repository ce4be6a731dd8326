//! Damaged saves and broken meshes. `GENTIO_FUZZ` multiplies the rounds.

use gentio_core::{Level, Link, Patch, Place, World};
use gentio_lab::TICK;
use gentio_lab::churn::Churn;
use glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

fn rounds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("GENTIO_FUZZ").map_or(1, |factor| factor.parse().unwrap())
}

#[test]
fn no_save_with_a_right_checksum_makes_the_crowd_fail() {
    let (mut churn, mut saved, mut accepted) = (Churn::new(40, 1), Vec::new(), 0);
    for round in rounds(1000) {
        if round % 100 == 0 {
            churn.run.world.load(&saved).ok();
            churn.go_on();
            saved = churn.run.world.save(&[]).unwrap();
        }
        let (mut random, mut bytes) = (Xoshiro256PlusPlus::seed_from_u64(round), saved.clone());
        for _ in 0..random.random_range(1..4) {
            // The head and the people hold most kinds of value.
            let at = (random.random::<f32>().powi(2) * (bytes.len() - 4) as f32) as usize;
            match random.random_range(0..4) {
                0 => bytes[at] = random.random(),
                1 => bytes[at] ^= 1 << random.random_range(0..8),
                2 => bytes[at] = bytes[at].wrapping_add(1),
                _ => bytes[at..at + 4]
                    .copy_from_slice(&[f32::NAN, f32::INFINITY, -1e30, 0.0][at % 4].to_le_bytes()),
            }
        }
        if churn.run.world.load(&World::reseal(&bytes)).is_ok() {
            accepted += 1;
            churn.run.advance(12.0 * TICK);
            churn.run.events.clear();
            let world = &mut churn.run.world;
            assert!(world.poses(0.5).all(|pose| pose.position.is_finite()), "round {round}");
            world.despawn(&world.ids());
        }
    }
    assert!(accepted > 100, "the damage reaches past the reader");
}

#[test]
fn people_walk_on_any_heap_of_triangles() {
    let mut started = 0;
    for round in rounds(60) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(round);
        let (scale, far) = (
            [0.01, 1.0, 3.0, 500.0][random.random_range(0..4)],
            Vec3::X * [0.0, 9000.0][random.random_range(0..2)],
        );
        // Corners on a coarse lattice give duplicates, overlaps, slivers and T-junctions.
        let point = |random: &mut Xoshiro256PlusPlus| {
            let exact = Vec3::new(
                random.random_range(-4..5) as f32,
                random.random_range(0..8).min(1) as f32,
                random.random_range(-4..5) as f32,
            );
            far + (exact
                + Vec3::from_array(random.random()) * [0.0, 0.0, 1e-4, 0.1][random.random_range(0..4)])
                * scale
        };
        let patch = |random: &mut Xoshiro256PlusPlus| Patch {
            triangles: (0..random.random_range(0..15)).map(|_| [(); 3].map(|()| point(random))).collect(),
            inset: [0.0, 0.5][random.random_range(0..2)],
            cost: [0.0, 1.0, 4.0, f32::NAN][random.random_range(0..4)],
            layers: random.random_range(0..4),
        };
        let link = |random: &mut Xoshiro256PlusPlus| Link {
            ends: [point(random), point(random)],
            is_two_way: random.random(),
            cost: 1.0,
            layers: 1,
        };
        let mut level = || Level {
            patches: vec![patch(&mut random), patch(&mut random)],
            marks: vec![patch(&mut random)],
            links: vec![link(&mut random), link(&mut random)],
            ..Level::default()
        };
        let (first, second, mut world) = (level(), level(), World::new(1));
        let activity = gentio_core::Activity::ALL[round as usize % 6];
        world
            .set_places(vec![Place {
                position: point(&mut random),
                interests: vec![("male".into(), 1.0)],
                activity,
                ..Place::default()
            }])
            .unwrap();
        if world.start(first).is_ok() {
            started += 1;
            world.set_population(24).unwrap();
            world.send(&world.ids()[..8], point(&mut random), 0.5).unwrap();
            (0..40).for_each(|_| world.tick(TICK));
            world.set_level(second);
            (0..40).for_each(|_| world.tick(TICK));
            assert!(
                world.poses(1.0).all(|pose| pose.position.distance(far) < 10.0 * scale + 3.0),
                "round {round}"
            );
        }
    }
    assert!(started > 40);
}
