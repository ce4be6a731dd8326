use glam::{Vec3, vec3};

use crate::scene::{ball, prism, scenes};
use crate::walls::wall;

#[test]
fn a_lintel_lowers_only_its_door() {
    for (round, mut scene) in scenes(18).enumerate() {
        let (thickness, height) =
            ([0.02, 0.2, 0.4][round % 3], if round % 4 < 2 { 2.1 } else { scene.between(0.6, 12.0) });
        wall(&mut scene, thickness, 0.9);
        scene.block([thickness, 4.0, 0.9], [0.0, height + 2.0, 0.0]);
        let ground = scene.bake();
        let is_passed =
            |body: f32| ground.joins_by([-3.0, 0.0, 0.0], [3.0, 0.0, 0.0], |it| ground.headroom[it] >= body);
        assert!(is_passed(height - 0.01) && !is_passed(height + 0.01));
        assert!((ground.headroom[ground.at(Vec3::ZERO).0] - height).abs() < 0.01);
        assert_eq!(ground.headroom[ground.at([0.5, 0.0, 0.0]).0], f32::INFINITY);
    }
}

#[test]
fn there_is_ground_from_half_a_metre_of_headroom() {
    for mut scene in scenes(6) {
        scene.slab(12.0);
        scene.block([2.0, 0.5, 2.0], [-2.0, 0.7, 0.0]);
        scene.block([2.0, 0.5, 2.0], [2.0, 0.8, 0.0]);
        let ground = scene.bake();
        assert!(!ground.has([-2.0, 0.0, 0.0]));
        for point in [[2.0, 0.0, 0.0], [3.01, 0.0, 0.5], [1.5, 0.0, -1.01]] {
            assert!((ground.headroom[ground.at(point).0] - 0.55).abs() < 0.01);
        }
        assert_eq!(ground.headroom[ground.at([3.15, 0.0, 0.0]).0], f32::INFINITY);
    }
}

#[test]
fn a_sloping_roof_is_read_by_bands() {
    for mut scene in scenes(6) {
        scene.slab(20.0);
        scene.add(prism(&[vec3(0.0, 0.0, -3.0), vec3(8.0, 4.0, -3.0), vec3(0.0, 4.0, -3.0)], Vec3::Z * 6.0));
        let ground = scene.bake();
        for _ in 0..200 {
            let point = vec3(scene.between(1.4, 7.9), 0.0, scene.between(-2.9, 2.9));
            let (real, read) = (point.x / 2.0, ground.headroom[ground.at(point).0]);
            assert!(read <= real + 0.04 && read > (real - 0.4).min(real * 0.7), "{read} for {real}");
        }
        assert!(ground.triangles.len() < 200, "{}", ground.triangles.len());
    }
}

#[test]
fn a_trees_crown_takes_few_triangles() {
    for mut scene in scenes(6) {
        scene.slab(20.0);
        scene.block([0.3, 3.0, 0.3], [0.0, 1.5, 0.0]);
        scene.add(ball(1.5, Vec3::Y * 4.2));
        for _ in 0..400 {
            let middle = scene.point(1.8) + Vec3::Y * scene.between(3.0, 6.0);
            let leaf = [(); 3].map(|()| middle + scene.point(0.2) + Vec3::Y * scene.between(-0.2, 0.2));
            scene.add(vec![leaf]);
        }
        let ground = scene.bake();
        assert!((2.6..3.0).contains(&ground.headroom[ground.at([0.5, 0.0, 0.0]).0]));
        assert!(ground.triangles.len() < 400, "{}", ground.triangles.len());
    }
}
