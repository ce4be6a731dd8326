//! Builds levels.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use gentio_bake::{Bake, BakeSettings, CELL_ORIGIN, Solid};
use glam::{Affine3A, Vec3, Vec3Swizzles, vec3};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::ground::Ground;

pub const SETTINGS: BakeSettings = BakeSettings { step_height: 0.4, slope: 45.0, bounds: None };

pub struct Scene {
    pub solids: Vec<Solid>,
    pub settings: BakeSettings,
    /// From the scene's coordinates to the level's.
    pub pose: Affine3A,
    random: SplitMix64,
}

/// Empty scenes in random poses. Every other lies on a corner of four cells, and some are square to the grid.
pub fn scenes(count: u64) -> impl Iterator<Item = Scene> {
    let count = std::env::var("ROUNDS").map_or(count, |rounds| rounds.parse().unwrap());
    (0..count).map(|seed| {
        println!("seed {seed}");
        let mut scene = Scene::new(seed);
        let angle = if seed % 8 < 2 { (seed / 8) as f32 * TAU / 8.0 } else { scene.between(0.0, TAU) };
        let offset = vec3(scene.between(-1.5, 1.5), scene.between(-9.0, 9.0), scene.between(-1.5, 1.5));
        let corner = vec3(CELL_ORIGIN, 0.0, CELL_ORIGIN) * (seed % 2) as f32;
        if seed > 0 {
            scene.pose = Affine3A::from_translation(corner + offset) * turn(angle);
        }
        scene
    })
}

pub fn turn(angle: f32) -> Affine3A {
    let (sin, cos) = libm::sincosf(angle);
    Affine3A::from_mat3(glam::Mat3::from_cols(vec3(cos, 0.0, -sin), Vec3::Y, vec3(sin, 0.0, cos)))
}

pub fn quad([a, b, c, d]: [Vec3; 4]) -> Vec<[Vec3; 3]> {
    vec![[a, b, c], [a, c, d]]
}

/// A level square that faces up.
pub fn plane(half: f32, height: f32) -> Vec<[Vec3; 3]> {
    quad([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, z)| vec3(x * half, height, z * half)))
}

pub fn reversed(faces: Vec<[Vec3; 3]>) -> Vec<[Vec3; 3]> {
    faces.into_iter().map(|[a, b, c]| [a, c, b]).collect()
}

/// A convex outline, swept `along`.
pub fn prism(outline: &[Vec3], along: Vec3) -> Vec<[Vec3; 3]> {
    let mut faces = Vec::new();
    for (index, &a) in outline.iter().enumerate() {
        let b = outline[(index + 1) % outline.len()];
        faces.extend(quad([a, b, b + along, a + along]));
        if index > 0 && index + 1 < outline.len() {
            faces.extend([[outline[0], a, b], [outline[0] + along, a + along, b + along]]);
        }
    }
    let middle = outline.iter().sum::<Vec3>() / outline.len() as f32 + along / 2.0;
    let outwards =
        |[a, b, c]: [Vec3; 3]| if (c - a).cross(b - a).dot(a - middle) > 0.0 { [a, b, c] } else { [a, c, b] };
    faces.into_iter().map(outwards).collect()
}

pub fn block(size: Vec3, middle: Vec3) -> Vec<[Vec3; 3]> {
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    prism(&corners.map(|(x, z)| middle + vec3(x, -1.0, z) * size / 2.0), Vec3::Y * size.y)
}

pub fn ball(radius: f32, middle: Vec3) -> Vec<[Vec3; 3]> {
    let point = |ring: u8, step: u8| {
        let (across, up) = libm::sincosf(f32::from(ring) * TAU / 16.0);
        middle
            + turn(f32::from(step % 16) * TAU / 16.0).transform_vector3(vec3(across.max(0.0), up, 0.0))
                * radius
    };
    let patch =
        |ring: u8, step: u8| quad([(0, 0), (0, 1), (1, 1), (1, 0)].map(|(a, b)| point(ring + a, step + b)));
    (0..8).flat_map(|ring| (0..16).flat_map(move |step| patch(ring, step))).collect()
}

/// Heights a metre apart, round the origin.
pub fn terrain(half: i16, height: impl Fn(f32, f32) -> f32) -> Vec<[Vec3; 3]> {
    let point = |x: i16, z: i16| vec3(x.into(), height(x.into(), z.into()), z.into());
    let patch = |x, z| quad([point(x, z), point(x + 1, z), point(x + 1, z + 1), point(x, z + 1)]);
    (-half..half).flat_map(|x| (-half..half).flat_map(move |z| patch(x, z))).collect()
}

impl Scene {
    pub fn new(seed: u64) -> Self {
        let random = SplitMix64::seed_from_u64(seed);
        Self { solids: Vec::new(), settings: SETTINGS, pose: Affine3A::IDENTITY, random }
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random.random::<f32>()
    }

    pub fn point(&mut self, half: f32) -> Vec3 {
        vec3(self.between(-half, half), 0.0, self.between(-half, half))
    }

    pub fn add(&mut self, faces: Vec<[Vec3; 3]>) -> &mut Solid {
        self.add_at(faces, Affine3A::IDENTITY)
    }

    pub fn add_at(&mut self, faces: Vec<[Vec3; 3]>, pose: Affine3A) -> &mut Solid {
        let place = |corner| self.pose.transform_point3(pose.transform_point3(corner));
        let faces = faces.into_iter().map(|face| face.map(place)).collect();
        self.solids.push(Solid { faces, is_two_sided: false });
        self.solids.last_mut().unwrap()
    }

    pub fn block(&mut self, size: [f32; 3], middle: [f32; 3]) {
        self.add(block(size.into(), middle.into()));
    }

    /// A floor whose top is at height 0.
    pub fn slab(&mut self, side: f32) {
        self.block([side, 1.0, side], [0.0, -0.5, 0.0]);
    }

    pub fn start(&self) -> Bake {
        Bake::new(self.solids.clone(), self.settings, &[], &BTreeMap::new()).unwrap()
    }

    pub fn bake(&self) -> Ground {
        Ground::new(&self.start(), self.pose)
    }

    /// The heights of the faces over and under a point of the level.
    pub fn heights(&self, point: Vec3) -> impl Iterator<Item = f32> {
        self.solids
            .iter()
            .flat_map(|it| &it.faces)
            .filter_map(move |it| crate::ground::height_on(it, point.xz()))
    }
}
