use gentio_bake::INSET;
use glam::{Affine3A, Vec3, Vec3Swizzles, vec3};

use crate::scene::{Scene, block, quad, scenes, turn};

/// A wall across the floor at x = 0, with a door. With no thickness it is a single face.
pub fn wall(scene: &mut Scene, thickness: f32, door: f32) {
    scene.slab(10.0);
    for side in [-1.0, 1.0] {
        let (near, far) = (side * door / 2.0, side * 6.0);
        match thickness > 0.0 {
            true => scene.block([thickness, 30.0, (far - near).abs()], [0.0, 15.0, (near + far) / 2.0]),
            false => {
                _ = scene.add(quad(
                    [(0.0, near), (0.0, far), (3.0, far), (3.0, near)].map(|(y, z)| vec3(0.0, y, z)),
                ))
            }
        }
    }
}

/// A floor of 30 m with walls and crates. Returns the pose and the half size of each.
pub fn yard(scene: &mut Scene) -> Vec<(Affine3A, Vec3)> {
    scene.slab(30.0);
    let thing = |_| {
        let pose = Affine3A::from_translation(scene.point(14.0)) * turn(scene.between(0.0, 7.0));
        let half = vec3(scene.between(0.3, 3.0), 1.25, scene.between(0.01, 0.6));
        scene.add_at(block(2.0 * half, Vec3::Y * half.y), pose);
        (pose, half)
    };
    (0..60).map(thing).collect()
}

#[test]
fn a_door_is_open_and_as_wide_as_it_is() {
    for (round, mut scene) in scenes(48).enumerate() {
        let door = [0.36, 0.6, scene.between(0.36, 2.0)][round % 3];
        wall(&mut scene, [0.0, 0.05, 0.2, 0.4, 2.0][round % 5], door);
        let ground = scene.bake();
        assert!(ground.joins([-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]));
        let error = ground.gap() - door;
        // An edge that would lie just past a cell's border stops at it.
        assert!(error.abs() < if round % 2 == 0 { 0.1 } else { 0.15 }, "{door} is {error} off");
    }
}

#[test]
fn a_thin_wall_blocks() {
    for (round, mut scene) in scenes(24).enumerate() {
        wall(&mut scene, [0.0, 0.0, 0.01][round % 3], 0.0);
        assert!(!scene.bake().joins([-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]));
    }
}

#[test]
fn straight_walls_and_drops_are_single_edges() {
    for mut scene in scenes(16).step_by(2) {
        scene.slab(16.0);
        scene.block([6.0, 2.0, 4.0], [0.0, 1.0, 0.0]);
        let ground = scene.bake();
        for (height, count) in [(0.0, 8), (2.0, 4)] {
            let edges = ground.edges_at(height);
            assert_eq!(
                edges.iter().filter(|[from, to]| from.distance(*to) > 0.4).count(),
                count,
                "{edges:?}"
            );
            assert!(edges.len() <= 2 * count);
        }
    }
}

#[test]
fn a_cluttered_yard_has_ground_up_to_its_walls_and_none_in_them() {
    for mut scene in scenes(6) {
        let things = yard(&mut scene);
        let clearance = |point: Vec3| {
            let each =
                things.iter().map(|(pose, half)| (pose.inverse().transform_point3(point).abs() - *half).xz());
            each.map(|beyond| beyond.max(glam::Vec2::ZERO).length() + beyond.max_element().min(0.0))
                .fold(f32::MAX, f32::min)
        };
        let ground = scene.bake();
        for [from, to] in ground.edges_at(0.0) {
            let least =
                (0..=20_u8).map(|it| clearance(from.lerp(to, f32::from(it) / 20.0))).fold(f32::MAX, f32::min);
            assert!(least > -0.01, "{from} to {to} meets a wall");
        }
        let points: Vec<_> = (0..2000).map(|_| scene.point(14.8)).collect();
        let missing = points.iter().filter(|&&it| clearance(it) > 2.0 * INSET && !ground.has(it)).count();
        assert!(missing <= 20, "{missing}");
        assert!(points.iter().all(|&it| clearance(it) > -0.01 || !ground.has(it)));
        assert!(ground.triangles.len() < 1200, "{}", ground.triangles.len());
        assert!(ground.unshared < 3.0, "{}", ground.unshared);
    }
}

#[test]
fn small_and_narrow_islands_are_dropped() {
    for mut scene in scenes(8).step_by(2) {
        scene.slab(20.0);
        scene.block([0.8, 1.0, 0.8], [0.0, 0.5, 0.0]);
        scene.block([1.3, 1.0, 1.3], [0.0, 0.5, 3.0]);
        scene.block([16.0, 1.0, 0.12], [0.0, 0.5, -3.0]);
        let ground = scene.bake();
        assert!(ground.has([0.0, 1.0, 3.0]));
        assert!(ground.edges_at(1.0).iter().flatten().all(|end| end.z > 2.0));
    }
}
