use glam::{Vec3, vec3};

use crate::ground::slope;
use crate::scene::{Scene, prism, scenes, terrain};

/// A raised floor past x = 0, whose side has a profile of x and y.
fn terrace(scene: &mut Scene, profile: &[(f32, f32)]) -> Vec3 {
    let (run, height) = profile[profile.len() - 1];
    let outline = profile.iter().copied().chain([(run + 3.0, height), (run + 3.0, 0.0)]);
    scene.slab(24.0);
    scene.add(prism(&outline.map(|(x, y)| vec3(x, y, -4.0)).collect::<Vec<_>>(), Vec3::Z * 8.0));
    vec3(run + 1.5, height, 0.0)
}

/// Upright, chamfered or rounded.
fn kerb(scene: &mut Scene, shape: usize, height: f32) -> Vec<(f32, f32)> {
    let arc = |step: u8| libm::sincosf(f32::from(step) * std::f32::consts::PI / 12.0);
    match shape % 4 {
        0 => vec![(0.0, 0.0), (0.0, height)],
        1 => vec![(0.0, 0.0), (height * scene.between(0.1, 0.95), height)],
        2 => vec![(0.0, 0.0), (0.0, height / 2.0), (height * scene.between(0.05, 0.45), height)],
        _ => (0..=6).map(arc).map(|(sin, cos)| (height * (1.0 - cos), height * sin)).collect(),
    }
}

#[test]
fn a_kerb_of_any_profile_is_climbed_all_along_between_level_floors() {
    for (round, mut scene) in scenes(24).enumerate() {
        scene.settings.step_height = [0.4, 0.65, 0.2][round % 3];
        let height = scene.settings.step_height * scene.between(0.4, 1.3).min(1.0);
        let profile = kerb(&mut scene, round / 2, height);
        let top = terrace(&mut scene, &profile);
        let ground = scene.bake();
        assert!(ground.joins([-2.0, 0.0, 0.0], top));
        let edges = [ground.edges_at(0.0), ground.edges_at(height / 2.0), ground.edges_at(height)].concat();
        assert!(
            !edges.iter().flatten().any(|end| end.x.abs() < 1.0 && end.z.abs() < 3.5),
            "the kerb has a hole"
        );
        for point in [vec3(-0.4, 0.0, 1.0), top - Vec3::X * 1.1] {
            let (triangle, over) = ground.at(point);
            assert!(slope(&ground.triangles[triangle]) < 0.02 && over.abs() < 0.03, "{over} off at {point}");
        }
        assert!(ground.triangles.len() < 200, "{}", ground.triangles.len());
    }
}

#[test]
fn a_kerb_over_the_step_height_is_not_climbed() {
    for (round, mut scene) in scenes(12).enumerate() {
        let profile = kerb(&mut scene, round % 3, 0.43);
        let top = terrace(&mut scene, &profile);
        assert!(!scene.bake().joins([-2.0, 0.0, 0.0], top));
    }
}

#[test]
fn a_ramp_is_walked_up_to_the_slope_and_no_steeper() {
    for (round, mut scene) in scenes(16).enumerate() {
        (scene.settings.slope, scene.settings.step_height) =
            [(45.0, 0.4), (25.0, 0.0), (65.0, 0.2)][round % 3];
        let is_walked = round % 4 < 2;
        let run = 2.0 / libm::tanf((scene.settings.slope + if is_walked { 0.0 } else { 2.0 }).to_radians());
        let top = terrace(&mut scene, &[(0.0, 0.0), (run, 2.0)]);
        let ground = scene.bake();
        assert_eq!(ground.joins([-2.0, 0.0, 0.0], top), is_walked);
        assert_eq!(ground.has([run / 2.0, 1.0, 0.0]), is_walked);
        assert!(slope(&ground.triangles[ground.at([-0.4, 0.0, 0.0]).0]) < 0.01);
    }
}

#[test]
fn the_ground_follows_hills() {
    for mut scene in scenes(4) {
        scene.add(terrain(20, |x, z| {
            2.0 * libm::sinf(x / 4.0) * libm::cosf(z / 5.0) + 0.2 * libm::sinf(x + z)
        }));
        let ground = scene.bake();
        for _ in 0..300 {
            let point = scene.point(19.5);
            let point = scene.pose.transform_point3(point);
            let point = point.with_y(scene.heights(point).next().unwrap());
            assert!(ground.at(scene.pose.inverse().transform_point3(point)).1.abs() < 0.15);
        }
        assert!(ground.triangles.len() < 2500, "{}", ground.triangles.len());
        assert!(ground.unshared < 1.0, "{}", ground.unshared);
    }
}

#[test]
fn cracks_between_floors_leave_no_hole() {
    for (round, mut scene) in scenes(12).enumerate() {
        let side = 1.5 - scene.between(0.0, 0.05);
        for tile in 0..36_u8 {
            scene.block(
                [side, 0.2, side],
                [f32::from(tile % 6) * 1.5 - 3.75, -0.1, f32::from(tile / 6) * 1.5 - 3.75],
            );
        }
        if round % 4 > 1 {
            scene.block([8.8, 0.2, 8.8], [0.0, -0.3, 0.0]);
        }
        let ground = scene.bake();
        assert!(ground.edges_at(0.0).iter().flatten().all(|end| end.abs().max_element() > 4.0));
        assert!((0..100).all(|_| ground.at(scene.point(4.0)).1.abs() < 0.02));
    }
}

#[test]
fn a_gap_between_floors_parts_them() {
    for mut scene in scenes(8) {
        scene.block([4.0, 0.2, 8.0], [-2.15, -0.1, 0.0]);
        scene.block([4.0, 0.2, 8.0], [2.15, -0.1, 0.0]);
        assert!(!scene.bake().joins([-2.0, 0.0, 0.0], [2.0, 0.0, 0.0]));
    }
}
