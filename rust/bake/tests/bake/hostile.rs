use glam::{Vec3, vec3};

use crate::scene::{Scene, block, plane, scenes};

/// Baking checks that the triangles conform.
#[test]
fn heaps_of_triangles_and_boxes_give_sound_ground() {
    for (round, mut scene) in scenes(24).enumerate() {
        scene.settings.step_height = [0.4, 0.1, 1.5][round % 3];
        scene.settings.slope = scene.between(20.0, 70.0);
        scene.slab(12.0);
        let (size, height) = (scene.between(0.3, 4.0), scene.between(0.5, 5.0));
        for _ in 0..200 {
            let middle = scene.point(5.0) + Vec3::Y * scene.between(0.0, height);
            let faces = match round % 5 {
                0 => block((scene.point(size).abs() + Vec3::Y * 0.1) / 2.0, middle),
                _ => vec![[(); 3].map(|()| middle + scene.point(size) + Vec3::Y * scene.between(-0.5, 0.5))],
            };
            scene.add(faces);
        }
        let ground = scene.bake();
        assert!(!ground.triangles.is_empty());
        for triangle in ground.triangles.iter().filter(|triangle| crate::ground::area(triangle) > 0.5) {
            let middle = triangle.iter().sum::<Vec3>() / 3.0;
            let reach = scene.settings.step_height + 0.2;
            // It may lie over a crack.
            let mut heights = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z]
                .into_iter()
                .flat_map(|way| scene.heights(middle + way / 8.0));
            assert!(heights.any(|height| (height - middle.y).abs() < reach), "{middle} is in the air");
        }
    }
}

#[test]
fn faces_that_are_no_numbers_or_vast_or_flat_do_no_harm() {
    let odd = [f32::NAN, f32::INFINITY, f32::MIN, 1e30, 9e8, -9e8, 1e-40, 0.0, 0.0, 1.0, -3.0, 0.0625];
    for mut scene in scenes(8) {
        scene.settings.bounds = Some([vec3(-17.0, f32::NEG_INFINITY, -9.0), vec3(9.0, f32::INFINITY, 9.0)]);
        scene.pose = Default::default();
        scene.add(plane(8.0, -50.0));
        for _ in 0..300 {
            let mut number = || odd[scene.between(0.0, odd.len() as f32) as usize % odd.len()];
            let face = [(); 3].map(|()| vec3(number(), number(), number()));
            scene.solids[0].faces.push(face);
        }
        assert!(scene.bake().has([7.0, -50.0, -5.0]));
    }
}

#[test]
fn of_a_vast_stack_of_floors_those_near_the_focus_are_baked() {
    let mut scene = Scene::new(0);
    scene.add((0..50_000_u16).rev().flat_map(|storey| plane(15.0, f32::from(storey))).collect());
    assert!(scene.bake().has([1.0, 3.0, 2.0]));
}
