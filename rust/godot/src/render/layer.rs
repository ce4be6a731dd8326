//! One mesh drawn many times, through a `MultiMeshInstance3D` in global coordinates.

use gentio_view::{Batch, CLOCK_UNIT};
use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{ArrayMesh, Material, MultiMesh, MultiMeshInstance3D};
use godot::prelude::*;

use crate::convert;

/// Three rows of basis and origin, then the colour. Custom data may follow.
const PLAIN_FLOATS: usize = 16;
/// The buffer grows in steps of this many instances, so that it is not made anew for each newcomer.
const CAPACITY_STEP: usize = 64;

/// What a layer's node is set to.
#[derive(Clone, PartialEq)]
pub struct LayerSettings {
    pub shadow: ShadowCastingSetting,
    pub layers: u32,
    pub material: Option<Gd<Material>>,
}

/// Nodes that wait for their parent. Adding one notifies the manager, so it cannot be done while that is bound.
pub type NewNodes = Vec<Gd<MultiMeshInstance3D>>;

/// Each instance has `FLOATS` numbers.
pub struct Layer<const FLOATS: usize> {
    name: String,
    multimesh: Gd<MultiMesh>,
    node: Option<(Gd<MultiMeshInstance3D>, LayerSettings)>,
    buffer: PackedFloat32Array,
    count: usize,
}

impl<const FLOATS: usize> Layer<FLOATS> {
    pub fn new(name: String, mesh: Option<&Gd<ArrayMesh>>) -> Self {
        let mut multimesh = MultiMesh::new_gd();
        multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
        multimesh.set_use_colors(true);
        multimesh.set_use_custom_data(FLOATS > PLAIN_FLOATS);
        multimesh.set_visible_instance_count(0);
        multimesh.set_mesh(mesh);
        Self { name, multimesh, node: None, buffer: PackedFloat32Array::new(), count: 0 }
    }

    /// Makes its node if it has none.
    pub fn configure(&mut self, settings: &LayerSettings, new_nodes: &mut NewNodes) {
        let mut node = match self.node.take().filter(|(node, _)| node.is_instance_valid()) {
            Some((node, applied)) if applied == *settings => return self.node = Some((node, applied)),
            Some((node, _)) => node,
            None => {
                let mut node = MultiMeshInstance3D::new_alloc();
                node.set_name(&self.name);
                node.set_as_top_level(true);
                // The shader moves people between ticks.
                node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
                // Global illumination bakes in what is static, and leaves its shade behind when it walks on.
                node.set_gi_mode(GiMode::DYNAMIC);
                node.set_multimesh(&self.multimesh);
                new_nodes.push(node.clone());
                node
            }
        };
        node.set_cast_shadows_setting(settings.shadow);
        node.set_layer_mask(settings.layers);
        node.set_material_override(settings.material.as_ref());
        self.node = Some((node, settings.clone()));
    }

    /// Returns the bytes, which are none if it has not changed.
    pub fn upload(&mut self, batch: &mut Batch<FLOATS>) -> usize {
        let count = batch.instances.len();
        if !batch.take_change() && count == self.count {
            return 0;
        }
        self.count = count;
        self.make_room(count);
        self.multimesh.set_visible_instance_count(count as i32);
        if count > 0 {
            self.buffer.as_mut_slice()[..count * FLOATS].copy_from_slice(batch.instances.as_flattened());
            // Without a box of ours, Godot scans the instances at every upload.
            let (low, size) = (convert::to_godot(batch.low), convert::to_godot(batch.high - batch.low));
            self.multimesh.set_custom_aabb(Aabb::new(low, size));
            self.multimesh.set_buffer(&self.buffer);
        }
        self.buffer.len() * size_of::<f32>()
    }

    /// Tells the shader the `seconds` since the instances were where they say. See [`gentio_view::Instance`].
    pub fn set_age(&mut self, seconds: f32) {
        if let Some((node, _)) = self.node.as_ref().filter(|it| self.count > 0 && it.0.is_instance_valid()) {
            let mut transform = Transform3D::IDENTITY;
            transform.basis.rows[0].y = seconds * CLOCK_UNIT;
            let mut node = node.clone();
            if node.get_transform() != transform {
                node.set_transform(transform);
            }
        }
    }

    pub fn clear(&mut self) {
        self.upload(&mut Batch::default());
    }

    /// Takes its node out of the scene.
    pub fn free(mut self) {
        self.clear();
        if let Some((mut node, _)) = self.node.filter(|(node, _)| node.is_instance_valid()) {
            node.queue_free();
        }
    }

    fn make_room(&mut self, count: usize) {
        let needed = count.next_multiple_of(CAPACITY_STEP);
        if !(needed..=2 * needed + CAPACITY_STEP).contains(&(self.buffer.len() / FLOATS)) {
            // Those in view change from frame to frame, so there is room for more.
            let capacity = needed + needed / 4;
            self.multimesh.set_visible_instance_count(0);
            self.multimesh.set_instance_count(capacity as i32);
            self.buffer.resize(capacity * FLOATS);
        }
    }
}
