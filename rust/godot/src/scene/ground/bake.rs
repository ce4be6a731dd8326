//! Bakes tiles of solid faces into walkable ground, on Godot's worker threads.

use std::collections::VecDeque;

use gentio_core::Patch;
use gentio_core::tiles::{TILE_BORDER, TILE_SIZE, Tile};
use glam::Vec3;
use godot::classes::{NavigationMesh, NavigationMeshSourceGeometryData3D, NavigationServer3D, Os};
use godot::prelude::*;

use super::{BakedTiles, GroundSettings, regions};
use crate::convert;

// Lengths are in metres. They are whole numbers of cells, or Godot warns that they lose precision.

/// Fine enough for a door of 0.8 m at any angle.
const CELL_SIZE: f32 = 0.125;
/// The ground stops this far short of walls.
const INSET: f32 = CELL_SIZE;
const FINEST_CELL_HEIGHT: f32 = 1.0 / 64.0;
const COARSEST_CELL_HEIGHT: f32 = 1.0 / 8.0;
/// Recast counts a tile's height in 13 bits.
const MOST_CELLS_UP: f32 = 8000.0;
const HEADROOM: f32 = 1.75;
/// The side of the smallest island that is kept.
const SMALLEST_ISLAND: f32 = 1.0;
/// Cells by which an edge may stray from the wall that it follows.
const EDGE_ERROR: f32 = 1.0;
/// Heights are sampled this far apart, and kept to within this error. Feet follow the solid faces.
const DETAIL_SPACING: f32 = 1.0;
const DETAIL_ERROR: f32 = 0.2;
/// Tiles that are queued for each processor: enough to keep it busy, and few enough to quit at once.
const TILES_PER_PROCESSOR: usize = 2;

pub struct Bake {
    /// The tiles' stamps, in the order in which they make the ground, so that it is the same in every run.
    stamps: Vec<u64>,
    waiting: VecDeque<(u64, Tile, [f32; 2])>,
    /// Each with its tile's stamp and corner.
    running: VecDeque<(Gd<NavigationMesh>, u64, Vec3)>,
    pub done: BakedTiles,
    settings: GroundSettings,
    /// Of a tile that is too tall, the part round this height is baked.
    focus_height: f32,
}

impl Bake {
    pub fn new(tiles: Vec<Tile>, settings: GroundSettings, focus_height: f32, known: &BakedTiles) -> Self {
        let (stamps, waiting, running, done) = Default::default();
        let mut bake = Self { stamps, waiting, running, done, settings, focus_height };
        for tile in tiles {
            let Some(heights @ [low, high]) = bake.heights(&tile) else { continue };
            let GroundSettings { step_height, slope, .. } = bake.settings;
            let stamp = tile.stamp(&[low, high, step_height, slope, CELL_SIZE, INSET, HEADROOM]);
            bake.stamps.push(stamp);
            match known.0.get(&stamp) {
                Some(faces) => bake.done.0.extend([(stamp, faces.clone())]),
                None => bake.waiting.push_back((stamp, tile, heights)),
            }
        }
        bake
    }

    /// Keeps the threads busy. Returns the ground when every tile is done.
    pub fn poll(&mut self) -> Option<Patch> {
        let mut server = NavigationServer3D::singleton();
        while let Some((mesh, stamp, corner)) =
            self.running.pop_front_if(|(mesh, ..)| !server.is_baking_navigation_mesh(&*mesh))
        {
            self.collect(&mesh, stamp, corner);
        }
        let most_running = TILES_PER_PROCESSOR * Os::singleton().get_processor_count().max(1) as usize;
        while self.running.len() < most_running
            && let Some((stamp, tile, heights)) = self.waiting.pop_front()
        {
            let mesh = self.empty_mesh(heights);
            server.bake_from_source_geometry_data_async(&mesh, &source(&tile));
            self.running.push_back((mesh, stamp, tile.corner));
        }
        let faces = self.stamps.iter().filter_map(|stamp| self.done.0.get(stamp)).flatten().copied();
        self.running.is_empty().then(|| Patch {
            triangles: faces.collect(),
            inset: INSET,
            ..Patch::default()
        })
    }

