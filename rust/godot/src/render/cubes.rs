//! The crowd as boxes.

use gentio_core::{Pose, World};
use glam::Vec3;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;

use super::layer::{Layer, Manner, Orphans};
use super::{Style, cube_mesh};

/// Three rows of basis and origin, then the colour.
const FLOATS_PER_INSTANCE: usize = 16;
/// Metres outside a view within which cubes are still drawn, for their shadows.
const SHADOW_REACH: f32 = 1.5;

pub struct Cubes {
    /// Those within the shadow distance, and those past it.
    layers: [Layer<FLOATS_PER_INSTANCE>; 2],
    instances: [Vec<[f32; FLOATS_PER_INSTANCE]>; 2],
}

impl Cubes {
    pub fn new() -> Self {
        let mesh = cube_mesh::build();
        Self {
            layers: ["Cubes", "FarCubes"].map(|name| Layer::new(name.into(), mesh.as_ref())),
            instances: Default::default(),
        }
    }

    pub fn clear(&mut self) {
        self.layers.iter_mut().for_each(Layer::clear);
    }

    /// Draws those whom a camera sees if the style culls, and else everyone as long as there is a camera.
    pub fn draw(&mut self, world: &World, blend: f32, style: &Style, orphans: &mut Orphans) {
        let (mut low, mut high, mut largest) = (Vec3::INFINITY, Vec3::NEG_INFINITY, Vec3::ZERO);
        self.instances.iter_mut().for_each(Vec::clear);
        let add = |pose: Pose| {
            let is_far = pose.distance > style.shadow_distance;
            if pose.distance <= style.draw_distance && (style.shows_bodies() || !is_far) {
                self.instances[usize::from(is_far)].push(instance(&pose, style.colouring.of(&pose)));
                (low, high, largest) =
                    (low.min(pose.position), high.max(pose.position), largest.max(pose.size));
            }
        };
        if style.culls {
            world.visit_seen(blend, SHADOW_REACH, add);
        } else if world.eyes_include_a_camera() {
            world.poses(blend).for_each(add);
        }
        self.layers[0].dress(&style.manner, orphans);
        if !self.instances[1].is_empty() {
            self.layers[1]
                .dress(&Manner { shadow: ShadowCastingSetting::OFF, ..style.manner.clone() }, orphans);
        }
        for (layer, instances) in self.layers.iter_mut().zip(&self.instances) {
            layer.fill(instances, [low - largest.max_element(), high + largest.max_element()]);
        }
    }
}

#[rustfmt::skip]
fn instance(&Pose { position, heading, size, .. }: &Pose, [r, g, b, a]: [f32; 4]) -> [f32; FLOATS_PER_INSTANCE] {
    [
        -heading.y * size.x, 0.0,    -heading.x * size.z, position.x,
        0.0,                 size.y, 0.0,                 position.y,
        heading.x * size.x,  0.0,    -heading.y * size.z, position.z,
        r, g, b, a,
    ]
}
