//! Small levels. The edges of a floor from an outline are the walls themselves.

use std::sync::Arc;

use gentio_core::{Bake, BakeSettings, Level, Link, Obstacle, Patch, Screens, Solid, Surface, Usage};
use geo::{LineString, Polygon, TriangulateEarcut};
use glam::{IVec2, Vec2, Vec3};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// An x and a z, in metres.
pub type Corner = [f32; 2];

pub fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

pub fn rectangle([west, north]: Corner, [east, south]: Corner) -> Vec<Corner> {
    vec![[west, north], [east, north], [east, south], [west, south]]
}

pub fn polygon(outline: &[Corner], holes: &[Vec<Corner>]) -> Polygon<f32> {
    Polygon::new(outline.to_vec().into(), holes.iter().cloned().map(LineString::from).collect())
}

pub fn floor(outline: &[Corner], holes: &[Vec<Corner>], height: f32) -> Patch {
    let triangles = polygon(outline, holes).earcut_triangles_iter();
    let lifted = triangles.map(|it| it.to_array().map(|corner| Vec3::new(corner.x, height, corner.y)));
    Patch { triangles: lifted.collect(), ..Patch::default() }
}

pub fn of(patches: impl IntoIterator<Item = Patch>) -> Level {
    Level { patches: patches.into_iter().map(Arc::new).collect(), ..Level::default() }
}

pub fn room(outline: &[Corner]) -> Level {
    of([floor(outline, &[], 0.0)])
}

pub fn square(half: f32) -> Level {
    room(&rectangle([-half, -half], [half, half]))
}

/// Two rooms of 20 m on either side of x = 0, and a door in the wall of 0.4 m between them.
pub fn door(width: f32) -> Level {
    let half = [[-20.0, -10.0], [-0.2, -10.0], [-0.2, -width / 2.0], [0.2, -width / 2.0], [0.2, -10.0]];
    let half = half.into_iter().chain([[20.0, -10.0]]);
    room(&half.clone().chain(half.map(|[x, z]| [-x, -z])).collect::<Vec<_>>())
}

/// 60 m along x.
pub fn corridor(width: f32) -> Level {
    room(&rectangle([-30.0, -width / 2.0], [30.0, width / 2.0]))
}

/// Two corridors of 60 m that cross at the origin.
pub fn crossing(width: f32) -> Level {
    let half = width / 2.0;
    let mut arm = [[30.0, -half], [30.0, half], [half, half]];
    let mut outline = Vec::new();
    for _ in 0..4 {
        outline.extend(arm);
        arm = arm.map(|[x, z]| [-z, x]);
    }
    room(&outline)
}

/// `count` by `count` square blocks with a street round each, from the origin towards +x and +z.
pub fn streets(count: u32, block: f32, street: f32) -> Level {
    let line = |index: u32| (index / 2) as f32 * (block + street) + (index % 2) as f32 * street;
    let mut patch = Patch::default();
    for x in 0..=2 * count {
        for z in (0..=2 * count).filter(|z| x % 2 == 0 || z % 2 == 0) {
            let corners = rectangle([line(x), line(z)], [line(x + 1), line(z + 1)]);
            patch.add_polygon(&corners.iter().map(|&[x, z]| at(x, z)).collect::<Vec<_>>());
        }
    }
    of([patch])
}

/// `count` by `count` cells, 5 m apart and 2.5 m wide, with one way between any two.
pub fn maze(count: i32, seed: u64) -> Level {
    let (mut random, mut patch) = (Xoshiro256PlusPlus::seed_from_u64(seed), Patch::default());
    let (mut stack, mut seen) = (vec![IVec2::ZERO], std::collections::HashSet::from([IVec2::ZERO]));
    let mut pave = |square: IVec2| {
        let corner = square.as_vec2() * 2.5;
        let corners = rectangle(corner.into(), (corner + 2.5).into());
        patch.add_polygon(&corners.iter().map(|&[x, z]| at(x, z)).collect::<Vec<_>>());
    };
    pave(IVec2::ZERO);
    while let Some(&here) = stack.last() {
        let is_new = |it: &IVec2| it.min_element() >= 0 && it.max_element() < count && !seen.contains(it);
        let ways: Vec<_> = [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y]
            .map(|it| here + it)
            .into_iter()
            .filter(is_new)
            .collect();
        if ways.is_empty() {
            stack.pop();
            continue;
        }
        let next = ways[random.random_range(0..ways.len())];
        [here + next, 2 * next].into_iter().for_each(&mut pave);
        seen.insert(next);
        stack.push(next);
    }
    of([patch])
}

/// Both ways, and at the usual cost.
pub fn link(from: Vec3, to: Vec3) -> Link {
    Link { usage: Usage::Free, ends: [from, to], is_two_way: true, cost: 1.0, enter_cost: 0.0, layers: 1 }
}

pub fn barrel(key: u64, position: Vec3, radius: f32) -> Obstacle {
    Obstacle { key, position, radius, ..Obstacle::default() }
}

/// An obstacle with a rectangle for its outline.
pub fn crate_between(key: u64, from: Corner, to: Corner) -> Obstacle {
    let outline: Vec<_> = rectangle(from, to).into_iter().map(Vec2::from).collect();
    Obstacle { key, position: at(outline[0].x, outline[0].y), outline, ..Obstacle::default() }
}

/// The bake of solid boxes, each from its lowest corner to its highest.
pub fn baked(boxes: &[[[f32; 3]; 2]]) -> Level {
    let solid = |ends: &[[f32; 3]; 2]| {
        let corner = |bits: usize| Vec3::from_array([0, 1, 2].map(|axis| ends[bits >> axis & 1][axis]));
        let quads = [[2, 3, 7, 6], [0, 4, 5, 1], [0, 2, 6, 4], [1, 5, 7, 3], [0, 1, 3, 2], [4, 6, 7, 5]];
        let faces =
            quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).map(|it| it.map(corner));
        Solid { faces: faces.collect(), is_two_sided: false }
    };
    of_solids(boxes.iter().map(solid).collect())
}

pub fn of_solids(solids: Vec<Solid>) -> Level {
    let meshes = || solids.iter().map(|it| it.faces.iter().copied());
    let surface = Surface::new(meshes().flatten()).with_screens(Screens::new(meshes()));
    let settings = BakeSettings { step_height: 0.4, slope: 45.0, bounds: None };
    let bake = Bake::new(solids, settings, &[Vec3::ZERO], &Default::default()).expect("they are in range");
    Level { bake: Some(Arc::new(bake)), surface: Some(Arc::new(surface)), ..Level::default() }
}
