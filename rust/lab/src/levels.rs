//! Floors from outlines. Their edges are the walls themselves.

use gentio_core::{Level, Patch};
use geo::{LineString, Polygon, TriangulateEarcut};
use glam::Vec3;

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
    Level { patches: patches.into_iter().collect(), ..Level::default() }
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
