use glam::{Vec3, vec3};

use crate::scene::{Scene, ball, block, plane, reversed, scenes};

fn without_bottom(mut faces: Vec<[Vec3; 3]>) -> Vec<[Vec3; 3]> {
    faces.retain(|face| face.iter().any(|corner| corner.y > 0.0));
    faces
}

fn house() -> Vec<[Vec3; 3]> {
    block(vec3(6.0, 3.0, 6.0), Vec3::Y * 1.5)
}

#[test]
fn the_inside_of_a_solid_is_no_ground() {
    for (round, mut scene) in scenes(14).enumerate() {
        scene.slab(12.0);
        match round % 7 {
            0 => _ = scene.add(house()),
            1 => scene.block([6.0, 6.0, 6.0], [0.0; 3]),
            2 => _ = scene.add(without_bottom(house())),
            3 => _ = scene.add(ball(3.0, Vec3::ZERO)),
            4 => _ = scene.add([house(), block(Vec3::splat(4.0), Vec3::X)].concat()),
            5 => scene.add(house()).is_two_sided = true,
            _ => _ = scene.add([house(), plane(5.0, 0.0)].concat()),
        }
        let ground = scene.bake();
        assert!(
            !ground.has([0.3, 0.0, 0.2]) && !ground.has([0.3, 2.0, 0.2]) && !ground.has([5.0, -1.0, 0.0])
        );
        assert!(ground.has([0.3, 3.0, 0.2]) && ground.has([4.0, 0.0, 0.0]));
    }
}

#[test]
fn a_hollow_house_has_its_floor() {
    for (round, mut scene) in scenes(10).enumerate() {
        let side =
            |x: f32, z: f32| block(vec3(6.2 - 2.0 * x.abs(), 3.0, 6.2 - 2.0 * z.abs()), vec3(x, 1.5, z));
        let roof = block(vec3(6.4, 0.2, 6.4), Vec3::Y * 3.1);
        match round % 5 {
            0 => scene.add(
                [plane(6.0, 0.0), side(3.0, 0.0), side(-3.0, 0.0), side(0.0, 3.0), side(0.0, -3.0), roof]
                    .concat(),
            ),
            1 => scene.add(reversed(house())),
            2 => scene.add([reversed(house()), block(Vec3::splat(9.0), Vec3::ZERO)].concat()),
            3 => scene.add([plane(6.0, 0.0), plane(3.0, 3.0)].concat()),
            _ => scene.add(house()),
        }
        .is_two_sided = round % 5 == 4;
        let ground = scene.bake();
        assert!((ground.headroom[ground.at([0.3, 0.0, 0.2]).0] - 3.0).abs() < 0.01);
    }
}

#[test]
fn a_level_in_a_sky_has_its_floor() {
    for (round, mut scene) in scenes(4).enumerate() {
        scene.settings.bounds =
            Some([vec3(-30.0, f32::NEG_INFINITY, -30.0), vec3(10.0, f32::INFINITY, 10.0)]);
        scene.slab(12.0);
        let sky = if round % 2 == 0 { ball(200.0, Vec3::ZERO) } else { block(Vec3::splat(80.0), Vec3::ZERO) };
        scene.add(if round % 4 < 2 { sky } else { reversed(sky) });
        let ground = scene.bake();
        assert!(ground.has([1.0, 0.0, 2.0]));
        assert!(ground.triangles.iter().all(|triangle| triangle[0].y < 20.0));
    }
}

#[test]
fn a_vast_block_is_walked_on() {
    let mut scene = Scene::new(0);
    scene.settings.bounds = Some([vec3(-9.0, -99.0, -9.0), Vec3::splat(9.0)]);
    scene.block([200.0, 50.0, 200.0], [0.0, -25.0, 0.0]);
    assert!(scene.bake().has([1.0, 0.0, 2.0]));
}

#[test]
fn reversed_and_two_sided_floors_are_floors() {
    for (round, mut scene) in scenes(8).enumerate() {
        let slab = block(vec3(8.0, 1.0, 8.0), Vec3::Y * -0.5);
        let both = [plane(4.0, 0.0), reversed(plane(4.0, 0.0))].concat();
        let floors = [reversed(plane(4.0, 0.0)), reversed(slab.clone()), both, slab];
        scene.add(floors[round % 4].clone()).is_two_sided = round % 8 > 2;
        let ground = scene.bake();
        assert!(ground.joins([-3.0, 0.0, -3.0], [3.0, 0.0, 2.0]) && !ground.has([1.0, -1.0, 2.0]));
    }
}