    /// Bakes the tiles that wait, on this thread.
    pub fn finish(&mut self) {
        while let Some((stamp, tile, heights)) = self.waiting.pop_front() {
            let mesh = self.empty_mesh(heights);
            NavigationServer3D::singleton().bake_from_source_geometry_data(&mesh, &source(&tile));
            self.collect(&mesh, stamp, tile.corner);
        }
    }

    pub fn progress(&self) -> f32 {
        self.done.0.len() as f32 / self.stamps.len().max(1) as f32
    }

    fn collect(&mut self, mesh: &NavigationMesh, stamp: u64, corner: Vec3) {
        let mut patch = Patch::default();
        regions::add_polygons(&mut patch, mesh, Transform3D::new(Basis::IDENTITY, convert::to_godot(corner)));
        self.done.0.insert(stamp, patch.triangles);
    }

    /// The bottom and the top of what is baked, in whole metres so that the tiles' cells line up.
    fn heights(&self, tile: &Tile) -> Option<[f32; 2]> {
        let heights = tile.triangles.as_flattened().iter().map(|corner| corner.y);
        let (mut low, mut high) = (heights.clone().reduce(f32::min)? - 1.0, heights.reduce(f32::max)? + 1.0);
        if let Some(bounds) = self.settings.bounds.filter(|bounds| bounds.size.y > 0.0) {
            // A floor that lies exactly in the box's bottom is within it.
            (low, high) = (low.max(bounds.position.y - COARSEST_CELL_HEIGHT), high.min(bounds.end().y));
        }
        let tallest = MOST_CELLS_UP * COARSEST_CELL_HEIGHT;
        let low = low.max((self.focus_height - tallest / 2.0).min(high - tallest)).floor();
        (low < high).then_some([low, high.ceil().min(low + tallest)])
    }

    fn empty_mesh(&self, [low, high]: [f32; 2]) -> Gd<NavigationMesh> {
        let coarseness = ((high - low) / (MOST_CELLS_UP * FINEST_CELL_HEIGHT)).ceil() as u32;
        let cell_height = FINEST_CELL_HEIGHT * coarseness.next_power_of_two() as f32;
        // Rounding the two sides of a step to cells can make it one cell higher.
        let climb = (self.settings.step_height / cell_height).ceil() + 1.0;
        let side = TILE_SIZE + 2.0 * TILE_BORDER;
        let volume =
            Aabb::new(Vector3::new(-TILE_BORDER, low, -TILE_BORDER), Vector3::new(side, high - low, side));

        let mut mesh = NavigationMesh::new_gd();
        mesh.set_filter_baking_aabb(volume);
        mesh.set_border_size(TILE_BORDER);
        mesh.set_cell_size(CELL_SIZE);
        mesh.set_cell_height(cell_height);
        mesh.set_agent_radius(INSET);
        mesh.set_agent_height(HEADROOM);
        mesh.set_agent_max_climb(climb * cell_height);
        mesh.set_agent_max_slope(self.settings.slope);
        mesh.set_region_min_size(SMALLEST_ISLAND / CELL_SIZE);
        mesh.set_edge_max_error(EDGE_ERROR);
        mesh.set_detail_sample_distance(DETAIL_SPACING / CELL_SIZE);
        mesh.set_detail_sample_max_error(DETAIL_ERROR / cell_height);
        mesh.set_filter_low_hanging_obstacles(true);
        mesh.set_filter_walkable_low_height_spans(true);
        mesh
    }
}

fn source(tile: &Tile) -> Gd<NavigationMeshSourceGeometryData3D> {
    let corners: Vec<_> = tile.triangles.as_flattened().iter().copied().map(convert::to_godot).collect();
    let mut source = NavigationMeshSourceGeometryData3D::new_gd();
    source.add_faces(&corners.into(), Transform3D::IDENTITY);
    source
}
