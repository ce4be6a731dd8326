//! Damaged files and broken meshes. `GENTIO_FUZZ` multiplies the rounds.

use std::sync::Arc;

use gentio_core::envelope::Envelope;
use gentio_core::{Bake, BakeSettings, BakedCell, Obstacle, Solid};
use gentio_core::{BakedTiles, Level, Link, Movement, Odometer, Patch, Place, Save, World};
use gentio_figures::built_in::Figure;
use gentio_figures::impostor::Picture;
use gentio_figures::{Character, Look, Piece, Variety, store};
use gentio_lab::churn::Churn;
use gentio_lab::{Calls, Reads, TICK, levels};
use gentio_view::{Instancer, LookInfo, Moment, VisiblePerson};
use glam::Vec3Swizzles;
use glam::{UVec2, Vec2, Vec3};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::saves::{SECTIONS, load, of_another_build, rewritten};

pub fn rounds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("GENTIO_FUZZ").map_or(1, |factor| factor.parse().unwrap())
}

/// `bytes` with up to three faults, most of them near the start.
pub fn damaged(bytes: &[u8], round: u64) -> Vec<u8> {
    let (mut random, mut bytes) = (Xoshiro256PlusPlus::seed_from_u64(round), bytes.to_vec());
    for _ in 0..random.random_range(1..4) {
        let at = (random.random::<f32>().powi(2) * (bytes.len() - 4) as f32) as usize;
        let odd = *[f32::NAN, f32::INFINITY, -1e30, 9e5, 0.0].choose(&mut random).unwrap();
        match random.random_range(0..4) {
            0 => bytes[at] = random.random(),
            1 => bytes[at] ^= 1 << random.random_range(0..8),
            2 => bytes[at] = bytes[at].wrapping_add(1),
            _ => bytes[at..at + 4].copy_from_slice(&odd.to_le_bytes()),
        }
    }
    bytes
}

#[test]
fn people_walk_on_any_saved_bake_with_a_right_checksum() {
    let triangles = levels::streets(2, 8.0, 4.0).patches[0].triangles.clone();
    let cell = BakedCell { headroom: vec![2.5; triangles.len()], triangles };
    let floor = || Solid { faces: levels::square(15.0).patches[0].triangles.clone(), is_two_sided: true };
    let bake = |known: &BakedTiles| {
        Bake::new(vec![floor()], BakeSettings { step_height: 0.4, slope: 45.0, bounds: None }, &[], &known.0)
            .unwrap()
    };
    let stamp = bake(&BakedTiles::default()).stamp([0, 0]);
    let (packing, mut accepted) = (BakedTiles::FORMAT, 0);
    let plain = packing.unwrap(&BakedTiles([(stamp, Arc::new(cell))].into()).write()).unwrap();
    for round in rounds(200) {
        let Ok(tiles) = BakedTiles::read(&packing.wrap(&damaged(&plain, round))) else { continue };
        let mut world = World::new(1);
        if world.start(Level { bake: Some(Arc::new(bake(&tiles))), ..Level::default() }).is_ok() {
            accepted += 1;
            world.set_population(12).unwrap();
            world.send(&world.ids()[..4], Vec3::ONE, 0.5).unwrap();
            (0..20).for_each(|_| world.tick(TICK));
            assert!(world.poses(1.0).all(|pose| pose.position.is_finite()), "round {round}");
        }
    }
    assert!(accepted > 50, "the damage reaches past the reader");
}

/// So little of a character that the damage falls on every field.
fn smallest_character() -> Character {
    let Look { mut meshes, mut clips, mut skeleton, mut finishes, .. } = Figure::Dog.look();
    for surface in meshes.iter_mut().flat_map(|mesh| &mut mesh.0) {
        (surface.vertices, surface.indices) = (vec![Default::default()], vec![0; 3]);
    }
    for clip in &mut clips {
        (clip.frames, clip.pictures) = (vec![vec![clip.frames[0][0]]; 2], 0);
    }
    (clips[0].pictures, clips[1].timing) = (1, vec![0.0, 1.0]);
    let marks = skeleton.joints.iter_mut().map(|it| &mut it.mark).chain(skeleton.feet.iter_mut().flatten());
    marks.chain(skeleton.neck.iter_mut().map(|it| &mut it.0)).for_each(|it| it.bone = 0);
    let finish = finishes.remove(0);
    let pieces = vec![Piece {
        nodes: vec!["Body".into()],
        material: "Fur".into(),
        is_shown: true,
        albedo: Vec3::ONE,
        finish,
    }];
    let pictures = vec![Some(Picture { size: UVec2::ONE, bytes: vec![0; 4] })];
    Character { meshes, pieces, clips, skeleton, pictures, omissions: Vec::new(), impostor: None }
}

