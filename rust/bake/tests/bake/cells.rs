use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use gentio_bake::{Bake, BakeError};
use glam::{Vec3, vec3};

use crate::ground::area;
use crate::scene::{SETTINGS, Scene, plane};

#[test]
fn a_large_level_is_baked_round_its_focus_and_further_on_demand() {
    let mut scene = Scene::new(0);
    scene.slab(2000.0);
    let bake = Bake::new(scene.solids, SETTINGS, &[vec3(320.0, 0.0, 0.0)], &BTreeMap::new()).unwrap();
    assert!(!bake.is_whole() && bake.first_cells().contains(&[10, 2]) && bake.first_cells().len() < 40);
    assert!(bake.has([-30, 30]) && !bake.has([33, 0]) && !bake.has([i32::MAX, i32::MIN]));
    assert_eq!(bake.cell([-30, 30]).triangles.len(), 2);
    assert_eq!(bake.cell([-30, 30]).headroom, [f32::INFINITY; 2]);
    assert!(bake.cell([i32::MAX, i32::MIN]).triangles.is_empty());
}

#[test]
fn there_is_ground_only_within_the_bounds() {
    let mut scene = Scene::new(0);
    scene.add([plane(1000.0, 0.0), plane(1000.0, 6.0)].concat());
    scene.settings.bounds = Some([vec3(-20.0, 0.0, -60.0), vec3(60.0, 5.0, 20.0)]);
    let ground = scene.bake();
    assert!((ground.triangles.iter().map(area).sum::<f32>() - 6400.0).abs() < 1.0);
    assert!(ground.headroom.iter().all(|&metres| metres == 6.0));
    assert!(ground.joins([-19.0, 0.0, -59.0], [59.0, 0.0, 19.0]) && ground.unshared < 0.01);
}

#[test]
fn a_change_bakes_only_its_own_cell_again() {
    let mut scene = Scene::new(0);
    scene.slab(90.0);
    let before = scene.start();
    before.bake_first(2, &AtomicBool::new(true));
    assert_eq!((before.progress(), before.baked().len()), (0.0, 0));
    before.bake_first(2, &AtomicBool::new(false));
    assert_eq!((before.progress(), before.baked().len()), (1.0, 9));

    scene.block([1.0; 3], [32.0, 0.5, 0.0]);
    let after = Bake::new(scene.solids.clone(), SETTINGS, &[], &before.baked()).unwrap();
    for &cell in after.first_cells() {
        assert_eq!(after.stamp(cell) == before.stamp(cell), cell != [1, 0]);
        assert_eq!(Arc::ptr_eq(&after.cell(cell), &before.cell(cell)), cell != [1, 0]);
    }
    scene.settings.slope = 30.0;
    assert_ne!(scene.start().stamp([0, 0]), before.stamp([0, 0]));
}

/// If the method has changed on purpose, raise `METHOD_VERSION` and put the new numbers here.
#[test]
fn stamps_and_ground_are_the_same_on_every_machine() {
    let mut scene = Scene::new(1);
    crate::walls::yard(&mut scene);
    crate::stairs::spiral(&mut scene, 2.5, 24, 2);
    let bake = scene.start();
    let ground = xxhash_rust::xxh3::xxh3_64(format!("{:?}", bake.cell([0, 0])).as_bytes());
    assert_eq!([bake.stamp([0, 0]), ground], [13326445857163237566, 12022912487902349128]);
}

#[test]
fn vast_bounds_and_bad_settings_are_refused() {
    let mut scene = Scene::new(0);
    scene.slab(5000.0);
    let error = |settings| Bake::new(scene.solids.clone(), settings, &[], &BTreeMap::new()).err();
    let with_bounds =
        |half: f32| gentio_bake::BakeSettings { bounds: Some([-half, half].map(Vec3::splat)), ..SETTINGS };
    assert!(matches!(error(with_bounds(1e30)), Some(BakeError::TooLarge { .. })));
    assert!(matches!(error(with_bounds(f32::NAN)), Some(BakeError::BadSetting(_))));
    assert_eq!(error(with_bounds(1000.0)), None);
}
