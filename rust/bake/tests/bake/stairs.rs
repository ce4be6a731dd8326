use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use crate::ground::slope;
use crate::scene::{Scene, prism, scenes, turn};

/// Rise per metre from which the crowd takes a slope for stairs.
const STEEP: f32 = 0.4;

/// The middle of a tread's top in a stairwell.
fn tread(flight: u8, step: u8, width: f32) -> Vec3 {
    let way = 1.0 - 2.0 * f32::from(flight % 2);
    vec3(
        way * (0.28 * f32::from(step) - 0.98),
        0.18 * f32::from(9 * flight + step + 1),
        way * (width + 0.05) / 2.0,
    )
}

fn landing(flight: u8, width: f32) -> Vec3 {
    vec3((1.0 - 2.0 * f32::from(flight % 2)) * (1.12 + width / 2.0), 1.62 * f32::from(flight + 1), 0.0)
}

/// Flights that double back round a thin wall.
pub fn stairwell(scene: &mut Scene, flights: u8, width: f32, thickness: f32) {
    scene.slab(14.0);
    let under = Vec3::Y * thickness / 2.0;
    for flight in 0..flights {
        for step in 0..8 {
            scene.block([0.28, thickness, width], (tread(flight, step, width) - under).into());
        }
        scene.block([width, thickness, 2.0 * width + 0.05], (landing(flight, width) - under).into());
    }
    let height = 1.62 * f32::from(flights) + 2.0;
    scene.block([2.24, height, 0.05], [0.0, height / 2.0, 0.0]);
}

/// Wedge treads round a post.
pub fn spiral(scene: &mut Scene, radius: f32, steps: u8, turns: u8) {
    scene.slab(14.0);
    let round =
        |step: f32, radius: f32| turn(TAU * step / f32::from(steps)).transform_vector3(Vec3::X * radius);
    for step in (0..steps * turns).map(f32::from) {
        let wedge = [Vec3::ZERO, round(step - 0.1, radius), round(step + 1.0, radius)];
        scene.add(prism(&wedge.map(|at| at + Vec3::Y * 0.18 * (step + 1.0)), Vec3::Y * -0.05));
    }
    scene.add(prism(&(0..steps).map(|step| round(step.into(), 0.1)).collect::<Vec<_>>(), Vec3::Y * 15.0));
    scene.block([4.0, 0.05, 4.0], [2.1, 0.18 * f32::from(steps * turns) - 0.025, -2.0]);
}

#[test]
fn a_stairwell_is_steep_flights_between_level_landings() {
    for (round, mut scene) in scenes(24).enumerate() {
        let (flights, width) = (2 * scene.between(2.0, 7.0) as u8, scene.between(0.7, 1.6).max(1.0));
        stairwell(&mut scene, flights, width, if round % 3 == 2 { 0.04 } else { 0.18 });
        let ground = scene.bake();
        assert!(
            ground.joins_by([-5.0, 0.0, 0.0], landing(flights - 1, width), |it| ground.headroom[it] > 2.7)
        );
        assert!(slope(&ground.triangles[ground.at([-1.5, 0.0, 0.5]).0]) < 0.01);
        let mut gentle = 0;
        for flight in 0..flights {
            let (triangle, over) = ground.at(landing(flight, width));
            assert!(slope(&ground.triangles[triangle]) < 0.01 && over.abs() < 0.01, "landing {flight}");
            for step in 0..8 {
                for _ in 0..4 {
                    let point =
                        tread(flight, step, width) + scene.point(1.0) * vec3(0.135, 0.0, width / 2.0 - 0.2);
                    let (triangle, over) = ground.at(point);
                    assert!(over.abs() <= 0.2, "{over} off at {point}");
                    gentle += usize::from(slope(&ground.triangles[triangle]) < STEEP);
                }
            }
        }
        assert!(10 * gentle < 32 * usize::from(flights), "{gentle} points on the flights are not steep");
        assert!(ground.triangles.len() < 150 + 40 * usize::from(flights), "{}", ground.triangles.len());
    }
}

#[test]
fn spiral_stairs_join_their_turns() {
    for (round, mut scene) in scenes(12).enumerate() {
        let (radius, steps) = [(2.5, 24), (1.2, 16), (1.0, 14)][round % 3];
        spiral(&mut scene, radius, steps, 3);
        let ground = scene.bake();
        let top = [3.0, 0.54 * f32::from(steps), -3.0];
        assert!(ground.joins_by([4.0, 0.0, 4.0], top, |triangle| ground.headroom[triangle] > 1.7));
        for step in (0..3 * steps).map(f32::from) {
            let point = vec3(0.7 * radius, 0.18 * (step + 1.0), 0.0);
            let point = turn(TAU * (step + 0.45) / f32::from(steps)).transform_point3(point);
            assert!(ground.at(point).1.abs() <= 0.2);
        }
    }
}
