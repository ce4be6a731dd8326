//! The whole crowd as one `MultiMesh`, in global coordinates.

use gentio_core::{Pose, World};
use glam::Vec3;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{MultiMesh, MultiMeshInstance3D};
use godot::prelude::*;

use super::{Colouring, cube_mesh};
use crate::convert;

/// Three rows of basis and origin, then the colour.
const FLOATS_PER_INSTANCE: usize = 16;
/// The buffer grows in steps of this many instances, so that it is not made anew for each spawn.
const CAPACITY_STEP: usize = 256;
/// Metres outside a view within which cubes are still drawn, for their shadows.
const SHADOW_REACH: f32 = 1.5;

#[derive(Default)]
pub struct Cubes {
    node: Option<Gd<MultiMeshInstance3D>>,
    instances: Vec<[f32; FLOATS_PER_INSTANCE]>,
    buffer: PackedFloat32Array,
    /// The blend that the mesh shows and whether it is culled, unless the crowd or a camera has changed since.
    shown: Option<(f32, bool)>,
}

impl Cubes {
    pub fn new(node: Gd<MultiMeshInstance3D>) -> Self {
        Self { node: Some(node), ..Self::default() }
    }

    /// Gives `parent` a child that draws, and is not saved. This notifies `parent`, so it must not be bound.
    pub fn add_node(mut parent: Gd<Node>) -> Gd<MultiMeshInstance3D> {
        let mut multimesh = MultiMesh::new_gd();
        multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
        multimesh.set_use_colors(true);
        multimesh.set_mesh(cube_mesh::build().as_ref());

        let mut node = MultiMeshInstance3D::new_alloc();
        node.set_name("Cubes");
        node.set_as_top_level(true);
        // Godot would blend by slot, and a slot passes from one person to another.
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        node.set_multimesh(&multimesh);
        parent.add_child_ex(&node).internal(InternalMode::BACK).done();
        node
    }

    pub fn has_node(&self) -> bool {
        self.node.as_ref().is_some_and(Gd::is_instance_valid)
    }

    /// Notes that the crowd has changed.
    pub fn invalidate(&mut self) {
        self.shown = None;
    }

    /// Draws those whom a camera sees if it `culls`, and else everyone as long as there is a camera.
    pub fn draw(&mut self, world: &World, blend: f32, culls: bool, colouring: Colouring) {
        let node = self.node.as_ref().filter(|node| node.is_instance_valid() && node.is_visible_in_tree());
        let Some(mut multimesh) = node.and_then(|node| node.get_multimesh()) else { return };
        if self.shown.replace((blend, culls)) == Some((blend, culls)) {
            return;
        }
        let (mut low, mut high, mut largest) = (Vec3::INFINITY, Vec3::NEG_INFINITY, Vec3::ZERO);
        self.instances.clear();
        let add = |pose: Pose| {
            self.instances.push(instance(&pose, colouring.of(&pose)));
            (low, high, largest) = (low.min(pose.position), high.max(pose.position), largest.max(pose.size));
        };
        if culls {
            world.visit_seen(blend, SHADOW_REACH, add);
        } else if world.eyes_include_a_camera() {
            world.poses(blend).for_each(add);
        }
        let count = self.instances.len();
        self.make_room(&mut multimesh, count);
        multimesh.set_visible_instance_count(count as i32);
        if count == 0 {
            return;
        }
        self.buffer.as_mut_slice()[..count * FLOATS_PER_INSTANCE]
            .copy_from_slice(self.instances.as_flattened());
        // Without a box of ours, Godot scans the instances at every upload.
        let feet = Aabb::new(convert::to_godot(low), convert::to_godot(high - low));
        multimesh.set_custom_aabb(feet.grow(largest.max_element()));
        multimesh.set_buffer(&self.buffer);
    }

    fn make_room(&mut self, multimesh: &mut MultiMesh, count: usize) {
        let (needed, capacity) =
            (count.next_multiple_of(CAPACITY_STEP), multimesh.get_instance_count() as usize);
        let capacity = if (needed..=2 * needed + CAPACITY_STEP).contains(&capacity) {
            capacity
        } else {
            multimesh.set_visible_instance_count(0);
            // Those in view change from frame to frame, so there is room for more.
            multimesh.set_instance_count((needed + needed / 4) as i32);
            needed + needed / 4
        };
        self.buffer.resize(capacity * FLOATS_PER_INSTANCE);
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