#[test]
fn any_baked_character_with_a_right_checksum_is_drawn_with_finite_numbers() {
    let (plain, mut accepted) = (store::FORMAT.unwrap(&store::write(&smallest_character())).unwrap(), 0);
    for round in rounds(10_000) {
        let mut bytes = plain.clone();
        let from = round as usize * 61 % (plain.len() - 8);
        bytes.splice(from.., damaged(&plain[from..], round));
        let Ok(character) = store::read(&store::FORMAT.wrap(&bytes)) else { continue };
        let look = Variety::default().look(character);
        accepted += 1;
        let mut instancer = Instancer::default();
        let looks = [LookInfo::of(&look)];
        for time in [0.0, 0.1, 0.2] {
            let person = |id: i64| VisiblePerson {
                id,
                look: 0,
                position: Vec3::X * (id % 3) as f32 * time,
                heading: Vec2::X,
                height: 1.7,
                speed: [0.0, 1.0, 4.0][id as usize % 3],
                movement: Movement::ALL[id as usize % 3],
                odometer: Odometer { walked: (1e4 * time) as i32, run: i32::MIN },
                walk: looks[0].table.walk_of(id, None) as u8,
                rest: looks[0].table.by_the_clock(id, 0, time.into()),
                pixels: [2.0, 25.0, 500.0][id as usize / 3],
                is_in_view: true,
                casts_shadow: true,
                ..Default::default()
            };
            instancer.fill(
                &(0..9).map(person).collect::<Vec<_>>(),
                &looks,
                Moment { time: time.into(), lasts: 0.0, squeeze: 2.0 },
                &(),
            );
            for batch in instancer.batches[0].seen.iter().filter(|batch| !batch.instances.is_empty()) {
                assert!(batch.instances.as_flattened().iter().all(|it| it.is_finite()), "round {round}");
                assert!((batch.high - batch.low).is_finite(), "round {round}");
            }
        }
        for (mesh, clip) in look.meshes.iter().zip(&look.clips) {
            let pose: Vec<_> = clip.pose(0.5).iter().map(|_| glam::Affine3A::IDENTITY).collect();
            assert!(mesh.vertices().all(|vertex| vertex.posed(&pose).is_finite()), "round {round}");
        }
    }
    assert!(accepted > 2000, "the damage reaches past the reader");
}

/// Says whether the save was taken.
fn survives(world: &mut World, saved: &[u8], round: u64) -> bool {
    let is_taken = load(world, saved).is_ok();
    if is_taken {
        (0..12).for_each(|_| world.tick(TICK));
        assert!(world.poses(0.5).all(|pose| pose.position.is_finite()), "round {round}");
        assert!(Save::read(&world.save(&[], &[]).unwrap()).is_ok(), "round {round}");
        world.despawn(&world.ids());
        world.take_events(&mut Vec::new());
    }
    is_taken
}

#[test]
fn no_save_with_a_right_checksum_makes_the_crowd_fail() {
    let (mut churn, mut saved, mut accepted) = (Churn::new(40, 1), Vec::new(), 0);
    for round in rounds(1500) {
        if round % 1500 == 0 {
            (churn, saved) = (Churn::new(40, 1 + round / 1500), Vec::new());
        }
        if round % 100 == 0 {
            load(&mut churn.run.world, &saved).ok();
            churn.go_on();
            churn.run.world.despawn(&churn.run.world.ids()[..1]);
            saved = churn.run.world.save(&[], &[]).unwrap();
        }
        let section =
            [SECTIONS[round as usize / 3 % SECTIONS.len()], "people", "checkpoint"][round as usize % 3];
        let sound =
            if section != "checkpoint" && round % 2 == 0 { of_another_build(&saved) } else { saved.clone() };
        let faulty =
            rewritten(
                &sound,
                section,
                |it| if it.len() > 4 { damaged(it, round) } else { vec![round as u8] },
            );
        accepted += u32::from(survives(&mut churn.run.world, &faulty, round));
    }
    assert!(accepted > 300, "the damage reaches past the reader");
}

#[test]
fn no_save_of_version_1_with_a_right_checksum_makes_the_crowd_fail() {
    let sample =
        std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/samples/crowd_1.save")).unwrap();
    let (version, body) = Save::ENVELOPE.open(&sample).unwrap();
    let (envelope, mut world) = (Envelope { version, ..Save::ENVELOPE }, World::new(1));
    world
        .set_places(
            ["Queue", "Bar"]
                .into_iter()
                .zip(1..)
                .map(|(name, key)| Place { key, name: name.into(), ..Place::default() })
                .collect(),
        )
        .unwrap();
    world.start(levels::square(30.0)).unwrap();
    let accepted =
        rounds(500).filter(|&round| survives(&mut world, &envelope.seal(&damaged(body, round)), round));
    assert!(accepted.count() > 100, "the damage reaches past the reader");
}

#[test]
fn people_walk_on_any_heap_of_triangles() {
    /// A route runs along a side, where rounding puts a crossing beyond its end.
    const GRAZED_SIDE: u64 = 650;
    let mut started = 0;
    for round in rounds(60).chain([GRAZED_SIDE]) {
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
        let patch = |random: &mut Xoshiro256PlusPlus| {
            Arc::new(Patch {
                triangles: (0..random.random_range(0..15)).map(|_| [(); 3].map(|()| point(random))).collect(),
                inset: [0.0, 0.5][random.random_range(0..2)],
                cost: [0.0, 1.0, 4.0, f32::NAN][random.random_range(0..4)],
                layers: random.random_range(0..4),
                enter_cost: [0.0, 0.0, 5.0, f32::NAN][random.random_range(0..4)],
                join_margin: [0.0, 0.25, 9.0][random.random_range(0..3)],
                is_cover: false,
            })
        };
        let link = |random: &mut Xoshiro256PlusPlus| Link {
            usage: gentio_core::Usage::Free,
            ends: [point(random), point(random)],
            is_two_way: random.random(),
            cost: [0.0, 1.0][random.random_range(0..2)],
            enter_cost: 0.0,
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
            let outline = [(); 5].map(|()| point(&mut random).xz()).to_vec();
            let barrel = levels::barrel(1, point(&mut random), scale);
            world.set_obstacles(&[
                Obstacle { key: 2, outline, is_fence: random.random(), ..barrel.clone() },
                barrel,
            ]);
            (0..40).for_each(|_| world.tick(TICK));
            assert!(
                world.poses(1.0).all(|pose| pose.position.distance(far) < 10.0 * scale + 3.0),
                "round {round}"
            );
        }
    }
    assert!(started > 40);
}
