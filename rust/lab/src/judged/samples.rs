//! Reads the levels of others that lie beside the repository.

use std::f32::consts::FRAC_PI_2;
use std::path::Path;

use anyhow::{Context, Result, bail};
use gentio_oracle::{Prism, rectangle};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use serde::Deserialize;

use super::gltf;
use gentio_core::{Level, Solid};

/// Metres across a tile of Kenney's town.
const TOWN_CELL: f32 = 6.0;
/// Metres from the middle of Truck Town within which walks start and end. Beyond it is 2 km of bare plane.
const TRUCK_TOWN_REACH: Vec2 = Vec2::new(100.0, 75.0);
/// Metres of height that Neukölln's buildings are given.
const EAVES: f32 = 15.0;

pub struct Sample {
    pub name: &'static str,
    /// From the folder of data.
    pub path: &'static str,
    pub read: fn(&Path) -> Result<Model>,
}

pub const ALL: [Sample; 5] = [
    Sample { name: "town", path: "town/map.json", read: town },
    Sample { name: "truck_town", path: "levels/truck_town/town_model.gltf", read: truck_town },
    Sample { name: "neukolln", path: "levels/neukolln/neukolln.json", read: neukolln },
    Sample { name: "nav_test", path: "levels/recast/nav_test.obj", read: wavefront },
    Sample { name: "undulating", path: "levels/recast/undulating.obj", read: wavefront },
];

/// One mesh, clockwise from outside.
pub(super) struct Part {
    pub faces: Vec<[Vec3; 3]>,
    pub is_two_sided: bool,
}

pub struct Model {
    pub(super) parts: Vec<Part>,
    /// The least and the greatest x and z of the walks' ends.
    pub(super) bounds: [Vec2; 2],
}

fn bounds(points: impl Iterator<Item = Vec2>) -> [Vec2; 2] {
    points.fold([Vec2::MAX, Vec2::MIN], |[low, high], it| [low.min(it), high.max(it)])
}

impl Model {
    fn of(parts: Vec<Part>) -> Self {
        Self { bounds: bounds(parts.iter().flat_map(|it| it.faces.as_flattened()).map(|it| it.xz())), parts }
    }
}

fn town(path: &Path) -> Result<Model> {
    #[derive(Deserialize)]
    struct Entry {
        cell: [f32; 2],
        tile: String,
        /// A GridMap's number for it.
        orientation: u8,
    }
    let mut parts = Vec::new();
    for Entry { cell: [x, z], tile, orientation } in serde_json::from_slice::<Vec<_>>(&fs_err::read(path)?)? {
        let Some(quarters) = [0, 16, 10, 22].iter().position(|&it| it == orientation) else {
            bail!("the tile at {x}, {z} is not upright");
        };
        let turn = Quat::from_rotation_y(FRAC_PI_2 * quarters as f32);
        let axes = [Vec3::X, Vec3::Z].map(|axis| (turn * axis).round());
        let place = |at: Vec3| TOWN_CELL * (at.x * axes[0] + at.z * axes[1] + Vec3::new(x, at.y, z));
        for part in gltf::read(&path.with_file_name("models").join(tile + ".glb"))? {
            parts.push(Part { faces: part.faces.iter().map(|face| face.map(place)).collect(), ..part });
        }
    }
    Ok(Model::of(parts))
}

fn truck_town(path: &Path) -> Result<Model> {
    Ok(Model { parts: gltf::read(path)?, bounds: [-TRUCK_TOWN_REACH, TRUCK_TOWN_REACH] })
}

/// The blocks of houses, as walls and roofs on a slab.
fn neukolln(path: &Path) -> Result<Model> {
    #[derive(Deserialize)]
    struct Map {
        rings: Vec<Vec<[f32; 2]>>,
        roofs: Vec<[[f32; 2]; 3]>,
        roads: Vec<[[f32; 2]; 3]>,
    }
    let map: Map = serde_json::from_slice(&fs_err::read(path)?)?;
    let at = |[x, z]: [f32; 2], y: f32| Vec3::new(x, y, z);
    let looking_up = |[a, b, c]: [Vec3; 3]| if (c - a).cross(b - a).y > 0.0 { [a, b, c] } else { [a, c, b] };
    let mut faces: Vec<_> = map.roofs.iter().map(|face| looking_up(face.map(|it| at(it, EAVES)))).collect();
    let is_roofed = |point: Vec2| {
        let is_left =
            |a: [f32; 2], b: [f32; 2]| (Vec2::from(b) - Vec2::from(a)).perp_dot(point - Vec2::from(a)) > 0.0;
        map.roofs.iter().any(|&[a, b, c]| is_left(a, b) == is_left(b, c) && is_left(b, c) == is_left(c, a))
    };
    for ring in &map.rings {
        for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)).filter(|(a, b)| a != b) {
            /// Metres from a wall at which to look for its roof.
            const INSIDE: f32 = 0.005;
            let (from, to) = (Vec2::from(a), Vec2::from(b));
            let (a, b) = if is_roofed(from.midpoint(to) + INSIDE * (to - from).perp().normalize()) {
                (a, b)
            } else {
                (b, a)
            };
            faces.extend([[at(a, 0.0), at(b, 0.0), at(b, EAVES)], [at(a, 0.0), at(b, EAVES), at(a, EAVES)]]);
        }
    }
    let [low, high] = bounds(map.rings.iter().flatten().chain(map.roads.as_flattened()).map(|&it| it.into()));
    let slab = Prism::new(rectangle(low.into(), high.into()), -1.0, 0.0).faces();
    Ok(Model::of([slab, faces].map(|faces| Part { faces, is_two_sided: false }).into()))
}

/// All of it, baked.
pub fn neukolln_level(data: &Path) -> Result<Level> {
    let solid = |Part { faces, is_two_sided }| Solid { faces, is_two_sided };
    Ok(crate::levels::of_solids(neukolln(&data.join(ALL[2].path))?.parts.into_iter().map(solid).collect()))
}

fn wavefront(path: &Path) -> Result<Model> {
    let (mut corners, mut faces) = (Vec::new(), Vec::new());
    for line in fs_err::read_to_string(path)?.lines() {
        let mut words = line.split_whitespace();
        match words.next() {
            Some("v") => {
                let numbers = words.take(3).map(str::parse).collect::<Result<Vec<f32>, _>>()?;
                corners
                    .push(Vec3::from(<[f32; 3]>::try_from(numbers).ok().context("a corner lacks a number")?));
            }
            Some("f") => {
                let corner = |word: &str| {
                    let number: usize = word.split('/').next()?.parse().ok()?;
                    corners.get(number.checked_sub(1)?).copied()
                };
                let polygon =
                    words.map(corner).collect::<Option<Vec<_>>>().context("a face lacks a corner")?;
                faces.extend(polygon.windows(2).skip(1).map(|pair| [polygon[0], pair[1], pair[0]]));
            }
            _ => {}
        }
    }
    Ok(Model::of(vec![Part { faces, is_two_sided: false }]))
}
