//! Cuts a level's geometry into tiles that can be baked apart, so that a bake's memory is
//! bounded and its threads are busy.

use std::collections::BTreeMap;

use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::base::limits;
use crate::base::plan::{Rect, clip_polygon};

/// The side of a tile, in metres.
pub const TILE_SIZE: f32 = 48.0;
/// Metres of the neighbouring tiles' geometry that a tile needs for its edges to match theirs.
pub const TILE_BORDER: f32 = 1.0;
/// A level up to this many square metres is baked whole.
const WHOLE_AREA: f32 = 250_000.0;
/// Of a larger one, this many metres round the places are baked.
const MARGIN: f32 = 80.0;

/// The area to bake is too large.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error(
    "the area to bake is {:.1} km², and the limit is {} km². Set bake_bounds round the part that \
     people use, or give the level navigation regions",
    .0 / 1e6, limits::BAKE_AREA / 1e6
)]
pub struct TooLarge(f32);

/// The geometry of one tile and its border.
pub struct Tile {
    /// The global position of the tile's lowest corner, at height 0.
    pub corner: Vec3,
    /// Relative to `corner`, with their winding kept.
    pub triangles: Vec<[Vec3; 3]>,
}

/// The part of `level` that is baked unless the user says otherwise. `focus` holds the places.
pub fn default_bounds(level: Rect, focus: Rect) -> Rect {
    let near_focus = level.intersection(focus.grown(MARGIN));
    match level.size().element_product() <= WHOLE_AREA {
        true => level,
        false if near_focus.is_empty() => level.intersection(Rect::around([level.centre()]).grown(MARGIN)),
        false => near_focus,
    }
}

/// The tiles that hold the part of `solid` within `bounds`, in a fixed order.
pub fn cut(solid: &[[Vec3; 3]], bounds: Rect) -> Result<Vec<Tile>, TooLarge> {
    let area = bounds.size().element_product();
    if area > limits::BAKE_AREA {
        return Err(TooLarge(area));
    }
    let start = bounds.min.floor() - TILE_BORDER;
    let tile_at = |at: Vec2| ((at - start) / TILE_SIZE).floor().as_ivec2();
    let mut tiles = BTreeMap::new();
    for triangle in solid {
        let reach = Rect::around(triangle.map(|corner| corner.xz())).grown(TILE_BORDER);
        let reach = reach.intersection(bounds);
        if reach.is_empty() {
            continue;
        }
        let (low, high) = (tile_at(reach.min), tile_at(reach.max));
        for key in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| [x, z])) {
            let min = start + IVec2::from(key).as_vec2() * TILE_SIZE;
            let window = Rect { min, max: min + TILE_SIZE }.grown(TILE_BORDER).intersection(bounds);
            let part = clip(triangle, window);
            if part.len() >= 3 {
                let corner = Vec3::new(min.x, 0.0, min.y);
                let tile = tiles.entry(key).or_insert(Tile { corner, triangles: Vec::new() });
                let local = |at: DVec3| (at - corner.as_dvec3()).as_vec3();
                let fan = part.windows(2).skip(1).map(|pair| [part[0], pair[0], pair[1]].map(local));
                tile.triangles.extend(fan);
            }
        }
    }
    Ok(tiles.into_values().collect())
}

fn clip(triangle: &[Vec3; 3], window: Rect) -> Vec<DVec3> {
    let (min, max) = (window.min.as_dvec2(), window.max.as_dvec2());
    let part = clip_polygon(&triangle.map(|corner| corner.as_dvec3()), |at| at.x - min.x);
    let part = clip_polygon(&part, |at| max.x - at.x);
    let part = clip_polygon(&part, |at| at.z - min.y);
    clip_polygon(&part, |at| max.y - at.z)
}
