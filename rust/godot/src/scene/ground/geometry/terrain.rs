//! The addon Terrain3D. Its colliders exist only round the camera, and it has no geometry parser, so its maps are read.

use std::collections::BTreeMap;

use godot::classes::Image;
use godot::prelude::*;

use super::heights::HeightMap;
use super::piece::{Form, Piece};
use crate::convert;

/// The bit of its control map that marks a hole.
const HOLE: u32 = 1 << 2;

pub fn is_terrain(node: &Gd<Node>) -> bool {
    node.has_method("generate_nav_mesh_source_geometry")
}

/// One for each of its regions, unless it is on no layer of `collision_mask`. They are global, whatever the node's
/// transform. It may run a script.
pub fn pieces(node: &Gd<Node>, collision_mask: u32) -> Option<Vec<Piece>> {
    let property = |name: &str| node.is_instance_valid().then(|| node.get(name));
    if property("collision_layer")?.try_to::<i64>().is_ok_and(|layers| layers as u32 & collision_mask == 0) {
        return None;
    }
    let spacing = convert::number(&property("vertex_spacing")?).filter(|&metres| metres > 0.0)?;
    let side = usize::from(property("region_size")?.try_to::<u16>().ok().filter(|&it| it > 0)?);
    let data: Gd<Object> = property("data")?.try_to().ok()?;
    let ask = |method: &str, arguments: &[Variant]| {
        data.is_instance_valid().then(|| data.clone().try_call(method, arguments).ok()).flatten()
    };
    let region = |at: Variant| {
        let Vector2i { x, y } = at.try_to().ok()?;
        Some(([x, y].map(i64::from), heights(&ask("get_region", &[at])?.try_to().ok()?, side)?))
    };
    let locations: AnyArray = ask("get_region_locations", &[])?.try_to().ok()?;
    let regions: BTreeMap<_, _> = locations.iter_shared().filter_map(region).collect();
    let piece = |&at: &[i64; 2]| {
        let map = HeightMap::new(side as i32 + 1, side as i32 + 1, with_seams(&regions, at, side))?;
        let middle = Vector3::new(at[0] as f32 + 0.5, 0.0, at[1] as f32 + 0.5) * side as f32 * spacing;
        // Mirrored, a height map's squares are split as Terrain3D's are.
        let transform = Transform3D::new(Basis::from_scale(Vector3::new(-spacing, 1.0, spacing)), middle);
        Some(Piece::new(Form::Heights(map)).placed(Some(node.instance_id_unchecked()), transform))
    };
    Some(regions.keys().filter_map(piece).collect())
}

/// Row after row, and not finite at a hole.
fn heights(region: &Gd<Object>, side: usize) -> Option<Vec<f32>> {
    let bytes = |map: &str| Some(region.get(map).try_to::<Gd<Image>>().ok()?.get_data());
    let (heights, controls) = (bytes("height_map")?, bytes("control_map")?);
    let [heights, controls] =
        [&heights, &controls].map(|it| it.as_slice().as_chunks::<4>().0.get(..side * side));
    let height = |(&height, &control)| match u32::from_le_bytes(control) & HOLE {
        0 => f32::from_le_bytes(height),
        _ => f32::NAN,
    };
    Some(heights?.iter().zip(controls?).map(height).collect())
}

/// Those of a region, mirrored along x. Its last row and column are the first of the next regions, if there are such.
fn with_seams(regions: &BTreeMap<[i64; 2], Vec<f32>>, at: [i64; 2], side: usize) -> PackedFloat32Array {
    let next = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, z]| regions.get(&[at[0] + x, at[1] + z]));
    let height = |x: usize, z: usize| match next[usize::from(x == side) + 2 * usize::from(z == side)] {
        Some(heights) => heights[z % side * side + x % side],
        None => regions[&at][z.min(side - 1) * side + x.min(side - 1)],
    };
    let heights: Vec<_> = (0..=side).flat_map(|z| (0..=side).rev().map(move |x| height(x, z))).collect();
    heights.into()
}
