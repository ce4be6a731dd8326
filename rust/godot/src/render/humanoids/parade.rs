//! A dozen people of one look who walk on the spot, with no crowd behind them.

use gentio_core::{Movement, Odometer, full_stride_speed};
use gentio_figures::Look;
use gentio_view::{Instancer, LookInfo, Moment, VisiblePerson, WHOLE};
use glam::{Vec2, Vec3};

use super::look_layers::{LookLayers, Upload};
use super::look_meshes::LookMeshes;
use super::materials::Materials;
use super::props::Props;
use crate::character::Textures;
use crate::render::layer::NewNodes;

const COLUMNS: i64 = 6;
const ROWS: i64 = 2;
/// Metres, and metres a second.
const HEIGHT: f32 = 1.7;
const PITCH: Vec2 = Vec2::new(1.25, 2.05);
const SPEED: f32 = 1.2;

/// They fill the plane z = 0 round the origin, one row above the other.
pub struct Parade {
    materials: Materials,
    meshes: LookMeshes,
    layers: LookLayers,
    instancer: Instancer,
    looks: [LookInfo; 1],
    time: f64,
}

impl Parade {
    /// Metres.
    pub const SIZE: Vec2 = Vec2::new(PITCH.x * (COLUMNS as f32 + 0.3), PITCH.y * ROWS as f32);

    pub fn new(look: &Look, textures: &Textures) -> Self {
        let (mut materials, layers, instancer) = Default::default();
        let meshes = LookMeshes::new("Parade", 0, look, textures, &mut materials);
        Self { materials, meshes, layers, instancer, looks: [LookInfo::of(look)], time: 0.0 }
    }

    /// Returns the nodes that have to be added to the scene.
    pub fn advance(&mut self, seconds: f64) -> NewNodes {
        self.time += seconds;
        let (pace, mut odometer) = (full_stride_speed(SPEED, HEIGHT.sqrt()), Odometer::default());
        odometer.add(Movement::Walk, pace * (self.time % 300.0) as f32);
        let person = |id: i64| {
            let place = Vec2::new(
                (id % COLUMNS) as f32 - (COLUMNS - 1) as f32 / 2.0,
                (id / COLUMNS - ROWS / 2) as f32,
            ) * PITCH;
            VisiblePerson {
                id,
                look_seed: id,
                position: Vec3::new(place.x, place.y + 0.1, 0.0),
                heading: Vec2::new(0.5, 0.75_f32.sqrt()),
                height: HEIGHT,
                speed: SPEED,
                movement: Movement::Walk,
                odometer,
                walk: self.looks[0].table.walk_of(id, None) as u8,
                pixels: 1000.0,
                is_in_view: true,
                ..VisiblePerson::default()
            }
        };
        let people: Vec<_> = (0..ROWS * COLUMNS).map(person).collect();
        self.instancer.fill(&people, &self.looks, Moment { time: self.time, lasts: 0.0, squeeze: 1.0 }, &());
        let (mut new_nodes, props) = (NewNodes::new(), &Props::default());
        let mut upload = Upload {
            render_layers: 1,
            props,
            materials: &mut self.materials,
            new_nodes: &mut new_nodes,
            bytes: 0,
        };
        self.layers.upload(&mut self.meshes, WHOLE, &mut self.instancer.batches[0], &mut upload);
        new_nodes
    }

    pub fn free(self) {
        self.layers.free();
    }
}
